"""Arrows and nodes, as in the book's diagrams."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from mcviz.render.ink import pen, rounded
from mcviz.render.theme import Theme


def draw_arrow(painter: QPainter, path: QPainterPath, colour: str, width: float) -> None:
    """Its head is at the path's end."""
    tip, head = path.currentPosition(), 3 + 2.6 * width
    neck = path.pointAtPercent(path.percentAtLength(max(path.length() - head, 0)))
    along = tip - neck
    along /= max(math.hypot(along.x(), along.y()), 1e-9)
    across = QPointF(-along.y(), along.x()) * 0.5 * head
    # The line stops inside the head, so that a thick one does not blunt the point.
    shaft = QPen(pen(colour, width))
    shaft.setDashPattern([max(path.length() - 0.8 * head, 1) / width, 10 * head])
    painter.strokePath(path, shaft)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon(QPolygonF([tip, tip - along * head + across, tip - along * head - across]))


def straight(start: QPointF, end: QPointF) -> QPainterPath:
    path = QPainterPath(start)
    path.lineTo(end)
    return path


def draw_disc(
    painter: QPainter, centre: QPointF, radius: float, fill: str, outline: QPen | None = None
) -> None:
    rounded(
        painter,
        QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius),
        radius,
        fill,
        outline,
    )


def draw_end(painter: QPainter, centre: QPointF, half: float, theme: Theme) -> None:
    """The book draws a terminal state as a grey square."""
    box = QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)
    rounded(painter, box, 0.2 * half, theme.line, pen(theme.muted, 1.5))
