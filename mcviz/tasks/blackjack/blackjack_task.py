"""Blackjack as a task."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import numpy as np

from mcviz.common.arrays import Floats, Ints
from mcviz.engine.agent import Steps
from mcviz.engine.chance import Keys
from mcviz.engine.game import Game
from mcviz.methods.base import Method
from mcviz.tasks.base import Goal, Move, Practice, Source, Starts, Task, Trait
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.blackjack_plots import BlackjackPictures
from mcviz.tasks.blackjack.builtin import builtin_game
from mcviz.tasks.blackjack.gymnasium_env import gymnasium_game
from mcviz.tasks.blackjack.hands import Croupier, Deal, recorded_deal
from mcviz.tasks.blackjack.rules import BUSTS, NATURAL, Rules, hand_of, highest_value, traits_of
from mcviz.tasks.blackjack.states import (
    ACTION_NAMES,
    HIT,
    IN_BOOK,
    INDEX,
    STATE_COUNT,
    STATES,
    State,
    both_ways,
    parse_state,
    stick_on,
)
from mcviz.tasks.story import Episode
from mcviz.tasks.values import Solution


def _neighbour(sums: int, cards: int, state: int) -> int:
    total, dealer, ace = STATES[state]
    return INDEX.get((total + sums, dealer + cards, ace), state)


def _with_other_ace(state: int) -> int:
    total, dealer, ace = STATES[state]
    return INDEX[max(total, 12), dealer, 1 - ace]


@dataclass(frozen=True)
class Blackjack(Task):
    rules: str = Rules.SAB

    name = "blackjack"
    title = "Blackjack"
    episode_word = "hand"

    states = STATES
    state_columns = State._fields
    preposition = "on"
    featured_state = INDEX[16, 10, 0]
    moves = (
        Move("Higher sum", "Shift+Up", partial(_neighbour, 1, 0)),
        Move("Lower sum", "Shift+Down", partial(_neighbour, -1, 0)),
        Move("Lower dealer card", "Shift+Left", partial(_neighbour, 0, -1)),
        Move("Higher dealer card", "Shift+Right", partial(_neighbour, 0, 1)),
        Move("With or without a usable ace", "A", _with_other_ace),
    )
    scored = IN_BOOK
    whose_states = "the book's"
    actions = ACTION_NAMES
    verbs = ("sticks", "hits")
    revisits = False  # Each hit raises the sum, unless it costs the usable ace, which never comes back.
    traits = (
        Trait("BUSTS", BUSTS, "busts"),
        Trait(
            "NATURAL",
            NATURAL,
            "is a natural",
            "A forced start is never a natural. Set Starts to dealt to see some.",
        ),
    )

    batches: ClassVar = {Source.BUILTIN: 2**19, Source.GYMNASIUM: 2**8}
    rule_sets: ClassVar = {Rules.SAB: "the book's", Rules.PLAIN: "plain", Rules.NATURAL: "natural 3:2"}
    policies = ("optimal", "random", *(f"stick-{total}" for total in range(21, 11, -1)))
    lacks = ()
    pictures = BlackjackPictures()

    @property
    def practice(self) -> Practice:
        return Croupier(self.rules)

    @property
    def value_range(self) -> tuple[float, float]:
        return -1.0, highest_value(self.rules)

    @property
    def policy_names(self) -> str:
        return "optimal, random, or stick-N with N up to 22, such as stick-20"

    def parse_state(self, text: str) -> int:
        return INDEX[parse_state(text)]

    def defaults(self, method: Method) -> Mapping[str, object]:
        return {"policy": "stick-20", "rules": Rules.SAB}

    def named_policy(self, name: str, gamma: float) -> Floats | None:
        if name == "optimal":
            return self.best(gamma).chances
        if name == "random":
            return both_ways(np.full(STATE_COUNT, 0.5))
        threshold = re.fullmatch(r"stick-(1?[0-9]|2[0-2])", name)
        return both_ways(stick_on(int(threshold[1]))) if threshold else None

    def first_actions(self) -> Ints:
        return stick_on(20).astype(int)

    def game(self, source: Source, starts: Starts, keys: Keys) -> Game[Episode]:
        make_game = gymnasium_game if source is Source.GYMNASIUM else builtin_game
        return make_game(self.rules, starts.states, keys)

    def retell(self, steps: Steps, cards: list[int], looks: int) -> Deal:
        return recorded_deal(steps, cards, looks)

    def traits_of(self, episode: Episode) -> int:
        assert isinstance(episode, Deal)
        dealt = len(episode.player_cards) - sum(step.action == HIT for step in episode.steps)
        return traits_of(hand_of(episode.player_cards[:dealt]).natural, episode.steps[-1].action)

    def evaluate(self, policy: Floats, gamma: float) -> Solution:
        return solver.evaluate(policy[:, HIT], self.rules, gamma)

    def best(self, gamma: float, epsilon: float = 0.0) -> Solution:
        return solver.best(self.rules, gamma, epsilon)

    def returns(self, policies: Floats, gamma: float) -> Floats:
        return solver.expected_returns(policies[..., HIT], self.rules, gamma)

    def start_chances(self, starts: Starts) -> Floats:
        return solver.openings_for(starts).chances

    def visits(self, starts: Starts, played: Floats) -> Floats:
        return solver.visits(solver.openings_for(starts), played[:, HIT])

    def target(self, goal: Goal) -> Solution:
        return solver.as_learned(super().target(goal), self.rules, goal)
