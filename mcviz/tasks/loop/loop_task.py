"""The loop as a task."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from mcviz.common.arrays import Floats, Ints
from mcviz.engine.chance import Keys
from mcviz.engine.game import Dynamics, Game
from mcviz.methods.base import Method
from mcviz.tasks.base import Source, Starts
from mcviz.tasks.dynamic_programming import TabulatedTask, Transitions
from mcviz.tasks.loop.dynamics import LEFT, LOOP_CHANCE, RIGHT, Luck, enter, go, no_traits
from mcviz.tasks.loop.loop_plots import LoopPictures
from mcviz.tasks.story import Episode, Moment

_POLICIES = {"left": [0.0, 1.0], "random": [0.5, 0.5]}
_TD_STEP = 0.01
"""With 1/N, an estimate that leans on itself nine times in ten would need billions of episodes."""


class OnlyState(NamedTuple):
    state: int = 0

    def __str__(self) -> str:
        return "state s"


@dataclass(frozen=True, eq=False)
class Walk(Episode):
    @property
    def outcome(self) -> str:
        visits = len(self.steps)
        return f"The episode ends after {visits:,} {'visit' if visits == 1 else 'visits'} to s"

    def moments(self) -> list[list[Moment]]:
        question = "left or right?"
        returns = [
            [
                Moment(
                    f"Visit {visit} to s: {question}",
                    f"Left led back to s (chance {LOOP_CHANCE:g}), and paid 0.",
                    0,
                )
            ]
            for visit in range(2, len(self.steps) + 1)
        ]
        went_left = self.steps[-1].action == LEFT
        how = (
            f"Left led to the end (chance {1 - LOOP_CHANCE:g}), and paid 1." if went_left else "Right paid 0."
        )
        return [
            [Moment(f"State s: {question}", state=0)],
            *returns,
            [Moment(self.outcome, how, settled=True)],
        ]


@dataclass(frozen=True)
class Loop(TabulatedTask):
    name = "loop"
    title = "The loop"
    states = (OnlyState(),)
    state_columns = OnlyState._fields
    scored = np.ones(1, np.bool_)
    actions = ("right", "left")
    verbs = ("goes right", "goes left")
    batches: ClassVar = {Source.BUILTIN: 2**17}
    policies = tuple(_POLICIES)
    featured_options = ("visit", "gamma")
    pictures = LoopPictures()

    @property
    def value_range(self) -> tuple[float, float]:
        return 0.0, 1.0

    @property
    def transitions(self) -> Transitions:
        following, rewards = np.zeros((1, 2, 1)), np.zeros((1, 2))
        following[0, LEFT, 0], rewards[0, LEFT] = LOOP_CHANCE, 1 - LOOP_CHANCE
        return Transitions(following, rewards, np.ones(1))

    def defaults(self, method: Method) -> Mapping[str, object]:
        return {"policy": "left", "alpha": _TD_STEP if method.bootstraps else None}

    def named_policy(self, name: str, gamma: float) -> Floats | None:
        return np.array([_POLICIES[name]]) if name in _POLICIES else None

    def first_actions(self) -> Ints:
        return np.array([RIGHT])  # The worse one, so that control has something to find.

    def game(self, source: Source, starts: Starts, keys: Keys) -> Game[Episode]:
        return Game(Dynamics(enter, go, no_traits), LOOP_CHANCE, Luck, lambda steps, *words: Walk(steps))
