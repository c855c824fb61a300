"""The 280 states of Blackjack, and how they are numbered."""

import re
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Bools, Floats, Ints
from mcviz.common.errors import InputError

STICK, HIT = 0, 1
ACTION_NAMES = ("stick", "hit")


class State(NamedTuple):
    """What the player sees. The dealer's ace is 1."""

    player_sum: int
    dealer_card: int
    usable_ace: int

    def __str__(self) -> str:
        return f"{'soft' if self.usable_ace else 'hard'} {self.player_sum} v {card_name(self.dealer_card)}"


def card_name(card: int) -> str:
    return "A" if card == 1 else str(card)


HANDS = [(total, 0) for total in range(4, 22)] + [(total, 1) for total in range(12, 22)]
STATES = [State(total, dealer, ace) for total, ace in HANDS for dealer in range(1, 11)]
INDEX: dict[tuple[int, int, int], int] = {state: index for index, state in enumerate(STATES)}
STATE_COUNT = len(STATES)

SUMS, DEALER_CARDS, USABLE_ACES = np.array(STATES).T
IN_BOOK: Bools = SUMS >= 12
"""The 200 states that the book draws."""


def states_by_card(usable_ace: int, lowest_sum: int = 12) -> Ints:
    """State numbers laid out as [player sum, rising; dealer card, ace first]."""
    return np.flatnonzero((usable_ace == USABLE_ACES) & (lowest_sum <= SUMS)).reshape(-1, 10)


def stick_on(total: int) -> Floats:
    """Each state's chance of hitting, for the policy that sticks on that sum or more."""
    return np.where(total > SUMS, 1.0, 0.0)


def both_ways(hit: Floats) -> Floats:
    """From each state's chance of hitting, the chance of each [state, action]."""
    return np.stack([1 - hit, hit], axis=-1)


def parse_state(text: str) -> State:
    """Read a state typed as ``13,2,1``."""
    numbers = re.fullmatch(r"\W*(\d\d?)\W+(\d\d?|a)\W+([01]|true|false)\W*", text.lower())
    if numbers:
        total, dealer, ace = numbers.groups()
        state = State(int(total), 1 if dealer == "a" else int(dealer), int(ace in ("1", "true")))
        if state in INDEX:
            return state
    raise InputError(
        f"'{text}' is not a state. Write sum,dealer,ace as in 13,2,1: a sum from 4 to 21 "
        "(from 12 with a usable ace), a dealer card from 1 to 10, and 0 or 1 for the usable ace."
    )
