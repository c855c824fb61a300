"""Whether the actions were those that the method allows, once the table is known to be right."""

from itertools import count

from mcviz.homework.audit.actions.exploration import Rerun, judge_any_epsilon, judge_given_epsilon
from mcviz.homework.audit.actions.fixed_play import stray_from_policy
from mcviz.homework.audit.actions.greedy_play import (
    free_choices,
    ignores_its_table,
    judge_exploring_starts,
    lags_behind,
)
from mcviz.homework.audit.retracing.shadow import Choice, Shadow
from mcviz.homework.harness.recorded_env import PlainBlackjack
from mcviz.homework.verification.specimen import Specimen, needs_watching
from mcviz.runs.recorded.verdict import Verdict
from mcviz.tasks.blackjack.states import STICK

_SETTLING_IN = 200
"""Hands."""


def judge_actions(shadow: Shadow, rerun: Rerun) -> Verdict:
    assignment, account = shadow.assignment, shadow.account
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
    if "epsilon" in assignment.given or "decay" in assignment.given or assignment.weighs_by_epsilon:
        return judge_given_epsilon(choices, account.epsilon, assignment.setup.decay_rate, rerun)
    return judge_any_epsilon(choices, rerun)


def reruns_of(specimen: Specimen, right: Shadow) -> Rerun:
    seeds = count(1)
    return lambda hands: _plain_choices(specimen, right, hands, next(seeds))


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
