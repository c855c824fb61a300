"""Bringing the data of earlier run files up to date. Version 1 held Blackjack runs from values of 0."""

import msgspec
import numpy as np

from mcviz.common.arrays import Floats
from mcviz.runs.policies import custom_policy

_STATES, _FIELDS = 280, 5
V1_FLOATS = 3 * _STATES * _FIELDS + _STATES
"""In one checkpoint."""


class _HitPolicy(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    hit: list[float]


class _SetupOnly(msgspec.Struct):
    setup: dict[str, str | int | float | _HitPolicy]


def options_from_v1(header: bytes) -> dict[str, object]:
    options: dict[str, object] = {"task": "blackjack", "initial": 0.0}
    for name, value in msgspec.json.decode(header, type=_SetupOnly).setup.items():
        if isinstance(value, _HitPolicy):
            options[name] = custom_policy(value.name, _by_action(np.array(value.hit)))
        else:
            options[name] = value
    return options


def rows_from_v1(rows: Floats, weighted: bool) -> Floats:
    """[checkpoint, float], in both."""
    count = len(rows)
    old = rows[:, :-_STATES].reshape(count, 3, _STATES, _FIELDS).swapaxes(1, 2)
    mean, square, N, C, WW = np.moveaxis(old, -1, 0)
    zero = np.zeros_like(mean)
    # Version 1 lacks ΣW²G and ΣW²G². Filled in as if W had nothing to do with G, they keep its intervals.
    rest = (C, zero, WW, WW * mean, WW * square) if weighted else (zero, square, zero, zero, zero)
    cells = np.stack([mean, N, *rest], axis=-1)
    parts = cells[:, :, :2], cells[:, :, 2], _by_action(rows[:, -_STATES:])
    return np.hstack([part.reshape(count, -1) for part in parts])


def _by_action(hit: Floats) -> Floats:
    return np.stack([1 - hit, hit], axis=-1)
