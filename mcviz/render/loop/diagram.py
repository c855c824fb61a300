"""The loop as a diagram, with each estimate written under what it belongs to."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from mcviz.common.wording import plain, signed
from mcviz.engine.tables import V_COLUMN
from mcviz.render.base import Drawing
from mcviz.render.ink import LEFT as FLUSH_LEFT
from mcviz.render.ink import Writer, pen, rounded, size_to_fit
from mcviz.render.loop.arrows import draw_arrow, draw_disc, draw_end, straight
from mcviz.render.theme import SPOTLIGHT
from mcviz.tasks.loop.dynamics import LEFT, LOOP_CHANCE, RIGHT
from mcviz.tasks.loop.loop_plots import Diagram

_RADIUS = 1.25
_WHOLE, _POLICY_ALONE = QRectF(-10, -4.4, 20, 9.8), QRectF(-5.6, -2.6, 11.2, 4.6)
"""In units that grow with the room. The state is at the origin."""
_ACTION_X, _END_X, _CARD_X = 4.9, 8.9, 6.5
_ACTIONS = {LEFT: ("left", -1), RIGHT: ("right", 1)}


class DiagramDrawing(Drawing[Diagram]):
    def _place(self) -> None:
        area, self._extent = self.rect(), _POLICY_ALONE if self.plot.policy_only else _WHOLE
        self._unit = min(area.width() / self._extent.width(), area.height() / self._extent.height())
        self._origin: QPointF = area.center() - self._extent.center() * self._unit

    def _at(self, x: float, y: float) -> QPointF:
        return QPointF(self._origin.x() + x * self._unit, self._origin.y() + y * self._unit)

    def _write(
        self, painter: QPainter, x: float, y: float, text: str, colour: str, large: bool = False
    ) -> None:
        size, widest = round(self._unit * (0.62 if large else 0.6)), 5.9 if large else 7.5
        Writer(painter, size_to_fit(text, widest * self._unit, size, large), colour, large)(
            *self._at(x, y).toTuple(), text
        )

    def state_at(self, point: QPointF) -> int | None:
        self._place()
        return 0 if math.dist(point.toTuple(), self._origin.toTuple()) < _RADIUS * self._unit else None

    def draw(self, painter: QPainter, area: QRectF) -> None:
        self._place()
        theme, look = self.theme, self.look
        Writer(painter, self.px(13), theme.ink, True)(
            *self._at(self._extent.left() + 0.4, self._extent.top() + 0.6).toTuple(),
            self.plot.title,
            FLUSH_LEFT,
        )
        if look.lit is not None:
            draw_disc(painter, self._origin, (_RADIUS + 0.2) * self._unit, SPOTLIGHT)
        if look.lit_action is not None:
            draw_disc(
                painter, self._at(_ACTIONS[look.lit_action][1] * _ACTION_X, 0), 0.55 * self._unit, SPOTLIGHT
            )
        if not self.plot.policy_only:
            self._draw_outcomes(painter)
        for action in _ACTIONS:
            self._draw_action(painter, action)
        outline = theme.ink if look.hovered is None else theme.accent
        draw_disc(painter, self._origin, _RADIUS * self._unit, theme.panel, pen(outline, 0.07 * self._unit))
        Writer(painter, round(1.1 * self._unit), theme.ink, True)(*self._origin.toTuple(), "s")
        if not self.plot.policy_only:
            for column, x in ((LEFT, -_CARD_X), (V_COLUMN, 0), (RIGHT, _CARD_X)):
                if column == V_COLUMN or self.plot.board.has_q:
                    self._draw_numbers(painter, column, x)

    def _draw_outcomes(self, painter: QPainter) -> None:
        """What the task does, whatever the agent has learned."""
        theme, width = self.theme, 0.06 * self._unit
        back = QPainterPath(self._at(-_ACTION_X, 0))
        back.cubicTo(self._at(-_ACTION_X - 0.8, -4.2), self._at(-0.9, -4.4), self._at(-0.35, -_RADIUS - 0.05))
        draw_arrow(painter, back, theme.muted, width)
        self._write(painter, -2.9, -3.85, f"{LOOP_CHANCE:.0%}: back, reward 0", theme.muted)
        for side, chance, reward in ((-1, f"{1 - LOOP_CHANCE:.0%}: out", "+1"), (1, "always", "0")):
            draw_arrow(
                painter,
                straight(self._at(side * _ACTION_X, 0), self._at(side * (_END_X - 0.8), 0)),
                theme.muted,
                width,
            )
            draw_end(painter, self._at(side * _END_X, 0), 0.75 * self._unit, theme)
            self._write(painter, side * _END_X, 0, "end", theme.muted)
            self._write(painter, side * 7.7, -1.2, chance, theme.muted)
            self._write(painter, side * 7.7, 1.2, f"reward {reward}", theme.muted)

    def _draw_action(self, painter: QPainter, action: int) -> None:
        """The likelier the policy is to take it, the thicker its arrow."""
        theme, board, (name, side) = self.theme, self.plot.board, _ACTIONS[action]
        chance, colour = board.estimates.chances[0, action], theme.colour(action)
        path = straight(self._at(side * _RADIUS, 0), self._at(side * (_ACTION_X - 0.35), 0))
        draw_arrow(painter, path, colour, (0.05 + 0.15 * np.nan_to_num(chance)) * self._unit)
        draw_disc(painter, self._at(side * _ACTION_X, 0), 0.3 * self._unit, colour)
        self._write(painter, side * 2.9, -0.75, name, colour, large=True)
        if np.isnan(chance):
            return
        if not board.controls:
            self._write(painter, side * 2.9, 0.75, f"π = {plain(chance)}", theme.muted)
        elif chance:
            is_wrong = board.exact is not None and not board.exact.chances[0, action]
            self._write(painter, side * 2.9, 0.75, "greedy", theme.ink)
            self._write(painter, side * 2.9, 1.55, "not optimal" if is_wrong else "", theme.alert)

    def _draw_numbers(self, painter: QPainter, column: int, x: float) -> None:
        theme, known, exact = self.theme, self.plot.board.estimates, self.plot.board.exact
        corner = self._at(x - 3.1, 2.1)
        rounded(painter, QRectF(corner, self._at(x + 3.1, 5.3)), 0.25 * self._unit, theme.window)
        name, colour = (
            ("V(s)", theme.ink) if column == V_COLUMN else (f"Q({_ACTIONS[column][0]})", theme.colour(column))
        )
        self._write(
            painter, x, 2.8, f"{name} = {signed(known.values[0, column]).lstrip('+')}", colour, large=True
        )
        self._write(
            painter, x, 3.8, "exact ?" if exact is None else f"exact {exact.values[0, column]:.3f}", theme.ink
        )
        if known.counts is not None:
            count = known.counts[0, column]
            lacking = (
                "no estimate" if known.initial is None else f"starts at {plain(known.initial[0, column], 3)}"
            )
            self._write(painter, x, 4.65, f"N = {count:,.0f}" if count else lacking, theme.muted)
