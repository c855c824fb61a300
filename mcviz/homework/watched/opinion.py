"""Judging a few thousand recorded hands as ``verify`` would, but with no way to run their code again."""

from dataclasses import replace
from math import isnan
from typing import NamedTuple

import numpy as np

from mcviz.homework.audit.actions.exploration import LONG_RUN, UNSETTLED, Detours
from mcviz.homework.audit.actions.fixed_play import stray_from_policy
from mcviz.homework.audit.actions.greedy_play import free_choices
from mcviz.homework.audit.assignment import FEWEST_EPISODES, USUAL_EPISODES, Assignment
from mcviz.homework.audit.explaining.causes import find_culprit, look_alike
from mcviz.homework.audit.explaining.inference import Inquiry
from mcviz.homework.audit.retracing.account import Account
from mcviz.homework.audit.retracing.shadow import Choice, Shadow
from mcviz.homework.audit.transcript import Transcript
from mcviz.homework.harness.returned import Candidate
from mcviz.homework.verification.conduct import judge_actions
from mcviz.homework.verification.doubts import doubt_about_right_table, doubt_about_wrong_table
from mcviz.homework.verification.examination import with_stray
from mcviz.homework.verification.remarks import inferred
from mcviz.homework.verification.specimen import learns_as_it_goes
from mcviz.homework.verification.updates import wrong_table
from mcviz.homework.watched.excerpts import favoured_action
from mcviz.runs.recorded.verdict import Verdict
from mcviz.runs.targets import target_of

LAGS = (
    "The table is not updated after each hand, so single updates cannot be checked. Either it skips most "
    "hands by mistake, or it is filled in later. mcviz.verify can tell which."
)
_HAD_LEARNED = (
    "The table had already learned when watching began, so the counts behind it are unknown. Watch it from "
    "its first hand."
)
EPSILON_UNSETTLED = (
    f"The updates are right, but its exploring cannot be judged from these hands. Give epsilon, play "
    f"{LONG_RUN:,} hands or more, or use mcviz.verify."
)
_TOO_EARLY = Verdict(None, "These hands are too few to tell whether its updates are right. Play more.")
_HANDS_THAT_OUTWEIGH_A_START = 1000


class Opinion(NamedTuple):
    verdict: Verdict
    """A pass has no summary yet, since the later hands are still to be checked."""
    account: Account | None = None
    """The right program that they are held against, if that is known."""
    table_is_right: bool = False


class Case(NamedTuple):
    assignment: Assignment
    transcript: Transcript
    reading: Candidate


def first_opinion(case: Case, sample: list[Choice] | None = None) -> Opinion:
    """Of a loop's first hands. ``sample`` is drawn from all of a long one, once it is over."""
    assignment, transcript, _ = case
    stray = _stray(case)
    if stray is not None and assignment.method.importance_sampling:
        return Opinion(stray)  # There is then no knowing what its ratios should be.
    inquiry = Inquiry(assignment, transcript)
    if not (right := inquiry.right):
        objection = _objection(case, inquiry)
        return objection._replace(verdict=with_stray(objection.verdict, stray))
    if culprit := look_alike(inquiry, right.account):
        if culprit.mended.gamma != right.account.gamma:
            fits = f"The table is right for γ = {right.account.gamma:g}"
            return Opinion(Verdict(None, f"{fits}, but a missing ratio would give the same. Give gamma."))
        return Opinion(
            wrong_table(inquiry.follow(culprit.mended), culprit, case.reading, True), culprit.mended
        )
    return _on_right_table(case, right, sample)


def later_opinion(case: Case, account: Account, first: Case | None) -> Opinion:
    """Of the hands from one at which a table that had been right stopped being so.

    With the ``first`` hands, it may find that another account suits both.
    """
    assignment, transcript, reading = case
    inquiry, setup, culprit = Inquiry(assignment, transcript), account.as_setup(assignment.setup), None
    other = inquiry.right.account if inquiry.right else account
    if other.as_setup(assignment.setup) != setup:
        revised = replace(account, gamma=other.gamma, alpha=other.alpha)
        if first and (right := Inquiry(assignment, first.transcript).confirm(revised)):
            return _on_right_table(first, right, None)
        if len(transcript.hands) >= FEWEST_EPISODES:
            hand = transcript.hands[0].number
            changes = f"Its step size or its discount changes at hand {hand:,}, and mcviz cannot follow that."
            return Opinion(Verdict(None, f"{changes} The updates are right until then."))
    if len(transcript.hands) >= FEWEST_EPISODES:  # Fewer could fit some mistake by chance.
        settled = Assignment(setup, assignment.given | {"gamma", "alpha", "sampling"})
        culprit = find_culprit(Inquiry(settled, transcript))
    elif transcript.hands[0].number < FEWEST_EPISODES:
        return Opinion(_TOO_EARLY)
    verdict = wrong_table(inquiry.follow(account), culprit, reading, is_first=True)
    return Opinion(replace(verdict, notes=inferred(assignment, account)), account)


def _on_right_table(case: Case, right: Shadow, sample: list[Choice] | None) -> Opinion:
    if doubt := doubt_about_right_table(right):
        return Opinion(Verdict(None, doubt))
    if (stray := _stray(case)) is not None:
        actions = stray
    elif len(case.transcript.hands) - right.tally.idle < FEWEST_EPISODES - 1:
        actions = Verdict(
            None, f"The updates are right so far, but it takes {FEWEST_EPISODES} hands to judge."
        )
    else:
        actions = _conduct(right, sample)
    scope = (
        f"From the first {USUAL_EPISODES:,} hands. " if len(case.transcript.hands) == USUAL_EPISODES else ""
    )
    notes = [*inferred(case.assignment, right.account), *(scope + note for note in actions.notes)]
    return Opinion(replace(actions, notes=notes), right.account, table_is_right=True)


def _stray(case: Case) -> Verdict | None:
    assignment, hands = case.assignment, case.transcript.hands
    has_played = assignment.plays_fixed_policy and not all(hand.may_be_idle for hand in hands)
    return stray_from_policy(assignment, hands) if has_played else None


def _objection(case: Case, inquiry: Inquiry) -> Opinion:
    hands = len(case.transcript.hands) + 1
    # Starting values that were not seen take many hands to wear off.
    is_early = (
        hands < _HANDS_THAT_OUTWEIGH_A_START
        and len(case.transcript.opening) < 100
        and isnan(inquiry.starts[-1])
    )
    if is_early and any(map(inquiry.confirm, inquiry.accounts())):
        return Opinion(_TOO_EARLY)
    culprit = find_culprit(inquiry)
    if hands < FEWEST_EPISODES and (not culprit or culprit.fault.code == "nothing-learned"):
        return Opinion(_TOO_EARLY)
    if not culprit:
        doubt = doubt_about_wrong_table(inquiry, case.reading) if learns_as_it_goes(case.transcript) else LAGS
        if doubt := doubt or _had_learned(case):
            return Opinion(Verdict(None, doubt))
        if is_early and (inquiry.nearest.alpha or case.assignment.method.bootstraps):
            return Opinion(_TOO_EARLY)
    account = culprit.mended if culprit else inquiry.nearest
    verdict = wrong_table(inquiry.follow(account), culprit, case.reading, is_first=True)
    return Opinion(verdict, account) if verdict.first_wrong or hands > USUAL_EPISODES else Opinion(_TOO_EARLY)


def _had_learned(case: Case) -> str | None:
    """Random starting values have nothing in common with the exact ones."""
    exact, opening = target_of(case.assignment.setup).values, case.transcript.opening
    pairs = np.array([(value, exact[place]) for place, value in opening.items() if value])
    is_alike = len(pairs) > 20 and pairs[:, 0].std() > 0 and np.corrcoef(pairs.T)[0, 1] > 0.4
    return _HAD_LEARNED if is_alike else None


def _conduct(right: Shadow, sample: list[Choice] | None) -> Verdict:
    """Where ``verify`` would run their code again, the rest of the recording must do."""
    assignment, choices = right.assignment, free_choices(sample or right.choices)
    knows_epsilon = bool(assignment.given & {"epsilon", "decay"}) or assignment.weighs_by_epsilon
    # A large ε may be falling too slowly to show in the first hands.
    can_tell = Detours(choices).taken.any() and (
        knows_epsilon or bool(sample) or Detours(choices).epsilon < 0.6
    )
    if not (knows_epsilon or Detours(free_choices(right.choices)).taken.any()):
        choices = _with_untried_actions(right.choices)
        can_tell = Detours(choices).taken.any()
    verdict = judge_actions(right, lambda hands: choices if can_tell else None)
    return Verdict(None, EPSILON_UNSETTLED) if verdict.summary == UNSETTLED.summary else verdict


def _with_untried_actions(choices: list[Choice]) -> list[Choice]:
    """Where ε falls fast, the only detours may be to actions that had not been tried."""
    met: set[int] = set()
    clear = []
    for choice in free_choices(choices):
        if choice.state in met and (greedy := favoured_action(*choice.values)) is not None:
            clear.append(choice._replace(greedy=greedy))
        met.add(choice.state)
    return clear
