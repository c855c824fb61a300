"""Colours and type sizes. Every pair of colours that carries meaning is safe for colour-blind viewers."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QPalette

from mcviz.core.resources import RESOURCES
from mcviz.core.states import Floats

DARK_INK, LIGHT_INK = "#111821", "#ffffff"
STICK_FILL, HIT_FILL = "#74b0ee", "#f7b459"
MISMATCH = "#a3123f"
SPOTLIGHT = "#ffe14d"


@dataclass(frozen=True)
class Theme:
    name: str
    window: str
    panel: str
    ink: str
    muted: str
    faint: str
    line: str
    accent: str
    on_accent: str
    tint: str
    alert: str
    good: str
    series: tuple[str, ...]
    """The first two also stand for sticking and hitting."""
    scale: float = 1.0

    def colour(self, which: int | str) -> str:
        return self.series[which % len(self.series)] if isinstance(which, int) else str(getattr(self, which))

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def stylesheet(self) -> str:
        sizes = {"font": self.px(13), "small": self.px(11), "large": self.px(17), "prose": self.px(15)}
        template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8").partition("\n")[2])
        return template.substitute(asdict(self), resources=RESOURCES.as_posix(), **sizes)

    def palette(self) -> QPalette:
        """For what the style sheet does not reach, such as Qt's own file dialog."""
        palette = QPalette(QColor(self.panel), QColor(self.window))
        role = QPalette.ColorRole
        colours = {role.Base: self.panel, role.Highlight: self.accent, role.HighlightedText: self.on_accent}
        for part, colour in (colours | {role.PlaceholderText: self.faint, role.Link: self.accent}).items():
            palette.setColor(part, QColor(colour))
        return palette


THEMES = {
    "light": Theme(
        "light",
        window="#edf0f5",
        panel="#ffffff",
        ink="#1b2430",
        muted="#566374",
        faint="#9aa6b5",
        line="#d9dfe8",
        accent="#1f5fd6",
        on_accent="#ffffff",
        tint="#e6efff",
        alert="#c01c48",
        good="#0b7a55",
        series=("#1673c4", "#d97706", "#009e73", "#c2569b", "#6b55c9", "#7c6a3a", "#3aa9d8", "#c8442b"),
    ),
    "dark": Theme(
        "dark",
        window="#0d1218",
        panel="#171e28",
        ink="#e9eef4",
        muted="#9dabbc",
        faint="#5c6a7c",
        line="#2b3544",
        accent="#6ba7ff",
        on_accent="#0b1320",
        tint="#1d2f4b",
        alert="#ff7d9c",
        good="#4fd6a4",
        series=("#62aef5", "#f7ad45", "#35cfa0", "#ea8ec6", "#a996ff", "#d9cf7a", "#7fdcf0", "#f57e63"),
    ),
}

_RAMPS = {
    "values": ("#4a3a94", "#3b74b8", "#2fb0a8", "#93d66c", "#fbe85f"),
    "error": ("#1d5ca8", "#86b6e2", "#f3f3f1", "#f0a684", "#ad2330"),
    "visits": ("#f1eefa", "#c0b3e8", "#8a6fd0", "#5a379f", "#2e145e"),
}
RAMP_STEPS = 129


@cache
def ramp(name: str) -> list[QColor]:
    colour_map = pg.ColorMap(None, [QColor(stop) for stop in _RAMPS[name]])
    return [QColor(*rgb) for rgb in colour_map.getLookupTable(nPts=RAMP_STEPS, alpha=False).tolist()]


def ramp_steps(values: Floats, low: float, high: float) -> list[int]:
    shares = np.clip((np.nan_to_num(values) - low) / (high - low), 0, 1)
    return list(np.round(shares * (RAMP_STEPS - 1)).astype(int).tolist())


def ink_on(fill: QColor) -> str:
    return DARK_INK if 0.2126 * fill.red() + 0.7152 * fill.green() + 0.0722 * fill.blue() > 122 else LIGHT_INK
