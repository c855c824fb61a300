"""Tables of values as people read them: exact ones, and estimates."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Bools, Floats, Ints, make_read_only
from mcviz.engine.tables import V_COLUMN

TIE = 1e-11
"""Exact values that are closer than this differ only by rounding."""
Interval = tuple[Floats, Floats]
"""The low ends and the high ends."""


def soften(policy: Floats, epsilon: float) -> Floats:
    """The policy with a random action mixed in, a share epsilon of the time."""
    actions: int = policy.shape[-1]
    return epsilon / actions + (1 - epsilon) * policy


def always(actions: Ints, count: int) -> Floats:
    """The policy that takes one action of that many in each state."""
    return np.eye(count)[actions]


def _as_numbers(chances: Floats) -> Floats:
    """Of two actions, the chance of action 1. Of more, the action taken; NaN where that is left to chance."""
    if chances.shape[1] == 2:
        return chances[:, 1]
    return np.where(chances.max(axis=1) == 1, chances.argmax(axis=1), np.nan)


@dataclass(frozen=True, eq=False)
class Solution:
    """Exact values. Arrays are indexed [state, action]."""

    chances: Floats
    """The policy evaluated, or the greedy one where it was optimised."""
    played: Floats
    """The same with any exploration mixed in: the policy whose values these are."""
    q: Floats
    expected_return: float
    """Of ``played``, from an ordinary start, discounted by gamma."""
    greedy_return: float
    """Of ``chances``, with no exploring."""

    def __post_init__(self) -> None:
        make_read_only(self.chances, self.played, self.q)  # Caches hand solutions out.

    @property
    def policy(self) -> Floats:
        """One number for each state: in Blackjack, the chance of hitting."""
        return _as_numbers(self.chances)

    @property
    def v(self) -> Floats:
        """V for a fixed policy; the largest Q for an optimised one."""
        return np.asarray((self.chances * self.q).sum(axis=1))

    @property
    def values(self) -> Floats:
        """[state; each action's Q, then V]"""
        return np.column_stack([self.q, self.v])

    def as_estimates(self) -> "Estimates":
        return Estimates(self.values, self.chances)


def as_good_as(exact: "Solution | Estimates", chances: Floats) -> Bools:
    """By state, whether a policy chooses as the exact one does, or takes an action that is worth the same."""
    is_same = (chances == exact.chances).all(axis=-1)
    return np.asarray(is_same | (abs(((chances - exact.chances) * exact.q).sum(axis=-1)) < TIE))


class Gap(NamedTuple):
    """By state: the two best actions, and the 95% interval for the later one's Q minus the earlier one's."""

    earlier: Ints
    later: Ints
    low: Floats
    high: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Estimates:
    """A table of values from a run, a solver or someone's file. NaN stands for no estimate."""

    values: Floats
    """[state; each action's Q, then V]"""
    chances: Floats
    """The policy, as [state, action]; NaN where a file does not say."""
    counts: Floats | None = None
    """The samples averaged, shaped like ``values``; and so are the four below."""
    sample_sizes: Floats | None = None
    """Effective: how many equally weighted returns would be as informative."""
    low: Floats | None = None
    high: Floats | None = None
    initial: Floats | None = None
    """What an entry counts as until it has an estimate, if that is not 0."""
    gap: Gap | None = None
    """None where there are no intervals."""
    weighted: bool = False
    """Whether the counts leave out the visits of weight 0, as weighted sampling does."""

    def __repr__(self) -> str:
        return (
            f"<Estimates for {self.visited.sum()} of {len(self.values)} states: see q, v, policy and counts>"
        )

    @property
    def q(self) -> Floats:
        """[state, action]"""
        return self.values[:, :V_COLUMN]

    @property
    def v(self) -> Floats:
        return self.values[:, V_COLUMN]

    @property
    def policy(self) -> Floats:
        """One number for each state: in Blackjack, the chance of hitting."""
        return _as_numbers(self.chances)

    @property
    def visited(self) -> Bools:
        """The states about which anything is known."""
        known = ~np.isnan(self.values).all(axis=1)
        return np.asarray(known if self.counts is not None else known | ~np.isnan(self.chances[:, 0]))

    @property
    def too_close(self) -> Bools:
        """Where the two best actions cannot yet be told apart, or some action has no estimate."""
        if self.gap is None:
            return np.zeros(len(self.values), np.bool_)
        return np.asarray(self.visited & ~((self.gap.low > 0) | (self.gap.high < 0)))
