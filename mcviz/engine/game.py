"""What the engine needs of a task: something that answers actions with rewards and states."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from mcviz.engine.agent import Steps
from mcviz.engine.chance import Word

Told = TypeVar("Told", covariant=True)


class Dynamics(NamedTuple):
    """All their chance must come from the two random words that ``begin`` is given."""

    begin: Callable[..., int]
    """(rules, seat, main word, side word): set the seat up for a new episode, and return its first state."""
    respond: Callable[..., tuple[float, int]]
    """(rules, seat, t, state, action): return the reward, and the next state or ``END``."""
    traits: Callable[..., int]
    """(rules, seat, last action): return the task's own marks for a finished episode, as bits."""


@dataclass(frozen=True)
class Game(Generic[Told]):
    dynamics: Dynamics
    rules: object
    """Whatever the dynamics need that stays the same from one episode to the next."""
    seat: type
    """A class whose fields are what they must remember during an episode, beside its state."""
    recall: Callable[[Steps, Word, Word], Told]
    """From the episode just played and its two words, everything that a replay shows of it."""
    compiled: bool = True
    """Whether the dynamics are kernels."""
