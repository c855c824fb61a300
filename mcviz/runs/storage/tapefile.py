"""The part of a run file that holds a recorded loop."""

import zipfile
from collections.abc import Callable

import msgspec
import numpy as np

from mcviz.runs.recorded.assessment import GRADE, WORKING, Assessment
from mcviz.runs.recorded.own_history import OwnHistory, own_history
from mcviz.runs.recorded.own_setup import OwnSetup
from mcviz.runs.recorded.tape import CARD, CHANGE, MOST_RECORDED, MOVE, START, Tape
from mcviz.runs.recorded.verdict import Verdict
from mcviz.runs.replay import Grade

_MEMBERS = {
    "starts": START,
    "moves": MOVE,
    "cards": CARD,
    "changes": CHANGE,
    "grades": GRADE,
    "workings": WORKING,
}
_MOST_MOVES = 32
"""In one episode."""
_MOST_ROWS_AN_EPISODE, _SPARE_ROWS = 16, 10**6


class Label(msgspec.Struct):
    """What the header says of a recording."""

    assignment: str
    has_q: bool
    skips_unscored: bool
    verdict: Verdict


def label_of(history: OwnHistory) -> Label:
    setup, assessment = history.setup, history.assessment
    return Label(setup.assignment, setup.has_q, assessment.skips_unscored, assessment.verdict)


def write_tape(archive: zipfile.ZipFile, history: OwnHistory) -> None:
    arrays = (*history.tape, history.assessment.grades, history.assessment.workings)
    for name, array in zip(_MEMBERS, arrays, strict=True):
        # The values hardly compress, and trying would take most of the time.
        entry = zipfile.ZipInfo(f"{name}.bin") if name == "changes" else f"{name}.bin"
        with archive.open(entry, "w") as member:
            member.write(array.view(np.uint8).data)


def read_tape(read: Callable[[str, int], bytes], setup: OwnSetup, label: Label, episodes: int) -> OwnHistory:
    """``read`` gives a member, if it has at most that many bytes."""
    if episodes > MOST_RECORDED:
        raise ValueError("no recording is that long")
    most_rows = _MOST_ROWS_AN_EPISODE * episodes + _SPARE_ROWS
    starts, moves, cards, changes, grades, workings = (
        np.frombuffer(read(f"{name}.bin", most_rows * kind.itemsize), kind) for name, kind in _MEMBERS.items()
    )
    tape = Tape(starts, moves, cards, changes)
    assessment = Assessment(label.verdict, grades, workings, label.skips_unscored)
    if tape.episodes != episodes or not (_is_sound(tape, setup) and _suits(assessment, tape)):
        raise ValueError("its recording holds impossible numbers")
    return own_history(setup, tape, assessment)


def _is_sound(tape: Tape, setup: OwnSetup) -> bool:
    states, actions = setup.task.shape
    lengths = {
        part: np.diff(tape.starts[part].astype(np.int64), append=len(getattr(tape, part)))
        for part in ("moves", "cards", "changes")
    }
    return bool(
        ((lengths["moves"] > 0) & (lengths["moves"] <= _MOST_MOVES)).all()
        and (lengths["cards"] >= 0).all()
        and (lengths["changes"] >= 0).all()
        and (tape.moves["state"] < states).all()
        and (tape.moves["action"] < actions).all()
        and (tape.changes["place"] < states * (actions + 1)).all()
    )


def _suits(assessment: Assessment, tape: Tape) -> bool:
    checked = len(assessment.grades)
    return bool(
        checked <= tape.episodes
        and len(assessment.workings) >= (checked and tape.end_of("moves", checked))
        and (assessment.grades <= max(Grade)).all()
    )
