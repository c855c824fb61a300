"""Playing cards as vector drawings."""

import random
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform

from mcviz.render.ink import Writer, pen, rounded
from mcviz.tasks.blackjack.states import card_name

WIDTH, HEIGHT = 100.0, 140.0
"""Cards are drawn at this size about their centre, and scaled by the painter."""

_OUTLINE = QRectF(-WIDTH / 2, -HEIGHT / 2, WIDTH, HEIGHT)
_SUIT_COLOURS = {"spades": "#1b2430", "hearts": "#d0213c", "diamonds": "#d0213c", "clubs": "#1b2430"}
_GOLD = "#e2ad3b"
_CORNERS = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIDES = [*_CORNERS, (-1, 0), (1, 0)]
_FOUR_ROWS = [*_CORNERS, *((x, y / 3) for x, y in _CORNERS)]
_PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": [*_CORNERS],
    "5": [*_CORNERS, (0, 0)],
    "6": [*_SIDES],
    "7": [*_SIDES, (0, -0.5)],
    "8": [*_SIDES, (0, -0.5), (0, 0.5)],
    "9": [*_FOUR_ROWS, (0, 0)],
    "10": [*_FOUR_ROWS, (0, -2 / 3), (0, 2 / 3)],
}


class Face(NamedTuple):
    rank: str
    suit: str


def face_of(card: int, looks: int, place: str) -> Face:
    """The same looks and place always give the same suit, and the same one of the four tens."""
    chooser = random.Random(f"{looks} {place}")
    suit = chooser.choice(list(_SUIT_COLOURS))
    return Face(chooser.choice(["10", "J", "Q", "K"]) if card == 10 else card_name(card), suit)


@cache
def _suit_path(suit: str) -> QPainterPath:
    """About two units across."""
    path = QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    if suit == "diamonds":
        path.moveTo(0, -1.1)
        for x, y, bend in (
            (0.85, 0, (0.36, -0.48)),
            (0, 1.1, (0.36, 0.48)),
            (-0.85, 0, (-0.36, 0.48)),
            (0, -1.1, (-0.36, -0.48)),
        ):
            path.quadTo(*bend, x, y)
        return path
    if suit == "clubs":
        for x, y, radius in ((0, -0.55, 0.47), (-0.52, 0.18, 0.47), (0.52, 0.18, 0.47), (0, 0, 0.25)):
            path.addEllipse(QPointF(x, y), radius, radius)
    else:
        path.moveTo(0, 1)
        path.cubicTo(-0.35, 0.45, -0.98, 0.05, -0.98, -0.47)
        path.cubicTo(-0.98, -1.08, -0.16, -1.12, 0, -0.52)
        path.cubicTo(0.16, -1.12, 0.98, -1.08, 0.98, -0.47)
        path.cubicTo(0.98, 0.05, 0.35, 0.45, 0, 1)
        if suit == "hearts":
            return path
        path = QTransform(0.95, 0, 0, -0.86, 0, -0.22).map(path)
    stem = QPainterPath(QPointF(0.06, 0.15))
    stem.quadTo(0.08, 0.8, 0.38, 1.05)
    stem.lineTo(-0.38, 1.05)
    stem.quadTo(-0.08, 0.8, -0.06, 0.15)
    large = QTransform.fromScale(100, 100)  # Joining flattens curves, so it is done at a large size.
    return large.inverted()[0].map(large.map(path).united(large.map(stem)))


def _pip(painter: QPainter, suit: str, x: float, y: float, size: float, upside_down: bool = False) -> None:
    placed = QTransform(size, 0, 0, -size if upside_down else size, x, y).map(_suit_path(suit))
    painter.fillPath(placed, QColor(_SUIT_COLOURS[suit]))


def draw_card(painter: QPainter, face: Face | None) -> None:
    """None draws the back."""
    rounded(painter, _OUTLINE.translated(1.5, 3), 9, "#40000000")
    rounded(painter, _OUTLINE, 9, "#fdfcf8", pen("#55000000", 0))
    if face is None:
        _draw_back(painter)
        return
    colour = _SUIT_COLOURS[face.suit]
    for _ in range(2):
        Writer(painter, 19 if face.rank == "10" else 24, colour, True)(
            -35 if face.rank == "10" else -37, -54, face.rank
        )
        _pip(painter, face.suit, -37, -33, 6.5)
        painter.rotate(180)
    if face.rank == "A":
        _pip(painter, face.suit, 0, 0, 25)
    elif face.rank in _PIPS:
        for x, y in _PIPS[face.rank]:
            _pip(painter, face.suit, 16.5 * x, 39 * y, 9.5, y > 0)
    else:
        _draw_court(painter, face, colour)


def _draw_court(painter: QPainter, face: Face, colour: str) -> None:
    rounded(painter, QRectF(-25, -46, 50, 92), 5, "#fbf1d7", pen(_GOLD, 1.5))
    points = {"J": 2, "Q": 5, "K": 3}[face.rank]
    crown = QPainterPath(QPointF(-14, -20))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(_GOLD))
    for n in range(2 * points - 1):
        x = -16 + 16 * n / (points - 1)
        crown.lineTo(x, -27 if n % 2 else -35)
        if n % 2 == 0:
            painter.drawEllipse(QPointF(x, -36), 2.2, 2.2)
    crown.lineTo(14, -20)
    painter.drawPath(crown)
    Writer(painter, 34, colour, True)(0, 0, face.rank)
    _pip(painter, face.suit, 0, 30, 9)


def _draw_back(painter: QPainter) -> None:
    inner = _OUTLINE.adjusted(6, 6, -6, -6)
    rounded(painter, inner, 5, "#274b9f")
    rounded(painter, inner.adjusted(5, 5, -5, -5), 3, None, pen("#9db8f0", 1.2))
    painter.setPen(pen("#6f92dc", 1.2))
    for x in (-26, 0, 26):
        for y in (-44.25, -14.75, 14.75, 44.25):
            painter.drawLines([QLineF(x + 13 * dx, y, x, y + 14.75 * dy) for dx, dy in _CORNERS])
