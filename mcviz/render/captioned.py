"""What the drawings of an episode share: a strip along the bottom that says what is happening."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mcviz.common.wording import paid
from mcviz.render.base import Drawing, PlotType
from mcviz.render.ink import LEFT, Writer, paragraph, rounded, size_to_fit
from mcviz.render.theme import DARK_INK, SPOTLIGHT
from mcviz.tasks.views import Stage


class CaptionedDrawing(Drawing[PlotType]):
    typical_size = (370.0, 230.0)

    def draw_caption(self, painter: QPainter, fill: str, ink: str, pale_ink: str, stage: Stage) -> QRectF:
        """Returns the strip's place."""
        size, whole, moment = self.px(12), self.rect(), stage.moment
        strip = QRectF(6, whole.height() - 3.7 * size - 6, whole.width() - 12, 3.7 * size)
        rounded(painter, strip, 6, fill)
        area = strip.adjusted(6, 0, -6, 0)
        if stage.episode is None or moment is None:
            paragraph(painter, area, stage.invitation, self.px(13), ink, centred=True)
            return strip
        if moment.settled:
            chip = QRectF(area.right() - 4.4 * size, area.center().y() - 1.2 * size, 4.4 * size, 2.4 * size)
            self._draw_reward(painter, chip, stage.episode.reward)
            area.setRight(chip.left() - 4)
        x, y = area.left() + 2, area.center().y()
        heading = Writer(painter, size_to_fit(moment.caption, area.width(), self.px(14), True), ink, True)
        heading(x, y - 0.75 * size if moment.detail else y, moment.caption, LEFT)
        detail = Writer(painter, size_to_fit(moment.detail, area.width(), size), pale_ink)
        detail(x, y + 0.85 * size, moment.detail, LEFT)
        return strip

    def _draw_reward(self, painter: QPainter, chip: QRectF, reward: float) -> None:
        rounded(
            painter,
            chip,
            chip.height() / 2,
            SPOTLIGHT if reward > 0 else "#ffb3c1" if reward < 0 else "#dfe7ee",
        )
        Writer(painter, self.px(17), DARK_INK, True)(chip.center().x(), chip.center().y(), paid(reward))
