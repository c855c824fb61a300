"""Curves over a logarithmic axis, in a pyqtgraph view box."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from mcviz.common.arrays import Floats
from mcviz.common.counts import short_count
from mcviz.common.plots import Chart, Series, Stroke
from mcviz.common.wording import plain
from mcviz.render.base import Drawing
from mcviz.render.faults import guarded
from mcviz.render.ink import LEFT, RIGHT, Writer, paragraph, pen, size_to_fit, text_width, translucent
from mcviz.render.look import Look

_WIDTHS = {Stroke.LINE: 1.9, Stroke.THIN: 1.0, Stroke.DASHED: 1.0, Stroke.BARS: 12}


def _tick_text(value: float) -> str:
    if abs(value) < 1000:
        return plain(value)
    return short_count(value) if value > 0 else f"−{short_count(-value)}"


class _Curve(pg.PlotCurveItem):
    """pyqtgraph turns an error here into a warning, which raises again where warnings are errors."""

    paint = guarded(pg.PlotCurveItem.paint)


class ChartDrawing(Drawing[Chart]):
    """Draws its own axes, which is several times faster than pyqtgraph's, behind the view box's curves."""

    typical_size = (340.0, 190.0)

    def __init__(self) -> None:
        super().__init__()
        self._view = pg.ViewBox(self, enableMouse=False, enableMenu=False, defaultPadding=0)
        self._view.disableAutoRange()
        self._curves: list[_Curve] = []
        self._framing: object = None

    def present(self, plot: Chart, look: Look) -> None:
        super().present(plot, look)
        self._x_range, self._y_range = (
            np.log10(plot.x_range).tolist(),
            self._scaled(np.array(plot.y_range)).tolist(),
        )
        framing = (self._frame(), self._x_range, self._y_range)
        if framing != self._framing:
            self._framing = framing
            self._view.setGeometry(self._frame())
            self._view.setRange(xRange=self._x_range, yRange=self._y_range, padding=0)
        outlines = [self._band(series) for series in plot.series if series.band]
        outlines += [self._line(series) for series in plot.series]
        while len(self._curves) < len(outlines):
            self._curves.append(_Curve(antialias=True, connect="finite"))
            self._view.addItem(self._curves[-1], ignoreBounds=True)
        for index, curve in enumerate(self._curves):
            curve.setVisible(index < len(outlines))
            if index < len(outlines):
                curve.setData(**outlines[index])

    def _scaled(self, values: Floats) -> Floats:
        return np.log10(np.maximum(values, 1e-12)) if self.plot.log_y else values

    def _line(self, series: Series) -> dict[str, object]:
        x, y = np.log10(series.x), self._scaled(series.y)
        width = self.px(11) / 11 * _WIDTHS[series.style]
        stroke = pg.mkPen(pen(self.theme.colour(series.colour), width, series.style is Stroke.DASHED))
        stroke.setCosmetic(True)
        if len(x) == 1 and series.style is not Stroke.BARS:  # One point would draw nothing.
            x, y = x + np.array([0, 0.03]), np.repeat(y, 2)
        if series.style is Stroke.BARS:
            x, y = np.repeat(x, 2), np.column_stack([np.full_like(y, self._y_range[0]), y]).ravel()
        connect = "pairs" if series.style is Stroke.BARS else "finite"
        return {"x": x, "y": y, "pen": stroke, "brush": None, "fillLevel": None, "connect": connect}

    def _band(self, series: Series) -> dict[str, object]:
        assert series.band
        known = ~np.isnan(series.band[0])
        x, low, high = np.log10(series.x[known]), *(self._scaled(edge[known]) for edge in series.band)
        brush = QColor(translucent(self.theme.colour(series.colour), 0.18))
        outline = {"x": np.concatenate([x, x[::-1]]), "y": np.concatenate([low, high[::-1]])}
        return {**outline, "pen": None, "brush": brush, "fillLevel": "enclosed", "connect": "all"}

    def _legend_width(self, size: int) -> float:
        return sum(text_width(series.name, size) + 3 * size for series in self.plot.series if series.name)

    def _legend_fits_beside_title(self) -> bool:
        size = self.px(11)
        return bool(
            self._legend_width(size) + text_width(self.plot.title, self.px(12), True) + size
            < self.rect().width()
        )

    def _frame(self) -> QRectF:
        size = self.px(11)
        header = 2.1 if self._legend_fits_beside_title() or not any(s.name for s in self.plot.series) else 3.4
        frame: QRectF = self.rect().adjusted(3.9 * size, header * size, -1.4 * size, -2.6 * size)
        frame.setHeight(max(frame.height(), 1))
        return frame

    def _y_ticks(self, frame: QRectF) -> list[tuple[float, str]]:
        low, high = self._y_range
        most = min(max(frame.height() / (2.0 * self.px(11)), 2), 8)
        if self.plot.log_y:
            powers = range(math.floor(high), math.ceil(low - 1e-9) - 1, -math.ceil((high - low) / most))
            ticks = [(float(power), f"{10.0**power:g}" if power > -4 else f"1e−{-power}") for power in powers]
            if low > -4 and frame.height() > 6 * self.px(11) * (high - low):
                between = [digit * 10.0**power for power in range(-4, math.ceil(high)) for digit in (2, 5)]
                ticks += [(math.log10(y), f"{y:g}") for y in between if low <= math.log10(y) <= high]
            return ticks
        unit = 10.0 ** math.floor(math.log10((high - low) / most))
        step = next(unit * n for n in (1, 2, 5, 10) if (high - low) / (unit * n) <= most)
        return [
            (n * step, _tick_text(n * step))
            for n in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        ]

    def draw(self, painter: QPainter, area: QRectF) -> None:
        plot, theme, size, frame = self.plot, self.theme, self.px(11), self._frame()
        title_size = size_to_fit(plot.title, area.width() - 8, self.px(12), True)
        Writer(painter, title_size, theme.ink, True)(4, 0.9 * size, plot.title, LEFT)
        if not plot.series:
            paragraph(
                painter,
                area.adjusted(size, 2 * size, -size, -size),
                plot.placeholder,
                min(self.px(12), theme.px(16)),
                theme.muted,
                centred=True,
            )
            return
        (left, right), (low, high) = self._x_range, self._y_range

        def across(power: float) -> float:
            return float(frame.left() + (power - left) / (right - left) * frame.width())

        every = math.ceil((right - left) * 3.1 * size / max(frame.width(), 1))
        x_ticks = [
            (across(power), short_count(10.0**power))
            for power in range(math.ceil(left), math.floor(right + 1e-9) + 1, every)
        ]
        if bars := [series for series in plot.series if series.style is Stroke.BARS]:
            x_ticks = [(across(math.log10(x)), plain(x)) for x in bars[0].x]
        y_ticks = [
            (frame.bottom() - (y - low) / (high - low) * frame.height(), text)
            for y, text in self._y_ticks(frame)
        ]
        rule = QColor(theme.line)
        for x, _ in x_ticks:
            painter.fillRect(QRectF(round(x), round(frame.top()), 1, round(frame.height())), rule)
        for y, _ in y_ticks:
            painter.fillRect(QRectF(round(frame.left()), round(y), round(frame.width()), 1), rule)
        write = Writer(painter, size, theme.muted)
        for x, text in x_ticks:
            write(x, frame.bottom() + 0.8 * size, text)
        for y, text in y_ticks:
            write(frame.left() - 0.4 * size, y, text, RIGHT)
        write(frame.center().x(), frame.bottom() + 1.95 * size, plot.x_label)
        if plot.cursor and plot.x_range[0] <= plot.cursor <= plot.x_range[1]:
            x = across(math.log10(plot.cursor))
            painter.setPen(pen(theme.ink, 1.2))
            painter.drawLine(QLineF(x, frame.top(), x, frame.bottom()))
        self._draw_legend(painter, frame.right(), (0.9 if self._legend_fits_beside_title() else 2.3) * size)

    def _draw_legend(self, painter: QPainter, right: float, y: float) -> None:
        size = self.px(11)
        if self._legend_width(size) > right:
            right = self.rect().width() - 2
        while size > 7 and self._legend_width(size) > right + size:
            size -= 1
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for series in reversed([series for series in self.plot.series if series.name]):
            right -= Writer(painter, size, self.theme.muted)(right, y, series.name, RIGHT) + 0.4 * size
            dashed = series.style is Stroke.DASHED
            painter.setPen(pen(self.theme.colour(series.colour), size / (9 if dashed else 4), dashed))
            painter.drawLine(QLineF(right - 1.5 * size, y, right, y))
            right -= 2.4 * size
