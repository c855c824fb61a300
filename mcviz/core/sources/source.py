"""What every source of Blackjack episodes offers."""

from typing import NamedTuple, Protocol

from mcviz.core.learning import Agent, Watch
from mcviz.core.setup import Setup
from mcviz.core.states import STATES, State
from mcviz.core.tables import Records

LONGEST_HAND = 23
"""Each hit adds at least one pip, so no hand has this many steps."""


class Played(NamedTuple):
    steps: Records
    player_cards: list[int]
    dealer_cards: list[int]


class Source(Protocol):
    batch: int
    """A power of two: about as many episodes as take 10 ms."""

    def __init__(self, setup: Setup) -> None: ...

    def train(self, agent: Agent, episodes: range, watch: Watch) -> None:
        """Play each of these episodes and learn from it."""

    def play(self, agent: Agent, number: int) -> Played:
        """Play one episode without learning."""


def forced_starts(setup: Setup) -> list[State]:
    """The equally likely first states, or none where the cards decide."""
    if setup.starts == "uniform":
        return STATES
    return [setup.start_state] if setup.start_state else []
