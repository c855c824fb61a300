"""Tables of text."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from mcviz.common.plots import Listing
from mcviz.render.base import Drawing
from mcviz.render.ink import LEFT, RIGHT, Writer, rounded, text_width, translucent
from mcviz.render.theme import Theme


def draw_table(
    painter: QPainter,
    area: QRectF,
    theme: Theme,
    size: int,
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    *,
    left_aligned: int = 1,
    lit_row: int | None = None,
    wrong_rows: Sequence[int] = (),
) -> list[float]:
    """Columns share the width, and the type shrinks until all fits. Returns the y of each row."""
    columns = list(zip(header, *rows, strict=True))
    line = min(1.75 * size, area.height() / (len(rows) + 1))
    size = min(size, int(line / 1.15))
    while True:
        widths = [max(text_width(text, size) for text in column) for column in columns]
        gap = (area.width() - 8 - sum(widths)) / max(len(columns) - 1, 1)
        if gap >= 0.6 * size or size <= 6:
            break
        size -= 1
    centres = [area.top() + (row + 0.5) * line for row in range(len(rows) + 1)]
    tints = dict.fromkeys(wrong_rows, translucent(theme.alert, 0.16))
    for row, tint in (tints if lit_row is None else {lit_row: theme.tint}).items():
        rounded(
            painter, QRectF(area.left(), area.top() + (row + 1) * line + 1, area.width(), line - 1), 4, tint
        )
    painter.fillRect(QRectF(area.left(), round(area.top() + line) - 1, area.width(), 1), QColor(theme.line))
    for row, (y, texts) in enumerate(zip(centres, (header, *rows), strict=True)):
        write, x = Writer(painter, size, theme.ink if row else theme.muted), area.left() + 4
        for column, (text, width) in enumerate(zip(texts, widths, strict=True)):
            anchor = LEFT if column < left_aligned else RIGHT
            write(x + anchor * width, y, text, anchor)
            x += width + gap
    return centres[1:]


class ListingDrawing(Drawing[Listing]):
    typical_size = (1000.0, 90.0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        size = self.px(13)
        rows = [(f"{number}. {name}", *rest) for number, (name, *rest) in enumerate(self.plot.rows, 1)]
        centres = draw_table(
            painter, area.adjusted(2.2 * size, 0, -size, 0), self.theme, size, self.plot.header, rows
        )
        for colour, y in enumerate(centres):
            rounded(
                painter,
                QRectF(0.6 * size, y - 0.2 * size, 1.4 * size, 0.4 * size),
                2,
                self.theme.colour(colour),
            )
