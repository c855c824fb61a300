"""One state's estimates over a run, beside their exact values."""

import math
from dataclasses import replace

import numpy as np

from mcviz.common.files import csv_text
from mcviz.common.plots import Chart, Series, Stroke, decades_to, level
from mcviz.engine.tables import CELL, V_COLUMN
from mcviz.runs.history import History
from mcviz.runs.intervals import intervals, means
from mcviz.runs.setup import Setup
from mcviz.runs.storage.table_csv import history_header
from mcviz.runs.targets import present_target, target_moves, target_of
from mcviz.teaching.subject import StateHistory


def state_history(history: History, state: int, position: int, with_answers: bool) -> StateHistory:
    setup, task, points = history.setup, history.setup.task, history.milestones
    learns_q = setup.learns_q
    columns, names = (list(range(len(task.actions))), task.actions) if learns_q else ([V_COLUMN], ["V"])
    episodes = np.array([point.episodes for point in points], float)
    rows = [point.tables.Q[state] if learns_q else point.tables.V[state : state + 1] for point in points]
    cells = np.frombuffer(b"".join(row.tobytes() for row in rows), CELL).reshape(len(points), -1)
    initial = setup.first_values()[state, columns]
    values, (low, high) = means(cells), intervals(setup, cells, initial)
    series = [
        Series(name, episodes, values[:, place], place, band=(low[:, place], high[:, place]))
        for place, name in enumerate(names)
    ]
    x_range, explained = decades_to(episodes[-1]), ""
    if with_answers:
        series += _exact_lines(setup, state, columns, x_range)
        explained = (
            " (dashed: exact as ε falls; thin: its limit)" if target_moves(setup) else " (dashed: exact)"
        )
    lowest, highest = min(*task.value_range, *initial), max(*task.value_range, *initial)
    margin, letter = 0.04 * (highest - lowest), "Q" if learns_q else "V"
    cursor = position if position < episodes[-1] else None
    title = f"{letter} of {task.states[state]}{explained}"
    chart = Chart(title, series, x_range, (lowest - margin, highest + margin), cursor=cursor)

    def csv() -> str:
        numbers = zip(episodes.astype(int), *values.T, *low.T, *high.T, strict=True)
        return csv_text(history_header(task, learns_q), numbers)

    return StateHistory(chart, letter, csv)


def _exact_lines(setup: Setup, state: int, columns: list[int], x_range: tuple[float, float]) -> list[Series]:
    limits = [
        level("", x_range, value, place)
        for place, value in enumerate(target_of(setup).values[state, columns])
    ]
    if not target_moves(setup):
        return limits
    # ε falls so slowly that two exact points to each power of ten draw the curve.
    counts = np.logspace(0, math.log10(x_range[1]), 2 * round(math.log10(x_range[1])) + 1).round()
    moving = np.array([present_target(setup, int(count)).values[state, columns] for count in counts])
    return [
        *(replace(limit, style=Stroke.THIN) for limit in limits),
        *(Series("", counts, values, place, Stroke.DASHED) for place, values in enumerate(moving.T)),
    ]
