"""Colours and type sizes. Every pair of colours that carries meaning is safe for colour-blind viewers."""

from dataclasses import dataclass
from enum import StrEnum

from mcviz.common.plots import Hue

DARK_INK, LIGHT_INK = "#111821", "#ffffff"
MISMATCH = "#a3123f"
SPOTLIGHT = "#ffe14d"


class Shade(StrEnum):
    LIGHT = "light"
    DARK = "dark"


@dataclass(frozen=True)
class Theme:
    shade: Shade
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
    """The first two also stand for actions 0 and 1."""
    scale: float = 1.0

    def colour(self, which: int | Hue) -> str:
        return self.series[which % len(self.series)] if isinstance(which, int) else str(getattr(self, which))

    def px(self, size: float) -> int:
        return round(size * self.scale)


THEMES = {
    Shade.LIGHT: Theme(
        Shade.LIGHT,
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
    Shade.DARK: Theme(
        Shade.DARK,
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
