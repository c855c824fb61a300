"""A run's error and return over the episodes."""

import math
from functools import partial

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.files import csv_text
from mcviz.common.plots import Chart, Figure, Hue, Series, decades_to, level, waiting_chart
from mcviz.runs.intervals import means
from mcviz.runs.scores import SMALLEST_ERROR, Score, error_name, played_name
from mcviz.runs.targets import best_return, target_moves
from mcviz.teaching.learning_run import LearningRun

_PLAYED_COLOUR = 4


def curves_figure(run: LearningRun) -> Figure:
    curve = run.curve
    if run.controls:
        second = _return_chart(run, curve)
    else:
        second = _value_chart(run) if len(run.task.states) == 1 else _visited_chart(run, curve)
    charts = [_error_chart(run, curve), second]
    caption = f"{run.setup.describe()}; {run.history.episodes:,} episodes."
    return Figure([charts], caption, partial(csv_text, Score._fields, curve), size=(1200, 480))


def _chart(
    run: LearningRun, title: str, series: list[Series], y_range: tuple[float, float], log_y: bool = False
) -> Chart:
    total = run.history.episodes
    cursor = run.position if run.position < total else None
    return Chart(title, series, decades_to(total), y_range, log_y, cursor=cursor)


def _episodes(curve: list[Score]) -> Floats:
    return np.array([score.episodes for score in curve], float)


def _error_chart(run: LearningRun, curve: list[Score]) -> Chart:
    title = f"Error of {error_name(run.setup)} against {'the limit' if target_moves(run.setup) else 'exact'}"
    if not curve:
        return waiting_chart(title, "How far the estimates are from the exact values.")
    # A run can be exactly right, which a logarithmic axis shows as its lowest value.
    errors = np.maximum([score.error for score in curve], SMALLEST_ERROR)
    # Ranges move in whole steps, so that the axes stay still.
    y_range = 10.0 ** math.floor(math.log10(min(errors.min(), 0.1))), max(1, math.ceil(errors.max()))
    return _chart(run, title, [Series("", _episodes(curve), errors, Hue.ACCENT)], y_range, log_y=True)


def _return_chart(run: LearningRun, curve: list[Score]) -> Chart:
    title = f"Return per {run.task.episode_word}"
    if not curve:
        return waiting_chart(title, "What the greedy policy would earn.")
    episodes, best = _episodes(curve), best_return(run.setup)
    lines = [Series("greedy", episodes, np.array([score.expected_return for score in curve]), Hue.GOOD)]
    if name := played_name(run.setup):
        lines.append(
            Series(name, episodes, np.array([score.played_return for score in curve]), _PLAYED_COLOUR)
        )
    worst = min(line.y.min() for line in lines)
    if not run.answers_hidden:
        lines.append(level("best", decades_to(episodes[-1]), best))
    return _chart(
        run, title, lines, ((math.ceil(10 * worst) - 1) / 10, (math.floor(10 * best + 1e-9) + 1) / 10)
    )


def _visited_chart(run: LearningRun, curve: list[Score]) -> Chart:
    title = f"Share of states {'estimated' if run.setup.weighted else 'visited'}"
    if not curve:
        return waiting_chart(title, "How much of the task has been seen.")
    visited = Series("", _episodes(curve), np.array([score.visited for score in curve]), Hue.GOOD)
    return _chart(run, title, [visited], (0, 1.05))


def _value_chart(run: LearningRun) -> Chart:
    """Of a task's only state."""
    points = run.history.milestones
    if not points:
        return waiting_chart("V", "How the estimate moves.")
    episodes = np.array([point.episodes for point in points], float)
    values = np.array([means(point.tables.V)[0] for point in points])
    lines = [Series("estimate", episodes, values, Hue.GOOD)]
    if run.exact:
        lines.append(level("exact", decades_to(episodes[-1]), run.exact.v[0]))
    lowest, highest = run.task.value_range
    ends = math.floor(np.nanmin(values, initial=lowest)), math.ceil(np.nanmax(values, initial=highest) - 1e-9)
    margin = 0.04 * (ends[1] - ends[0])
    return _chart(run, "V", lines, (ends[0] - margin, ends[1] + margin))
