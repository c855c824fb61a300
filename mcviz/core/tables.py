"""What an agent has learned, and the episodes that it learns from."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mcviz.core.states import Floats

Records: TypeAlias = NDArray[np.void]
Record: TypeAlias = Any

CELL = np.dtype([(field, "<f8") for field in ("mean", "square", "count", "weight", "weight_squared")])
"""One estimate: the running mean of its returns and of their squares, their number, and the sums of
their importance weights (the book's C) and of the squared weights."""

V = 2
"""Rows 0 and 1 of the cells hold Q for each action; this one holds V."""

STEP = np.dtype([("state", "u4"), ("action", "u4"), ("chance", "f8"), ("reward", "f8")], align=True)
"""One step of an episode. ``chance`` is b(action | state) at the moment the action was drawn."""


class Tables(NamedTuple):
    cells: Records
    """Indexed [action or V, state]."""
    policy: Floats
    """The target policy, as each state's probability of action 1."""

    def copy(self) -> "Tables":
        # numpy copies plain floats many times faster than records.
        return Tables(self.cells.view(np.float64).copy().view(CELL), self.policy.copy())

    def frozen(self) -> "Tables":
        """A read-only copy, safe to hand to another thread."""
        copy = self.copy()
        for array in copy:
            array.flags.writeable = False
        return copy

    def tobytes(self) -> bytes:
        return self.cells.tobytes() + self.policy.tobytes()


def blank_tables(policy: Floats) -> Tables:
    return Tables(np.zeros((3, len(policy)), CELL), policy.astype(np.float64))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The tables, read-only, as they stood after a number of episodes."""

    episodes: int
    tables: Tables
