"""The agent: its tables, its settings, and the steps that it learns from."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol, cast

import numpy as np
from numpy.typing import NDArray

from mcviz.common.arrays import Floats, Ints, Records
from mcviz.engine.behaviour import Behaviour
from mcviz.engine.jit import Index, record_type
from mcviz.engine.tables import Cell, Tables

END = -1
"""Stands for the next state once the episode is over."""
LONGEST_EPISODE = 10_000
"""A policy may never finish. So an episode is cut off at this many steps, and learned from as it stands."""
PLAIN_AVERAGE = 0.0
"""In place of a constant step size: a step of 1/N."""


class Step(NamedTuple):
    state: Index
    action: Index
    reward: float
    chance: float
    """b(action | state) at the moment the action was drawn."""


STEP = record_type(Step)
Steps = Sequence[Step]


class ActionValues(Protocol):
    def __getitem__(self, state_and_action: tuple[int, int], /) -> Cell: ...


class StateValues(Protocol):
    def __getitem__(self, state: int, /) -> Cell: ...


class Agent(NamedTuple):
    Q: ActionValues
    V: StateValues
    pi: Floats
    """The target policy. In control it is the greedy one; ``behaviour`` adds the exploring."""
    behaviour: Behaviour
    gamma: float
    alpha: float
    """A constant step size, or ``PLAIN_AVERAGE``."""
    every_visit: bool
    weighted: bool
    tie_break: NDArray[np.uint32]
    """In each state, the action that is greedy unless another is worth more."""
    revisits: bool
    """Whether a state can come twice in an episode. If not, first visits need no bookkeeping."""
    first_seen: Ints
    """The step at which the present episode first met each [state; action, or last, any action]."""
    changed: NDArray[np.uint64]
    """One word, with the ``state_bit`` of each state whose policy has changed since it was last cleared."""

    @property
    def tables(self) -> Tables:
        """The very ones that it learns in."""
        return Tables(cast(Records, self.Q), cast(Records, self.V), self.pi)


class Timing(Enum):
    """When a method learns, and so what its function is given."""

    AFTER_EPISODE = auto()
    """(agent, episode)"""
    AFTER_STEP = auto()
    """(agent, s, a, r, next_s, next_a), before the next action is chosen; next_a then means nothing."""
    AFTER_NEXT_CHOICE = auto()
    """The same, once the next action has been chosen."""


Learn = Callable[..., None]
"""A method's function. Its ``Timing`` gives the arguments."""
