"""How a mistake is tried out: as one small change to the real method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from mcviz.engine.showing import Act
from mcviz.homework.audit.retracing.ways import Belief, Scratch, Way
from mcviz.homework.audit.transcript import Turn
from mcviz.methods.base import Method


class Nudge(NamedTuple):
    """An update that the method is about to complete. The cell's N and C already count it."""

    way: Way
    cell: "SlippingCell"
    old: Belief
    right: float
    """The new value, as the method worked it out."""

    @property
    def sample(self) -> float:
        return self.way.G if self.way.agent.weighted else self.way.W * self.way.G

    @property
    def weight(self) -> float:
        return self.way.W if self.way.agent.weighted else 1.0

    @property
    def tally(self) -> float:
        return self.cell.tally(self.way)

    @property
    def step_size(self) -> float:
        return self.way.agent.alpha or self.weight / self.tally

    @property
    def other_action(self) -> "SlippingCell":
        cell = self.way[self.way.step.state, 1 - self.way.step.action]
        assert isinstance(cell, SlippingCell)
        return cell

    def moved_by(self, step_size: float) -> float:
        return self.old.value + step_size * (self.sample - self.old.value)

    def undone(self) -> float:
        self.cell.N, self.cell.C, self.cell.was_skipped = self.old.N, self.old.C, True
        return self.old.value


@dataclass(frozen=True, eq=False)
class Slip:
    retell: Callable[[list[Turn]], list[Turn]] | None = None
    """From the turns played, those that are learned from."""
    results: Mapping[Act, Callable[[Way, float], float]] = field(default_factory=dict)
    """What takes the place of a result that the method shows. The way still has the G and W before it."""
    update: Callable[[Nudge], float] | None = None
    """What takes the place of an estimate's new value."""
    method: Method | None = None
    """The one that is run instead."""
    past_the_end: bool = False
    """Whether the last observation is taken for a state with a future."""


NO_SLIP = Slip()


class SlippingCell(Scratch):
    """Lets a slip decide each new value."""

    was_skipped = False

    def __init__(self, belief: Belief, forgets_start: bool, way: Way, slip: Callable[[Nudge], float]) -> None:
        super().__init__(belief, forgets_start)
        self._way, self._slip, self._old, self._value = way, slip, belief, self._first

    @property
    def value(self) -> float:
        return self._value

    @value.setter
    def value(self, right: float) -> None:
        nudge = Nudge(self._way, self, self._old, right)
        self.total += nudge.weight * nudge.sample
        self.overwrite(self._slip(nudge))

    def overwrite(self, value: float) -> None:
        self._value = value
        self._old = self.outcome()

    def tally(self, way: Way) -> float:
        return self.C if way.agent.weighted else self.N
