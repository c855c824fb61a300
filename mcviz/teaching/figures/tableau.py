"""A subject's values and policy, in its task's own pictures."""

from dataclasses import replace
from functools import partial

import numpy as np

from mcviz.common.plots import Figure
from mcviz.runs.storage.table_csv import table_csv
from mcviz.tasks.base import Task
from mcviz.tasks.views import Board, View
from mcviz.teaching.figures.curves import curves_figure
from mcviz.teaching.learning_run import LearningRun
from mcviz.teaching.subject import Subject


def values_figure(subject: Subject, view: View) -> Figure:
    return _captioned(subject.task.pictures.values(subject.board, view), subject)


def maps_figure(subject: Subject, view: View, stacked: bool = False, narrow: bool = False) -> Figure:
    return _captioned(subject.task.pictures.maps(subject.board, view, stacked, narrow), subject)


def overview_figure(task: Task, board: Board, view: View, caption: str) -> Figure:
    """The values above the policy, as far as it has each."""
    known = board.estimates
    has_values = known.counts is not None or not np.isnan(known.values).all()
    has_map = task.pictures.map_modes and not np.isnan(known.chances).all()
    rows = [
        *(task.pictures.values(board, view).rows if has_values else []),
        *(task.pictures.maps(board, view).rows if has_map else []),
    ]
    return Figure(rows, caption, size=(900, 70 + 270 * len(rows)))


def run_overview(run: LearningRun, view: View) -> Figure:
    pictures = overview_figure(run.task, run.board, view, run.caption).rows
    heights = [*(10 / len(pictures) for _ in pictures), 3.2]
    return Figure([*pictures, *curves_figure(run).rows], run.caption, None, heights, (900, 760))


def _captioned(figure: Figure, subject: Subject) -> Figure:
    caption = f"{subject.caption} {figure.caption}".strip()
    return replace(figure, caption=caption, csv=partial(table_csv, subject.task, subject.estimates))
