"""What was observed of someone's program: its hands, and its table at certain moments."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isfinite, isnan
from typing import NamedTuple

import numpy as np

from mcviz.engine.jit import kernel
from mcviz.engine.tables import V_COLUMN
from mcviz.tasks.blackjack.states import STATE_COUNT, STATES

OUTSIDE = STATE_COUNT
"""Stands for every observation that is not one of the game's states, such as a bust."""

Sighting = dict[tuple[int, int], float]
"""Some of the table's values, by state and column. NaN where it has no entry."""


class Turn(NamedTuple):
    state: int
    action: int
    reward: float
    observed: int
    """What the environment showed next. After a stick, that is the same state again."""


@dataclass
class PlayedHand:
    number: int
    """From 1."""
    turns: list[Turn] = field(default_factory=list)
    player_cards: list[int] = field(default_factory=list)
    dealer_cards: list[int] = field(default_factory=list)
    then: Sighting = field(default_factory=dict)
    """The table once this hand had been learned from, if it could be watched."""
    may_be_idle: bool = False
    """Whether it may have been played only to measure the policy."""


@dataclass(frozen=True, eq=False)
class Transcript:
    hands: list[PlayedHand]
    columns: tuple[int, ...]
    """Those that the table has: each action's Q, or V."""
    final: Sighting
    precision: "Precision"
    opening: Sighting = field(default_factory=dict)
    watched: bool = False
    fresh: tuple[float, ...] = ()
    """Values that the table gives to new entries, if it makes them as they are needed."""
    tallies: dict[tuple[int, int], tuple[float, float]] = field(default_factory=dict)
    """The N and C behind the opening values, if it begins in mid-run."""

    def place_of(self, turn: Turn) -> tuple[int, int]:
        return turn.state, V_COLUMN if V_COLUMN in self.columns else turn.action

    @cached_property
    def visits(self) -> Counter[tuple[int, int]]:
        return Counter(self.place_of(turn) for hand in self.hands for turn in hand.turns)

    @cached_property
    def changes(self) -> list[int]:
        """For each hand, how many values were seen to have changed."""
        seen, changes = dict(self.opening), []
        for hand in self.hands:
            now = hand.then.items()
            changes.append(sum(not isnan(value) and value != seen.get(place, value) for place, value in now))
            seen |= hand.then
        return changes

    @property
    def never_changes(self) -> bool:
        """Whether the table was there from the first hand, and kept every value."""
        return bool(self.hands[0].then) and not any(self.changes)

    def excerpt(self, beside: int | None = None) -> "Transcript":
        """A small part that can be audited alone: hands with other dealer's cards share no state.

        It is that of the given state's card, or else the smallest.
        """
        cards = [hand.dealer_cards[0] for hand in self.hands]
        card = min(sorted(set(cards)), key=cards.count) if beside is None else STATES[beside].dealer_card

        def part(sighting: Sighting) -> Sighting:
            return {place: value for place, value in sighting.items() if STATES[place[0]].dealer_card == card}

        hands = [replace(hand, then=part(hand.then)) for hand in self.hands if hand.dealer_cards[0] == card]
        return replace(self, hands=hands, opening=part(self.opening), final=part(self.final))

    def first(self, hands: int) -> "Transcript":
        return replace(self, hands=self.hands[:hands], final={})


class Precision(NamedTuple):
    """How closely two right programs agree. Sums in 32 bits must pass, and small steps must still show."""

    typical: float
    floor: float

    def agree(self, first: float, second: float) -> bool:
        return are_close(first, second, self.typical, self.floor)


@kernel
def are_close(first: float, second: float, typical: float, floor: float) -> bool:
    return abs(first - second) <= 5e-6 * max(abs(first), typical) + floor


def precision_of(table: Sighting) -> Precision:
    values = np.array([value for value in table.values() if isfinite(value)] or [0.0])
    largest = min(float(abs(values).max()), 1e9)
    is_float32 = bool((values.clip(-largest, largest).astype(np.float32) == values).all())
    return Precision(min(largest, 1.0), (2e-7 * min(largest, 1e3) if is_float32 else 1e-15 * largest) + 1e-12)
