"""Whether the actions were those that the method allows, once the table is known to be right."""

from mcviz.homework.audit.actions.exploration import judge_any_epsilon, judge_given_epsilon
from mcviz.homework.audit.actions.fixed_play import stray_from_policy
from mcviz.homework.audit.actions.greedy_play import (
    free_choices,
    ignores_its_table,
    judge_exploring_starts,
    lags_behind,
)
from mcviz.homework.audit.retracing.shadow import Choice, Shadow
from mcviz.homework.audit.verdict import Verdict
from mcviz.homework.harness.recorded_env import PlainBlackjack
from mcviz.homework.verification.specimen import Specimen, needs_watching
from mcviz.tasks.blackjack.states import STICK

_SETTLING_IN = 200
"""Hands."""


def judge_actions(specimen: Specimen, shadow: Shadow) -> Verdict:
    assignment, account = specimen.assignment, shadow.account
    choices = free_choices(shadow.choices)
    if assignment.method.exploring_starts:
        return judge_exploring_starts(assignment, choices)
    if not assignment.plays_epsilon_greedily:
        return Verdict(True, "")
    if not assignment.method.controls:
        stray = stray_from_policy(assignment, shadow.transcript.hands, account.epsilon)
        return Verdict(True, "") if stray is None else stray
    for test in (ignores_its_table, lags_behind):
        if (objection := test(choices)) is not None:
            return objection
    seeds = iter(range(1, 1000))

    def rerun(hands: int) -> list[Choice] | None:
        return _plain_choices(specimen, shadow, hands, next(seeds))

    if "epsilon" in assignment.given or "decay" in assignment.given or assignment.weighs_by_epsilon:
        return judge_given_epsilon(choices, account.epsilon, assignment.setup.decay_rate, rerun)
    return judge_any_epsilon(choices, rerun)


def _plain_choices(specimen: Specimen, right: Shadow, hands: int, seed: int) -> list[Choice] | None:
    transcript = specimen.rerun(hands, seed=seed, game=PlainBlackjack, watch=needs_watching(right))
    shadow = specimen.follow(right.account, transcript) if transcript else None
    if shadow is None or shadow.tally.wrong:
        return None
    return [_with_untried_hit(choice) for choice in shadow.choices if choice.t == 0]


def _with_untried_hit(choice: Choice) -> Choice:
    """Once every start has come up many times, a hit that looks worse is a detour even the first time."""
    stick, hit = choice.values
    is_clear = choice.hand.number > _SETTLING_IN and stick > hit + 0.01
    return choice._replace(greedy=STICK) if is_clear else choice
