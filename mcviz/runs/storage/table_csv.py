"""A table of values as CSV: one row for each state."""

from collections.abc import Iterable, Mapping

import numpy as np

from mcviz.common.files import csv_text
from mcviz.engine.tables import V_COLUMN
from mcviz.tasks.base import Task
from mcviz.tasks.values import Estimates


def table_header(task: Task, counted: bool) -> list[str]:
    counts = [f"n_{action}" for action in task.actions] if counted else []
    return [*task.state_columns, "v", *(f"q_{action}" for action in task.actions), "action", *counts]


def table_csv(task: Task, estimates: Estimates) -> str:
    actions = [
        "" if np.isnan(chances).any() else task.actions[chances.argmax()] for chances in estimates.chances
    ]
    counts = [] if estimates.counts is None else estimates.counts[:, :V_COLUMN].astype(int).T.tolist()
    columns = [estimates.v.tolist(), *estimates.q.T.tolist(), actions, *counts]
    return csv_text(table_header(task, bool(counts)), _rows(task, columns))


def state_csv(task: Task, columns: Mapping[str, Iterable[object]]) -> str:
    return csv_text([*task.state_columns, *columns], _rows(task, columns.values()))


def history_header(task: Task, learns_q: bool) -> list[str]:
    """For one state's estimates over a run."""
    if not learns_q:
        return ["episodes", "v", "low_v", "high_v"]
    return ["episodes", *(f"{part}_{action}" for part in ("q", "low", "high") for action in task.actions)]


def _rows(task: Task, columns: Iterable[Iterable[object]]) -> list[tuple[object, ...]]:
    return [(*state, *values) for state, *values in zip(task.states, *columns, strict=True)]
