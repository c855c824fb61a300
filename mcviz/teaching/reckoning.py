"""What someone's own table did with an episode, beside what the method makes of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite, isnan

from mcviz.common.plots import Plot
from mcviz.common.wording import NO_VALUE, RESIDUE, digits_to_tell, signed
from mcviz.engine.showing import Act
from mcviz.engine.tables import V_COLUMN
from mcviz.runs.replay import Grade, Outcome, Replay
from mcviz.teaching.narration import name_of, narrate


@dataclass(frozen=True, eq=False)
class Reckoning(Plot):
    text: str
    grade: Grade = Grade.UNCHECKED
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    wrong_rows: Sequence[int] = ()
    working: str = ""
    """The method's sums for the first wrong estimate."""


def reckoning_of(replay: Replay) -> Reckoning:
    assert replay.actual
    grade, outcomes = replay.actual
    differing = [each for each in outcomes if each.differs]
    if grade is Grade.WRONG:  # A slip can touch more estimates than there is room for.
        outcomes = [
            *(each for each in outcomes if each.t is not None),
            *[each for each in differing if each.t is None][:3],
        ]
    digits = max(_digits(each) for each in outcomes)
    table = [["estimate", "before", "method", "yours"]] + [
        [_name(replay, each), *(_number(value, digits) for value in (each.before, each.right, each.after))]
        for each in outcomes
    ]
    header, *rows = [[*row[:2], row[3]] for row in table] if outcomes[0].right is None else table
    wrong_rows = [row for row, each in enumerate(outcomes) if each.differs and grade is Grade.WRONG]
    return Reckoning(
        _sentence(replay, grade, differing, digits), grade, header, rows, wrong_rows, _working(replay)
    )


def first_difference(replay: Replay) -> Outcome | None:
    """In a wrong update, the estimate that the method would have come to first."""
    if not replay.actual or replay.actual.grade is not Grade.WRONG:
        return None
    order = list(replay.progress())
    differing = [each for each in replay.actual.outcomes if each.differs]
    return min(
        differing, key=lambda each: order.index(each.t) if each.t in order else len(order), default=None
    )


def _sentence(replay: Replay, grade: Grade, differing: list[Outcome], digits: int) -> str:
    if grade is Grade.UNCHECKED:
        return "What your table did with this hand. It has not been checked."
    if grade is Grade.IDLE:
        return "Your table stayed as it was, so this hand was taken to measure the policy."
    if wrong := first_difference(replay):
        name = f"{name_of(replay.task, wrong.place.column)} {replay.task.where(wrong.place.state)}"
        theirs = "has no entry" if isnan(wrong.after) else f"has {_number(wrong.after, digits)}"
        return f"Wrong: {name} should be {_number(wrong.right, digits)}, but your table {theirs}."
    if grade is Grade.WRONG:
        return "Wrong, by less than these digits show."
    if differing:
        return (
            "Right, though it differs: it broke a tie the other way, or began from a value that was not seen."
        )
    return "Right: your table has what the method makes of this hand."


def _working(replay: Replay) -> str:
    if not (wrong := first_difference(replay)):
        return ""
    if wrong.t is None:
        return "The hand did not play this, so the method leaves it as it was."
    acts = (Act.RETURN, Act.ONE_STEP_RETURN, replay.main_act)
    sums = [each for each in narrate(replay) if each.event.t == wrong.t and each.event.act in acts]
    if not any(each.event.act is replay.main_act for each in sums):
        return "The method stops before this step, and leaves it as it was."
    return "\n".join(["The method:", *(each.text for each in sums)])


def _name(replay: Replay, outcome: Outcome) -> str:
    state, column = outcome.place
    action = "" if column == V_COLUMN else f", {replay.task.actions[column]}"
    return f"{replay.task.states[state]}{action}"


def _digits(outcome: Outcome) -> int:
    """Enough to show a difference, and late in a run, a step."""
    other = outcome.right if outcome.differs and outcome.right is not None else outcome.before
    is_visible = isfinite(other - outcome.after) and abs(other - outcome.after) > RESIDUE
    return min(digits_to_tell(other, outcome.after), 7) if is_visible else 3


def _number(value: float | None, digits: int) -> str:
    if value is None or isnan(value):
        return NO_VALUE
    return signed(value, digits) if abs(value) < 1e6 else f"{value:+.3g}".replace("-", "−")
