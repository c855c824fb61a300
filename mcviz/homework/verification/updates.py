"""Whether a table is what the method makes of its hands; and if not, where and why it went wrong."""

from dataclasses import replace
from math import isnan

from mcviz.homework.audit.account import Account
from mcviz.homework.audit.causes import Culprit, find_culprit, hidden_culprit
from mcviz.homework.audit.inference import Inquiry
from mcviz.homework.audit.outset import starts_vary
from mcviz.homework.audit.shadow import Shadow
from mcviz.homework.audit.transcript import Transcript
from mcviz.homework.audit.verdict import UNEXPLAINED, Fault, Verdict
from mcviz.homework.audit.wrong_update import earliest, tell
from mcviz.homework.verification.remarks import inferred, reading
from mcviz.homework.verification.specimen import Specimen
from mcviz.tasks.blackjack.states import STICK

_UNKNOWN_CAUSE = Fault(UNEXPLAINED, "Unknown: no mistake that mcviz knows gives exactly these numbers.")
_NO_ACE = Fault(
    "ace-ignored", "The table is not indexed by the usable ace, so soft and hard hands share values."
)


def judge_updates(specimen: Specimen) -> Shadow | Verdict:
    """The shadow of a right account, or else a verdict."""
    first, right = specimen.first, specimen.first.right
    if right and isnan(right.account.start) and (culprit := hidden_culprit(first)):
        return _failure(specimen, culprit, right.account)
    # A mean keeps every slip to the end, but a constant step wears one away.
    if right and not right.account.alpha and 5 * right.tally.unchecked < right.tally.agreed:
        return right
    remembers, watched = specimen.remembers, specimen.watched
    if watched and watched.right and (right or first.confirm(watched.right.account)):
        return watched.right
    if right and (remembers or not watched or watched.right):
        return right
    inquiry = watched if watched and not (remembers or watched.right) else first
    culprit = find_culprit(inquiry)
    if not culprit and (doubt := _doubt(specimen, inquiry)):
        return Verdict(None, doubt)
    return _failure(specimen, culprit, culprit.mended if culprit else inquiry.nearest, inquiry)


def _doubt(specimen: Specimen, inquiry: Inquiry) -> str | None:
    """Why a table that has no known mistake, and that no account confirms, might still be right."""
    assignment, indexing = inquiry.assignment, specimen.candidate.indexing
    tally = inquiry.follow(inquiry.nearest, stop_if_wrong=False).tally
    mostly_differs = 2 * tally.agreed < len(tally.wrong)
    keeps_its_start = assignment.setup.alpha or "alpha" in set(assignment.method.options) - assignment.given
    if specimen.remembers:
        return (
            "It keeps its table from one call to the next, so what it started from is unknown. "
            "Create the table and its counts inside the function."
        )
    if not tally.wrong or (
        not inquiry.transcript.watched
        and keeps_its_start
        and starts_vary(inquiry.transcript)
        and isnan(inquiry.starts[-1])
        and mostly_differs
    ):
        return (
            "Too much of the table hangs on ties, or on starting values that could not be seen. "
            "Start from 0, and return the very table that is updated."
        )
    if indexing.has_ace and not indexing.is_plain and 10 * tally.agreed < len(tally.wrong):
        return (
            f"The table does not match when it is read as {indexing.words}, but it may be indexed in another "
            "way. Index it by the observation, as Q[state][action] or V[state]."
        )
    if assignment.weighs_by_epsilon and "epsilon" not in assignment.given:
        if not any(each.place[1] == STICK for each in tally.wrong):
            return "Its ratios fit no constant ε. Keep ε constant, or give epsilon and decay."
    if assignment.method.bootstraps and "alpha" not in assignment.given and _step_varies(inquiry.transcript):
        return "Its step size changes, and is not 1/N. mcviz can follow only 1/N or a constant α."
    return None


def _step_varies(transcript: Transcript) -> bool:
    """Seen in each hand's last update, whose target is just the reward."""
    seen, steps = dict(transcript.opening), []
    for hand in transcript.hands:
        last = hand.turns[-1]
        place = transcript.place_of(last)
        if place in hand.then and abs(last.reward - seen.get(place, last.reward)) > 0.1:
            steps.append(round((hand.then[place] - seen[place]) / (last.reward - seen[place]), 5))
        seen |= hand.then
    return len(set(steps)) > 5 and all(0 < step <= 1 for step in steps)


def _failure(
    specimen: Specimen, culprit: Culprit | None, account: Account, inquiry: Inquiry | None = None
) -> Verdict:
    account = culprit.mended if culprit else account
    shadow = (inquiry or specimen.first).follow(account)
    is_first = shadow.transcript.watched
    if shadow.tally.wrong and not is_first and not specimen.remembers:
        shadow, is_first = _shortest_wrong_run(specimen, shadow)
    fault = culprit.fault if culprit else _UNKNOWN_CAUSE if specimen.candidate.indexing.has_ace else _NO_ACE
    notes = reading(specimen) + inferred(specimen.assignment, account)
    verdict = Verdict(False, "The table is wrong.", [fault.code], cause=fault.cause, notes=notes)
    if not (wrong := earliest(shadow)):
        return verdict
    told = tell(shadow, wrong, is_first)
    return replace(verdict, summary=told.summary, first_wrong=told.record, exhibits=told.exhibits)


def _shortest_wrong_run(specimen: Specimen, wrong: Shadow) -> tuple[Shadow, bool]:
    """By doubling and then halving. Also says whether the same hands, less the last, gave a right table."""
    low, high = 0, specimen.assignment.episodes
    right: Transcript | None = None
    while high - low > 1:
        episodes = min(2 * low + 1, (low + high) // 2)
        transcript = specimen.rerun(episodes)
        shadow = specimen.follow(wrong.account, transcript) if transcript else None
        if shadow and shadow.tally.wrong:
            high, wrong = episodes, shadow
        else:
            low, right = episodes, transcript
    return wrong, wrong.transcript.hands[:-1] == (right.hands if right else [])
