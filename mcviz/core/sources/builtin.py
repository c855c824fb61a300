"""The compiled Blackjack source: the rules, turned into look-up tables."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcviz.core.behaviour import Behaviour
from mcviz.core.blackjack import DECK, Hand, cards_for, hand_of, payout, state_of
from mcviz.core.chance import Word, keys_for, next_digit
from mcviz.core.jit import kernel
from mcviz.core.learning import Agent, Watch
from mcviz.core.setup import Setup
from mcviz.core.sources.fast_loop import Block, FastLoop, draw_words, make_block, play_seats
from mcviz.core.sources.source import LONGEST_HAND, Played, forced_starts
from mcviz.core.states import INDEX, STATES, STICK, Floats, State
from mcviz.core.tables import Record, Records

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


class Game(NamedTuple):
    openings: Records
    """The equally likely ways to begin."""
    rewards: Floats
    """[natural, dealer's final hand, player's final total or 0 while play goes on], flattened."""


@kernel
def deal(game: Game, player_word: Word, dealer_word: Word, seat: Record) -> None:
    """Deal the player's first hand, and settle at once what the dealer would end with."""
    seat["draws"], choice = next_digit(player_word, len(game.openings))
    opening = game.openings[choice]
    seat["state"], seat["natural"] = opening["state"], opening["natural"]
    dealer_word, pair = next_digit(dealer_word, _PAIRS)
    dealer = _DEALER_OPENS[opening["up"], pair]
    while True:  # Nearly always once, which the processor can predict.
        dealer_word, pair = next_digit(dealer_word, _PAIRS)
        dealer = _DEALER_DRAWS[dealer, pair]
        if dealer < _FIRST_UNFINISHED:
            break
    seat["dealer"] = dealer


@kernel
def blackjack(game: Game, seat: Record, t: int, step: Record) -> bool:
    seat["draws"], rank = next_digit(seat["draws"], _RANKS)
    following = _FOLLOWING[seat["state"], (rank + Word(1)) * step["action"]]
    natural = np.int64(seat["natural"]) * (t == 0)
    payouts = (natural * _FIRST_UNFINISHED + seat["dealer"]) * _ENDINGS
    step["reward"] = game.rewards[Word(payouts + max(-following, 0))]
    seat["state"] = max(following, 0)
    return bool(following >= 0)


class BuiltinSource:
    batch = 2**19

    def __init__(self, setup: Setup) -> None:
        self._opening_cards, openings = _openings(tuple(forced_starts(setup)))
        self._game = Game(openings, _rewards(setup.rules))
        self._keys = keys_for(setup.seed)
        self._loop = FastLoop(deal, blackjack, self._game, self._keys, setup.kind.update, LONGEST_HAND)

    def train(self, agent: Agent, episodes: range, watch: Watch) -> None:
        self._loop.train(agent, episodes, watch)

    def play(self, agent: Agent, number: int) -> Played:
        block = make_block(1, LONGEST_HAND)
        with np.errstate(over="ignore"):  # The random words are meant to wrap around.
            draw_words(self._keys, agent.behaviour, number, 1, block)
            return self.play_words(agent.behaviour, block)

    def play_words(self, behaviour: Behaviour, block: Block) -> Played:
        """Play the hand that the block's first words spell, then read them again, singly, for its cards."""
        play_seats(deal, blackjack, self._game, behaviour, block, 0, 1)
        steps = block.steps[0, : block.seats[0]["length"]]
        player_word, dealer_word, _ = block.words[:, 0]
        player_word, choice = next_digit(player_word, len(self._opening_cards))
        *player, up = self._opening_cards[choice]
        for _ in range(steps["action"].sum()):
            player_word, rank = next_digit(player_word, _RANKS)
            player.append(DECK[rank])
        dealer = [up]
        while len(dealer) < 2 or (steps[-1]["action"] == STICK and not hand_of(dealer).dealer_stands):
            dealer_word, rank = next_digit(dealer_word, _RANKS)
            dealer.append(DECK[rank])
        return Played(steps, player, dealer)


@cache
def _openings(starts: tuple[State, ...]) -> tuple[list[tuple[int, ...]], Records]:
    """Each way to begin: as the player's cards then the dealer's, and as a table row."""
    cards = [(*cards_for(state), state.dealer_card) for state in starts] or list(product(DECK, repeat=3))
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
