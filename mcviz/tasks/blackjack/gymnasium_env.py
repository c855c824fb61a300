"""Hands from the real ``gymnasium.make("Blackjack-v1")``."""

from typing import TYPE_CHECKING, cast

import numpy as np

from mcviz.engine.agent import END, Steps
from mcviz.engine.chance import Keys, Word, next_digit
from mcviz.engine.game import Dynamics, Game
from mcviz.tasks.blackjack.hands import Deal
from mcviz.tasks.blackjack.rules import Rules, cards_for, hand_of, traits_of
from mcviz.tasks.blackjack.states import INDEX, STATES

if TYPE_CHECKING:
    from gymnasium.envs.toy_text.blackjack import BlackjackEnv


class Casino:
    """The environment, with its generator set from each episode's own words."""

    def __init__(self, rules: str, starts: tuple[int, ...], keys: Keys) -> None:
        import gymnasium  # Most runs never need it.

        # The registered default, sab=True, would override natural, so both are always given.
        self.env = gymnasium.make("Blackjack-v1", sab=rules == Rules.SAB, natural=rules == Rules.NATURAL)
        self._table = cast("BlackjackEnv", self.env.unwrapped)
        self._bits = np.random.PCG64(0)
        self._table.np_random = np.random.Generator(self._bits)
        self._bits_state = self._bits.state
        self._starts, self._keys = starts, keys

    def deal(self, seat: object, player_word: Word, dealer_word: Word) -> int:
        position = int(dealer_word) << 64 | int(player_word)
        self._bits_state["state"] = {"state": position, "inc": int(self._keys.side) | 1}
        self._bits.state = self._bits_state
        observation, _ = self.env.reset()
        if self._starts:
            observation = STATES[self._starts[next_digit(player_word, len(self._starts))[1]]]
            self._table.player, self._table.dealer[0] = cards_for(observation), observation.dealer_card
        return INDEX[observation]

    def respond(self, seat: object, t: int, state: int, action: int) -> tuple[float, int]:
        observation, reward, is_over, _, _ = self.env.step(int(action))
        return float(reward), END if is_over else INDEX[observation]

    def traits(self, seat: object, last_action: int) -> int:
        dealt_a_natural = not self._starts and hand_of(self._table.player[:2]).natural
        return traits_of(dealt_a_natural, last_action)

    def recall(self, steps: Steps, player_word: Word, dealer_word: Word) -> Deal:
        looks = int(self._keys.looks ^ player_word)
        return Deal(steps, list(self._table.player), list(self._table.dealer), looks)


def gymnasium_game(rules: str, starts: tuple[int, ...], keys: Keys) -> Game[Deal]:
    casino = Casino(rules, starts, keys)
    return Game(
        Dynamics(Casino.deal, Casino.respond, Casino.traits), casino, object, casino.recall, compiled=False
    )
