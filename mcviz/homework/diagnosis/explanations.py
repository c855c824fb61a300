"""Reasons why a correct program's table differs from the book's."""

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.wording import signed
from mcviz.homework.diagnosis.bugs import outside_range
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import Fit, is_one_sided, learned_values
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission, filled
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.rules import Rules
from mcviz.tasks.blackjack.states import IN_BOOK, STICK, USABLE_ACES, stick_on

_NO_FIT = "The values fit no exact target"
_NOISY = 0.15
"""A root mean square error at which many choices are still a matter of luck."""
_LEAST_EPSILON = 0.05
"""Below this, the lag of any average over an improving policy looks the same."""


def explain_values(table: Submission, target: Fit, rules: str, gamma: float) -> list[Finding]:
    residuals = learned_values(table) - target.exact(table.kind)
    error = _rms(residuals[IN_BOOK])
    predicts = is_one_sided(table) or (target.policy is not None and error < _NOISY)
    starved = (
        [] if predicts or table.kind is not Holding.Q else _too_little_exploration(table, residuals[:, STICK])
    )
    misfit = _not_returns(table) or starved or _poor_fit(residuals)
    found = misfit or _too_few_episodes(table, error)
    if predicts:
        evidence = (
            f"The values fit {target.name}, and were not learned by improving it."
            if target.policy
            else "Each state has a value for one action only, as when a fixed policy is followed."
        )
        found.append(Finding(Code.FIXED_POLICY, "It evaluates a fixed policy", evidence))
    elif target.epsilon >= _LEAST_EPSILON and not misfit and error < 1.5 * _NOISY:
        differing = int((target.solution.policy != solver.best(target.rules, target.gamma).policy).sum())
        evidence = (
            f"The values are those of the best policy that explores with ε of about {target.epsilon:g}. "
            "They are rightly lower than the optimal values, because they include the cost of exploring"
            + (
                f", and in {differing} of the 280 states the best action is not the book's."
                if differing
                else "."
            )
            + " Early in any run, the returns of its first poor policies make ε look larger than it is."
        )
        # V alone cannot tell the cost of exploring from a bug that lowers every value.
        title = "A correct ε-soft agent" if table.kind is Holding.Q else "The values fit an ε-soft agent"
        found.append(Finding(Code.EPSILON_SOFT_OPTIMAL, title, evidence))
    if error < _NOISY:
        found += _other_game(target, rules, gamma)
    return found + _stray_values(table)


def explain_policy(table: Submission, rules: str, gamma: float) -> list[Finding]:
    return _plain_or_poor(table, rules, gamma) + _stochastic(table, rules, gamma)


def _plain_or_poor(table: Submission, rules: str, gamma: float) -> list[Finding]:
    known = IN_BOOK & table.estimates.visited
    for total in range(12, 22):
        if known.sum() >= 100 and (table.greedy == stick_on(total))[known].all():
            evidence = f"It hits below {total} and sticks from there up, whatever the dealer shows."
            return [Finding(Code.FIXED_POLICY, f"It is the fixed policy stick-{total}", evidence)]
    own, sticking = solver.expected_returns(np.array([filled(table.greedy), stick_on(4)]), rules, gamma)
    if own >= sticking:
        return []
    evidence = (
        f"It returns {signed(own)} a hand, and never hitting returns {signed(sticking)}. A very short run "
        "does this, and so do many bugs. Its Q-values would show more."
    )
    return [Finding(Code.POOR_POLICY, "It does worse than never hitting", evidence)]


def _stochastic(table: Submission, rules: str, gamma: float) -> list[Finding]:
    policy = table.estimates.policy
    if not ((policy > 0) & (policy < 1)).any():
        return []
    as_given = solver.evaluate(filled(policy), rules, gamma).expected_return
    evidence = f"Its likelier action is graded. Played as given, it returns {signed(as_given, 4)} a hand."
    return [Finding(Code.STOCHASTIC_POLICY, "The policy has probabilities", evidence)]


def _rms(residuals: Floats) -> float:
    known = residuals[~np.isnan(residuals)]
    return float(np.sqrt(np.mean(known**2))) if known.size else 1.0


def _too_little_exploration(table: Submission, stick_residuals: Floats) -> list[Finding]:
    """Sticking has a known value, so its errors show how often it was tried where it is not the favourite."""
    errors = np.nan_to_num(abs(stick_residuals), nan=0.5)
    common = IN_BOOK & (USABLE_ACES == 0)
    chosen, passed_over = (errors[common & (table.estimates.policy == hit)] for hit in (0, 1))
    if min(len(chosen), len(passed_over)) < 10:
        return []
    near, far = np.median(chosen), np.median(passed_over)
    if far < max(0.2, 7 * near):
        return []
    evidence = (
        f"The value of sticking is typically off by {near:.2f} where the agent sticks, but by {far:.2f} "
        "where it hits: it hardly tries an action again after a bad start. "
        "Use exploring starts or a larger ε."
    )
    return [Finding(Code.TOO_LITTLE_EXPLORATION, "Too little exploration", evidence)]


def _not_returns(table: Submission) -> list[Finding]:
    if 2 * len(outside_range(table)) <= np.isfinite(learned_values(table)).sum():
        return []
    evidence = (
        "Most of the numbers lie outside −1 to +1. They may be visit counts or sums rather than averages, "
        "or starting values that have not yet worn off."
    )
    return [Finding(Code.POOR_FIT, _NO_FIT, evidence)]


def _poor_fit(residuals: Floats) -> list[Finding]:
    """Noise differs from one dealer card to the next; an error that neighbours share is not noise."""
    rows = residuals[IN_BOOK].reshape(20, 10, -1)
    products = rows[:, 1:] * rows[:, :-1]
    shared = products[~np.isnan(products)]
    if shared.size < 50 or shared.mean() < max(_NOISY**2, 0.5 * _rms(rows) ** 2):
        return []
    evidence = (
        f"The values are about {np.sqrt(shared.mean()):.2f} from the nearest exact ones, in a pattern "
        "rather than at random. A small step size that has not yet left its starting values does this. "
        "So does crediting the wrong state, or a game with other rules."
    )
    return [Finding(Code.POOR_FIT, _NO_FIT, evidence)]


def _too_few_episodes(table: Submission, error: float) -> list[Finding]:
    unseen = int((table.in_reach & ~table.estimates.visited).sum())
    if error < _NOISY and unseen < 10:
        return []
    gaps = f", and {unseen} of the book's 200 states have none" if unseen else ""
    evidence = (
        f"The estimates scatter by about {error:.2f} around the exact values{gaps}. Four times as many "
        "episodes halve the scatter, unless a constant step size holds it up."
    )
    return [Finding(Code.TOO_FEW_EPISODES, "Too few episodes", evidence)]


def _other_game(target: Fit, rules: str, gamma: float) -> list[Finding]:
    found = []
    if target.gamma != gamma:
        evidence = f"The values fit a discount of about {target.gamma:g}, but are graded with {gamma:g}."
        found.append(Finding(Code.OTHER_DISCOUNT, "It seems to use another discount", evidence))
    if target.rules not in (rules, Rules.PLAIN):
        evidence = f"Sticking on soft 21 fits {target.rules} rules, but is graded under {rules} rules."
        found.append(Finding(Code.OTHER_RULES, "It seems to play by other rules", evidence))
    return found


def _stray_values(table: Submission) -> list[Finding]:
    if not (count := len(outside_range(table))):
        return []
    evidence = (
        f"{count} of the values lie outside −1 to +1, which no average of returns can. Ordinary importance "
        "sampling and random starting values do this; with any other method it is a bug."
    )
    return [Finding(Code.SOME_OUT_OF_RANGE, "Some values are outside the possible range", evidence)]
