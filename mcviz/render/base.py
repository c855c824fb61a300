"""What all drawings share."""

from typing import Generic, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from mcviz.common.plots import Plot
from mcviz.render.faults import guarded
from mcviz.render.ink import Writer, rounded, size_to_fit, text_width
from mcviz.render.look import Look
from mcviz.render.theme import Theme

PlotType = TypeVar("PlotType", bound=Plot)


class Drawing(pg.GraphicsWidget, Generic[PlotType]):
    """Draws one plot in pixel coordinates."""

    plot: PlotType
    look: Look
    typical_size = (340.0, 210.0)
    """Type grows once the drawing is larger than this."""
    turns = False
    """Whether it is seen through the camera."""

    def __init__(self) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemClipsToShape)
        self.pointer: QPointF | None = None

    def present(self, plot: PlotType, look: Look) -> None:
        self.plot, self.look = plot, look
        self.update()

    @property
    def theme(self) -> Theme:
        return self.look.theme

    def px(self, size: float) -> int:
        """A size that suits the room there is."""
        area, (width, height) = self.rect(), self.typical_size
        room = min(area.width() / width, area.height() / height)
        return round(size * min(max(room**0.7, min(self.theme.scale, room * 1.15), 1.0), 2.4))

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect())

    @guarded
    def paint(self, painter: QPainter, *_: object) -> None:
        area = self.rect()
        if area.width() > 40 and area.height() > 30:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
            self.draw(painter, area)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        raise NotImplementedError

    def state_at(self, point: QPointF) -> int | None:
        return None

    def draw_tip(self, painter: QPainter, near: QPointF, text: str) -> None:
        area = self.rect()
        size = size_to_fit(text, area.width() - self.px(12), self.px(12))
        tip = QRectF(0, 0, text_width(text, size) + size, 1.8 * size)
        x = min(max(near.x() - tip.width() / 2, 0), area.width() - tip.width())
        tip.moveTo(max(x, 0), near.y() - 2.9 * size if near.y() > 3 * size else near.y() + 1.4 * size)
        rounded(painter, tip, 5, self.theme.ink)
        Writer(painter, size, self.theme.panel)(tip.center().x(), tip.center().y(), text)
