"""What a table with no known bug is consistent with. Each explanation needs evidence of its own."""

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.wording import signed
from mcviz.homework.diagnosis.bugs import outside_range
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import Fit, Fitted, is_one_sided, learned_values, root_mean_square
from mcviz.homework.diagnosis.noise import (
    NOISY,
    favours_its_best,
    large_step,
    small_step,
    starts_anywhere,
    too_few_episodes,
    too_little_exploration,
)
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission, filled
from mcviz.runs.setup import Setup
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.rules import Rules
from mcviz.tasks.blackjack.states import IN_BOOK, stick_on

_NO_FIT = "The values fit no exact target"
_LEAST_EPSILON = 0.05
"""Below this, the lag of any average over an improving policy looks the same."""
_NEARLY_RANDOM = 0.6


def explain_values(table: Submission, fitted: Fitted, rules: str, gamma: float) -> list[Finding]:
    target = fitted.target
    residuals = learned_values(table) - target.exact(table.kind)
    error, pattern = root_mean_square(residuals[IN_BOOK]), _shared_error(residuals)
    predicts = is_one_sided(table) or (target.policy is not None and error < 1.5 * NOISY)
    # A large step also leaves a mild pattern: an action that has had bad luck waits long for its next try.
    stepped = large_step(table) if pattern < 0.75 * error else []
    starved = [] if predicts else too_little_exploration(table)
    misfit = _not_returns(table) or starved or ([] if stepped else _poor_fit(pattern, error))
    found = misfit or stepped or too_few_episodes(table, residuals)
    fits = not misfit and not stepped and error < 1.5 * NOISY and pattern < max(0.04, 0.5 * error)
    if is_one_sided(table) or (predicts and not misfit and not stepped):
        found += fixed_policy(target, table.kind)
    elif fits and target.epsilon >= _NEARLY_RANDOM:
        found += _nearly_random(target)
    elif fits and _shows_exploring(table, fitted, residuals):
        found += _epsilon_soft(target)
    return found + (_other_settings(target, rules, gamma) if error < NOISY and not misfit else [])


def explain_setup(table: Submission, setup: Setup, target: Fit) -> list[Finding]:
    """For a table that is, or could be, a run of that set-up."""
    stepped = (small_step(table, target) or large_step(table)) if setup.alpha else []
    if target.policy:
        return stepped + fixed_policy(target, table.kind)
    return stepped or (_epsilon_soft(target) if target.epsilon else [])


def explain_policy(table: Submission, rules: str, gamma: float) -> list[Finding]:
    return _plain_or_poor(table, rules, gamma) + _stochastic(table, rules, gamma)


def _shows_exploring(table: Submission, fitted: Fitted, residuals: Floats) -> bool:
    """The first poor policies of exploring starts lower the values too, and so does a fixed policy."""
    is_control = fitted.lead_over_fixed > 2 or favours_its_best(table)
    return fitted.target.epsilon >= _LEAST_EPSILON and is_control and not starts_anywhere(residuals)


def _epsilon_soft(target: Fit) -> list[Finding]:
    differing = int((target.solution.policy != solver.best(target.rules, target.gamma).policy).sum())
    choices = f", and in {differing} states its best action is not the book's" if differing else ""
    evidence = (
        f"The best policy that explores with ε of about {target.epsilon:g} has such values. They lie "
        f"below the optimal ones by the cost of exploring{choices}. A run's first poor policies make ε look "
        "larger, and some bugs lower the values alike."
    )
    cause = f"ε-soft control with ε of about {target.epsilon:g}"
    return [Finding(Code.EPSILON_SOFT_OPTIMAL, "The values fit an ε-soft agent", evidence, cause=cause)]


def fixed_policy(target: Fit, kind: Holding) -> list[Finding]:
    if not target.policy:
        evidence = "Each state has a value for one action only, as when a fixed policy is followed."
        return [
            Finding(
                Code.FIXED_POLICY, "It evaluates a fixed policy", evidence, cause="evaluating a fixed policy"
            )
        ]
    evidence = f"The values fit {target.name}."
    if kind is Holding.Q:
        evidence += " The return given is that of playing greedily in them."
    if target.policy == "random":
        evidence += " If it was meant to improve its policy, it plays nearly at random: check the test on ε."
    cause = f"evaluating {target.policy_name}"
    return [Finding(Code.FIXED_POLICY, "It evaluates a fixed policy", evidence, cause=cause)]


def _nearly_random(target: Fit) -> list[Finding]:
    evidence = (
        f"The values are those of picking about {target.epsilon:.0%} of the actions at random. If ε was "
        "meant to be small, the test on it is probably the wrong way round."
    )
    return [Finding(Code.NEARLY_RANDOM_PLAY, "The values are those of nearly random play", evidence)]


def _plain_or_poor(table: Submission, rules: str, gamma: float) -> list[Finding]:
    known, greedy = IN_BOOK & table.estimates.visited, table.greedy
    for total in range(12, 22):
        if known.sum() >= 100 and (greedy == stick_on(total))[known].all():
            evidence = f"It hits below {total} and sticks from there up, whatever the dealer shows."
            return [Finding(Code.FIXED_POLICY, f"It is the fixed policy stick-{total}", evidence)]
    own, sticking = solver.expected_returns(np.array([filled(greedy), stick_on(4)]), rules, gamma)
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


def _not_returns(table: Submission) -> list[Finding]:
    if 2 * len(outside_range(table)) <= np.isfinite(learned_values(table)).sum():
        return []
    evidence = (
        "Most of the numbers lie outside −1 to +1. They may be visit counts or sums rather than averages, "
        "or starting values that have not yet worn off."
    )
    return [Finding(Code.POOR_FIT, _NO_FIT, evidence)]


def _shared_error(residuals: Floats) -> float:
    """Noise differs from one dealer card to the next; an error that neighbours share is not noise."""
    rows = residuals[IN_BOOK].reshape(20, 10, -1)
    products = rows[:, 1:] * rows[:, :-1]
    shared = products[~np.isnan(products)]
    return float(np.sqrt(max(shared.mean(), 0))) if shared.size >= 50 else 0.0


def _poor_fit(pattern: float, error: float) -> list[Finding]:
    if pattern < max(0.08, 0.6 * error):
        return []
    evidence = (
        f"The values are about {pattern:.2f} from the nearest exact ones, in a pattern rather than at "
        "random. Many bugs do this. So do lingering starting values, an unusual policy, and other rules."
    )
    return [Finding(Code.POOR_FIT, _NO_FIT, evidence)]


def _other_settings(target: Fit, rules: str, gamma: float) -> list[Finding]:
    found = []
    if target.gamma != gamma:
        evidence = f"The values fit a discount of about {target.gamma:g}, but are graded with {gamma:g}."
        found.append(Finding(Code.OTHER_DISCOUNT, "It seems to use another discount", evidence))
    if target.rules not in (rules, Rules.PLAIN):
        evidence = f"Sticking on soft 21 fits {target.rules} rules, but is graded under {rules} rules."
        found.append(Finding(Code.OTHER_RULES, "It seems to play by other rules", evidence))
    return found
