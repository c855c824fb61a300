"""The rules of Gymnasium's Blackjack-v1. Cards are 1 (an ace) to 10, from an infinite deck."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from mcviz.engine.jit import kernel
from mcviz.tasks.blackjack.states import HIT, State

DECK = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)
BUSTS, NATURAL = 16, 32
"""A hand's traits, as bits."""


class Rules(StrEnum):
    """How a natural is paid."""

    SAB = "sab"
    PLAIN = "plain"
    NATURAL = "natural"


class Hand(NamedTuple):
    total: int
    soft: bool = False
    """Whether an ace counts as 11."""
    natural: bool = False

    @property
    def bust(self) -> bool:
        return self.total > 21

    @property
    def dealer_stands(self) -> bool:
        return self.total >= 17

    def plus(self, card: int) -> "Hand":
        low = self.total - 10 * self.soft + card
        soft = (self.soft or card == 1) and low <= 11
        return Hand(low + 10 * soft, soft)

    def __str__(self) -> str:
        return "natural 21" if self.natural else f"{'soft ' if self.soft else ''}{self.total}"


def hand_of(cards: Sequence[int]) -> Hand:
    hand = Hand(0)
    for card in cards:
        hand = hand.plus(card)
    return hand._replace(natural=len(cards) == 2 and hand.total == 21)


def state_of(hand: Hand, dealer_card: int) -> State:
    return State(hand.total, dealer_card, int(hand.soft))


def cards_for(state: State) -> list[int]:
    """The player's cards for a start forced into this state. They are never a natural."""
    if state.player_sum == 21:
        return [1, 4, 6] if state.usable_ace else [10, 5, 6]
    if state.usable_ace:
        return [1, state.player_sum - 11]
    low = max(2, state.player_sum - 10)
    return [state.player_sum - low, low]


def payout(rules: str, player: Hand, dealer: Hand) -> float:
    """The reward once the player has bust, or has stuck and the dealer has played."""
    if player.bust:
        return -1.0
    if rules == Rules.SAB and player.natural and not dealer.natural:
        return 1.0
    if dealer.bust or player.total > dealer.total:
        return 1.5 if rules == Rules.NATURAL and player.natural else 1.0
    return 0.0 if player.total == dealer.total else -1.0


def highest_value(rules: str) -> float:
    """The most that a hand can pay. The least is always -1."""
    return 1.5 if rules == Rules.NATURAL else 1.0


@kernel
def traits_of(dealt_a_natural: bool, last_action: int) -> int:
    return (NATURAL if dealt_a_natural else 0) | (BUSTS if last_action == HIT else 0)
