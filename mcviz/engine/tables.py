"""What an agent has learned."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats, Records, make_read_only
from mcviz.engine.jit import record_type


class Cell:
    """One estimate. The methods need only the first three fields; the rest are for its interval."""

    value: float
    N: float
    """The number of samples."""
    C: float
    """In weighted sampling, the sum of their weights."""
    square: float
    """Otherwise, the running mean of their squares."""
    WW: float
    """In weighted sampling, the sum of W²; and below, of W²G and W²G²."""
    WWG: float
    WWGG: float


CELL = record_type(Cell)
CELL_FLOATS = CELL.itemsize // 8
V_COLUMN = -1
"""Where a table has a column for each action's Q and one for V, V's is the last."""


class Tables(NamedTuple):
    Q: Records
    """A cell for each [state, action]."""
    V: Records
    """A cell for each state."""
    pi: Floats
    """The target policy, as the chance of each [state, action]."""

    @property
    def cells(self) -> Records:
        """[state; each action's Q, then V]"""
        # numpy copies plain floats many times faster than records.
        return np.hstack([self.Q.view(np.float64), self.V[:, None].view(np.float64)]).view(CELL)

    def copy(self) -> "Tables":
        Q, V = (cells.view(np.float64).copy().view(CELL) for cells in (self.Q, self.V))
        return Tables(Q, V, self.pi.copy())

    def frozen(self) -> "Tables":
        """A read-only copy, safe to hand to another thread."""
        copy = self.copy()
        make_read_only(*copy)
        return copy

    def tobytes(self) -> bytes:
        return self.Q.tobytes() + self.V.tobytes() + self.pi.tobytes()


def starting_tables(values: Floats, pi: Floats) -> Tables:
    """``values`` is [state; each action's Q, then V]."""
    tables = Tables(np.zeros(pi.shape, CELL), np.zeros(len(pi), CELL), pi.astype(np.float64, order="C"))
    tables.Q["value"], tables.V["value"] = values[:, :V_COLUMN], values[:, V_COLUMN]
    return tables


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """The tables, read-only, as they stood after a number of episodes."""

    episodes: int
    tables: Tables

    def __repr__(self) -> str:
        return f"<Snapshot after {self.episodes:,} episodes>"
