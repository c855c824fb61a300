"""What to draw, with nothing of how. The window and the exports both draw from these."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto

import numpy as np

from mcviz.common.arrays import Floats

PICTURE_SUFFIXES = (".png", ".svg", ".pdf")


@dataclass(frozen=True, eq=False)
class Plot:
    width: float = field(default=1.0, kw_only=True)
    """Its share of its row."""

    def without_answers(self) -> "Plot":
        return self


class Hue(StrEnum):
    """A colour of the theme."""

    INK = "ink"
    MUTED = "muted"
    ACCENT = "accent"
    GOOD = "good"


class Stroke(Enum):
    LINE = auto()
    THIN = auto()
    DASHED = auto()
    BARS = auto()


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    """For the legend; empty to stay out of it."""
    x: Floats
    y: Floats
    colour: int | Hue = 0
    """A number is a place in the palette."""
    style: Stroke = Stroke.LINE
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
class Listing(Plot):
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
        """With no exact values in its pictures."""
        return replace(self, rows=[[plot.without_answers() for plot in row] for row in self.rows])


def waiting_chart(title: str, placeholder: str) -> Chart:
    return Chart(title, [], (1, 10), (0, 1), placeholder=placeholder)


def level(name: str, x_range: tuple[float, float], y: float, colour: int | Hue = Hue.INK) -> Series:
    """A dashed line at an exact value."""
    return Series(name, np.array(x_range, float), np.full(2, y), colour, Stroke.DASHED)


def decades_to(episodes: float) -> tuple[float, float]:
    """An x range in whole powers of ten, so that a live chart's axis seldom moves."""
    return 1.0, 10.0 ** max(math.ceil(math.log10(episodes) - 1e-9), 1)
