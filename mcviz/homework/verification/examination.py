"""One run of someone's function, judged: first its table, and then its actions."""

from collections.abc import Iterator
from dataclasses import replace

from mcviz.homework.audit.actions.fixed_play import stray_from_policy
from mcviz.homework.audit.assignment import FEWEST_EPISODES, Assignment
from mcviz.homework.audit.retracing.shadow import Shadow
from mcviz.homework.harness.calls import Call
from mcviz.homework.harness.returned import candidates
from mcviz.homework.harness.trials import Trial
from mcviz.homework.verification.conduct import judge_actions, reruns_of
from mcviz.homework.verification.doubts import doubt_about_right_table
from mcviz.homework.verification.remarks import elsewhere, inferred
from mcviz.homework.verification.specimen import Specimen
from mcviz.homework.verification.unjudged import too_few_hands, unreadable
from mcviz.homework.verification.updates import judge_updates
from mcviz.runs.recorded.verdict import UNEXPLAINED, Verdict


def examine(call: Call, assignment: Assignment, trial: Trial) -> Verdict:
    played = len(trial.hands)
    if played < min(FEWEST_EPISODES, trial.asked - 1):
        return too_few_hands(trial)
    if played <= trial.asked + 1:
        return _examine_hands(call, assignment, trial, spare_hands_count=True)
    verdicts = []
    for spare_hands_count in (False, True):
        verdict = _examine_hands(call, assignment, trial, spare_hands_count)
        if verdict.passed or (verdict.first_wrong and UNEXPLAINED not in verdict.findings):
            return verdict
        verdicts.append(verdict)
    if not verdicts[0].first_wrong and verdicts[0].findings == verdicts[1].findings:
        return verdicts[0]
    return Verdict(
        None,
        f"It played {played:,} hands when asked for {trial.asked:,}, and which of them it learned from "
        "cannot be told. Measure the policy outside the function, or in another environment.",
    )


def _examine_hands(call: Call, assignment: Assignment, trial: Trial, spare_hands_count: bool) -> Verdict:
    hands = trial.hands if spare_hands_count else trial.hands[: trial.asked]
    kinds = [
        [Specimen(call, assignment, trial, each, spare_hands_count) for each in found]
        for columns in assignment.answers
        if (found := candidates(trial.result, columns, hands))
    ]
    if not kinds:
        return unreadable(assignment, trial)
    stray = stray_from_policy(assignment, hands) if assignment.plays_fixed_policy else None
    if stray is not None and assignment.method.importance_sampling:
        return stray  # There is then no knowing what its ratios should be.
    kinds.sort(key=lambda kind: kind[0].candidate.rank)
    outcomes = [_best_of(kind) for kind in _worth_judging(kinds)]
    for _, outcome in outcomes:
        if isinstance(outcome, Verdict):
            return with_stray(outcome, stray)
    specimen, shadow = outcomes[0]
    assert isinstance(shadow, Shadow)
    if doubt := doubt_about_right_table(shadow, specimen.call.value_of("gamma")):
        return Verdict(None, doubt)
    actions = judge_actions(shadow, reruns_of(specimen, shadow)) if stray is None else stray
    notes = [*specimen.notes, *inferred(assignment, shadow.account), *actions.notes]
    if not actions.passed:
        return replace(actions, notes=notes)
    summary = (
        f"Over {len(shadow.transcript.hands):,} hands, your table is what {assignment.method_in_words} "
        "makes of them, and your actions are those that it allows."
    )
    if len(outcomes) == 1 and specimen.candidate.path:
        notes.append("Only the table was checked, and not the policy or whatever else it returns.")
    return Verdict(True, summary, notes=notes + elsewhere(specimen, shadow))


def _worth_judging(kinds: list[list[Specimen]]) -> Iterator[list[Specimen]]:
    """Where both V and Q are returned, both must be right. One part is not read as both."""
    yield kinds[0]
    for kind in kinds[1:]:
        candidate, chosen = kind[0].candidate, kinds[0][0].candidate
        shared = min(len(candidate.path), len(chosen.path))
        if (
            candidate.has_losses
            and candidate.indexing.has_ace
            and candidate.path[:shared] != chosen.path[:shared]
        ):
            yield kind


def _best_of(specimens: list[Specimen]) -> tuple[Specimen, Shadow | Verdict]:
    """They are the parts of a result that might be its table, and the ways to read them."""
    chosen = next((each for each in specimens if each.first.right), specimens[0])
    outcome = judge_updates(chosen)
    if isinstance(outcome, Verdict) and outcome.findings in ([], [UNEXPLAINED]):
        for other in specimens:
            if other is not chosen and other.second and other.second.right:
                return other, judge_updates(other)
    return chosen, outcome


def with_stray(verdict: Verdict, stray: Verdict | None) -> Verdict:
    if stray is None or "state-never-advances" in verdict.findings:
        return verdict
    if verdict.passed is None:
        return stray
    notes = [*verdict.notes, f"{stray.summary} {stray.cause}"]
    return replace(verdict, findings=verdict.findings + stray.findings, notes=notes)
