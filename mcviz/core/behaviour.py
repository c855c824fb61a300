"""How the agent picks its actions while it plays."""

import math
from typing import NamedTuple

from mcviz.core.chance import Word, next_uniform
from mcviz.core.jit import kernel
from mcviz.core.methods import probability
from mcviz.core.states import Floats
from mcviz.core.tables import Record


class Behaviour(NamedTuple):
    """Follow ``policy``, but flip a coin a share epsilon of the time."""

    policy: Floats
    """Each state's probability of action 1. For control, this is the very array being improved."""
    epsilon: float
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
def act(behaviour: Behaviour, epsilon: float, state: int, t: int, word: Word, step: Record) -> Word:
    """Draw the action for step t and write it into ``step``. Returns the word for the next draw."""
    if behaviour.random_first_action and t == 0:
        epsilon = 1.0
    chance = epsilon / 2 + (1 - epsilon) * behaviour.policy[state]
    word, uniform = next_uniform(word)
    action = uniform < chance
    step["state"], step["action"], step["chance"] = state, action, probability(chance, action)
    return word
