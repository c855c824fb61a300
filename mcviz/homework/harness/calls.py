"""How to call someone's function: its parameters by their usual names, and the conventions it may expect."""

import inspect
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import product

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.errors import InputError
from mcviz.homework.audit.assignment import Assignment
from mcviz.runs.setup import Visit
from mcviz.tasks.blackjack.states import HIT, INDEX, STICK

Function = Callable[..., object]
_ENV, _EPISODES = "env", "episodes"
_USUAL_NAMES = {
    _ENV: r"(\w+_)?env(ironment)?",
    _EPISODES: r"(n|n[bo]|num|number|max|total)?_?(of_)?(episodes|games|hands|iters|iterations)"
    r"|(n|num)_?(episode|eps?|iter)|episode_(count|num)",
    "gamma": r"gamma|γ|discount(_?(factor|rate))?",
    "alpha": r"alpha|α|step_?size|learning_?rate|lr",
    "epsilon": r"epsilon|ε|eps",
    "policy": r"(target_?)?(policy|pi)(_fn|_func)?|target|π",
    "behaviour": r"behaviou?r(_?policy)?(_fn)?|b(_policy)?|mu",
    "first_visit": r"first_?visit",
    "every_visit": r"every_?visit",
    "weighted": r"weighted",
    "seed": r"seed",
}
_STAND_INS = {"gamma": 0.9, "alpha": 0.1}
"""For a parameter that must have a value. A γ of 1 would hide mistakes in discounting."""


class PolicyArgument:
    """A policy to call or to index, with a state. It gives an action, or else both actions' chances."""

    def __init__(self, chances: Floats, gives_chances: bool) -> None:
        self._chances, self._gives_chances = chances, gives_chances

    def __call__(self, *arguments: object) -> object:
        state, action = (arguments, None) if len(arguments) == 3 else (*arguments, None)[:2]
        assert isinstance(state, tuple | list | np.ndarray), "a policy takes a state"
        chances = self._chances[INDEX.get(tuple(state), INDEX[21, 10, 0])]
        if isinstance(action, int | np.integer):
            return float(chances[action])
        if self._gives_chances:
            return chances.copy()
        return HIT if random.random() < chances[HIT] else STICK

    __getitem__ = __call__


@dataclass(frozen=True)
class Call:
    function: Function
    roles: dict[str, str]
    """For each role that one of its parameters has, that parameter's name."""
    values: dict[str, object] = field(default_factory=dict)
    """By role, beside the environment and the episodes."""
    old_gym: bool = False
    """Whether ``reset`` gives the bare state, and ``step`` four values."""

    def __call__(self, env: object, episodes: int) -> object:
        values = {_ENV: env, _EPISODES: episodes, **self.values}
        by_name = {self.roles[role]: value for role, value in values.items()}
        positional = [
            by_name.pop(each.name) if each.name in by_name else each.default
            for each in _parameters(self.function)
            if each.kind is each.POSITIONAL_ONLY
        ]
        return self.function(*positional, **by_name)

    def value_of(self, role: str) -> object:
        """What its parameter for that role is given, or has by default; None if it has none."""
        defaults = {each.name: each.default for each in _parameters(self.function)}
        return self.values.get(role, defaults.get(self.roles.get(role, "")))


def possible_calls(function: Function, assignment: Assignment) -> Iterator[Call]:
    """The likeliest first."""
    parameters = {each.name: each for each in _parameters(function)}
    roles = _roles(function)
    offered = _offered(assignment)
    fixed = function.keywords if isinstance(function, partial) else {}
    values = {}
    for role, name in roles.items():
        is_needed = parameters[name].default is inspect.Parameter.empty
        option = {"first_visit": "visit", "every_visit": "visit", "weighted": "sampling"}.get(role, role)
        if role in offered and option in assignment.given and name not in fixed:
            values[role] = offered[role]
        elif is_needed and role in offered | _STAND_INS:
            values[role] = (offered | _STAND_INS)[role]
    bound = {roles[role] for role in (_ENV, _EPISODES, *values)}
    for name, each in parameters.items():
        if each.default is each.empty and name not in bound:
            raise InputError(
                f"mcviz does not know what to give for its parameter '{name}'. Give that a default, or "
                f"verify a lambda: lambda env, episodes: {name_of(function)}(env, episodes, {name}=...)"
            )
    policies = {role: value for role, value in values.items() if isinstance(value, np.ndarray)}
    for old_gym in (False, True):
        for forms in product((False, True), repeat=len(policies)):
            arguments = {
                role: PolicyArgument(policies[role], form) for role, form in zip(policies, forms, strict=True)
            }
            yield Call(function, roles, values | arguments, old_gym)


def name_of(function: Function) -> str:
    return str(getattr(function, "__name__", "f"))


def _parameters(function: Function) -> list[inspect.Parameter]:
    """Those with names. A function of ``*arguments`` is taken to want the environment and the episodes."""
    try:
        declared = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        declared = []
    named = [each for each in declared if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    if declared and declared[0].kind is declared[0].VAR_POSITIONAL:
        return [
            inspect.Parameter(role, inspect.Parameter.POSITIONAL_ONLY) for role in (_ENV, _EPISODES)
        ] + named
    return named


def _roles(function: Function) -> dict[str, str]:
    """The environment and the episodes are otherwise its first two parameters without a usual name."""
    roles: dict[str, str] = {}
    others = []
    for each in _parameters(function):
        role = next(
            (role for role, names in _USUAL_NAMES.items() if re.fullmatch(names, each.name.lower())), None
        )
        if role is None or role in roles:
            others.append(each.name)
        else:
            roles[role] = each.name
    for role in (_ENV, _EPISODES):
        if role not in roles and not others:
            raise InputError(
                f"{name_of(function)} has no parameter for the {'environment' if role == _ENV else role}. "
                "mcviz calls it as f(env, episodes)."
            )
        roles[role] = roles.get(role) or others.pop(0)
    return roles


def _offered(assignment: Assignment) -> dict[str, object]:
    setup = assignment.setup
    values = {
        "gamma": setup.gamma,
        "alpha": setup.alpha,
        "epsilon": setup.epsilon,
        "policy": None if setup.policy is None else assignment.target,
        "behaviour": assignment.own_behaviour,
        "first_visit": setup.visit is not Visit.EVERY,
        "every_visit": setup.visit is Visit.EVERY,
        "weighted": setup.weighted,
        "seed": setup.seed,
    }
    return {role: value for role, value in values.items() if value is not None}
