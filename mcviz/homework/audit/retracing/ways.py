"""One way in which a hand's update may have gone, where ties or unseen values leave several open."""

from collections.abc import Callable, Iterator, Sequence
from math import isnan
from typing import NamedTuple, TypeVar

from mcviz.engine.agent import Agent, Step
from mcviz.engine.tables import V_COLUMN, Cell
from mcviz.homework.audit.assignment import Q_COLUMNS
from mcviz.homework.audit.transcript import Precision

Option = TypeVar("Option")


class Belief(NamedTuple):
    """What one of their estimates may hold."""

    value: float
    """NaN where it is unknown."""
    N: float = 0.0
    C: float = 0.0
    total: float = 0.0
    """The sum of its samples, which only some mistakes need."""


class Forks:
    """Iterating gives one round for each combination of the answers that ``pick`` can give."""

    def __init__(self) -> None:
        self._path: list[list[int]] = []
        self._depth = 0

    def __iter__(self) -> Iterator[None]:
        while True:
            self._depth = 0
            yield
            while self._path and self._path[-1][0] == self._path[-1][1] - 1:
                self._path.pop()
            if not self._path:
                return
            self._path[-1][0] += 1

    def pick(self, options: Sequence[Option]) -> Option:
        if len(options) == 1:
            return options[0]
        if self._depth == len(self._path):
            self._path.append([0, len(options)])
        self._depth += 1
        return options[self._path[self._depth - 1][0]]


class Scratch(Cell):
    """A cell for the method to work in."""

    square = WW = WWG = WWGG = 0.0

    def __init__(self, belief: Belief, forgets_start: bool) -> None:
        self.belief = belief
        value, self.N, self.C, self.total = belief
        # Any number will do for an unknown start, if the first sample is going to replace it.
        self._first = 0.0 if forgets_start and not belief.N and isnan(value) else value
        vars(self)["value"] = self._first

    def outcome(self) -> Belief:
        if self.belief.N == self.N and self.value == self._first:
            return self.belief
        return Belief(self.value, self.N, self.C, self.total)


class Way(dict[tuple[int, int], Scratch]):
    """The cells that the method has used, and where it has got to. It stands in for Q."""

    t = 0
    G = 0.0
    W = 1.0

    def __init__(
        self,
        agent: Agent,
        steps: list[Step],
        forks: Forks,
        fetch: Callable[["Way", tuple[int, int]], Scratch],
        precision: Precision,
    ) -> None:
        self.agent, self.steps, self.forks = agent, steps, forks
        self._fetch, self._precision = fetch, precision

    def __missing__(self, place: tuple[int, int]) -> Scratch:
        cell = self[place] = self._fetch(self, place)
        return cell

    @property
    def step(self) -> Step:
        return self.steps[self.t]

    def is_greedy(self, before_update: bool = False) -> bool:
        """Whether this step's action is. Either answer is right at a tie, or beside an unknown value."""
        state, action, _, _ = self.step
        cells = [self[state, each] for each in Q_COLUMNS]
        values = [(cell.belief if before_update else cell.outcome()).value for cell in cells]
        taken, other = values[action], values[1 - action]
        if isnan(taken - other) or self._precision.agree(taken, other):
            return self.forks.pick((True, False))
        return taken > other


class StateView:
    """Stands in for V."""

    def __init__(self, way: Way) -> None:
        self._way = way

    def __getitem__(self, state: int) -> Scratch:
        return self._way[state, V_COLUMN]
