"""The compiled Blackjack source: the rules, turned into look-up tables."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcviz.common.arrays import Floats, Records
from mcviz.engine.agent import END, Steps
from mcviz.engine.chance import Keys, Word, next_digit
from mcviz.engine.game import Dynamics, Game
from mcviz.engine.jit import Index, kernel
from mcviz.tasks.blackjack.hands import Deal
from mcviz.tasks.blackjack.rules import DECK, Hand, cards_for, hand_of, payout, state_of, traits_of
from mcviz.tasks.blackjack.states import HIT, INDEX, STATES, STICK

_RANKS = len(DECK)
_PAIRS = _RANKS**2
_BUST = Hand(22)
_NATURAL = Hand(21, True, True)
_DEALER_FINISHED = [*(Hand(total) for total in range(17, 22)), _BUST, _NATURAL]
_DEALER_HANDS = [
    *_DEALER_FINISHED,
    *(Hand(total) for total in range(4, 17)),
    *(Hand(total, True) for total in range(12, 17)),
]
_FIRST_UNFINISHED = len(_DEALER_FINISHED)


def _dealer_tables() -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The dealer's hand after two more ranks, of which only those due are taken: from the card showing
    (the first rank is the hidden card), and from any later hand."""

    def row(hand: Hand) -> int:
        finished = hand if hand.natural else Hand(min(hand.total, _BUST.total))
        return _DEALER_HANDS.index(finished if hand.dealer_stands else hand)

    with_hole = np.array([[row(hand_of([up, card])) for card in DECK] for up in range(1, 11)])
    with_card = np.array(
        [[row(hand if hand.dealer_stands else hand.plus(card)) for card in DECK] for hand in _DEALER_HANDS],
        np.uint8,
    )
    return with_card[with_hole].reshape(-1, _PAIRS), with_card[with_card].reshape(-1, _PAIRS)


def _player_table() -> NDArray[np.int16]:
    """[state; 0 to stick, or 1 + the rank drawn]: the next state, or minus the total that ends the hand."""
    table = np.zeros((len(STATES), 16), np.int16)
    for index, (total, up, ace) in enumerate(STATES):
        hands = [Hand(total, bool(ace)).plus(card) for card in DECK]
        table[index, : 1 + _RANKS] = [
            -total,
            *(INDEX.get(state_of(hand, up), -_BUST.total) for hand in hands),
        ]
    return table


_DEALER_OPENS, _DEALER_DRAWS = _dealer_tables()
_FOLLOWING = _player_table()
_ENDINGS = _BUST.total + 1


class Shoe(NamedTuple):
    openings: Records
    """The equally likely ways to begin."""
    rewards: Floats
    """[natural, dealer's final hand, player's final total or 0 while play goes on], flattened."""


class Seat:
    """What the state does not show."""

    draws: Word
    """Spells the player's next cards."""
    natural: Index
    dealer: Index
    """The hand that the dealer will end with."""


@kernel
def deal(shoe: Shoe, seat: Seat, player_word: Word, dealer_word: Word) -> int:
    """Deal the player's first hand, and settle at once what the dealer would end with."""
    seat.draws, choice = next_digit(player_word, len(shoe.openings))
    opening = shoe.openings[choice]
    seat.natural = opening["natural"]
    dealer_word, pair = next_digit(dealer_word, _PAIRS)
    dealer = _DEALER_OPENS[opening["up"], pair]
    while True:  # Nearly always once, which the processor can predict.
        dealer_word, pair = next_digit(dealer_word, _PAIRS)
        dealer = _DEALER_DRAWS[dealer, pair]
        if dealer < _FIRST_UNFINISHED:
            break
    seat.dealer = dealer
    return int(opening["state"])


@kernel
def hit_or_stick(shoe: Shoe, seat: Seat, t: int, state: int, action: int) -> tuple[float, int]:
    seat.draws, rank = next_digit(seat.draws, _RANKS)
    # Arithmetic takes the place of branches, which the processor could not foresee.
    following = np.int64(_FOLLOWING[state, (rank + Word(1)) * Word(action)])
    natural = np.int64(seat.natural) if t == 0 else np.int64(0)
    payouts = (natural * _FIRST_UNFINISHED + seat.dealer) * _ENDINGS
    return shoe.rewards[Word(payouts + max(-int(following), 0))], max(int(following), END)


@kernel
def hand_traits(shoe: Shoe, seat: Seat, last_action: int) -> int:
    return traits_of(seat.natural != 0, last_action)


def builtin_game(rules: str, starts: tuple[int, ...], keys: Keys) -> Game[Deal]:
    opening_cards, openings = _openings(starts)

    def recall(steps: Steps, player_word: Word, dealer_word: Word) -> Deal:
        """Read the two words again, a card at a time."""
        looks = int(keys.looks ^ player_word)
        player_word, choice = next_digit(player_word, len(opening_cards))
        *player, up = opening_cards[choice]
        for _ in range(sum(step.action == HIT for step in steps)):
            player_word, rank = next_digit(player_word, _RANKS)
            player.append(DECK[rank])
        dealer = [up]
        while len(dealer) < 2 or (steps[-1].action == STICK and not hand_of(dealer).dealer_stands):
            dealer_word, rank = next_digit(dealer_word, _RANKS)
            dealer.append(DECK[rank])
        return Deal(steps, player, dealer, looks)

    return Game(Dynamics(deal, hit_or_stick, hand_traits), Shoe(openings, _rewards(rules)), Seat, recall)


@cache
def _openings(starts: tuple[int, ...]) -> tuple[list[tuple[int, ...]], Records]:
    """Each way to begin: as the player's cards then the dealer's, and as a table row."""
    forced = [(*cards_for(STATES[state]), STATES[state].dealer_card) for state in starts]
    cards = forced or list(product(DECK, repeat=3))
    hands = {player: hand_of(player) for player in {opening[:-1] for opening in cards}}
    rows = [
        (INDEX[state_of(hands[row[:-1]], row[-1])], hands[row[:-1]].natural, row[-1] - 1) for row in cards
    ]
    return cards, np.array(rows, [("state", "u2"), ("natural", "u1"), ("up", "u1")])


@cache
def _rewards(rules: str) -> Floats:
    endings = product((False, True), _DEALER_FINISHED, range(_ENDINGS))
    return np.array(
        [
            payout(rules, Hand(total, natural=natural), dealer) if total else 0.0
            for natural, dealer, total in endings
        ]
    )
