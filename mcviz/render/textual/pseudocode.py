"""The pseudocode with one line lit, that line's arithmetic, and the steps so far."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mcviz.render.base import Drawing
from mcviz.render.ink import LEFT, Writer, paragraph, pen, rounded, size_to_fit, translucent
from mcviz.render.textual.text_table import draw_table
from mcviz.teaching.figures.reel import Appraisal, CodeBox


class CodeBoxDrawing(Drawing[CodeBox]):
    typical_size = (370.0, 280.0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        plot, theme, lines, lit = self.plot, self.theme, self.plot.lines, self.plot.lit
        size = min(size_to_fit(line.text, area.width() - 22, self.px(13)) for line in lines)
        height = min(1.55 * size, 0.46 * area.height() / len(lines))
        size = min(size, int(height / 1.15))
        for number, line in enumerate(lines):
            if number == lit:
                rounded(painter, QRectF(0, number * height, area.width(), height), 4, theme.tint)
                rounded(painter, QRectF(0, number * height, 3, height), 1.5, theme.accent)
            indent = 1.1 * size if line.in_loop else 0
            write = Writer(painter, size, theme.ink if lit in (number, None) else theme.muted)
            write(7 + indent, (number + 0.5) * height, line.text, LEFT)

        box = QRectF(1, len(lines) * height + 6, area.width() - 2, 4.1 * self.px(13))
        notable = bool(plot.remark and plot.remark.notable)
        rounded(
            painter,
            box,
            6,
            translucent(theme.series[1], 0.16) if notable else theme.window,
            pen(theme.series[1], 1.5) if notable else None,
        )
        colour = theme.ink if plot.remark else theme.muted
        paragraph(painter, box.adjusted(8, 2, -8, -2), plot.text, self.px(13), colour)
        if plot.header:
            self._draw_steps(
                painter, QRectF(0, box.bottom() + 3, area.width(), area.height() - box.bottom() - 3)
            )

    def _draw_steps(self, painter: QPainter, area: QRectF) -> None:
        """A long episode scrolls to keep the step at hand in view."""
        plot, size = self.plot, self.px(12)
        room = max(int(area.height() / (1.3 * size)) - 1, 1)
        first = max(plot.newest_row + 1 - room, 0)
        lit = plot.newest_row - first if plot.remark else None
        rows = plot.rows[first : first + room]
        draw_table(painter, area, self.theme, size, plot.header, rows, left_aligned=2, lit_row=lit)


class AppraisalDrawing(Drawing[Appraisal]):
    typical_size = CodeBoxDrawing.typical_size

    def draw(self, painter: QPainter, area: QRectF) -> None:
        size = self.px(14)
        paragraph(painter, QRectF(4, 0, area.width() - 8, 4.5 * size), self.plot.text, size, self.theme.ink)
        if self.plot.rows:
            area = area.adjusted(0, 4.5 * size, 0, 0)
            draw_table(painter, area, self.theme, size, self.plot.header, self.plot.rows, left_aligned=4)
