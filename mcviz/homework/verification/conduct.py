"""Whether the actions were those that the method allows, once the table is known to be right."""

from mcviz.homework.audit.exploration import judge_any_epsilon, judge_given_epsilon
from mcviz.homework.audit.fixed_play import stray_from_policy
from mcviz.homework.audit.greedy_play import (
    free_choices,
    ignores_its_table,
    judge_exploring_starts,
    lags_behind,
)
from mcviz.homework.audit.shadow import Choice, Shadow
from mcviz.homework.audit.verdict import Verdict
from mcviz.homework.verification.specimen import Specimen, needs_watching
from mcviz.tasks.blackjack.states import INDEX

_PLAIN_CHOICE = INDEX[20, 6, 0]
"""A state in which the better action is soon clear, and the hand soon over."""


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
        return _choices_in_one_state(specimen, shadow, hands, next(seeds))

    if "epsilon" in assignment.given or "decay" in assignment.given or assignment.weighs_by_epsilon:
        return judge_given_epsilon(choices, account.epsilon, assignment.setup.decay_rate, rerun)
    return judge_any_epsilon(choices, rerun)


def _choices_in_one_state(specimen: Specimen, right: Shadow, hands: int, seed: int) -> list[Choice] | None:
    transcript = specimen.rerun(hands, seed=seed, start=_PLAIN_CHOICE, watch=needs_watching(right))
    shadow = specimen.follow(right.account, transcript) if transcript else None
    if shadow is None or shadow.tally.wrong:
        return None
    return [choice for choice in shadow.choices if choice.state == _PLAIN_CHOICE]
