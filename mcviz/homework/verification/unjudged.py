"""Runs that came to an end, but left too few hands or no table to judge."""

from mcviz.homework.audit.assignment import Q_COLUMNS, Assignment
from mcviz.homework.harness.mishaps import pointer
from mcviz.homework.harness.trials import Trial
from mcviz.runs.recorded.verdict import Exhibit, Fault, Verdict, failure


def too_few_hands(trial: Trial) -> Verdict:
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


def unreadable(assignment: Assignment, trial: Trial) -> Verdict:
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
