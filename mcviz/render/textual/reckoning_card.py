"""Someone's own numbers beside the method's."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mcviz.render.base import Drawing
from mcviz.render.ink import paragraph, pen, rounded, translucent
from mcviz.render.textual.text_table import draw_table
from mcviz.runs.replay import Grade
from mcviz.teaching.reckoning import Reckoning


class ReckoningDrawing(Drawing[Reckoning]):
    typical_size = (370.0, 280.0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        plot, theme, size = self.plot, self.theme, self.px(14)
        box = QRectF(1, 1, area.width() - 2, 4.2 * size)
        if colour := {Grade.RIGHT: theme.good, Grade.WRONG: theme.alert}.get(plot.grade):
            rounded(painter, box, 6, translucent(colour, 0.13), pen(colour, 1.5))
        else:
            rounded(painter, box, 6, theme.window)
        paragraph(painter, box.adjusted(8, 2, -8, -2), plot.text, size, theme.ink)
        if plot.rows:
            area = area.adjusted(0, box.bottom() + 4, 0, 0)
            table = QRectF(area)
            table.setHeight(
                min(1.75 * size * (len(plot.rows) + 1), area.height() * (0.55 if plot.working else 1))
            )
            draw_table(painter, table, theme, size, plot.header, plot.rows, wrong_rows=plot.wrong_rows)
            wanted = 1.6 * size * (plot.working.count("\n") + 2)
            rest = QRectF(
                4, table.bottom() + 4, area.width() - 8, min(area.bottom() - table.bottom() - 4, wanted)
            )
            paragraph(painter, rest, plot.working, self.px(13), theme.muted)
