"""Small helpers for drawing text and lines. Text is always plain, whoever typed it."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QStaticText

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0


@lru_cache(maxsize=256)
def font(size: int, bold: bool = False) -> QFont:
    chosen = QFont()
    chosen.setPixelSize(max(size, 1))
    chosen.setBold(bold)
    # Hinted widths hold for one resolution only, and exports are scaled.
    chosen.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return chosen


@lru_cache(maxsize=512)
def pen(colour: str, width: float = 1.0, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.BevelJoin)


@contextmanager
def restoring(painter: QPainter) -> Iterator[None]:
    painter.save()
    try:
        yield
    finally:
        painter.restore()


def translucent(colour: str, opacity: float) -> str:
    return f"#{round(255 * opacity):02x}{colour[1:]}"


@lru_cache(maxsize=4096)
def _laid_out(text: str, size: int, bold: bool) -> tuple[QStaticText, float, float]:
    static = QStaticText(text)
    static.setTextFormat(Qt.TextFormat.PlainText)
    metrics = QFontMetricsF(font(size, bold))
    return static, metrics.horizontalAdvance(text), metrics.ascent() - metrics.capHeight() / 2


def text_width(text: str, size: int, bold: bool = False) -> float:
    return _laid_out(text, size, bold)[1]


def size_to_fit(text: str, width: float, size: int, bold: bool = False) -> int:
    """The largest size, up to the given one, at which the text fits."""
    while size > 1 and text_width(text, size, bold) > width:
        size -= 1
    return size


class Writer:
    """Writes single lines in one style, each centred on its y."""

    def __init__(self, painter: QPainter, size: int, colour: str, bold: bool = False) -> None:
        self._painter, self._size, self._bold = painter, size, bold
        painter.setFont(font(size, bold))
        painter.setPen(pen(colour))

    def __call__(self, x: float, y: float, text: str, anchor: float = CENTRE) -> float:
        """Returns the text's width."""
        static, width, middle = _laid_out(text, self._size, self._bold)
        self._painter.drawStaticText(QPointF(x - anchor * width, y - middle), static)
        return width

    def turned(self, x: float, y: float, text: str, degrees: float) -> None:
        with restoring(self._painter):
            self._painter.translate(x, y)
            self._painter.rotate(degrees)
            self(0, 0, text)


def paragraph(
    painter: QPainter,
    area: QRectF,
    text: str,
    size: int,
    colour: str,
    centred: bool = False,
    bold: bool = False,
) -> None:
    """Wrapped text, made smaller if it would not fit."""
    alignment = Qt.AlignmentFlag.AlignCenter if centred else Qt.AlignmentFlag.AlignVCenter
    flags = alignment.value | Qt.TextFlag.TextWordWrap.value
    while (
        size > 7 and QFontMetricsF(font(size, bold)).boundingRect(area, flags, text).height() > area.height()
    ):
        size -= 1
    painter.setFont(font(size, bold))
    painter.setPen(pen(colour))
    painter.drawText(area, flags, text)


def rounded(
    painter: QPainter, area: QRectF, radius: float, fill: str | None, outline: QPen | None = None
) -> None:
    painter.setPen(outline or Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area, radius, radius)
