"""Colour scales for numbers."""

from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from mcviz.common.arrays import Floats
from mcviz.render.theme import DARK_INK, LIGHT_INK
from mcviz.tasks.views import MapMode

_RAMPS = {
    MapMode.VALUES: ("#4a3a94", "#3b74b8", "#2fb0a8", "#93d66c", "#fbe85f"),
    MapMode.ERROR: ("#1d5ca8", "#86b6e2", "#f3f3f1", "#f0a684", "#ad2330"),
    MapMode.VISITS: ("#f1eefa", "#c0b3e8", "#8a6fd0", "#5a379f", "#2e145e"),
}
RAMP_STEPS = 129


@cache
def ramp(name: MapMode) -> list[QColor]:
    colour_map = pg.ColorMap(None, [QColor(stop) for stop in _RAMPS[name]])
    return [QColor(*rgb) for rgb in colour_map.getLookupTable(nPts=RAMP_STEPS, alpha=False).tolist()]


def ramp_steps(values: Floats, low: float, high: float) -> list[int]:
    shares = np.clip((np.nan_to_num(values) - low) / (high - low), 0, 1)
    return list(np.round(shares * (RAMP_STEPS - 1)).astype(int).tolist())


def ink_on(fill: QColor) -> str:
    return DARK_INK if 0.2126 * fill.red() + 0.7152 * fill.green() + 0.0722 * fill.blue() > 122 else LIGHT_INK
