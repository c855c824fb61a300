"""Whether a table is what the method makes of its hands; and if not, where and why it went wrong."""

from dataclasses import replace

from mcviz.homework.audit.explaining.causes import Culprit, find_culprit, look_alike
from mcviz.homework.audit.explaining.inference import Inquiry
from mcviz.homework.audit.retracing.account import Account
from mcviz.homework.audit.retracing.shadow import Discrepancy, Shadow
from mcviz.homework.audit.retracing.slips import NO_SLIP
from mcviz.homework.audit.transcript import Transcript
from mcviz.homework.audit.wrong_update import earliest, tell
from mcviz.homework.harness.live_table import WHOLE_LOOK_EVERY
from mcviz.homework.harness.recorded_env import ScriptedBlackjack
from mcviz.homework.harness.returned import Candidate
from mcviz.homework.verification.doubts import doubt_about_wrong_table
from mcviz.homework.verification.remarks import inferred
from mcviz.homework.verification.specimen import Specimen
from mcviz.runs.recorded.verdict import UNEXPLAINED, Fault, Verdict

_SCRIPTED_RUN = 100
_UNKNOWN_CAUSE = Fault(UNEXPLAINED, "Unknown: no mistake that mcviz knows gives exactly these numbers.")
_NO_ACE = Fault(
    "ace-ignored", "The table is not indexed by the usable ace, so soft and hard hands share values."
)


def judge_updates(specimen: Specimen) -> Shadow | Verdict:
    """The shadow of a right account, or else a verdict."""
    first, right = specimen.first, specimen.first.right
    if right and (culprit := look_alike(first, right.account)) and not _is_cleared(specimen, right, culprit):
        return _failure(specimen, culprit, right.account)
    # A mean keeps every slip to the end, but a constant step wears one away.
    if right and not right.account.alpha and 5 * right.tally.unchecked < right.tally.agreed:
        return right
    remembers, second = specimen.remembers, specimen.second
    if right and second and (confirmed := second.confirm(right.account)):
        return confirmed
    if right and (remembers or not second or second.right):
        return right
    if second and second.right and first.confirm(second.right.account):
        return second.right
    inquiry = second if second and not (remembers or second.right) else first
    culprit = find_culprit(inquiry)
    if culprit and culprit.slip is not NO_SLIP and not inquiry.transcript.watched:
        culprit = culprit if first.confirm(replace(culprit.mended, slip=culprit.slip)) else None
    if not culprit and (doubt := doubt_about_wrong_table(inquiry, specimen.candidate, remembers)):
        # TD cannot fill its table in late, so one that seldom changes may do so by a known mistake.
        watched = specimen.watched if specimen.assignment.method.bootstraps and not remembers else None
        if watched and watched is not inquiry and (culprit := find_culprit(watched)):
            return _failure(specimen, culprit, culprit.mended, watched)
        return Verdict(None, doubt)
    return _failure(specimen, culprit, culprit.mended if culprit else inquiry.nearest, inquiry)


def _is_cleared(specimen: Specimen, right: Shadow, culprit: Culprit) -> bool:
    """Where a hit can pay, a discount and a missing ratio no longer give the same numbers."""
    if culprit.mended.gamma == right.account.gamma:
        return False
    scripted = None if specimen.remembers else specimen.rerun(_SCRIPTED_RUN, game=ScriptedBlackjack)
    suspect = replace(culprit.mended, slip=culprit.slip)
    return scripted is not None and all(
        specimen.follow(replace(suspect, every_visit=every), scripted).tally.wrong for every in (False, True)
    )


def _failure(
    specimen: Specimen, culprit: Culprit | None, account: Account, inquiry: Inquiry | None = None
) -> Verdict:
    account = culprit.mended if culprit else account
    shadow = (inquiry or specimen.first).follow(account)
    is_first = shadow.transcript.watched
    if shadow.tally.wrong and not is_first and not specimen.remembers:
        shadow, is_first = _shortest_wrong_run(specimen, shadow)
        if is_first:  # Even a value of a state that is not in the last hand went wrong with that hand.
            last = shadow.transcript.hands[-1]
            shadow.tally.wrong = [each._replace(hand=last) for each in shadow.tally.wrong]
    verdict = wrong_table(shadow, culprit, specimen.candidate, is_first)
    return replace(verdict, notes=specimen.notes + verdict.notes)


def wrong_table(shadow: Shadow, culprit: Culprit | None, candidate: Candidate, is_first: bool) -> Verdict:
    """``shadow`` is that of the account without the mistake."""
    fault = culprit.fault if culprit else _UNKNOWN_CAUSE if candidate.indexing.has_ace else _NO_ACE
    notes = inferred(shadow.assignment, shadow.account, is_exact=culprit is not None)
    verdict = Verdict(False, "The table is wrong.", [fault.code], cause=fault.cause, notes=notes)
    if not (wrong := earliest(shadow)):
        return verdict
    told = tell(shadow, wrong, is_first and not _was_seen_late(shadow, wrong))
    return replace(verdict, summary=told.summary, first_wrong=told.record, exhibits=told.exhibits)


def _was_seen_late(shadow: Shadow, wrong: Discrepancy) -> bool:
    """In a watched run, the states outside a hand are soon looked at only now and then."""
    assert wrong.hand
    is_outside = all(turn.state != wrong.place[0] for turn in wrong.hand.turns)
    return shadow.transcript.watched and is_outside and wrong.hand.number > WHOLE_LOOK_EVERY


def _shortest_wrong_run(specimen: Specimen, wrong: Shadow) -> tuple[Shadow, bool]:
    """By doubling and then halving. Also says whether the same hands, less the last, gave a right table."""
    low, high = 0, specimen.assignment.episodes
    right: Transcript | None = None
    while high - low > 1:
        episodes = min(2 * low + 1, (low + high) // 2)
        transcript = specimen.rerun(episodes)
        transcript = transcript and replace(transcript, opening=wrong.transcript.opening)
        shadow = specimen.follow(wrong.account, transcript) if transcript else None
        if shadow and shadow.tally.wrong:
            high, wrong = episodes, shadow
        else:
            low, right = episodes, transcript
    return wrong, wrong.transcript.hands[:-1] == (right.hands if right else [])
