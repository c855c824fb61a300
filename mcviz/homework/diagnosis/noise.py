"""Why values are far from exact: each cause leaves marks of its own."""

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import Fit, learned_values, root_mean_square
from mcviz.homework.diagnosis.sticking import HARD, RARE, draw_chances, exact_sticks, line_through, yardstick
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.tasks.blackjack.states import DEALER_CARDS, HIT, IN_BOOK, STICK, SUMS

NOISY = 0.15
"""A root mean square error at which many choices are still a matter of luck."""
_COMMONEST = HARD & (SUMS >= 17) & (SUMS <= 20)
"""Where every agent sticks, and often."""


def share_of_short_averages(values: Floats) -> float:
    """An average of n returns is a whole number over n. By chance, one in ten passes at four decimals."""
    known = values[~np.isnan(values) & (abs(values) != 1)]
    lengths = np.arange(2, 61)
    multiples = known[:, None] * lengths
    is_short = (abs(multiples - multiples.round()) < 5.1e-5 * lengths).any(axis=1)
    return float(is_short.mean()) if known.size else 1.0


def small_step(table: Submission, target: Fit) -> list[Finding]:
    """Rarely updated values lie between their start and their goal. An average forgets its start at once."""
    values = learned_values(table)
    exact = yardstick(table, target.solution)
    rare = line_through(values[:, 0], exact, RARE)
    if not rare or rare.slope + 3 * rare.slope_error > 0.85:
        return []
    common = line_through(values[:, 0], exact, HARD)
    if not common or common.slope < rare.slope:
        return []
    if share_of_short_averages(values[RARE, 0]) > 0.7:
        return []
    if table.kind is Holding.Q and (values[HARD & (SUMS == 21), HIT] == -1).sum() >= 8:
        return []
    if table.kind is Holding.V and (common.slope < rare.slope + 0.2 or rare.slope > 0.65):
        return []
    evidence = (
        f"Rarely met hands have gone about {max(rare.slope, 0):.0%} of the way to their exact values, and "
        f"common ones {min(max(common.slope, 0), 1):.0%}. A small constant step size does this. "
        "More episodes, a larger step or a plain average would bring them in."
    )
    cause = "a small step size that has not yet left its starting values"
    return [Finding(Code.SMALL_STEP, "The starting values have not worn off", evidence, cause=cause)]


def large_step(table: Submission) -> list[Finding]:
    """The commonest states are as noisy as averages of a few hands, and are not such averages."""
    if table.kind is not Holding.Q or not table.estimates.visited[table.in_reach].mean() > 0.95:
        return []
    sticks = learned_values(table)[:, STICK]
    # In units of one return's own spread, the noise of a step α is √(α / (2 − α)).
    errors = (sticks - exact_sticks()) / np.sqrt(np.maximum(1 - draw_chances() - exact_sticks() ** 2, 0.01))
    common = np.nan_to_num(errors[_COMMONEST | (HARD & (DEALER_CARDS == 10) & (SUMS < 21))])
    ranked = np.sort(common)
    noise = root_mean_square(common.clip(ranked[4], ranked[-5])) / 0.82  # Without outliers.
    drift = abs(np.nan_to_num(errors * np.sign(exact_sticks()))[_COMMONEST].mean())
    if not 0.19 < noise < 1 or drift > 0.5 * noise or share_of_short_averages(sticks[_COMMONEST]) > 0.4:
        return []
    evidence = (
        f"Even the commonest hands scatter as if only their last {1 / noise**2:.0f} or so returns counted, "
        f"as with a constant step size of about {2 * noise**2 / (1 + noise**2):.1g}. More episodes will not "
        "remove this noise. A smaller step or a plain average will."
    )
    cause = "a large step size, whose noise more episodes will not remove"
    return [Finding(Code.LARGE_STEP, "The noise of a large step size", evidence, cause=cause)]


def too_few_episodes(table: Submission, residuals: Floats) -> list[Finding]:
    """Rare hands are lacking, or far noisier than common ones, or the values are averages of a few hands."""
    error, valued = root_mean_square(residuals[IN_BOOK]), ~np.isnan(residuals).all(axis=1)
    lacking = table.in_reach & ~valued
    if lacking.sum() >= 10 and lacking[RARE].sum() >= lacking[HARD].sum() and error > 0.05:
        marks = f"{lacking.sum()} of the book's 200 states have no estimate"
    elif error < NOISY:
        return []
    elif share_of_short_averages(learned_values(table)[IN_BOOK, 0]) > 0.6:
        marks = "most are averages of a few dozen hands or fewer"
    elif root_mean_square(residuals[RARE]) > 1.7 * root_mean_square(residuals[HARD]):
        marks = "rare hands scatter far more than common ones"
    else:
        return []
    evidence = (
        f"The estimates scatter by about {error:.2f} around the exact values, and {marks}. With plain "
        "averages, four times as many episodes halve the scatter."
    )
    return [Finding(Code.TOO_FEW_EPISODES, "Too few episodes", evidence, cause="too few episodes")]


def starts_anywhere(residuals: Floats) -> bool:
    """Whether rarely dealt hands are about as exact as common ones, as with exploring starts."""
    rare, common = (root_mean_square(residuals[states, 0]) for states in (RARE, _COMMONEST))
    return 0.01 < rare < 2.2 * common


def favours_its_best(table: Submission) -> bool:
    """Control sticks far more often where that is best, so on 13 to 16 those values are the more exact."""
    if table.kind is not Holding.Q:
        return False
    errors = learned_values(table)[:, STICK] - exact_sticks()
    stiff = HARD & (SUMS >= 13) & (SUMS <= 16) & (DEALER_CARDS < 10)
    chosen, passed_over = (root_mean_square(errors[stiff & (table.greedy == hit)]) for hit in (0, 1))
    return 1.8 * chosen < passed_over < 1


def too_little_exploration(table: Submission) -> list[Finding]:
    """Sticking has a known value, so its errors show how often it was tried where it is not the favourite."""
    if table.kind is not Holding.Q:
        return []
    errors = np.nan_to_num(abs(learned_values(table)[:, STICK] - exact_sticks()), nan=0.5)
    chosen, passed_over = (errors[HARD & (table.estimates.policy == hit)] for hit in (0, 1))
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
    return [
        Finding(
            Code.TOO_LITTLE_EXPLORATION, "Too little exploration", evidence, cause="too little exploration"
        )
    ]
