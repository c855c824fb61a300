"""What a task offers. To everything else, its states and actions are just numbers from 0."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import ClassVar, NamedTuple

import numpy as np

from mcviz.common.arrays import Bools, Floats, Ints
from mcviz.common.errors import InputError
from mcviz.engine.agent import Steps
from mcviz.engine.chance import Keys
from mcviz.engine.game import Game
from mcviz.methods.base import Method
from mcviz.tasks.story import Episode
from mcviz.tasks.values import Solution
from mcviz.tasks.views import Pictures


class Source(StrEnum):
    BUILTIN = "builtin"
    GYMNASIUM = "gymnasium"

    @property
    def label(self) -> str:
        return "built-in" if self is Source.BUILTIN else "Gymnasium"


class Starts(NamedTuple):
    states: tuple[int, ...] = ()
    """The equally likely first states, or none where the task itself decides."""
    random_action: bool = False


class Goal(NamedTuple):
    """What a method is after, and how it goes about it."""

    gamma: float
    policy: Floats | None
    """The policy to evaluate; or None for the best epsilon-soft one."""
    epsilon: float
    starts: Starts
    plays: Callable[[Floats], Floats]
    """From its target policy, the one by which it plays in the end."""
    bootstraps: bool


class Trait(NamedTuple):
    """A kind of episode that can be searched for."""

    name: str
    bit: int
    words: str
    """To follow "an episode that"."""
    never_forced: str = ""
    """If no episode with a forced start can have it, says so."""


class Move(NamedTuple):
    """A key that moves the selection from one state to another."""

    text: str
    keys: str
    leads_to: Callable[[int], int]


class Practice(ABC):
    """Lets people play a task by hand, outside any run."""

    keys: ClassVar[Sequence[tuple[str, str]]]
    """For each action, its key and what it does."""

    @abstractmethod
    def begin(self, luck: random.Random, state: int | None = None) -> Episode: ...

    @abstractmethod
    def take(self, episode: Episode, action: int, chance: float, luck: random.Random) -> Episode: ...


@dataclass(frozen=True)
class Task(ABC):
    rules: str | None = None
    """One of ``rule_sets``, if it has any."""

    name: ClassVar[str]
    title: ClassVar[str]
    episode_word: ClassVar[str] = "episode"

    states: ClassVar[Sequence[tuple[int, ...]]]
    """Each is a tuple whose ``str`` names it."""
    state_columns: ClassVar[Sequence[str]]
    """The names of that tuple's parts."""
    preposition: ClassVar[str] = "in"
    featured_state: ClassVar[int] = 0
    """Selected at first."""
    moves: ClassVar[Sequence[Move]] = ()
    scored: ClassVar[Bools]
    """The states that the measures cover."""
    whose_states: ClassVar[str] = "the task's"
    actions: ClassVar[Sequence[str]]
    verbs: ClassVar[Sequence[str]]
    """Each action as something that a policy does, such as "sticks"."""
    revisits: ClassVar[bool] = True
    """Whether a state can come twice in one episode."""
    traits: ClassVar[Sequence[Trait]] = ()

    batches: ClassVar[Mapping[Source, int]]
    """Its sources, each with a power of two: about as many episodes as take 10 ms."""
    rule_sets: ClassVar[Mapping[str, str]] = {}
    """Each with its label."""
    policies: ClassVar[Sequence[str]]
    """The named policies to offer in a list."""
    lacks: ClassVar[Sequence[str]] = ("rules", "starts")
    """The options that mean nothing here. A task that has ``starts`` must honour them in its ``game``."""
    featured_options: ClassVar[Sequence[str]] = ()
    """Those that matter so much here that the form always shows them."""
    pictures: ClassVar[Pictures]

    def __str__(self) -> str:
        return self.name

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.states), len(self.actions)

    @property
    def practice(self) -> Practice | None:
        return None

    def where(self, state: int) -> str:
        return f"{self.preposition} {self.states[state]}"

    def code_of(self, state: int) -> str:
        """As it is typed."""
        return ",".join(map(str, self.states[state]))

    def parse_state(self, text: str) -> int:
        codes = [self.code_of(state) for state in range(len(self.states))]
        if text.replace(" ", "") not in codes:
            raise InputError(
                f"'{text}' is not a state. Write {','.join(self.state_columns)} as in {codes[0]}."
            )
        return codes.index(text.replace(" ", ""))

    @property
    @abstractmethod
    def value_range(self) -> tuple[float, float]:
        """The least and the most that a return can be, both finite. Charts and intervals keep to them."""

    @abstractmethod
    def defaults(self, method: Method) -> Mapping[str, object]:
        """Options that it sets otherwise than usual. The policy to evaluate must be among them."""

    @abstractmethod
    def named_policy(self, name: str, gamma: float) -> Floats | None:
        """As the chance of each [state, action]; None if it has none of that name."""

    @property
    def policy_names(self) -> str:
        """For a message."""
        return " or ".join(self.policies)

    def first_actions(self) -> Ints:
        """The policy that control begins from, and that breaks its ties."""
        return np.zeros(len(self.states), int)

    @abstractmethod
    def game(self, source: Source, starts: Starts, keys: Keys) -> Game[Episode]: ...

    def retell(self, steps: Steps, cards: list[int], looks: int) -> Episode:
        """An episode that was recorded in someone's own loop. ``looks`` is a seed for what is only seen."""
        raise InputError(f"A loop on the {self} task cannot be recorded.")

    def traits_of(self, episode: Episode) -> int:
        """Those of a recorded episode, as bits."""
        return 0

    @abstractmethod
    def evaluate(self, policy: Floats, gamma: float) -> Solution: ...

    @abstractmethod
    def best(self, gamma: float, epsilon: float = 0.0) -> Solution:
        """The best epsilon-soft policy, which at epsilon 0 is the optimal one."""

    @abstractmethod
    def returns(self, policies: Floats, gamma: float) -> Floats:
        """The exact return from an ordinary start, for each of [policy, state, action]."""

    @abstractmethod
    def start_chances(self, starts: Starts) -> Floats:
        """The chance that an episode begins in each state."""

    @abstractmethod
    def visits(self, starts: Starts, played: Floats) -> Floats:
        """How often an episode passes through each state, on average."""

    def target(self, goal: Goal) -> Solution:
        """Where the estimates end up. Unless its states hide something, that is at the true values."""
        if goal.policy is None:
            return self.best(goal.gamma, goal.epsilon)
        return self.evaluate(goal.policy, goal.gamma)
