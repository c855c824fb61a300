"""Verifying a function: calling it in the way that it expects, and examining the run."""

from dataclasses import replace

from mcviz.common.errors import InputError
from mcviz.homework.audit.assignment import FEWEST_EPISODES, Assignment
from mcviz.homework.harness.calls import Call, Function, possible_calls
from mcviz.homework.harness.mishaps import message_of, mishap
from mcviz.homework.harness.trials import Trial, run_trial
from mcviz.homework.harness.watchdog import Stuck, TooSlow
from mcviz.homework.verification.examination import examine
from mcviz.runs.recorded.verdict import Verdict

_HANDS_THAT_SHOW_A_CALL_SUITS = 5
_ROUND_NUMBER = 10_000
_WANTS_GYMNASIUM = ("values to unpack (expected 5", "values to unpack (expected 2")
_WANTS_OLD_GYM = ("values to unpack (expected 4", "unhashable type: 'dict'")


def verify_function(function: Function, assignment: Assignment) -> Verdict:
    try:
        calls = list(possible_calls(function, assignment))
    except InputError as error:
        return Verdict(None, str(error))
    failures: list[Verdict] = []
    crashes: list[tuple[Call, Trial]] = []
    for call in calls:
        if call.old_gym and failures:
            break
        trial = run_trial(call, assignment, assignment.episodes)
        if isinstance(trial.error, TooSlow) and len(trial.hands) > 2 * FEWEST_EPISODES:
            assignment = replace(assignment, episodes=len(trial.hands) // 2)
            trial = run_trial(call, assignment, assignment.episodes)
        if isinstance(trial.error, ZeroDivisionError) and len(trial.hands) < 2:
            # It may report its progress at every (episodes // 10_000)th hand.
            longer = run_trial(call, assignment, max(assignment.episodes, _ROUND_NUMBER))
            if longer.error is None:
                assignment, trial = replace(assignment, episodes=longer.asked), longer
        if trial.error is None:
            verdict = examine(call, assignment, trial)
            if verdict.passed is not False:
                return verdict
            failures.append(verdict)  # It may only have wanted its policy in the other form.
            continue
        crashes.append((call, trial))
        if len(trial.hands) >= _HANDS_THAT_SHOW_A_CALL_SUITS or isinstance(trial.error, Stuck | TooSlow):
            break
    if failures:
        return failures[0]
    _, trial = max(crashes, key=lambda crash: _blame(*crash))
    assert trial.error
    return mishap(trial.error, len(trial.hands))


def _blame(call: Call, trial: Trial) -> tuple[bool, int, bool]:
    """Highest for the error that is their own, and not that of being called in the wrong way."""
    assert trial.error
    message = message_of(trial.error)
    suits_old_gym = not any(words in message for words in _WANTS_GYMNASIUM)
    return (
        suits_old_gym or not call.old_gym,
        trial.steps,
        not any(words in message for words in _WANTS_OLD_GYM),
    )
