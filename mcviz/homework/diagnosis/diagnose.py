"""The order in which a table's evidence is weighed."""

from mcviz.homework.diagnosis.bugs import patterned_bugs, plain_bugs
from mcviz.homework.diagnosis.caveats import (
    half_a_table,
    infinities,
    other_game,
    stray_values,
    unless_guessed,
)
from mcviz.homework.diagnosis.correct_runs import CorrectRuns
from mcviz.homework.diagnosis.explanations import explain_policy, explain_setup, explain_values, fixed_policy
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import (
    Fit,
    Fitted,
    best_fit,
    fit_of,
    followed_policy,
    learned_values,
    usual_fit,
)
from mcviz.homework.diagnosis.likeness import compare_with
from mcviz.homework.diagnosis.noise import small_step, too_few_episodes
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.runs.setup import Setup


def diagnose(
    table: Submission, rules: str, gamma: float, runs: CorrectRuns | None
) -> tuple[Fit | None, list[Finding]]:
    """The exact values that it is held against, and the findings, with any bugs first."""
    if table.setup and not table.setup.is_recorded:  # mcviz trained it, so there is nothing to infer.
        return _of_own_run(table, table.setup, rules, gamma, runs)
    fitted = best_fit(table, rules, gamma) if table.reading and table.kind is not Holding.POLICY else None
    nearest = fitted.target if fitted else None
    if obstacle := other_game(table):
        return nearest, obstacle
    overwrites = runs and runs.expectation.setup.alpha == 1
    bugs = [bug for bug in plain_bugs(table) if not (overwrites and bug.code is Code.LAST_RETURN_ONLY)]
    bugs = bugs or unless_guessed(table, nearest, patterned_bugs(table, nearest))
    if not bugs and (half := half_a_table(table)):
        return nearest, half
    compared = compare_with(table, runs) if runs else []
    if compared and compared[0].is_bug and not any(bug.is_bug for bug in bugs):
        compared = [] if bugs else unless_guessed(table, nearest, compared)
    if bugs:
        return nearest, bugs + compared + infinities(table)
    if not fitted:
        return None, compared + explain_policy(table, rules, gamma)
    target, explanations = _explained(table, fitted, rules, gamma)
    if runs and not compared:  # The assignment explains it, so only what bears that out is worth saying.
        target = fit_of(table, runs.expectation.setup, rules, gamma)
        fitting = {each.code for each in explain_setup(table, runs.expectation.setup, target)}
        return target, [each for each in explanations if each.code in fitting] + infinities(table)
    return target, compared + explanations + stray_values(table) + infinities(table)


def _of_own_run(
    table: Submission, setup: Setup, rules: str, gamma: float, runs: CorrectRuns | None
) -> tuple[Fit, list[Finding]]:
    target = fit_of(table, setup, rules, gamma)
    unlike = compare_with(table, runs) if runs else []
    residuals = learned_values(table) - target.exact(table.kind)
    short = [] if setup.alpha else too_few_episodes(table, residuals)
    return target, unlike + short + explain_setup(table, setup, target) + stray_values(table)


def _explained(table: Submission, fitted: Fitted, rules: str, gamma: float) -> tuple[Fit, list[Finding]]:
    if followed := followed_policy(table, rules, gamma):
        return followed, fixed_policy(followed, table.kind)
    if lingering := small_step(table, fitted.target):
        return usual_fit(table, fitted.target, rules, gamma), lingering
    return fitted.target, explain_values(table, fitted, rules, gamma)
