"""A task unlike the bundled ones: three actions, a reward at every step, revisits and long episodes."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from mcviz.engine.agent import END
from mcviz.engine.chance import next_uniform
from mcviz.engine.game import Dynamics, Game
from mcviz.engine.jit import kernel
from mcviz.tasks.base import Source
from mcviz.tasks.dynamic_programming import TabulatedTask, Transitions
from mcviz.tasks.loop.dynamics import Luck, enter, no_traits
from mcviz.tasks.story import Episode, Moment

BACK, WAIT, ON = range(3)
LENGTH, SLIP = 70, 0.25  # More states than a word has bits.
COSTS = np.array([-1.0, -0.5, -1.5])


class Spot(NamedTuple):
    place: int


@kernel
def walk(slip, luck, t, state, action):
    luck.word, uniform = next_uniform(luck.word)
    following = max(int(state) + (1 if uniform < slip else int(action) - 1), 0)
    return COSTS[action], END if following == LENGTH else following


@dataclass(frozen=True, eq=False)
class Stroll(Episode):
    outcome = "Out"

    def moments(self):
        return [[Moment("A step")] for _ in range(len(self.steps) + 1)]


@dataclass(frozen=True)
class Corridor(TabulatedTask):
    """An action moves back, stays or moves on; but now and then a draught blows the walker on instead."""

    name = "corridor"
    title = "Corridor"
    states = tuple(map(Spot, range(LENGTH)))
    state_columns = Spot._fields
    scored = np.ones(LENGTH, bool)
    actions = ("back", "wait", "on")
    verbs = ("goes back", "waits", "goes on")
    batches: ClassVar = {Source.BUILTIN: 2**10}
    policies = ("random", "brisk")
    value_range = (-15_000, 0)

    @property
    def transitions(self):
        following = np.zeros((LENGTH, 3, LENGTH + 1))
        for state, action in np.ndindex(LENGTH, 3):
            following[state, action, state + 1] += SLIP
            following[state, action, max(state + action - 1, 0)] += 1 - SLIP
        return Transitions(following[..., :LENGTH], np.tile(COSTS, (LENGTH, 1)), np.eye(LENGTH)[0])

    def defaults(self, method):
        return {"policy": "brisk"}

    def named_policy(self, name, gamma):
        chances = {"random": [1 / 3] * 3, "brisk": [0.1, 0.3, 0.6]}.get(name)
        return chances and np.tile(chances, (LENGTH, 1))

    def first_actions(self):
        return np.full(LENGTH, WAIT)

    def game(self, source, starts, keys):
        return Game(Dynamics(enter, walk, no_traits), SLIP, Luck, lambda steps, *words: Stroll(steps))
