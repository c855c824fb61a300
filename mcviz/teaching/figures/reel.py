"""An episode at one frame: the task's picture of it, and beside that, what is made of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from mcviz.common.files import csv_text
from mcviz.common.plots import Figure, Plot
from mcviz.common.wording import NO_VALUE, plain, sentence, signed
from mcviz.engine.agent import Timing
from mcviz.engine.showing import Act
from mcviz.engine.tables import Cell
from mcviz.methods.base import Line
from mcviz.runs.replay import Playthrough, Replay, StepWork, Update
from mcviz.tasks.base import Task
from mcviz.tasks.views import Credit, Stage
from mcviz.teaching.narration import Remark, pseudocode, symbols
from mcviz.teaching.reckoning import Reckoning, reckoning_of
from mcviz.teaching.storyboard import Frame
from mcviz.teaching.subject import Subject


class Reel(NamedTuple):
    """Where a playthrough stands."""

    shown: Playthrough | None = None
    frames: Sequence[Frame] = ()
    at: int = 0
    motion: float = 1.0
    practising: bool = False
    """Whether people are making its decisions."""

    @property
    def frame(self) -> Frame | None:
        return self.frames[self.at] if self.frames else None

    @property
    def replay(self) -> Replay | None:
        return self.shown if isinstance(self.shown, Replay) else None

    @property
    def at_end(self) -> bool:
        return self.at >= len(self.frames) - 1


@dataclass(frozen=True, eq=False)
class CodeBox(Plot):
    """The pseudocode with one line lit, what that line did, and a table of the steps so far."""

    lines: Sequence[Line]
    lit: int | None
    text: str
    remark: Remark | None = None
    header: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    newest_row: int = 0
    """The one that the remark is about, or else the last one played."""


@dataclass(frozen=True, eq=False)
class Appraisal(Plot):
    """A table of text under a sentence."""

    text: str
    header: list[str]
    rows: list[list[str]]


def episode_figure(subject: Subject, reel: Reel) -> Figure:
    return Figure([[episode_plot(subject, reel)]], episode_caption(subject, reel), size=(900, 620))


def update_figure(subject: Subject, reel: Reel) -> Figure:
    csv = partial(csv_text, Update._fields, reel.replay.updates) if reel.replay else None
    return Figure([[explanation(subject, reel)]], episode_caption(subject, reel), csv, size=(900, 700))


def episode_caption(subject: Subject, reel: Reel) -> str:
    replay = reel.replay
    return f"{replay.setup.describe()}; episode {replay.episode:,}." if replay else subject.caption


def episode_plot(subject: Subject, reel: Reel) -> Plot:
    return frame_plot(reel) if reel.frame else subject.task.pictures.episode(Stage(subject.invitation))


def frame_plot(reel: Reel) -> Plot:
    frame = reel.frame
    assert frame
    assert reel.shown
    progress = reel.replay.progress(frame.learned) if reel.replay else {}
    stage = Stage(
        "",
        reel.shown.played,
        frame.moment,
        reel.frames[reel.at - 1].moment if reel.at else None,
        reel.motion,
        frame.decided,
        frame.answered,
        {t: _credit(step) for t, step in progress.items()},
        frame.remark.event.t if frame.remark else None,
    )
    return reel.shown.task.pictures.episode(stage)


def is_learning(subject: Subject, reel: Reel) -> bool:
    """Whether the episode on show is one that the subject learns from."""
    return subject.learns_by is not None and not reel.practising


def explanation_title(subject: Subject, reel: Reel) -> str:
    if not is_learning(subject, reel):
        return "Who would do what"
    if subject.judgement is None:
        return "The update"
    is_methods = reel.replay and reel.replay.events and reel.frame and not reel.frame.is_reckoning
    return "The method's update" if is_methods else "Your update"


def explanation(subject: Subject, reel: Reel) -> CodeBox | Appraisal | Reckoning:
    setup, frame = subject.learns_by, reel.frame
    if setup is None or not is_learning(subject, reel):
        return _appraisal(subject, reel)
    if reel.replay and frame and frame.is_reckoning:
        return reckoning_of(reel.replay)
    if setup.is_recorded and not (reel.replay and reel.replay.events):
        return Reckoning("What your table does with a hand is shown here, once the hand is over.")
    lines = pseudocode(setup)
    if frame is None or reel.replay is None:
        return CodeBox(lines, None, setup.method.summary)
    header, rows = _steps_table(reel.replay, frame, reel.at_end)
    t = frame.remark.event.t if frame.remark else frame.decided - 1
    row = len(rows) - 1 - t if setup.method.timing is Timing.AFTER_EPISODE else t
    if frame.remark:
        return CodeBox(lines, frame.remark.line, frame.remark.text, frame.remark, header, rows, row)
    if setup.method.timing is not Timing.AFTER_EPISODE:
        text = f"It learns after every step. {symbols(setup)}"
    elif frame.moment.settled:
        text = f"Now the update. {symbols(setup)}"
    else:
        text = f"Nothing is learned until the {setup.task.episode_word} is over."
    playing = next(number for number, line in enumerate(lines) if Act.PLAY in line.acts)
    return CodeBox(lines, playing, text, None, header, rows, row)


def _credit(step: StepWork) -> Credit:
    if step.changes:
        return Credit(step.G, True, "Q only" if step.skipped else "counts")
    return Credit(step.G, False, "skipped") if step.skipped else Credit(step.G, None, "")


def _steps_table(replay: Replay, frame: Frame, finished: bool) -> tuple[list[str], list[list[str]]]:
    """In the order in which the method goes through them."""
    task, method, progress = replay.task, replay.setup.method, replay.progress(frame.learned)
    letter, tally = "Q" if replay.setup.learns_q else "V", "C" if replay.weighted else "N"
    rows = []
    for t, decision in enumerate(replay.decisions[: frame.decided]):
        numbers = [NO_VALUE, NO_VALUE, NO_VALUE, "not reached"] if finished else ["", "", "", ""]
        if step := progress.get(t):
            numbers = [plain(step.G, 3), plain(step.W, 3), "", "skipped" if step.skipped else ""]
            if change := step.changes.get(replay.main_act):
                numbers[2] = plain(change.after.C if replay.weighted else change.after.N)
                numbers[3] = f"{_before(change.before)} → {signed(change.value)}"
        rows.append([str(t), f"{task.states[decision.state]}, {task.actions[decision.action]}", *numbers])
    if method.timing is Timing.AFTER_EPISODE:
        rows.reverse()
    table = [["t", "state, action", "G", "W", tally, f"{letter} before → after"], *rows]
    header, *rows = table if method.importance_sampling else [[*cells[:3], *cells[4:]] for cells in table]
    return header, rows


def _before(cell: Cell) -> str:
    """An initial value is no estimate, and stands in brackets."""
    if cell.N:
        return signed(cell.value)
    return f"({signed(cell.value)})" if cell.value else NO_VALUE


def _appraisal(subject: Subject, reel: Reel) -> Appraisal:
    task, known = subject.task, subject.estimates
    optimal = task.best(subject.gamma)
    rows = []
    for state, action, *_ in reel.shown.decisions[: reel.frame.decided] if reel.shown and reel.frame else []:
        own = task.actions[known.chances[state].argmax()] if subject.choice_in(state) else "either"
        loss = optimal.v[state] - optimal.q[state, action]
        best = [task.actions[optimal.chances[state].argmax()], f"{loss:.3f}" if loss else "none"]
        answers = ["?", "?"] if subject.answers_hidden else best
        rows.append(
            [
                str(task.states[state]),
                task.actions[action],
                own if known.visited[state] else "no estimate",
                *answers,
            ]
        )
    header = ["state", "you" if reel.practising else "played", subject.player, "optimal", "cost"]
    if not reel.practising:
        text = f"Each choice of the {subject.player}, beside the optimal one and what any difference costs."
        return Appraisal(text, header, rows)
    text = f"Each choice reveals what the {subject.player} and the exact solution would do."
    return Appraisal(f"{_prompt(task, reel)} {text} The run is not touched.", header, rows)


def _prompt(task: Task, reel: Reel) -> str:
    if not (task.practice and reel.shown) or reel.shown.played.waiting_in is None:
        return "D deals again."
    keyed = [f"{action} ({key})" for action, (key, _) in zip(task.actions, task.practice.keys, strict=True)]
    return sentence(f"{' or '.join(reversed(keyed))}?")
