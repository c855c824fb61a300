"""The one-state task of the book's Example 5.5, learned by the same updates as Blackjack.

Right ends the episode with no reward. Left returns to the state with probability 0.9, and otherwise ends the
episode with a reward of 1. The target policy always goes left.
"""

import numpy as np

from mcviz.core.behaviour import Behaviour
from mcviz.core.chance import Word, keys_for, next_uniform
from mcviz.core.jit import kernel
from mcviz.core.learning import NO_WATCH, Agent, Watch
from mcviz.core.methods import Learning, off_policy_prediction
from mcviz.core.sources.fast_loop import FastLoop
from mcviz.core.tables import Record, V, blank_tables

LEFT = 1
LOOP_CHANCE = 0.9


@kernel
def enter(loop_chance: float, player_word: Word, dealer_word: Word, seat: Record) -> None:
    seat["state"], seat["draws"] = 0, player_word


@kernel
def loop_task(loop_chance: float, seat: Record, t: int, step: Record) -> bool:
    seat["draws"], uniform = next_uniform(seat["draws"])
    left, loops = step["action"] == LEFT, uniform < loop_chance
    step["reward"] = left & (not loops)
    return bool(left & loops)


def exact_value(gamma: float) -> float:
    return (1 - LOOP_CHANCE) / (1 - LOOP_CHANCE * gamma)


class LoopRun:
    """Estimates the value of always going left, while flipping a coin a share epsilon of the time."""

    def __init__(
        self,
        seed: int,
        *,
        epsilon: float = 1.0,
        gamma: float = 1.0,
        weighted: bool = False,
        every_visit: bool = False,
    ) -> None:
        tables = blank_tables(np.array([LEFT], np.float64))
        how = Learning(gamma, 0.0, every_visit, weighted, tables.policy)
        self.agent = Agent(tables, Behaviour(tables.policy, epsilon, 0.0, False, False), how)
        self.episodes = 0
        self._loop = FastLoop(enter, loop_task, LOOP_CHANCE, keys_for(seed), off_policy_prediction, room=7)

    @property
    def value(self) -> float:
        return float(self.agent.tables.cells[V, 0]["mean"])

    def advance(self, episodes: int, watch: Watch = NO_WATCH) -> None:
        self._loop.train(self.agent, range(self.episodes + 1, self.episodes + 1 + episodes), watch)
        self.episodes += episodes
