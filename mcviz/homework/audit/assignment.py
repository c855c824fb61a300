"""What someone's code is meant to do."""

from dataclasses import dataclass
from functools import cached_property

from mcviz.common.arrays import Floats
from mcviz.common.errors import InputError
from mcviz.engine.tables import V_COLUMN
from mcviz.methods.base import Method
from mcviz.runs.options import EPSILON_GREEDY
from mcviz.runs.setup import OPTIONS, Setup
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.states import HIT, STICK

USUAL_EPISODES = 4000
FEWEST_EPISODES = 200
MOST_EPISODES = 100_000
Q_COLUMNS, V_COLUMNS = (STICK, HIT), (V_COLUMN,)
_WITHOUT_EFFECT = ("task", "initial", "source")


@dataclass(frozen=True)
class Assignment:
    setup: Setup
    given: frozenset[str]
    """The options that were named, and so are enforced."""
    episodes: int = USUAL_EPISODES

    @property
    def method(self) -> Method:
        return self.setup.method

    @property
    def method_in_words(self) -> str:
        """For the middle of a sentence."""
        return self.method.title if self.method.bootstraps else self.method.title.lower()

    def describe(self) -> str:
        """The method, with the options that it is held to."""
        setup = self.setup
        names = [name for name in OPTIONS if name in self.given | {"policy", "behaviour"}]
        values = {name: getattr(setup, name) for name in names if name not in _WITHOUT_EFFECT}
        words = [
            OPTIONS[name].phrase.format(OPTIONS[name].domain.words(value, setup.scope))
            for name, value in values.items()
            if value is not None
        ]
        return ", ".join([self.method.title, *words])

    @property
    def answers(self) -> list[tuple[int, ...]]:
        """The columns of each kind of table that it may return."""
        if self.method.controls:
            return [Q_COLUMNS]
        return [V_COLUMNS, Q_COLUMNS] if self.method.learns_q else [V_COLUMNS]

    @property
    def plays_epsilon_greedily(self) -> bool:
        return self.setup.epsilon is not None

    @property
    def plays_fixed_policy(self) -> bool:
        return not (self.plays_epsilon_greedily or self.method.exploring_starts)

    @property
    def weighs_by_epsilon(self) -> bool:
        """Whether ε is part of its arithmetic, and not only of its choices."""
        return self.setup.behaviour == EPSILON_GREEDY

    @cached_property
    def target(self) -> Floats:
        return self.setup.first_policy()

    @cached_property
    def own_behaviour(self) -> Floats | None:
        return self.setup.own_behaviour()


def checked_assignment(setup: Setup, given: frozenset[str], episodes: int) -> Assignment:
    if setup.task.name != Blackjack.name:
        raise InputError(f"Only code for Blackjack can be verified: Gymnasium has no {setup.task} task.")
    if not FEWEST_EPISODES <= episodes <= MOST_EPISODES:
        raise InputError(
            f"To verify, episodes must be from {FEWEST_EPISODES} to {MOST_EPISODES:,}; not {episodes:,}. "
            "The comparison is exact, so a few thousand are enough."
        )
    return Assignment(setup, given, episodes)
