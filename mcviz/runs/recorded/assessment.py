"""What the check of a recorded loop found. It is kept with the tape, so a replay need not check again."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from mcviz.common.arrays import Records
from mcviz.runs.recorded.verdict import Verdict

GRADE = np.dtype("u1")
WORKING = np.dtype([("tally", "<f4"), ("chance", "<f4")])
"""What the method needs to learn from a move: the N or C that its estimate had until then, and b(a|s)."""


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    verdict: Verdict
    grades: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, GRADE))
    """A ``Grade`` for each episode, as far as they have been checked."""
    workings: Records = field(default_factory=lambda: np.empty(0, WORKING))
    """One for each of their moves."""
    skips_unscored: bool = False
    """Whether it learns nothing in the states that the measures leave out."""
