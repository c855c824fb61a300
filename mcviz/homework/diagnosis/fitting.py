"""The exact values that a table is most likely to be an estimate of."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.runs.policies import chances_of
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.rules import Rules
from mcviz.tasks.blackjack.states import HIT, SUMS, USABLE_ACES
from mcviz.tasks.values import Solution

_EPSILONS = (*(step / 100 for step in range(1, 31)), 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8, 0.9)
_FIXED = (*(f"stick-{total}" for total in range(12, 23)), "random")
_OTHER_GAMMAS = (1.0, 0.95, 0.9, 0.8, 0.5)
_SOFT_21 = (SUMS == 21) & (USABLE_ACES == 1)
_HARD_21 = (SUMS == 21) & (USABLE_ACES == 0)
_SURPRISE = 8.0
"""The log-likelihood that a target must gain for each way in which it departs from the one expected."""


@dataclass(frozen=True)
class Fit:
    rules: str
    gamma: float
    epsilon: float = 0.0
    policy: str | None = None
    """A fixed policy; without one, the best epsilon-soft policy."""

    @cached_property
    def solution(self) -> Solution:
        if self.policy is None:
            return solver.best(self.rules, self.gamma, self.epsilon)
        return _evaluated(self.policy, self.rules, self.gamma)

    @property
    def name(self) -> str:
        best = f"the best ε-soft policy (ε = {self.epsilon:g})" if self.epsilon else "the optimal policy"
        discount = f", γ {self.gamma:g}" if self.gamma != 1 else ""
        # Uniform exploring starts deal no naturals, and then all rules give the values of plain ones.
        rules = "plain rules or no naturals dealt" if self.rules == Rules.PLAIN else f"{self.rules} rules"
        return f"{f'the {self.policy} policy' if self.policy else best}, {rules}{discount}"

    def exact(self, kind: Holding) -> Floats:
        """[state, action] for Q; [state, 1] for V."""
        return self.solution.q if kind is Holding.Q else self.solution.v[:, None]


def learned_values(table: Submission) -> Floats:
    """Shaped like ``Fit.exact``. NaN also replaces an exact 0, which is usually an untried action."""
    values = table.estimates.q if table.kind is Holding.Q else table.estimates.v[:, None]
    return np.where(values != 0, values, np.nan)


def best_fit(table: Submission, rules: str, gamma: float) -> Fit:
    values = learned_values(table)
    targets, surprises, exact = _candidates(table.kind, rules, gamma)
    # The rules show only in soft 21, so they can be chosen afterwards.
    target = targets[_likeliest(values[~_SOFT_21] - exact[:, ~_SOFT_21], surprises)]
    variants = [_under(target, name) for name in Rules]
    residuals = np.array([values - variant.exact(table.kind) for variant in variants])
    return variants[_likeliest(residuals, np.array([4.0 * (each.rules != rules) for each in variants]))]


def value_error(table: Submission, target: Fit) -> float:
    """As for a run: root mean square over the states in reach, of V for a fixed policy; no estimate is 0."""
    errors = np.nan_to_num(learned_values(table)) - target.exact(table.kind)
    if table.kind is Holding.Q and (target.policy or is_one_sided(table)):
        errors = (errors * target.solution.chances).sum(axis=1)
    elif table.kind is Holding.Q and np.isnan(learned_values(table)[_HARD_21, HIT]).all():
        errors[_HARD_21, HIT] = np.nan  # No deal gives hard 21, so dealt starts never hit there.
    return float(np.sqrt(np.nanmean(errors[table.in_reach] ** 2)))


def is_one_sided(table: Submission) -> bool:
    """Whether each state has a value for one action only, as when a fixed policy is followed."""
    tried = (~np.isnan(learned_values(table))).sum(axis=1)
    return table.kind is Holding.Q and (tried == 1).sum() >= 100 and not (tried == 2).any()


@lru_cache(maxsize=256)
def _under(target: Fit, rules: str) -> Fit:
    return replace(target, rules=str(rules))


@lru_cache(maxsize=128)
def _evaluated(policy: str, rules: str, gamma: float) -> Solution:
    return Blackjack(rules).evaluate(chances_of(policy, Blackjack(rules), gamma), gamma)


@lru_cache(maxsize=8)
def _candidates(kind: Holding, rules: str, gamma: float) -> tuple[list[Fit], Floats, Floats]:
    targets = [Fit(rules, gamma, epsilon) for epsilon in (0.0, *_EPSILONS)]
    targets += [Fit(rules, gamma, policy=policy) for policy in _FIXED]
    for other in _OTHER_GAMMAS:
        targets += [Fit(rules, other, epsilon) for epsilon in (0.0, 0.1, 0.2)]
        targets.append(Fit(rules, other, policy="stick-20"))
    departures = [bool(each.epsilon) + 2 * bool(each.policy) + 2 * (each.gamma != gamma) for each in targets]
    return targets, _SURPRISE * np.array(departures), np.array([target.exact(kind) for target in targets])


def _likeliest(residuals: Floats, surprises: Floats) -> int:
    """Under heavy-tailed errors, since a few states are always visited far less than the rest."""
    sizes = abs(residuals[:, ~np.isnan(residuals[0])])
    if not sizes.size:
        return int(surprises.argmin())
    scale = max(1.5 * float(np.median(sizes[sizes.mean(axis=1).argmin()])), 1e-4)
    return int((1.5 * np.log1p((sizes / scale) ** 2 / 2).sum(axis=1) + surprises).argmin())
