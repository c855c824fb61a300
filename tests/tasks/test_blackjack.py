"""The rules, and both sources held in lockstep on scripted cards."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mcviz.engine.agent import END, Step
from mcviz.engine.chance import keys_for, word_for
from mcviz.runs.validation import make_setup
from mcviz.tasks.blackjack.builtin import builtin_game
from mcviz.tasks.blackjack.gymnasium_env import gymnasium_game
from mcviz.tasks.blackjack.rules import DECK, Hand, cards_for, hand_of, state_of
from mcviz.tasks.blackjack.states import HIT, STATES


@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        ([1, 5], Hand(16, True)),
        ([2, 9, 1], Hand(12)),
        ([9, 2, 1, 7, 1], Hand(20)),
        ([1, 10, 1], Hand(12)),
        ([1, 2, 1], Hand(14, True)),
        ([2, 3, 1], Hand(16, True)),
        ([10, 1], Hand(21, True, natural=True)),
        ([1, 5, 5], Hand(21, True)),
    ],
)
def test_hand_totals(cards, expected):
    assert hand_of(cards) == expected


def test_forced_cards_make_their_state_and_no_natural():
    hands = [hand_of(cards_for(state)) for state in STATES]
    assert [state_of(hand, state.dealer_card) for hand, state in zip(hands, STATES, strict=True)] == STATES
    assert not any(hand.natural for hand in hands)


def word_spelling(cards):
    """The random word whose base-13 digits are these cards."""
    digits = [*map(DECK.index, cards), 6]
    return int(sum(Fraction(digit, 13**place) for place, digit in enumerate(digits, 1)) * 2**52)


def play(game, setup, words):
    seat, steps, hit = game.seat(), [], setup.first_policy()[:, HIT]
    with np.errstate(over="ignore"):
        state = game.dynamics.begin(game.rules, seat, *words)
        while state != END:
            reward, following = game.dynamics.respond(game.rules, seat, len(steps), state, int(hit[state]))
            steps.append(Step(state, int(hit[state]), reward, 1.0))
            state = following
        hand = game.recall(steps, *words)
    traits = game.dynamics.traits(game.rules, seat, steps[-1].action)
    return SimpleNamespace(
        steps=steps, player_cards=hand.player_cards, dealer_cards=hand.dealer_cards, traits=traits
    )


def play_builtin(setup, player, dealer):
    words = word_spelling([*player[:2], dealer[0], *player[2:]]), word_spelling(dealer[1:])
    return play(builtin_game(setup.rules, (), keys_for(0)), setup, list(map(np.uint64, words)))


def play_gymnasium(setup, player, dealer, hits):
    game = gymnasium_game(setup.rules, (), keys_for(0))
    script = iter([*dealer[:2], *player[: 2 + hits], *dealer[2:]])
    scripted = SimpleNamespace(choice=lambda options: next(script) if len(options) == 13 else options[0])
    game.rules.env = game.rules.env.unwrapped  # Its checking wrappers insist on a real generator.
    game.rules.env.np_random = scripted
    return play(game, setup, [np.uint64(0)] * 2)


cards = st.lists(st.sampled_from([*DECK, 1, 1]), min_size=2, max_size=8).map(lambda some: [*some, 10, 10, 10])


@settings(max_examples=300)
@given(cards, cards, st.sampled_from(["sab", "plain", "natural"]), st.sampled_from([4, 17, 20, 21, 22]))
@example([1, 10, 10, 10], [10, 10], "natural", 20)
@example([1, 10, 10, 10], [10, 5, 6], "sab", 20)
def test_sources_agree_on_scripted_cards(player, dealer, rules, stick_on):
    setup = make_setup("prediction", rules=rules, policy=f"stick-{stick_on}")
    ours = play_builtin(setup, player, dealer)
    assert ours == play_gymnasium(setup, player, dealer, hits=sum(step.action for step in ours.steps))


@pytest.mark.parametrize(
    ("player", "dealer", "rewards"),
    [
        ([1, 10], [10, 10], [1, 1, 1.5]),
        ([1, 10], [10, 5, 6], [1, 0, 0]),
        ([1, 10], [1, 10], [0, 0, 0]),
        ([10, 5, 6], [1, 10], [0, 0, 0]),
        ([1, 5, 5], [10, 10], [1, 1, 1]),
        ([10, 10], [10, 10], [0, 0, 0]),
    ],
)
def test_payouts_under_each_rule_set(player, dealer, rewards):
    played = [
        play_builtin(make_setup("prediction", rules=rules), player, dealer)
        for rules in ("sab", "plain", "natural")
    ]
    assert [hand.steps[-1].reward for hand in played] == rewards
    assert (played[0].player_cards, played[0].dealer_cards) == (player, dealer)


def test_dealer_draws_on_soft_16_and_stands_on_soft_17():
    setup = make_setup("prediction")
    assert play_builtin(setup, [10, 10], [2, 3, 1, 4, 9]).dealer_cards == [2, 3, 1, 4]
    assert play_builtin(setup, [10, 10], [6, 1, 4]).dealer_cards == [6, 1]


def test_words_are_splitmix64():
    with np.errstate(over="ignore"):
        assert [word_for(np.uint64(0), k) for k in (1, 2)] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]
