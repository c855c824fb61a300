"""What to draw, with nothing of how. The window and the exports both draw from these."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from mcviz.core.estimates import Estimates
from mcviz.core.states import Floats

ACE_TITLES = {1: "Usable ace", 0: "No usable ace"}
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, eq=False)
class Plot:
    width: float = field(default=1.0, kw_only=True)
    """Its share of its row."""

    def without_answers(self) -> "Plot":
        return self


@dataclass(frozen=True, eq=False)
class Surface(Plot):
    title: str
    usable_ace: int
    values: Floats
    """By state number; NaN where there is no estimate."""
    exact: Floats | None = None
    lowest_sum: int = 12
    top: float = 1.0

    def without_answers(self) -> Plot:
        return replace(self, exact=None)


@dataclass(frozen=True, eq=False)
class Map(Plot):
    title: str
    usable_ace: int
    estimates: Estimates
    exact: Estimates | None = None
    shows: str = "policy"
    """policy, values, error or visits."""
    lowest_sum: int = 12
    marks_close_calls: bool = False
    top: float = 1.0

    def without_answers(self) -> "Map":
        return replace(self, exact=None)


@dataclass(frozen=True, eq=False)
class MapKey(Plot):
    """The legend of a map."""

    map: Map

    def without_answers(self) -> Plot:
        return replace(self, map=self.map.without_answers())


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    """For the legend; empty to stay out of it."""
    x: Floats
    y: Floats
    colour: int | str = 0
    """A place in the palette, or the name of one of the theme's colours."""
    style: str = "line"
    """line, thin, dashed or bars."""
    band: tuple[Floats, Floats] | None = None


@dataclass(frozen=True, eq=False)
class Chart(Plot):
    """Curves over a logarithmic x axis."""

    title: str
    series: Sequence[Series]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    log_y: bool = False
    x_label: str = "episodes"
    cursor: float | None = None
    placeholder: str = ""
    """Shown in place of the axes while there is nothing to draw."""


@dataclass(frozen=True, eq=False)
class Grid(Plot):
    """A table of text, whose rows are numbered and keyed to the palette."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True, eq=False)
class Figure:
    rows: Sequence[Sequence[Plot]]
    caption: str = ""
    csv: Callable[[], str] | None = None
    heights: Sequence[float] = ()
    """Each row's share of the height; equal if not given."""
    size: tuple[int, int] = (1200, 675)
    """In an export."""
    done: float = 1.0
    """The share of its computing that is finished."""

    def without_answers(self) -> "Figure":
        """With no exact values on its surfaces and maps."""
        return replace(self, rows=[[plot.without_answers() for plot in row] for row in self.rows])


def decades_to(episodes: float) -> tuple[float, float]:
    """An x range in whole powers of ten, so that a live chart's axis seldom moves."""
    return 1.0, 10.0 ** max(math.ceil(math.log10(episodes) - 1e-9), 1)
