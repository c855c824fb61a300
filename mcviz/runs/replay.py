"""One episode laid open: its decisions, and everything that the method did with it."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from math import isfinite
from typing import NamedTuple

from mcviz.common.display import Displayed
from mcviz.engine.recording import Change, Event
from mcviz.engine.showing import Act
from mcviz.engine.tables import V_COLUMN, Cell, Snapshot
from mcviz.engine.tracing import Place
from mcviz.runs.assembly import learner_for
from mcviz.runs.options import EPSILON_GREEDY
from mcviz.runs.setup import Setup
from mcviz.tasks.base import Task
from mcviz.tasks.story import Episode


class Reason(StrEnum):
    """Why an action was taken."""

    GREEDY = "greedy"
    EXPLORING = "exploring"
    FORCED = "forced start"
    BEHAVIOUR = "behaviour policy"
    POLICY = "as the policy says"
    PERSON = "your choice"
    TABLE = "the table's choice"
    OWN = "your code's choice"
    NOT_GREEDY = "not the greedy action"


class Decision(NamedTuple):
    state: int
    action: int
    reason: Reason
    chance: float
    """The probability with which this action was drawn."""
    q: tuple[float | None, ...]
    """Each action's estimate at that moment; empty for a method that keeps none."""
    v: float | None = None
    counted_as: tuple[float, ...] = ()
    """What each action's Q counted as, with or without an estimate."""


@dataclass(frozen=True, eq=False)
class Playthrough:
    """An episode with the reason for each action. It need not belong to a run."""

    task: Task
    played: Episode
    decisions: list[Decision]
    weighted: bool
    """Whether it uses weighted sampling, where an action can have been tried and have no estimate."""


@dataclass
class StepWork:
    """What the method has done with one step."""

    W: float
    """The ratio of the steps after it."""
    G: float = 0.0
    changes: dict[Act, Change] = field(default_factory=dict)
    skipped: bool = False


class Update(NamedTuple):
    """A change of Q (in a method that keeps none, of V), with the G and W that the method then held."""

    t: int
    G: float
    W: float
    before: float | None
    after: float


class Grade(IntEnum):
    """What the check of someone's loop made of one episode. Run files store the values."""

    UNCHECKED = 0
    RIGHT = 1
    WRONG = 2
    IDLE = 3
    """It is in a stretch through which the table stayed as it was, as when a policy is being measured."""


class Outcome(NamedTuple):
    """One estimate in someone's own table. NaN stands for no entry."""

    place: Place
    t: int | None
    """None unless the episode played it."""
    before: float
    after: float
    right: float | None
    """What the method makes of it, if that was checked."""
    differs: bool


class Actual(NamedTuple):
    """What someone's own code did with an episode."""

    grade: Grade
    outcomes: list[Outcome]


@dataclass(frozen=True, eq=False, repr=False)
class Replay(Playthrough, Displayed):
    setup: Setup
    before: Snapshot
    after: Snapshot
    events: list[Event]
    actual: Actual | None = None
    """In a recording. The events are then what the method would have done."""

    def __repr__(self) -> str:
        story = f"from {self.task.states[self.decisions[0].state]}: {self.played.outcome}"
        return f"<Replay of episode {self.episode:,} ({self.setup.describe()}), {story}>"

    @property
    def episode(self) -> int:
        return self.after.episodes

    @property
    def main_act(self) -> Act:
        return Act.UPDATE_Q if self.setup.learns_q else Act.UPDATE_V

    def progress(self, events: int | None = None) -> dict[int, StepWork]:
        """What has been done with each step t, in the order taken, after that many events or all of them."""
        steps: dict[int, StepWork] = {}
        W = 1.0
        for event in self.events[:events]:
            work = steps.setdefault(event.t, StepWork(W))
            if event.act in (Act.RETURN, Act.ONE_STEP_RETURN):
                work.G = float(event.value)
            elif event.act is Act.RATIO:
                W = float(event.value)
            elif isinstance(event, Change):
                work.changes[event.act] = event
            elif event.act in (Act.TEST_PAIR, Act.TEST_STATE) and not event.value:
                work.skipped = True
        return steps

    @property
    def updates(self) -> list[Update]:
        """In the order made."""
        return [
            Update(t, work.G, work.W, estimate_in(change.before), float(change.value))
            for t, work in self.progress().items()
            if (change := work.changes.get(self.main_act))
        ]

    def as_json(self) -> dict[str, object]:
        task = self.task
        return {
            "episode": self.episode,
            **self.played.particulars(),
            "reward": self.played.reward,
            "steps": [
                {"state": list(task.states[step.state]), "action": task.actions[step.action]}
                for step in self.played.steps
            ],
            "updates": [update._asdict() for update in self.updates],
        } | (self._actual_as_json(self.actual) if self.actual else {})

    def _actual_as_json(self, actual: Actual) -> dict[str, object]:
        yours = [
            {
                "state": list(self.task.states[each.place.state]),
                "action": None if each.place.column == V_COLUMN else self.task.actions[each.place.column],
                "before": _finite(each.before),
                "after": _finite(each.after),
                "right": _finite(each.right),
            }
            for each in actual.outcomes
        ]
        return {"check": actual.grade.name.lower(), "yours": yours}


def _finite(value: float | None) -> float | None:
    return value if value is not None and isfinite(value) else None


def estimate_in(cell: Cell) -> float | None:
    return float(cell.value) if cell.N else None


def replay_next(setup: Setup, before: Snapshot) -> Replay:
    """Play the episode that follows a snapshot, and record what the training code does with it."""
    learner, number = learner_for(setup, before.tables), before.episodes + 1
    played, choices, events = learner.record(number)
    decisions = [
        Decision(
            step.state,
            step.action,
            _reason(setup, t, choice.on_target),
            step.chance,
            tuple(map(estimate_in, choice.q)) if setup.method.learns_q else (),
            estimate_in(choice.v),
            tuple(float(cell.value) for cell in choice.q),
        )
        for t, (step, choice) in enumerate(zip(played.steps, choices, strict=True))
    ]
    after = Snapshot(number, learner.tables.frozen())
    return Replay(setup.task, played, decisions, setup.weighted, setup, before, after, events)


def _reason(setup: Setup, t: int, on_target: bool) -> Reason:
    if setup.method.exploring_starts and t == 0:
        return Reason.FORCED
    if setup.behaviour not in (None, EPSILON_GREEDY):
        return Reason.BEHAVIOUR
    if not on_target:
        return Reason.EXPLORING
    return Reason.GREEDY if setup.method.controls else Reason.POLICY
