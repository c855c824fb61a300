"""Gymnasium's own Blackjack, keeping a record of what is played in it."""

import random
from collections import Counter
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.toy_text.blackjack import BlackjackEnv

from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand, Turn
from mcviz.runs.recorded.verdict import Fault
from mcviz.tasks.blackjack.rules import DECK, Rules, cards_for
from mcviz.tasks.blackjack.states import HIT, INDEX, STATES, State

Observation = tuple[int, int, int]
_MOST_USES_OF_A_SEED = 20
SAME_CARDS = Fault("same-cards", "Give a seed to the first reset only.")


def same_seed(seed: int) -> str:
    return f"It resets with the seed {seed} again and again, and so is always dealt the same cards"


class Halt(BaseException):
    """Ends their function from inside. It is no ``Exception``, so that they will hardly catch it."""

    def __init__(self, what: str, fault: Fault | None = None) -> None:
        self.what, self.fault = what, fault


class _QuickDraws(np.random.Generator):
    """Draws the same cards. NumPy's ``choice`` spends most of a hand's time making the deck an array."""

    def choice(self, options: Any, *more: Any, **named: Any) -> Any:  # type: ignore[override]
        if more or named or not isinstance(options, list | tuple):
            return super().choice(options, *more, **named)
        return options[self.integers(len(options))]


class RecordedBlackjack(BlackjackEnv):
    """The record is kept here, not in a wrapper, since their code may step ``env.unwrapped``."""

    nA = 2

    def __init__(self, rules: str | None, start: int | None, most_hands: int, old_gym: bool) -> None:
        super().__init__(sab=rules == Rules.SAB, natural=rules == Rules.NATURAL)
        self.hands: list[PlayedHand] = []
        self.steps_taken = 0
        self.on_new_hand: Callable[[], None] = lambda: None
        self.halted: Halt | None = None
        self._start, self._most_hands, self._old_gym = start, most_hands, old_gym
        self._hand: PlayedHand | None = None
        self._seeds: Counter[int] = Counter()

    def as_handed_over(self) -> gymnasium.Env[Any, Any]:
        """With the wrappers of ``gymnasium.make``. Old Gym's Blackjack had none."""
        if self._old_gym:
            self.spec = gymnasium.spec("Blackjack-v1")
            return self
        spec = gymnasium.envs.registration.EnvSpec("Blackjack-v1", lambda **_: self)
        env = gymnasium.make(spec)
        vars(env)["nA"] = self.nA
        return env

    def seed(self, seed: int | None = None) -> None:
        self.np_random = _QuickDraws(gymnasium.utils.seeding.np_random(seed)[0].bit_generator)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        if self._hand and not self._hand.player_cards:
            self._stop(
                "It began a new hand before the last had ended",
                Fault("unfinished-episode", "The loop over a hand's steps must run until it is terminated."),
            )
        if seed is not None:
            self._count_seed(seed)
            self.seed(seed)
        self._hand = None
        observation = self._deal()
        return observation if self._old_gym else (observation, {})

    def step(self, action: Any) -> Any:
        hand = self._hand or self._begin_hand()
        if hand.player_cards:
            self._stop(
                "It went on playing a hand that had ended",
                Fault("endless-episode", "The loop must stop when the hand is terminated, and then reset."),
            )
        # The test is slow, and Gymnasium's own failure would not say what is wrong.
        if not (type(action) is int and 0 <= action <= 1) and not self.action_space.contains(action):
            raise ValueError(f"env.step takes 0 to stick or 1 to hit, not {action!r:.60}")
        state = self._state()
        observation, reward, is_over = self._respond(int(action))
        hand.turns.append(Turn(state, int(action), reward, INDEX.get(observation, OUTSIDE)))
        self.steps_taken += 1
        if is_over:
            hand.player_cards, hand.dealer_cards = list(map(int, self.player)), list(map(int, self.dealer))
        return (
            (observation, reward, is_over, {}) if self._old_gym else (observation, reward, is_over, False, {})
        )

    @property
    def finished_hands(self) -> list[PlayedHand]:
        return [hand for hand in self.hands if hand.player_cards]

    def _deal(self) -> Observation:
        if self._start is None:
            super().reset()
        else:
            self.dealer = [STATES[self._start].dealer_card, int(self.np_random.choice(DECK))]
            self.player = cards_for(STATES[self._start])
        return self._observation()

    def _respond(self, action: int) -> tuple[Observation, float, bool]:
        observation, reward, is_over, _, _ = super().step(action)  # type: ignore[no-untyped-call]
        return observation, reward, is_over

    def _observation(self) -> Observation:
        observation: Observation = self._get_obs()  # type: ignore[no-untyped-call]
        return observation

    def _state(self) -> int:
        """From the cards, which their code may have set for an exploring start."""
        return INDEX.get(self._observation(), OUTSIDE)

    def _begin_hand(self) -> PlayedHand:
        if len(self.hands) == self._most_hands:
            self._stop(
                f"It was still playing after {self._most_hands:,} hands, far more than it was asked for"
            )
        self.on_new_hand()
        self._hand = PlayedHand(len(self.hands) + 1)
        self.hands.append(self._hand)
        return self._hand

    def _count_seed(self, seed: int) -> None:
        self._seeds[seed] += 1
        if self._seeds[seed] > _MOST_USES_OF_A_SEED:
            self._stop(same_seed(seed), SAME_CARDS)

    def _stop(self, what: str, fault: Fault | None = None) -> None:
        self.halted = self.halted or Halt(what, fault)
        raise self.halted


class PlainBlackjack(RecordedBlackjack):
    """Every hand begins where sticking is soon clearly better, so that exploring shows at once."""

    STARTS = tuple(INDEX[total, card, 0] for total in (20, 19) for card in (6, 5, 4, 3, 2, 7, 8))
    """They are taken in turn, since averaging one state's list of returns again and again gets slow."""
    HANDS_IN_FIRST_START = 50

    def _deal(self) -> Observation:
        self._start = self.STARTS[max(len(self.hands) - self.HANDS_IN_FIRST_START, 0) % len(self.STARTS)]
        return super()._deal()


class ScriptedBlackjack(RecordedBlackjack):
    """What the real game hides: here a hit can pay, and can lead back to an earlier state."""

    _SUMS = (13, 15, 16, 20)
    _luck: random.Random | None = None

    def _deal(self) -> Observation:
        self._luck = self._luck or random.Random(0)
        self.dealer, self.player = [10, 9], cards_for(State(self._luck.choice(self._SUMS), 10, 0))
        return self._observation()

    def _respond(self, action: int) -> tuple[Observation, float, bool]:
        assert self._luck and self._hand
        if action != HIT:
            return super()._respond(action)
        is_over = len(self._hand.turns) == 5 or self._luck.random() < 0.15
        self.player = [10, 10, 5] if is_over else cards_for(State(self._luck.choice(self._SUMS), 10, 0))
        return self._observation(), self._luck.choice((0.0, 1.0, 2.0)), is_over
