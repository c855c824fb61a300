"""One run of someone's function, judged: first its table, and then its actions."""

from collections.abc import Iterator
from dataclasses import replace
from math import isnan

from mcviz.homework.audit.account import Account
from mcviz.homework.audit.assignment import FEWEST_EPISODES, Q_COLUMNS, Assignment
from mcviz.homework.audit.exploration import judge_any_epsilon, judge_given_epsilon
from mcviz.homework.audit.fixed_play import stray_from_policy
from mcviz.homework.audit.greedy_play import (
    free_choices,
    ignores_its_table,
    judge_exploring_starts,
    lags_behind,
)
from mcviz.homework.audit.shadow import Choice, Shadow
from mcviz.homework.audit.verdict import UNEXPLAINED, Exhibit, Fault, Verdict, failure
from mcviz.homework.harness.calls import Call
from mcviz.homework.harness.mishaps import pointer
from mcviz.homework.harness.returned import Candidate, candidates
from mcviz.homework.harness.trials import Trial
from mcviz.homework.verification.remarks import elsewhere, inferred, reading
from mcviz.homework.verification.specimen import Specimen
from mcviz.homework.verification.updates import judge_updates
from mcviz.tasks.blackjack.states import INDEX

_MOST_CANDIDATES = 4
_PLAIN_CHOICE = INDEX[20, 6, 0]
"""A state in which the better action is soon clear, and the hand soon over."""


def examine(call: Call, assignment: Assignment, trial: Trial) -> Verdict:
    played = len(trial.hands)
    if played < min(FEWEST_EPISODES, trial.asked - 1):
        return _too_few_hands(trial)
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
        f"It played {played:,} hands when asked for {trial.asked:,}, and which of them it learned from cannot "
        "be told. Measure the policy outside the function, or in another environment.",
    )


def _examine_hands(call: Call, assignment: Assignment, trial: Trial, spare_hands_count: bool) -> Verdict:
    hands = trial.hands if spare_hands_count else trial.hands[: trial.asked]
    kinds = [
        [Specimen(call, assignment, trial, each, spare_hands_count) for each in found[:_MOST_CANDIDATES]]
        for columns in assignment.answers
        if (found := candidates(trial.result, columns, hands))
    ]
    if not kinds:
        return _unreadable(assignment, trial)
    plays_fixed_policy = not (assignment.plays_epsilon_greedily or assignment.method.exploring_starts)
    stray = stray_from_policy(assignment, hands) if plays_fixed_policy else None
    if stray is not None and assignment.method.importance_sampling:
        return stray  # There is then no knowing what its ratios should be.
    kinds.sort(key=lambda kind: (not kind[0].candidate.holds_values, -kind[0].candidate.likeness))
    outcomes = [_best_of(kind) for kind in _worth_judging(kinds)]
    for _, outcome in outcomes:
        if isinstance(outcome, Verdict):
            return _with_stray(outcome, stray)
    specimen, shadow = outcomes[0]
    assert isinstance(shadow, Shadow)
    actions = _judge_actions(specimen, shadow) if stray is None else stray
    notes = [*reading(specimen), *inferred(assignment, shadow.account), *actions.notes]
    if not actions.passed:
        return replace(actions, notes=notes)
    summary = (
        f"Over {len(shadow.transcript.hands):,} hands, your table is what {_title(assignment)} makes of them, "
        "and your actions are those that it allows."
    )
    return Verdict(True, summary, notes=notes + elsewhere(specimen, shadow.account))


def _worth_judging(kinds: list[list[Specimen]]) -> Iterator[list[Specimen]]:
    """Where both V and Q are returned, both must be right. One part is not read as both."""
    yield kinds[0]
    for kind in kinds[1:]:
        candidate, chosen = kind[0].candidate, kinds[0][0].candidate
        shared = min(len(candidate.path), len(chosen.path))
        if (
            candidate.holds_values
            and candidate.indexing.has_ace
            and candidate.path[:shared] != chosen.path[:shared]
        ):
            yield kind


def _best_of(specimens: list[Specimen]) -> tuple[Specimen, Shadow | Verdict]:
    """They are the parts of a result that might be its table, and the ways to read them."""
    specimens = [
        specimens[0],
        *(each for each in specimens[1:] if _is_rival(each.candidate, specimens[0].candidate)),
    ]
    chosen = next((each for each in specimens if each.first.right), specimens[0])
    outcome = judge_updates(chosen)
    if isinstance(outcome, Verdict) and outcome.findings in ([], [UNEXPLAINED]):
        for other in specimens:
            if other is not chosen and other.watched and other.watched.right:
                return other, judge_updates(other)
    return chosen, outcome


def _is_rival(candidate: Candidate, likeliest: Candidate) -> bool:
    return candidate.holds_values == likeliest.holds_values and candidate.likeness > likeliest.likeness - 0.5


def _with_stray(verdict: Verdict, stray: Verdict | None) -> Verdict:
    if stray is None or "state-never-advances" in verdict.findings:
        return verdict
    if verdict.passed is None:
        return stray
    notes = [*verdict.notes, f"{stray.summary} {stray.cause}"]
    return replace(verdict, findings=verdict.findings + stray.findings, notes=notes)


def _judge_actions(specimen: Specimen, shadow: Shadow) -> Verdict:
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
        return _choices_in_one_state(specimen, account, hands, next(seeds))

    if "epsilon" in assignment.given or "decay" in assignment.given or assignment.weighs_by_epsilon:
        return judge_given_epsilon(choices, account.epsilon, assignment.setup.decay_rate, rerun)
    return judge_any_epsilon(choices, rerun)


def _choices_in_one_state(specimen: Specimen, account: Account, hands: int, seed: int) -> list[Choice] | None:
    transcript = specimen.rerun(hands, seed=seed, start=_PLAIN_CHOICE, watch=isnan(account.start))
    shadow = specimen.follow(account, transcript) if transcript else None
    if shadow is None or shadow.tally.wrong:
        return None
    return [choice for choice in shadow.choices if choice.state == _PLAIN_CHOICE]


def _too_few_hands(trial: Trial) -> Verdict:
    where, exhibits = _return_line(trial)
    played = len(trial.hands)
    if not trial.steps:
        return Verdict(
            None, "It played nothing in the environment that it was given. Use that one, not another."
        )
    if played > 1:
        return Verdict(
            None, f"It played only {played:,} of the {trial.asked:,} hands asked for, too few to judge."
        )
    return failure(
        Fault("returns-early", "The return is probably inside the loop over the episodes."),
        f"It returned{where} in its first hand, of {trial.asked:,}.",
        exhibits,
    )


def _unreadable(assignment: Assignment, trial: Trial) -> Verdict:
    where, exhibits = _return_line(trial)
    forms = " or ".join(
        "Q[state][action]" if each == Q_COLUMNS else "V[state]" for each in assignment.answers
    )
    remedy = f"Return {forms}, as a dict or an array indexed by the observation."
    result = trial.result
    if result is None or isinstance(result, str | int | float):
        return failure(
            Fault("no-table", remedy), f"It returned {result!r:.40}{where}, and no table.", exhibits
        )
    summary = f"No table could be found in the {type(result).__name__} that it returned{where}. {remedy}"
    return Verdict(None, summary, exhibits=exhibits)


def _return_line(trial: Trial) -> tuple[str, list[Exhibit]]:
    """Of its outermost function that is more than a lambda."""
    frames = [frame for frame in trial.frames if frame.f_code.co_name != "<lambda>"]
    return pointer((frame, frame.f_lineno) for frame in reversed(frames))


def _title(assignment: Assignment) -> str:
    title = assignment.method.title
    return title if assignment.method.bootstraps else title.lower()
