"""A logarithmic timeline of the whole run."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mcviz.common.counts import short_count
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Follower
from mcviz.gui.widgets.small import action_button, described, label, row
from mcviz.gui.window_model import Model
from mcviz.render.faults import guarded
from mcviz.render.ink import Writer, pen, rounded


class Track(QWidget):
    dragged = Signal(float)

    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model
        described(self, "Timeline", "Drag to rewind the run; or press Alt with the left and right arrows.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def _decades(self) -> float:
        return math.log10(self._model.run.horizon)

    def _inset(self) -> int:
        return self._model.viewpoint.look.theme.px(16)

    def x_of(self, episode: float) -> float:
        return self._inset() + math.log10(max(episode, 1)) / self._decades() * (
            self.width() - 2 * self._inset()
        )

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter)

    @guarded
    def _paint(self, painter: QPainter) -> None:
        model, theme = self._model, self._model.viewpoint.look.theme
        size, y = theme.px(11), theme.px(10)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for episode, colour in (
            (10 ** self._decades(), theme.line),
            (model.run.history.episodes, theme.faint),
            (model.position, theme.accent),
        ):
            rounded(painter, QRectF(self._inset(), y - 3, self.x_of(episode) - self._inset(), 6), 3, colour)
        write = Writer(painter, size, theme.muted)
        for power in range(int(self._decades() + 1e-9) + 1):
            x = self.x_of(10**power)
            painter.fillRect(QRectF(round(x), y + 5, 1, 3), QColor(theme.faint))
            write(x, y + 1.5 * size, short_count(10**power))
        if model.run.history.episodes:
            painter.setPen(pen(theme.accent, 2.5))
            painter.setBrush(QColor(theme.panel))
            painter.drawEllipse(QPointF(self.x_of(model.position), y), 0.65 * size, 0.65 * size)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        share = (event.position().x() - self._inset()) / (self.width() - 2 * self._inset())
        self.dragged.emit(10 ** (min(max(share, 0), 1) * self._decades()))


class Timeline(Follower):
    watches = Aspect.TABLES | Aspect.STATUS

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.track = Track(model)
        self.latest = action_button(actions["latest"], "Latest")
        layout = row(label("Timeline", "muted"), self.track, self.latest, spacing=8)
        layout.setStretchFactor(self.track, 1)
        layout.setContentsMargins(6, 0, 0, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        self.track.setFixedHeight(self.model.viewpoint.look.theme.px(34))
        self.track.update()
