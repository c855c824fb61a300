"""From a run, a solution, a comparison or anyone's table, the window's figure for one view of it."""

import os
from dataclasses import replace

import numpy as np

from mcviz import api
from mcviz.common.counts import parse_count
from mcviz.common.errors import InputError
from mcviz.common.files import printable
from mcviz.common.plots import Figure
from mcviz.homework.graded_table import GradedTable
from mcviz.homework.report import Report
from mcviz.runs.comparison import Comparison
from mcviz.runs.run import Run
from mcviz.runs.solved import TitledSolution
from mcviz.runs.storage.runfile import is_run_file
from mcviz.runs.targets import target_name
from mcviz.tasks.base import Task
from mcviz.tasks.views import Board, MapMode, SurfaceMode, View
from mcviz.teaching.figures.compared import policies_figure, race_figure
from mcviz.teaching.figures.curves import curves_figure
from mcviz.teaching.learning_run import LearningRun
from mcviz.teaching.own_loop import run_as_subject

Result = Run | Report | TitledSolution | Comparison
_SURFACES = {"v": SurfaceMode.V, "q": SurfaceMode.ALL}
_MAPS = {"policy": MapMode.POLICY, "error": MapMode.ERROR, "visits": MapMode.VISITS}
VIEWS = (*_SURFACES, *_MAPS, "curves")


def figure_of(
    subject: object,
    view: str,
    *,
    at: api.Count | None = None,
    exact: bool = False,
    caption: str | None = None,
    rules: str | None = None,
    gamma: float | str | None = None,
    layout: str | None = None,
) -> Figure:
    """The last three are those of ``check``, for a table."""
    if not isinstance(view, str) or view.lower() not in VIEWS:
        raise InputError(f"view must be one of {', '.join(VIEWS)}; not {view!r:.80}.")
    figure = _figure(as_result(subject, rules, gamma, layout), view.lower(), at, exact)
    return figure if caption is None else replace(figure, caption=printable(str(caption)))


def _figure(subject: Result, view: str, at: api.Count | None, exact: bool) -> Figure:
    if at is not None and not isinstance(subject, Run):
        raise InputError("at is a number of episodes, and applies only to a run.")
    if isinstance(subject, Comparison):
        if view not in ("curves", "policy"):
            raise InputError(f"A comparison has the views curves and policy; not {view}.")
        return race_figure(subject) if view == "curves" else policies_figure(subject)
    if isinstance(subject, TitledSolution):
        return _pictured(subject.task, solution_board(subject), f"{subject.describe()}: exact.", view, False)
    shown = GradedTable(subject) if isinstance(subject, Report) else moment_of(subject, at)
    if view == "curves" and isinstance(shown, LearningRun):
        return curves_figure(shown)
    shows_exact = view == "error" or (view == "policy" and shown.controls) or (exact and view in _SURFACES)
    caption = with_standard(shown, of_policy=view == "policy") if shows_exact else shown.caption
    return _pictured(shown.task, shown.board, caption, view, exact)


def with_standard(shown: GradedTable | LearningRun, of_policy: bool) -> str:
    """Its caption, and what "exact" means in its picture."""
    if isinstance(shown, LearningRun):
        standard = target_name(shown.setup)
    elif shown.report.best_fit and not (of_policy and shown.controls):
        standard = f"{shown.report.best_fit.name}, which fits it best"
    else:
        standard = "the optimal policy"
    return f"{shown.caption} Exact is {standard}."


def as_result(subject: object, rules: str | None, gamma: float | str | None, layout: str | None) -> Result:
    """A file is opened, a watched environment gives its recording, and a table is graded by those options."""
    if isinstance(subject, str | os.PathLike) and is_run_file(subject):
        subject = api.load(subject)
    elif isinstance(getattr(type(subject), "run", None), property):
        subject = getattr(subject, "run")  # noqa: B009 (naming its class would load Gymnasium)
    if isinstance(subject, Result):
        return subject
    return api.check(subject, rules, gamma, layout)


def moment_of(run: Run, at: api.Count | None = None) -> LearningRun:
    snapshot = run.history.latest if at is None else run.history.at(parse_count(at, "at", least=0))
    return run_as_subject(run.history, snapshot, snapshot.episodes)


def solution_board(solution: TitledSolution) -> Board:
    return Board(solution.as_estimates(), None, solution.task.value_range, controls=False)


def _pictured(task: Task, board: Board, caption: str, view: str, exact: bool) -> Figure:
    if reason := _why_not(task, board, view):
        raise InputError(f"There is no {view} view of this: {reason}.")
    if view in _SURFACES:
        figure = task.pictures.values(board, View(surface=_SURFACES[view], wireframe=exact))
    else:
        figure = task.pictures.maps(board, View(map=_MAPS[view]))
    return replace(figure, caption=f"{caption} {figure.caption}".strip())


def _why_not(task: Task, board: Board, view: str) -> str | None:
    known = board.estimates
    if view == "curves":
        return "only a run has a past"
    if board.untrained:
        return None
    if view in ("error", "visits") and not task.pictures.map_modes:
        return f"the {task} task has no maps"
    if view == "error" and board.exact is None:
        return "it is exact"
    if view == "visits" and known.counts is None:
        return "it has no counts"
    if view == "policy" and np.isnan(known.chances).all():
        return "state values do not say when to hit or stick"
    if view in ("v", "q", "error") and known.counts is None and np.isnan(known.values).all():
        return "it holds a policy, and no values"
    if view == "q" and (not board.has_q or (np.isnan(known.q).all() and not np.isnan(known.v).all())):
        return "it holds only state values"
    return None
