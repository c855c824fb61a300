"""An episode of the loop, unrolled: a node for each visit, over what the method made of its return."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mcviz.common.wording import paid, plain
from mcviz.engine.agent import Step
from mcviz.render.captioned import CaptionedDrawing
from mcviz.render.ink import LEFT as FLUSH_LEFT
from mcviz.render.ink import RIGHT as FLUSH_RIGHT
from mcviz.render.ink import Writer, pen, rounded, size_to_fit
from mcviz.render.loop.arrows import draw_arrow, draw_disc, draw_end, straight
from mcviz.render.theme import SPOTLIGHT
from mcviz.tasks.loop.dynamics import LEFT
from mcviz.tasks.loop.loop_plots import Unrolled

_FEWEST_SLOTS = 5


class UnrolledDrawing(CaptionedDrawing[Unrolled]):
    def draw(self, painter: QPainter, area: QRectF) -> None:
        theme, stage = self.theme, self.plot.stage
        rounded(painter, area, 8, theme.window)
        caption = self.draw_caption(painter, theme.panel, theme.ink, theme.muted, stage)
        slots = max(int(area.width() / (5.9 * self.px(12))), _FEWEST_SLOTS)
        self._pitch, self._y = area.width() / slots, 0.44 * caption.top()
        self._size = round(min(self._pitch / 5.9, caption.top() / 10))
        if stage.episode is None:
            self._draw_visit(painter, 0, area.center().x(), lit=False)
            return
        # A long episode scrolls, so that the step at hand stays in view.
        steps, focus = (
            stage.episode.steps,
            stage.answered if stage.learning_from is None else stage.learning_from,
        )
        first = max(min(focus - slots // 2, stage.answered + 1 - slots), 0)
        for t in range(first, min(first + slots, stage.answered + 1)):
            x = (t - first + 0.5) * self._pitch
            if t == len(steps):
                draw_end(painter, QPointF(x, self._y), 1.2 * self._size, theme)
                Writer(painter, self._size, theme.muted)(x, self._y, "end")
                continue
            self._draw_visit(painter, t, x, lit=t == focus)
            if t < stage.decided and t + 1 < first + slots:
                self._draw_step(painter, steps[t], x, answered=t < stage.answered)
        self._draw_overflow(painter, area, first, stage.answered + 1 - first - slots)

    def _draw_visit(self, painter: QPainter, t: int, x: float, lit: bool) -> None:
        theme, size, credit = self.theme, self._size, self.plot.stage.credits.get(t)
        centre, skipped = QPointF(x, self._y), credit is not None and credit.counted is False
        if lit:
            draw_disc(painter, centre, 1.6 * size, SPOTLIGHT)
        counts = credit is not None and credit.counted
        outline = (
            pen(theme.faint, 1.5, dashed=True) if skipped else pen(theme.good if counts else theme.ink, 1.5)
        )
        draw_disc(painter, centre, 1.25 * size, theme.good if counts else theme.panel, outline)
        ink = theme.panel if counts else theme.faint if skipped else theme.ink
        Writer(painter, round(1.3 * size), ink, True)(x, self._y, "s")
        Writer(painter, size, theme.muted)(x, self._y - 2.5 * size, f"t = {t}")
        if credit:
            text = f"G = {plain(credit.G, 3)}"
            fitting = size_to_fit(text, self._pitch - 6, size)
            Writer(painter, fitting, theme.muted if skipped else theme.ink)(x, self._y + 2.7 * size, text)
            Writer(painter, size, theme.good if counts else theme.muted, True)(
                x, self._y + 4.1 * size, credit.note
            )

    def _draw_step(self, painter: QPainter, step: Step, x: float, answered: bool) -> None:
        size, colour = self._size, self.theme.colour(step.action)
        start, end = x + 1.45 * size, x + self._pitch - 1.45 * size
        draw_arrow(painter, straight(QPointF(start, self._y), QPointF(end, self._y)), colour, size / 7)
        Writer(painter, size, colour)(
            (start + end) / 2, self._y - size, "left" if step.action == LEFT else "right"
        )
        if answered:
            Writer(painter, size, self.theme.ink, step.reward != 0)(
                (start + end) / 2, self._y + size, paid(step.reward)
            )

    def _draw_overflow(self, painter: QPainter, area: QRectF, earlier: int, later: int) -> None:
        write, y = Writer(painter, self._size, self.theme.muted), 1.2 * self._size
        if earlier > 0:
            write(self._size, y, f"‹ {earlier:,} earlier", FLUSH_LEFT)
        if later > 0:
            write(area.width() - self._size, y, f"{later:,} more ›", FLUSH_RIGHT)
