"""A table of values as CSV: one row for each of the 280 states."""

from collections.abc import Iterable, Mapping

from mcviz.core.estimates import Estimates
from mcviz.core.files import csv_text
from mcviz.core.states import ACTION_NAMES, HIT, STATES, STICK, State


def table_csv(estimates: Estimates) -> str:
    columns: dict[str, list[object]] = {
        "v": estimates.v.tolist(),
        "q_stick": estimates.q[:, STICK].tolist(),
        "q_hit": estimates.q[:, HIT].tolist(),
        "action": [ACTION_NAMES[chance > 0.5] if chance >= 0 else "" for chance in estimates.policy.tolist()],
    }
    if estimates.counts is not None:
        for action, name in enumerate(ACTION_NAMES):
            columns[f"n_{name}"] = estimates.counts[:, action].astype(int).tolist()
    return state_csv(columns)


def state_csv(columns: Mapping[str, Iterable[object]]) -> str:
    rows = [(*state, *values) for state, *values in zip(STATES, *columns.values(), strict=True)]
    return csv_text([*State._fields, *columns], rows)
