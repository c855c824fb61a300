"""What an option is, and the kinds of value that one can take: how each is read, stored and worded."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from numbers import Integral, Real
from typing import NamedTuple

import numpy as np

from mcviz.common.counts import exact_count, parse_count, short_count
from mcviz.common.errors import InputError
from mcviz.methods import METHODS
from mcviz.methods.base import Method
from mcviz.runs.policies import CustomPolicy, Policy, chances_of
from mcviz.tasks import DEFAULT_TASK, TASKS
from mcviz.tasks.base import Task

MAX_SEED = 2**63 - 1
LARGEST_INITIAL = 10**6
RANDOM = "random"
EPSILON_GREEDY = "epsilon-greedy"


class Scope(NamedTuple):
    method: Method
    task: Task


USUAL_SCOPE = Scope(METHODS["prediction"], DEFAULT_TASK)
"""For an option that is given with no set-up around it."""


class Domain(ABC):
    unset: str | None = None
    """The word for None, if that is a value of its own."""

    @property
    @abstractmethod
    def hint(self) -> str:
        """What may be given, for the help."""

    @abstractmethod
    def read(self, name: str, value: object, scope: Scope) -> object:
        """The value in its standard form. It may have been typed, passed from Python or stored."""

    def choices(self, scope: Scope) -> Mapping[str, str] | None:
        """What a list offers, each with its label; None if it is typed."""
        return None

    def stored(self, value: object, scope: Scope) -> object:
        """Plain data that ``read`` turns into the same value."""
        return value

    def typed(self, value: object, scope: Scope) -> str:
        """As it stands in a form."""
        return str(self.stored(value, scope)).removesuffix(".0")

    def words(self, value: object, scope: Scope) -> str:
        return f"{value:g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    domain: Domain
    default: object = None
    """Unless the method or the task has its own."""
    phrase: str = "{}"
    """How a description gives its value."""
    always_told: bool = False
    """Otherwise a description mentions it only where it is not the default."""
    common: bool = False
    """Whether every method has it. The others are listed by the methods that have them."""
    advanced: bool = False
    """Whether the form keeps it under More options."""

    def default_in(self, name: str, scope: Scope) -> object:
        method, task = scope
        return task.defaults(method).get(name, method.defaults.get(name, self.default))

    def default_text(self, name: str, scope: Scope) -> str:
        default = self.default_in(name, scope)
        return str(self.domain.unset if default is None else default).removesuffix(".0")


def as_number(value: object) -> float:
    """From a number or its text; NaN from anything else."""
    if isinstance(value, str) and not re.fullmatch(r"\W*[1-9]\d*,\d{3}\s*", value):  # A thousand, or one?
        value = value.replace(",", ".").replace("−", "-")
    try:
        return float(value) + 0.0 if isinstance(value, Real | str) else np.nan  # The sum turns -0 into 0.
    except (ValueError, OverflowError):
        return np.nan


@dataclass(frozen=True)
class Proportion(Domain):
    may_be_zero: bool = True
    unset: str | None = None

    @property
    def hint(self) -> str:
        bounds = "from 0 to 1" if self.may_be_zero else "above 0 and at most 1"
        return f"a number {bounds}, or {self.unset}" if self.unset else f"a number {bounds}"

    def read(self, name: str, value: object, scope: Scope) -> float:
        number = as_number(value)
        if not (0 <= number <= 1 and (number or self.may_be_zero)):
            raise InputError(f"{name} must be {self.hint}; not {value!r:.80}.")
        return number


class SeedNumber(Domain):
    hint = "a whole number from 0 to 2^63 - 1"

    def read(self, name: str, value: object, scope: Scope) -> int:
        if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,19}\s*", value):
            value = int(value)
        if not isinstance(value, Integral) or not 0 <= int(value) <= MAX_SEED:
            raise InputError(f"{name} must be {self.hint}; not {value!r:.80}.")
        return int(value)


class EpisodeCount(Domain):
    hint = "a count such as 100k"
    unset = "none"

    def read(self, name: str, value: object, scope: Scope) -> int:
        return parse_count(str(value), name)

    def typed(self, value: object, scope: Scope) -> str:
        return exact_count(int(str(value)))

    def words(self, value: object, scope: Scope) -> str:
        return short_count(as_number(value))


class StartingValues(Domain):
    hint = f"a number from -{LARGEST_INITIAL} to {LARGEST_INITIAL}, or {RANDOM}"

    def read(self, name: str, value: object, scope: Scope) -> float | str:
        if isinstance(value, str) and value.strip().lower() == RANDOM:
            return RANDOM
        if not abs(as_number(value)) <= LARGEST_INITIAL:
            raise InputError(f"{name} must be {self.hint}; not {value!r:.80}.")
        return as_number(value)


@dataclass(frozen=True)
class OneOf(Domain):
    labels: Callable[[Task], Mapping[str, str]]
    """For a task: the values, as an enum's members, each with its label."""
    spoken: bool = False
    """Whether a description uses the label, and not the value."""

    @property
    def hint(self) -> str:
        *others, last = dict.fromkeys(value for task in TASKS.values() for value in self.labels(task))
        return f"{', '.join(others)} or {last}"

    def choices(self, scope: Scope) -> Mapping[str, str]:
        return {str(value): label for value, label in self.labels(scope.task).items()}

    def read(self, name: str, value: object, scope: Scope) -> object:
        values = self.labels(scope.task)
        if not isinstance(value, str) or value not in values:
            here = "" if scope.task.name == DEFAULT_TASK.name else f" on {scope.task}"
            raise InputError(f"{name}{here} must be one of {', '.join(values)}; not '{value}'.")
        return next(each for each in values if each == value)

    def stored(self, value: object, scope: Scope) -> str:
        return str(value)

    def words(self, value: object, scope: Scope) -> str:
        return self.choices(scope)[str(value)] if self.spoken else str(value)


class TaskName(OneOf):
    def __init__(self) -> None:
        super().__init__(lambda _: {name: task.title for name, task in TASKS.items()})

    def read(self, name: str, value: object, scope: Scope) -> Task:
        return TASKS[str(super().read(name, str(value), scope))]


class Opening(StrEnum):
    DEALT = "dealt"
    UNIFORM = "uniform"


class FirstState(Domain):
    """An ``Opening``, or the number of the one state that every episode begins in."""

    hint = "uniform (usual) or dealt for exploring starts; dealt or a state such as 13,2,1 for prediction"

    def choices(self, scope: Scope) -> Mapping[str, str]:
        if scope.method.exploring_starts:
            return {str(opening): str(opening) for opening in Opening}
        states = {scope.task.code_of(number): str(state) for number, state in enumerate(scope.task.states)}
        return {str(Opening.DEALT): str(Opening.DEALT)} | states

    def read(self, name: str, value: object, scope: Scope) -> Opening | int:
        method, task = scope
        text = ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
        start = Opening(text) if text in list(Opening) else task.parse_state(text)
        if self.stored(start, scope) not in self.choices(scope):
            example = task.code_of(task.featured_state)
            usable = "uniform or dealt" if method.exploring_starts else f"dealt or a state such as {example}"
            raise InputError(f"{name} must be {usable} for {method}; not '{text}'.")
        return start

    def stored(self, value: object, scope: Scope) -> str:
        return scope.task.code_of(value) if isinstance(value, int) else str(value)

    def words(self, value: object, scope: Scope) -> str:
        return f"from {scope.task.states[value]}" if isinstance(value, int) else f"{value} starts"


@dataclass(frozen=True)
class AnyPolicy(Domain):
    may_follow_target: bool = False
    """Whether it may be ε-greedy around the target policy."""

    @property
    def hint(self) -> str:
        named = "; ".join(f"on {task}, {task.policy_names}" for task in TASKS.values())
        return f"{EPSILON_GREEDY}, or any policy" if self.may_follow_target else f"a table's file; or {named}"

    def choices(self, scope: Scope) -> Mapping[str, str]:
        named = {name: name for name in scope.task.policies}
        return {EPSILON_GREEDY: "ε-greedy"} | named if self.may_follow_target else named

    def read(self, name: str, value: object, scope: Scope) -> Policy:
        policy = value if isinstance(value, CustomPolicy) else str(value)
        if not (self.may_follow_target and policy == EPSILON_GREEDY):
            chances_of(policy, scope.task, 1.0)
        return policy
