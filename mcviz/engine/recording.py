"""Running a method uncompiled, on numbers and tables that take note of what is done with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import cast

import numpy as np

from mcviz.common.arrays import make_read_only
from mcviz.engine.agent import END, ActionValues, Agent, Learn, StateValues, Steps, Timing
from mcviz.engine.lockstep import learn_afterwards
from mcviz.engine.showing import AUDIENCE, Act
from mcviz.engine.tables import V_COLUMN, Cell, Tables
from mcviz.engine.tracing import Place, Traced, with_traced_numbers


@dataclass(frozen=True)
class Event:
    """One thing that the method did."""

    act: Act
    t: int
    """The step that it was learning from."""
    beat: int
    """How far play had come, counting each choice of an action and each outcome."""
    value: float
    """What it worked out: a number, the answer to a test, or the greedy action."""


@dataclass(frozen=True)
class Change(Event):
    """An estimate took a new value."""

    place: Place
    before: Cell
    after: Cell
    weight_sum: float | None
    """In weighted sampling, the new C."""


@dataclass(frozen=True)
class Improvement(Event):
    """The policy was made greedy in a state."""

    state: int
    was_greedy: int
    cells: tuple[Cell, ...]
    """Each action's Q at that moment."""

    @property
    def greedy(self) -> int:
        return int(self.value)


class Recorder:
    def __init__(self, agent: Agent) -> None:
        self.tables = agent.tables
        self.events: list[Event] = []
        self.t = self.beat = 0
        self._greedy = agent.pi.argmax(axis=1)
        cells = _WatchedTables(self)
        self.agent = agent._replace(
            Q=cast(ActionValues, cells),
            V=cast(StateValues, cells),
            gamma=Traced(agent.gamma),
            alpha=Traced(agent.alpha),
            revisits=True,  # So that the first-visit test is really made.
        )
        """The agent to hand to the method. It learns in the same tables."""

    @contextmanager
    def listening(self) -> Iterator[None]:
        token = AUDIENCE.set(self._note)
        try:
            yield
        finally:
            AUDIENCE.reset(token)

    @np.errstate(all="ignore")
    def learn_from(self, learn: Learn, timing: Timing, steps: Steps) -> None:
        """From an episode that someone else has played."""
        with self.listening():
            if timing is Timing.AFTER_EPISODE:
                self.beat = 2 * len(steps)
                learn_afterwards(learn, self.agent, with_traced_numbers(steps))
                return
            following = [*((step.state, step.action) for step in steps[1:]), (END, 0)]
            for t, (s, a, r, _) in enumerate(steps):
                has_chosen_again = timing is Timing.AFTER_NEXT_CHOICE and t + 1 < len(steps)
                self.t, self.beat = t, 2 * t + 2 + has_chosen_again
                learn(self.agent, s, a, Traced(r), *following[t])

    def _note(self, act: Act, value: float) -> float:
        if act is Act.GO_BACK:
            self.t = int(value)
        elif act is Act.IMPROVE:
            state, cells = int(value), tuple(cell.copy() for cell in self.tables.Q[int(value)])
            was_greedy, greedy = int(self._greedy[state]), int(self.tables.pi[state].argmax())
            self._greedy[state] = greedy
            self.events.append(Improvement(act, self.t, self.beat, greedy, state, was_greedy, cells))
        else:
            self.events.append(Event(act, self.t, self.beat, value))
        # Later sums quote the result, and not its working again.
        return Traced(value) if isinstance(value, Traced) else value


class _WatchedTables:
    """Stands in for Q and for V."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    def __getitem__(self, key: int | tuple[int, int]) -> "_WatchedCell":
        return _WatchedCell(self._recorder, Place(*key) if isinstance(key, tuple) else Place(key, V_COLUMN))


class _WatchedCell:
    """Reads and writes a real cell. An update is complete once its value is written."""

    _recorder: Recorder
    _place: Place
    _cell: np.record
    _before: Cell
    _written: dict[str, float]

    def __init__(self, recorder: Recorder, place: Place) -> None:
        cell = recorder.tables.V[place.state] if place.column == V_COLUMN else recorder.tables.Q[place]
        vars(self).update(_recorder=recorder, _place=place, _cell=cell, _before=cell.copy(), _written={})

    def __getattr__(self, field: str) -> Traced:
        number = Traced(self._cell[field])
        number.source = self._place
        return number

    def __setattr__(self, field: str, number: float) -> None:
        self._cell[field] = self._written[field] = number
        if field == "value":
            recorder, after = self._recorder, cast(Cell, self._cell.copy())
            act = Act.UPDATE_V if self._place.column == V_COLUMN else Act.UPDATE_Q
            when = recorder.t, recorder.beat
            change = Change(act, *when, number, self._place, self._before, after, self._written.get("C"))
            recorder.events.append(change)


def tables_after(before: Tables, events: list[Event]) -> Tables:
    """The tables part of the way through an update."""
    tables = before.copy()
    for event in events:
        if isinstance(event, Improvement):
            tables.pi[event.state] = np.arange(len(event.cells)) == event.greedy
        elif isinstance(event, Change) and event.place.column == V_COLUMN:
            tables.V[event.place.state] = event.after
        elif isinstance(event, Change):
            tables.Q[event.place] = event.after
    make_read_only(*tables)
    return tables
