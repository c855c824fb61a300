"""A value surface in 3D: depth-sorted polygons, so it needs no OpenGL and exports as vectors."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from mcviz.common.arrays import Floats
from mcviz.common.wording import signed
from mcviz.render.base import Drawing
from mcviz.render.ink import LEFT, RIGHT, Writer, pen, size_to_fit, translucent
from mcviz.render.ramps import ramp, ramp_steps
from mcviz.render.theme import DARK_INK, SPOTLIGHT
from mcviz.tasks.blackjack.blackjack_plots import Surface
from mcviz.tasks.blackjack.states import STATES, card_name, states_by_card
from mcviz.tasks.views import MapMode

_FLOOR = -1.0
_BOX_HEIGHT = 1.05  # Against a floor two units wide.
_CORNERS = np.array([(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)])


class SurfaceDrawing(Drawing[Surface]):
    turns = True

    def _turned(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Floor coordinates as seen: to the right, and away from the viewer."""
        angle = math.radians(self.look.camera.azimuth)
        return x * math.cos(angle) - y * math.sin(angle), x * math.sin(angle) + y * math.cos(angle)

    def _fit(self) -> None:
        area, camera, size = self.rect(), self.look.camera, self.px(11)
        self._tilt = math.radians(camera.elevation)
        reach = float(self._turned(*_CORNERS.T)[0].max())
        tall = 2 * reach * math.sin(self._tilt) + _BOX_HEIGHT * math.cos(self._tilt)
        # Under a small surface, the axis titles reach beyond its near corner.
        below = min(max(5.6 * size - 0.2 * area.height(), 2.1 * size), 3.2 * size)
        room = area.adjusted(3.2 * size, 0.9 * size, -2.6 * size, -below)
        up = min(room.height() / tall, 1.25 * room.width() / (2 * reach))
        # A little stretch lets the surface fill a wide panel.
        self._scale = camera.zoom * min(room.width() / (2 * reach), 1.5 * up), camera.zoom * up
        self._centre = room.center().x(), room.center().y()

    def _project(self, x: Floats, y: Floats, value: Floats | float) -> Floats:
        """Pixels, with a last axis of (x, y)."""
        right, away = self._turned(x, y)
        height = (np.clip(value, _FLOOR, self.plot.top) - _FLOOR) / (self.plot.top - _FLOOR) - 0.5
        up = away * math.sin(self._tilt) + height * _BOX_HEIGHT * math.cos(self._tilt)
        return np.stack([self._centre[0] + self._scale[0] * right, self._centre[1] - self._scale[1] * up], -1)

    def _place(self) -> None:
        self._fit()
        self._states = states_by_card(self.plot.usable_ace, self.plot.lowest_sum)
        rows = len(self._states)
        self._y, self._x = np.indices((rows, 10)) * np.array([2 / (rows - 1), 2 / 9])[:, None, None] - 1
        self._values = self.plot.values[self._states]
        self._pixels = self._project(self._x, self._y, np.nan_to_num(self._values, nan=_FLOOR))

    def state_at(self, point: QPointF) -> int | None:
        self._place()
        distances = np.hypot(*(self._pixels - point.toTuple()).reshape(-1, 2).T)
        return int(self._states.flat[distances.argmin()]) if distances.min() < 0.2 * self._scale[0] else None

    def draw(self, painter: QPainter, area: QRectF) -> None:
        self._place()
        self._draw_box(painter)
        self._draw_values(painter)
        if self.plot.exact is not None:
            wire = self._project(self._x, self._y, self.plot.exact[self._states])
            painter.setPen(pen(translucent(self.theme.ink, 0.6), 0.9))
            for line in (*wire.tolist(), *wire.swapaxes(0, 1).tolist()):
                painter.drawPolyline([QPointF(*point) for point in line])
        self._draw_axis_labels(painter)
        size = size_to_fit(self.plot.title, area.width() - 8, self.px(12), True)
        # In a wide panel the title stays beside its surface.
        left = self._project(self._x, self._y, _FLOOR)[..., 0].min() - 5 * size
        Writer(painter, size, self.theme.ink, True)(max(left, 4), 0.8 * size, self.plot.title, LEFT)
        self._draw_marks(painter)

    def _draw_box(self, painter: QPainter) -> None:
        floor = self._project(self._x, self._y, _FLOOR)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(self.theme.window))
        painter.drawConvexPolygon(
            [QPointF(*floor[row, column]) for row, column in ((0, 0), (0, -1), (-1, -1), (-1, 0))]
        )
        lines = [*np.hstack([floor[0], floor[-1]]).tolist(), *np.hstack([floor[:, 0], floor[:, -1]]).tolist()]
        # The two far walls carry the value's grid lines.
        far = int(self._turned(*_CORNERS.T)[1].argmax())
        x, y = _CORNERS[[far - 1, far, (far + 1) % 4]].T
        levels = [self._project(x, y, level).tolist() for level in (_FLOOR, 0, 1, self.plot.top)]
        lines += [[*level[side], *level[1]] for level in levels[1:3] for side in (0, 2)]
        lines += [[*bottom, *top] for bottom, top in zip(levels[0], levels[3], strict=True)]
        painter.setPen(pen(self.theme.line))
        painter.drawLines([QLineF(*line) for line in lines])
        left = 0 if levels[0][0][0] < levels[0][2][0] else 2
        size = self.px(11)
        write = Writer(painter, size, self.theme.muted)
        if (levels[0][0][1] - levels[1][0][1]) > size:
            for text, level in zip(("−1", "0", "+1"), levels, strict=False):
                write(
                    level[left][0] - 0.5 * size,
                    level[left][1] - (0.3 * size if level is levels[0] else 0),
                    text,
                    RIGHT,
                )

    def _draw_values(self, painter: QPainter) -> None:
        def corners_of(array: Floats) -> Floats:
            return np.stack([array[:-1, :-1], array[:-1, 1:], array[1:, 1:], array[1:, :-1]], axis=2)

        colours, top = ramp(MapMode.VALUES), self.plot.top
        depth = self._turned(self._x, self._y)[1]
        heights = corners_of(self._values).mean(axis=2).ravel()
        order = np.argsort(-depth[:-1, :-1].ravel(), kind="stable")
        order = order[~np.isnan(heights[order])]
        painter.setPen(pen(translucent(DARK_INK, 0.3), 0))
        quads = corners_of(self._pixels).reshape(-1, 8)[order].tolist()
        for (a, b, c, d, e, f, g, h), step in zip(
            quads, ramp_steps(heights[order], _FLOOR, top), strict=True
        ):
            painter.setBrush(colours[step])
            painter.drawConvexPolygon([QPointF(a, b), QPointF(c, d), QPointF(e, f), QPointF(g, h)])

        # While the surface has holes, each estimate stands on a pin; a state with none stays bare floor.
        known = ~np.isnan(self._values)
        if not known.all():
            padded = np.pad(~np.isnan(heights).reshape(-1, 9), 1)
            alone = known & ~corners_of(padded).any(axis=2)
            by_depth = np.argsort(-depth[alone])
            feet = self._project(self._x[alone], self._y[alone], _FLOOR)[by_depth].tolist()
            heads, radius = self._pixels[alone][by_depth].tolist(), self.px(11) * 0.3
            painter.setPen(pen(self.theme.faint))
            for foot, head, step in zip(
                feet, heads, ramp_steps(self._values[alone][by_depth], _FLOOR, top), strict=True
            ):
                painter.drawLine(QLineF(*foot, *head))
                painter.setBrush(colours[step])
                painter.drawEllipse(QPointF(*head), radius, radius)
        # Ordinary sampling can overshoot the fixed scale.
        write = Writer(painter, self.px(9), self.theme.alert)
        for arrow, beyond in (("▲", self._values > top + 0.005), ("▼", self._values < _FLOOR - 0.005)):
            for x, y in self._pixels[beyond].tolist():
                write(x, y, arrow)

    def _draw_axis_labels(self, painter: QPainter) -> None:
        floor, size = self._project(self._x, self._y, _FLOOR), self.px(11)
        near_row = 0 if floor[0, 0, 1] > floor[-1, 0, 1] else -1
        near_column = 0 if floor[0, 0, 1] > floor[0, -1, 1] else -1
        axes = (
            ("Dealer showing", floor[near_row], [card_name(card) for card in range(1, 11)]),
            (
                "Player sum",
                floor[:, near_column],
                [str(STATES[state].player_sum) for state in self._states[:, 0]],
            ),
        )
        write, middle = Writer(painter, size, self.theme.muted), (floor[0, 0] + floor[-1, -1]) / 2
        for title, edge, labels in axes:
            dx, dy = (edge[-1] - edge[0]).tolist()
            length = math.hypot(dx, dy)
            if length < 3 * size:
                continue
            centre = (edge[0] + edge[-1]) / 2
            outward = np.array([-dy, dx]) / length * size
            outward *= 1 if outward @ (centre - middle) > 0 else -1
            step, needed = length / (len(labels) - 1), (0.5 + 0.7 * len(labels[-2])) * size
            every = next((n for n in (1, 3) if step * n > needed), 9)
            # Labels lean away from the near corner, where the two axes meet.
            lean = np.array([dx, dy]) / length * size * (-0.6 if dy > 0 else 0.6)
            for (x, y), label in zip(
                (edge + outward + lean)[::-every].tolist(), labels[::-every], strict=True
            ):
                write(x, y, label)
            x, y = centre + 2.35 * outward
            write.turned(x, y, title, math.degrees(math.atan(dy / dx)) if dx else 90)

    def _draw_marks(self, painter: QPainter) -> None:
        look, size = self.look, self.px(11)
        marks = (
            (look.selected, self.theme.panel, 0.33),
            (look.lit, SPOTLIGHT, 0.5),
            (look.hovered, self.theme.accent, 0.4),
        )
        for state, fill, radius in marks:
            for row, column in np.argwhere(self._states == state).tolist():
                head = QPointF(*self._pixels[row, column])
                painter.setPen(pen(self.theme.ink, 1, dashed=True))
                painter.drawLine(
                    QPointF(*self._project(self._x[row, column], self._y[row, column], _FLOOR)), head
                )
                painter.setPen(pen(self.theme.ink if fill != SPOTLIGHT else DARK_INK, 1.5))
                painter.setBrush(QColor(fill))
                painter.drawEllipse(head, radius * size, radius * size)
        if self.pointer is not None and look.hovered is not None and look.hovered in self._states:
            value = self.plot.values[look.hovered]
            exact = "" if self.plot.exact is None else f", exact {signed(self.plot.exact[look.hovered])}"
            text = f"{STATES[look.hovered]}: {'no estimate' if np.isnan(value) else signed(value)}{exact}"
            self.draw_tip(painter, self.pointer, text)
