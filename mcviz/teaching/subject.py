"""What the window shows. Figures and panels ask a subject, and need not know which kind it is."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, NamedTuple

from mcviz.common.plots import Chart
from mcviz.runs.recorded.verdict import Verdict
from mcviz.runs.replay import Playthrough
from mcviz.runs.setup import Setup
from mcviz.tasks.base import Task
from mcviz.tasks.values import Estimates, as_good_as
from mcviz.tasks.views import Board, SurfaceMode


class PanelName(StrEnum):
    """Lessons and settings store the values."""

    SETUP = "setup"
    REPORT = "report"
    VERDICT = "verdict"
    INSPECTOR = "inspector"
    SURFACES = "surfaces"
    MAPS = "maps"
    CURVES = "curves"
    EPISODE = "hand"
    UPDATE = "update"
    FIGURE = "figure"
    LINE_UP = "comparison setup"
    COMPARISON = "comparison"


class Standing(NamedTuple):
    """A figure for the header."""

    figure: str
    label: str
    brief: str = ""
    """Takes the label's place in a narrow window."""


class StateHistory(NamedTuple):
    chart: Chart
    brief_title: str
    csv: Callable[[], str]


@dataclass(frozen=True, eq=False)
class Subject(ABC):
    """A subject is a still: a new one stands for each moment of a run."""

    answers_hidden: bool = field(default=False, kw_only=True)

    player: ClassVar[str]
    """What to call whoever holds its values."""
    episode_heading: ClassVar[str]

    @property
    @abstractmethod
    def task(self) -> Task: ...

    @property
    @abstractmethod
    def gamma(self) -> float: ...

    @property
    @abstractmethod
    def caption(self) -> str: ...

    @property
    @abstractmethod
    def invitation(self) -> str:
        """How to see it play."""

    @property
    @abstractmethod
    def controls(self) -> bool:
        """Whether its policy was chosen from its values, and so can be right or wrong."""

    @property
    @abstractmethod
    def estimates(self) -> Estimates: ...

    @abstractmethod
    def answers(self) -> dict[str, Estimates]:
        """The exact values that it is held against, by name. The last are where it should end up."""

    @abstractmethod
    def standings(self) -> list[Standing]: ...

    @abstractmethod
    def verdict(self, state: int) -> str: ...

    @abstractmethod
    def panels(self, presenting: bool) -> tuple[PanelName, ...]: ...

    @property
    def learns_by(self) -> Setup | None:
        """What it learns by, if it has episodes of its own to go through."""
        return None

    @property
    def untrained(self) -> bool:
        return False

    @property
    def judgement(self) -> Verdict | None:
        """On the code that made it, if that is someone's own."""
        return None

    @property
    def has_q(self) -> bool:
        return self.learns_by is None or self.learns_by.learns_q

    @property
    def surface_modes(self) -> list[SurfaceMode]:
        """Those between which there is a choice."""
        return list(self.task.pictures.surface_modes) if self.has_q else []

    def state_history(self, state: int) -> StateHistory | None:
        return None

    def sample(self, luck: random.Random) -> Playthrough | None:
        """A fresh episode by its policy, if it has no episodes of its own."""
        return None

    @property
    def shown_answers(self) -> dict[str, Estimates]:
        """Those answers that may be shown."""
        return {} if self.answers_hidden else self.answers()

    @property
    def exact(self) -> Estimates | None:
        return next(reversed(self.shown_answers.values()), None)

    @property
    def board(self) -> Board:
        return Board(
            self.estimates, self.exact, self.task.value_range, self.controls, self.untrained, self.has_q
        )

    def choice_in(self, state: int) -> str | None:
        """What its policy does there, as a verb; None if that is left to chance."""
        chances = self.estimates.chances[state]
        return self.task.verbs[chances.argmax()] if chances.max() == 1 else None

    def agrees(self, other: Estimates, state: int) -> bool:
        return bool(as_good_as(other, self.estimates.chances)[state])
