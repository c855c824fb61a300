"""How the agent picks its actions while it plays."""

import math
from typing import NamedTuple

from mcviz.common.arrays import Floats
from mcviz.engine.chance import Word, next_uniform
from mcviz.engine.jit import kernel


class Behaviour(NamedTuple):
    """Follow ``policy``, but pick any action at random a share epsilon of the time."""

    policy: Floats
    """The chance of each [state, action]. For control, this is the very array being improved."""
    actions: tuple[int, ...]
    """A tuple's length is known to the compiler, which can then unroll the loops over the actions."""
    first_epsilon: float
    """``epsilon_at`` gives a later episode's."""
    decay_rate: float
    random_first_action: bool
    learns: bool
    """Whether learning can change ``policy``."""


@kernel
def epsilon_at(epsilon: float, decay_rate: float, number: int) -> float:
    """epsilon * (1 + k / decay)^(-1/4) in episode k. Square roots, unlike powers, round alike everywhere."""
    if decay_rate == 0:
        return epsilon
    return epsilon / math.sqrt(math.sqrt(1 + number * decay_rate))


@kernel
def choose(behaviour: Behaviour, epsilon: float, state: int, t: int, word: Word) -> tuple[int, float, Word]:
    """The action for step t, the chance that it had, and the word for the next draw.

    The actions share out the stretch from 0 to 1, last action first, and a random point picks one of them.
    """
    if behaviour.random_first_action and t == 0:
        epsilon = 1.0
    word, point = next_uniform(word)
    count = len(behaviour.actions)
    action, border, start, end = 0, 0.0, 0.0, 1.0
    for candidate in range(count - 1, 0, -1):
        border += epsilon / count + (1 - epsilon) * behaviour.policy[state, candidate]
        # The processor cannot foresee a random choice, so this is written to need no branch.
        action += point < border
        start = start if point < border else border
        end = min(end, border if point < border else 1.0)
    return action, end - start, word
