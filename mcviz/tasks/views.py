"""How a task is pictured: the ways of looking at it, and the plots that it gives for each."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import ClassVar, NamedTuple

from mcviz.common.arrays import Bools, Floats
from mcviz.common.plots import Figure, Plot
from mcviz.tasks.story import Episode, Moment
from mcviz.tasks.values import Estimates


class SurfaceMode(StrEnum):
    """Lessons store the values."""

    V = "v"
    ACTION_0 = "stick"
    ACTION_1 = "hit"
    ALL = "all"


class MapMode(StrEnum):
    POLICY = "policy"
    VALUES = "values"
    ERROR = "error"
    VISITS = "visits"


@dataclass(frozen=True)
class View:
    surface: SurfaceMode = SurfaceMode.V
    map: MapMode = MapMode.POLICY
    wireframe: bool = False
    every_state: bool = False
    """Whether to draw also the states that the measures leave out."""


class Board(NamedTuple):
    """The numbers to picture."""

    estimates: Estimates
    exact: Estimates | None
    value_range: tuple[float, float]
    controls: bool
    """Whether the policy was chosen from the values, and so can be right or wrong."""
    untrained: bool = False
    has_q: bool = True


class Credit(NamedTuple):
    """What a method has made of one step of an episode."""

    G: float
    counted: bool | None
    """None until it is clear."""
    note: str


@dataclass(frozen=True)
class Stage:
    """An episode at one frame of its replay."""

    invitation: str
    """Shown while there is no episode."""
    episode: Episode | None = None
    moment: Moment | None = None
    previous: Moment | None = None
    progress: float = 1.0
    """How far things have moved from the previous moment."""
    decided: int = 0
    answered: int = 0
    """The actions chosen so far, and those whose outcome is known."""
    credits: Mapping[int, Credit] = field(default_factory=dict)
    learning_from: int | None = None


class Pictures(ABC):
    surface_modes: ClassVar[Mapping[SurfaceMode, tuple[str, str]]] = {}
    """Each with its label and its tooltip. Without any, there is nothing to turn or to lay a wireframe on."""
    map_modes: ClassVar[Mapping[MapMode, tuple[str, str]]] = {}
    """Without any, the values' picture shows the policy too."""

    @abstractmethod
    def values(self, board: Board, view: View) -> Figure: ...

    def maps(self, board: Board, view: View, stacked: bool = False, narrow: bool = False) -> Figure:
        return self.values(board, view)

    @abstractmethod
    def policies(self, boards: Sequence[Board]) -> list[list[Plot]]:
        """Several side by side, numbered from 1. Their estimates have a policy, and no values."""

    @abstractmethod
    def episode(self, stage: Stage) -> Plot: ...

    @abstractmethod
    def policy_text(self, policy: Floats, known: Bools, marked: Bools) -> str:
        """For a terminal. A marked state gets a star, and an unknown one a dot."""
