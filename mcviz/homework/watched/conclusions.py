"""What can be said of a whole recording, and what cannot."""

from dataclasses import replace

from mcviz.homework.audit.assignment import FEWEST_EPISODES, USUAL_EPISODES
from mcviz.homework.harness.recorded_env import SAME_CARDS, same_seed
from mcviz.homework.watched.evidence import Brief, LoopEvidence
from mcviz.homework.watched.hand_by_hand import Checker
from mcviz.homework.watched.opinion import EPSILON_UNSETTLED
from mcviz.homework.watched.standard import setup_for
from mcviz.homework.watched.stillness import SHORTEST_REST, Stillness
from mcviz.runs.recorded.verdict import UNEXPLAINED, Verdict, failure
from mcviz.runs.targets import target_name

_FEWEST_TO_JUDGE = 10
_OTHER_TABLE = (
    "If your loop learns in another table, or fills this one only later, give watch that other one."
)
_MAY_MEASURE = (
    f"If that hand only measured the policy, play it in another environment: fewer than {SHORTEST_REST} "
    "such hands in a row cannot be told from a mistake."
)


def verdict_at_sight(brief: Brief, evidence: LoopEvidence, stillness: Stillness) -> Verdict | None:
    """Where there is nothing to inspect."""
    if brief.is_named and evidence.repeated_seed is not None:
        return failure(SAME_CARDS, f"{same_seed(evidence.repeated_seed)}.")
    reason = _why_unjudged(brief, evidence, stillness)
    return Verdict(None, reason) if reason else None


def _why_unjudged(brief: Brief, evidence: LoopEvidence, stillness: Stillness) -> str | None:
    hands, never_changes = evidence.tape.episodes, stillness.still.all()
    if evidence.obstacle:
        return evidence.obstacle
    if not hands:
        return "No hand has been played to its end in the environment that watch returned."
    if not brief.is_named:
        target = target_name(setup_for(brief, evidence, None))
        return f"No method was named, so nothing is checked. The exact values are those of {target}."
    if hands < _FEWEST_TO_JUDGE or (never_changes and hands < FEWEST_EPISODES):
        return "Too few hands have been played to judge."
    if never_changes and evidence.replaced:
        return _replaced(evidence)
    if not evidence.is_over and stillness.settled < _FEWEST_TO_JUDGE - 1:
        return "The table has hardly changed yet, so there is no update to check."
    return None


def _replaced(evidence: LoopEvidence) -> str:
    return (
        f"Your code has put a new table in {evidence.replaced}, and what it learns there is not seen. "
        "Update the table that watch was given, in place."
    )


def with_right_updates(brief: Brief, evidence: LoopEvidence, actions: Verdict, checker: Checker) -> Verdict:
    """From the verdict on its actions."""
    learned, notes = checker.done - checker.idle, list(actions.notes)
    if checker.lost_track:
        notes.append(
            f"Ties left the counts of {checker.lost_track} estimates unknown, so those go unchecked."
        )
    if checker.idle:
        notes.append(f"In {checker.idle:,} hands it learned nothing. They were taken to measure the policy.")
    actions = replace(actions, notes=notes)
    if actions.summary == EPSILON_UNSETTLED and not evidence.is_over:
        return replace(actions, summary="The updates are right so far. Its exploring is judged at the end.")
    if actions.passed is not False and checker.idle and evidence.replaced:
        return Verdict(None, _replaced(evidence))
    if actions.passed and checker.idle > learned:
        summary = (
            f"The updates are right in {learned:,} hands, but it learned nothing from most. If those only "
            "measure the policy, play them in another environment."
        )
        return replace(actions, passed=None, summary=summary)
    if not actions.passed:
        return actions
    which = f" in the first {USUAL_EPISODES:,}" if learned > USUAL_EPISODES else ""
    summary = (
        f"Over {learned:,} hands, your table is what {brief.assignment.method_in_words} makes of them, "
        f"and your actions{which} are those that it allows."
    )
    return replace(actions, summary=summary)


def hedged(verdict: Verdict, evidence: LoopEvidence) -> Verdict:
    """A failure may come of how the loop was watched, and not of how it learns."""
    if "nothing-learned" in verdict.findings:
        return replace(verdict, notes=[*verdict.notes, _OTHER_TABLE])
    if verdict.findings != [UNEXPLAINED] or not verdict.first_wrong:
        return verdict
    if evidence.left_out:
        return Verdict(
            None,
            f"The table does not match, but {evidence.left_out:,} of the hands that were begun were not "
            "played to their end, and what it learned from those cannot be checked.",
        )
    changes = evidence.tape.rows(
        "changes", verdict.first_wrong["episode"] - 1, verdict.first_wrong["episode"]
    )
    return (
        replace(verdict, notes=[*verdict.notes, _MAY_MEASURE]) if changes.start == changes.stop else verdict
    )
