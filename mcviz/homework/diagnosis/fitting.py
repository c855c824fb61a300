"""The exact values that a table is most likely to be an estimate of."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats, make_read_only
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.runs.policies import Policy, chances_of
from mcviz.runs.setup import Setup
from mcviz.runs.targets import target_epsilon
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.rules import Rules
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, STICK, SUMS, USABLE_ACES
from mcviz.tasks.values import Solution, soften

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
    """The share of actions that are picked at random."""
    policy: Policy | None = None
    """A fixed policy; without one, the best epsilon-soft policy."""

    @cached_property
    def solution(self) -> Solution:
        if self.policy is None:
            return solver.best(self.rules, self.gamma, self.epsilon)
        task = Blackjack(self.rules)
        return task.evaluate(soften(chances_of(self.policy, task, self.gamma), self.epsilon), self.gamma)

    @property
    def policy_name(self) -> str:
        if self.policy and self.epsilon:
            lapse, total = self.epsilon / 2, str(self.policy).removeprefix("stick-")
            return f"a policy that hits {1 - lapse:.0%} of the time below {total} and {lapse:.0%} from there"
        if self.policy:
            return f"the {self.policy} policy"
        return f"the best ε-soft policy (ε = {self.epsilon:g})" if self.epsilon else "the optimal policy"

    @property
    def name(self) -> str:
        discount = f", γ {self.gamma:g}" if self.gamma != 1 else ""
        # Uniform exploring starts deal no naturals, and then all rules give the values of plain ones.
        rules = "plain rules or no naturals dealt" if self.rules == Rules.PLAIN else f"{self.rules} rules"
        return f"{self.policy_name}, {rules}{discount}"

    def exact(self, kind: Holding) -> Floats:
        """[state, action] for Q; [state, 1] for V."""
        return self.solution.q if kind is Holding.Q else self.solution.v[:, None]


class Fitted(NamedTuple):
    target: Fit
    lead_over_fixed: float = 0.0
    """In log-likelihood, over the likeliest fixed policy."""


@lru_cache(maxsize=4)
def learned_values(table: Submission) -> Floats:
    """Shaped like ``Fit.exact``. NaN also replaces an exact 0, which is usually an untried action."""
    values = table.estimates.q if table.kind is Holding.Q else table.estimates.v[:, None]
    learned = np.where(values != 0, values, np.nan)
    make_read_only(learned)
    return learned


def root_mean_square(residuals: Floats) -> float:
    """Of those that are known."""
    known = residuals[~np.isnan(residuals)]
    return float(np.sqrt(known @ known / known.size)) if known.size else 1.0


def best_fit(table: Submission, rules: str, gamma: float) -> Fitted:
    targets, surprises, exact = _candidates(table.kind, rules, gamma)
    # The rules show only in soft 21, so they can be chosen afterwards.
    misfits = _misfits(np.where(_SOFT_21[:, None], np.nan, learned_values(table)), exact)
    best = int((misfits + surprises).argmin())
    fixed = min(misfit for misfit, each in zip(misfits, targets, strict=True) if each.policy)
    return Fitted(_with_likeliest_rules(table, targets[best]), float(fixed - misfits[best]))


def usual_fit(table: Submission, fitted: Fit, rules: str, gamma: float) -> Fit:
    """For values that are still on their way, which any odd target may resemble."""
    predicts = table.kind is Holding.V and fitted.policy
    return _kept(Fit(rules, gamma, policy=fitted.policy if predicts else None))


def followed_policy(table: Submission, rules: str, gamma: float) -> Fit | None:
    """A fixed policy whose own actions have their exact values, while the others keep their starting ones."""
    stiff = IN_BOOK & (SUMS < 17)
    if (
        table.kind is not Holding.Q
        or root_mean_square((table.estimates.q - solver.best().q)[stiff, STICK]) < 0.4
    ):
        return None
    for target in (_kept(Fit(rules, gamma, policy=f"stick-{total}")) for total in range(17, 22)):
        errors = (learned_values(table) - target.solution.q)[IN_BOOK]
        taken = target.solution.chances[IN_BOOK] == 1
        if root_mean_square(errors[taken]) < 0.15 and np.median(abs(errors[~taken])) > 0.4:
            return _with_likeliest_rules(table, target)
    return None


def fit_of(table: Submission, setup: Setup, rules: str, gamma: float) -> Fit:
    """The target of a set-up that is known."""
    return _with_likeliest_rules(table, Fit(rules, gamma, target_epsilon(setup), setup.policy))


def value_error(table: Submission, target: Fit) -> float:
    """As for a run: root mean square over the states in reach, of V for a fixed policy; no estimate is 0."""
    errors = np.nan_to_num(learned_values(table)) - target.exact(table.kind)
    if table.kind is Holding.Q and (target.policy or is_one_sided(table)):
        errors = (errors * target.solution.chances).sum(axis=1)
    elif table.kind is Holding.Q and table.clues.infinities:
        errors[np.isnan(table.estimates.q)] = np.nan
    elif table.kind is Holding.Q and np.isnan(learned_values(table)[_HARD_21, HIT]).all():
        errors[_HARD_21, HIT] = np.nan  # No deal gives hard 21, so dealt starts never hit there.
    return root_mean_square(errors[table.in_reach])


def is_one_sided(table: Submission) -> bool:
    """Whether each state has a value for one action only, as when a fixed policy is followed."""
    tried = (~np.isnan(learned_values(table))).sum(axis=1)
    is_q = table.kind is Holding.Q and not table.clues.infinities
    return is_q and (tried == 1).sum() >= 100 and not (tried == 2).any()


def _with_likeliest_rules(table: Submission, target: Fit) -> Fit:
    variants = [_kept(replace(target, rules=str(name))) for name in Rules]
    misfits = _misfits(learned_values(table), np.array([each.exact(table.kind) for each in variants]))
    return variants[int((misfits + [4.0 * (each.rules != target.rules) for each in variants]).argmin())]


@lru_cache(maxsize=1024)
def _kept(target: Fit) -> Fit:
    """An equal one that may have its solution already."""
    return target


@lru_cache(maxsize=8)
def _candidates(kind: Holding, rules: str, gamma: float) -> tuple[list[Fit], Floats, Floats]:
    targets = [Fit(rules, gamma, epsilon) for epsilon in (0.0, *_EPSILONS)]
    targets += [Fit(rules, gamma, policy=policy) for policy in _FIXED]
    targets += [
        Fit(rules, gamma, share, f"stick-{total}") for total in range(15, 22) for share in (0.2, 0.4, 0.6)
    ]
    for other in _OTHER_GAMMAS:
        targets += [Fit(rules, other, epsilon) for epsilon in (0.0, 0.1, 0.2)]
        targets += [Fit(rules, other, policy="stick-20"), Fit(rules, other, 0.4, "stick-19")]
    departures = [(2 if each.policy else bool(each.epsilon)) + 2 * (each.gamma != gamma) for each in targets]
    exact: Floats = np.array([target.exact(kind) for target in targets], "float32")  # For speed.
    return targets, _SURPRISE * np.array(departures), exact


def _misfits(values: Floats, exact: Floats) -> Floats:
    """Negative log-likelihoods under heavy tails, since a few states are visited far less than the rest."""
    known = ~np.isnan(values).ravel()
    if not known.any():
        return np.zeros(len(exact))
    sizes = exact.reshape(len(exact), -1) - np.where(known, values.ravel(), 0).clip(-1e6, 1e6).astype(
        exact.dtype
    )
    sizes = np.abs(sizes, out=sizes) * known.astype(exact.dtype)
    nearest = np.sort(sizes[sizes.sum(axis=1).argmin(), known])
    scale = max(1.5 * float(nearest[len(nearest) // 2]), 1e-4)
    return np.asarray(1.5 * np.log(1 + sizes * sizes * (0.5 / scale**2)).sum(axis=1), float)
