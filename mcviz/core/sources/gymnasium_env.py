"""Episodes from the real ``gymnasium.make("Blackjack-v1")``."""

from typing import Any

import numpy as np

from mcviz.core.behaviour import act, epsilon_at
from mcviz.core.blackjack import cards_for, hand_of
from mcviz.core.chance import keys_for, next_digit, word_for
from mcviz.core.learning import NO_WATCH, Agent, Watch, learner
from mcviz.core.setup import Setup
from mcviz.core.sources.source import LONGEST_HAND, Played, forced_starts
from mcviz.core.states import INDEX
from mcviz.core.tables import STEP


class GymnasiumSource:
    batch = 2**8

    def __init__(self, setup: Setup) -> None:
        import gymnasium  # Most runs never need it.

        # The registered default, sab=True, would override natural, so both are always given.
        self.env: Any = gymnasium.make(
            "Blackjack-v1", sab=setup.rules == "sab", natural=setup.rules == "natural"
        )
        self._bits = np.random.PCG64(0)
        self.env.unwrapped.np_random = np.random.Generator(self._bits)
        self._fresh_bits = dict(self._bits.state)
        self._update = setup.kind.update
        self._keys = keys_for(setup.seed)
        self._starts = forced_starts(setup)

    def train(self, agent: Agent, episodes: range, watch: Watch) -> None:
        learn = learner(self._update, watch is not NO_WATCH)
        for row, number in enumerate(episodes):
            steps, player_cards, _ = self.play(agent, number)
            natural = hand_of(player_cards[: len(player_cards) - steps["action"].sum()]).natural
            learn(agent, steps, len(steps), natural, watch, row)

    @np.errstate(over="ignore")  # The random words are meant to wrap around.
    def play(self, agent: Agent, number: int) -> Played:
        keys, game = self._keys, self.env.unwrapped
        player_word, dealer_word = word_for(keys.player, number), word_for(keys.dealer, number)
        position = {"state": int(dealer_word) << 64 | int(player_word), "inc": int(keys.dealer) | 1}
        self._bits.state = self._fresh_bits | {"state": position}  # type: ignore[assignment]
        observation, _ = self.env.reset()
        if self._starts:
            observation = self._starts[next_digit(player_word, len(self._starts))[1]]
            game.player, game.dealer[0] = cards_for(observation), observation.dealer_card

        steps = np.zeros(LONGEST_HAND, STEP)
        epsilon = epsilon_at(agent.behaviour.epsilon, agent.behaviour.decay_rate, number)
        word = word_for(keys.actions, number)
        t, over = 0, False
        while not over:
            step = steps[t]
            word = act(agent.behaviour, epsilon, INDEX[observation], t, word, step)
            observation, step["reward"], over, _, _ = self.env.step(int(step["action"]))
            t += 1
        return Played(steps[:t], list(game.player), list(game.dealer))
