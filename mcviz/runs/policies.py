"""Fixed policies: by name, or from someone's table."""

import msgspec
import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.errors import InputError
from mcviz.tasks import TASKS
from mcviz.tasks.base import Task


class CustomPolicy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """It travels inside the set-up, so a saved run needs no other file."""

    name: str
    chances: tuple[tuple[float, ...], ...]
    """[state, action]"""

    def __str__(self) -> str:
        return self.name


Policy = str | CustomPolicy


def custom_policy(name: str, chances: Floats) -> CustomPolicy:
    return CustomPolicy(name, tuple(map(tuple, chances.tolist())))


def is_named_policy(name: str) -> bool:
    return any(task.named_policy(name, 1.0) is not None for task in TASKS.values())


def chances_of(policy: Policy, task: Task, gamma: float) -> Floats:
    """[state, action]"""
    if isinstance(policy, str):
        named = task.named_policy(policy, gamma)
        if named is None:
            raise InputError(f"'{policy}' is not a policy of {task}. Use {task.policy_names}.")
        return named
    states, actions = task.shape
    if [len(row) for row in policy.chances] != [actions] * states:
        raise InputError(f"{policy} is not a policy of {task}: its states and actions are another task's.")
    chances = np.array(policy.chances, float)
    if not ((chances >= 0).all() and (abs(chances.sum(axis=1) - 1) < 1e-9).all() and (chances <= 1).all()):
        raise InputError(f"In each state of {policy}, the actions' probabilities must add up to 1.")
    return chances
