"""One state's actions: estimates, intervals, exact values and counts."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mcviz.render.base import Drawing
from mcviz.render.ink import paragraph, rounded
from mcviz.render.textual.text_table import draw_table
from mcviz.teaching.figures.inspector import StateCard


class StateCardDrawing(Drawing[StateCard]):
    typical_size = (225.0, 160.0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        size, header, rows = self.px(12), self.plot.header, self.plot.rows
        area = area.adjusted(0, 0, 2 * (12 - size), 0)  # Large type needs a gap before the chart beside it.
        table = QRectF(0, 0, area.width(), min(area.height() - 4.4 * size, 1.7 * size * (len(rows) + 1)))
        draw_table(painter, table, self.theme, size, header, rows)
        box = QRectF(0, table.bottom() + 3, area.width(), min(area.height() - table.bottom() - 4, 4.4 * size))
        rounded(painter, box, 6, self.theme.window)
        paragraph(painter, box.adjusted(7, 0, -5, 0), self.plot.verdict, size, self.theme.ink)
