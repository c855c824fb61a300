"""Fixed policies, as each state's probability of hitting."""

import re

import msgspec
import numpy as np

from mcviz.core import solver
from mcviz.core.errors import InputError
from mcviz.core.states import STATE_COUNT, SUMS, Floats


class CustomPolicy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A policy from someone's table. It travels inside the set-up, so a saved run needs no other file."""

    name: str
    hit: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.hit) != STATE_COUNT or not all(0 <= chance <= 1 for chance in self.hit):
            raise InputError(f"A policy needs a probability of hitting for each of the {STATE_COUNT} states.")

    def __str__(self) -> str:
        return self.name


Policy = str | CustomPolicy


def stick_on(total: int) -> Floats:
    return np.where(total > SUMS, 1.0, 0.0)


def is_named_policy(name: str) -> bool:
    return re.fullmatch(r"optimal|random|stick-(1?[0-9]|2[0-2])", name) is not None


def hit_chances(policy: Policy, rules: str, gamma: float) -> Floats:
    if isinstance(policy, CustomPolicy):
        return np.array(policy.hit)
    if not is_named_policy(policy):
        raise InputError(
            f"'{policy}' is not a policy. Use optimal, random, or stick-N with N up to 22, such as stick-20."
        )
    if policy == "optimal":
        return solver.best(rules, gamma).policy
    if policy == "random":
        return np.full(STATE_COUNT, 0.5)
    return stick_on(int(policy.removeprefix("stick-")))
