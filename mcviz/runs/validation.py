"""Building a set-up: checked once, for the window, the commands, Python and run files."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mcviz.common.errors import InputError
from mcviz.methods import METHODS
from mcviz.methods.base import Method
from mcviz.runs.options import USUAL_SCOPE, Scope, TaskName
from mcviz.runs.setup import OPTIONS, Setup, applicable_options
from mcviz.tasks import DEFAULT_TASK
from mcviz.tasks.base import Task


def make_setup(method: object, **options: object) -> Setup:
    """Check the options, which may be text, and fill in the defaults. None means the default."""
    given = {name: value for name, value in options.items() if value is not None}
    scope = Scope(method_named(method), task_from(given.get("task"), given.get("rules")))
    applicable = applicable_options(scope, given.get("behaviour"))
    for name in given:
        _require_applicable(name, applicable, scope)
    values: dict[str, Any] = dict.fromkeys(OPTIONS)  # Each has the type that its domain reads.
    for name in applicable:
        value = given.get(name, OPTIONS[name].default_in(name, scope))
        values[name] = None if _is_unset(name, value) else OPTIONS[name].domain.read(name, value, scope)
    values["task"] = scope.task  # Now under its rules.
    setup = Setup(scope.method, **values)
    _check_coverage(setup)
    return setup


def on_task(setup: Setup, task: str) -> Setup:
    """The same method on that task, with those of its own settings that make sense there.

    The options that its present task features were set for that one's sake, and stay behind.
    """
    if task == setup.task.name:
        return setup
    kept: dict[str, object] = {"task": task}
    for name, value in setup.options.items():
        if name not in ("task", *setup.task.featured_options) and not setup.is_usual(name):
            with suppress(InputError):
                make_setup(setup.method, **kept, **{name: value})
                kept[name] = value
    return make_setup(setup.method, **kept)


def method_named(name: object) -> Method:
    if str(name) not in METHODS:
        raise InputError(f"'{name}' is not a method. Choose from {', '.join(METHODS)}.")
    return METHODS[str(name)]


def task_from(name: object = None, rules: object = None) -> Task:
    """Under those rules, or else its usual ones."""
    task = DEFAULT_TASK if name is None else TaskName().read("task", name, USUAL_SCOPE)
    if rules is None:
        return task
    scope = USUAL_SCOPE._replace(task=task)
    _require_applicable("rules", applicable_options(scope), scope)
    return replace(task, rules=str(OPTIONS["rules"].domain.read("rules", rules, scope)))


def number_from(name: str, value: object) -> float:
    """The value of an option that takes a number, where there is no set-up; None means the default."""
    option = OPTIONS[name]
    number = option.domain.read(name, option.default if value is None else value, USUAL_SCOPE)
    assert isinstance(number, int | float)
    return number


def _is_unset(name: str, value: object) -> bool:
    unset = OPTIONS[name].domain.unset
    return value is None or (unset is not None and isinstance(value, str) and value.lower() == unset.lower())


def _require_applicable(name: str, applicable: list[str], scope: Scope) -> None:
    method, task = scope
    if name not in OPTIONS:
        raise InputError(f"'{name}' is not an option. Those of {method} are {', '.join(applicable)}.")
    if name in task.lacks:
        raise InputError(f"{name} does not apply to the {task} task.")
    if name not in applicable:
        unless = " unless the behaviour is epsilon-greedy" if name in method.options else ""
        raise InputError(f"{name} does not apply to {method}{unless}.")


def _check_coverage(setup: Setup) -> None:
    """Importance sampling can only reweight what the behaviour sometimes does."""
    if not setup.method.importance_sampling:
        return
    task, target = setup.task, setup.first_policy()
    uncovered = (setup.played(target, setup.epsilon or 0.0) == 0) & (setup.method.controls | (target > 0))
    gaps = sorted(np.argwhere(uncovered).tolist(), key=lambda pair: not task.scored[pair[0]])
    if gaps:
        state, action = gaps[0]
        raise NotCovered(
            f"The behaviour does not cover the target: it never {task.verbs[action]} {task.where(state)} "
            f"({task.code_of(state)}), where the target {'may need to' if setup.method.controls else 'does'}"
        )


class NotCovered(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}. Use random, or epsilon-greedy with an epsilon above 0.")
        self.cause = cause
