"""A pyqtgraph view that lays out a figure's drawings, and turns the mouse into states and camera moves."""

from collections.abc import Iterator
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent, QWheelEvent

from mcviz.common.plots import Chart, Figure, Listing, Plot
from mcviz.render.base import Drawing
from mcviz.render.blackjack.felt import FeltDrawing
from mcviz.render.blackjack.map import MapDrawing, MapKeyDrawing
from mcviz.render.blackjack.surface import SurfaceDrawing
from mcviz.render.chart import ChartDrawing
from mcviz.render.look import Camera, Look
from mcviz.render.loop.diagram import DiagramDrawing
from mcviz.render.loop.unrolled import UnrolledDrawing
from mcviz.render.textual.pseudocode import AppraisalDrawing, CodeBoxDrawing
from mcviz.render.textual.reckoning_card import ReckoningDrawing
from mcviz.render.textual.state_card import StateCardDrawing
from mcviz.render.textual.text_table import ListingDrawing
from mcviz.tasks.blackjack.blackjack_plots import Felt, Map, MapKey, Surface
from mcviz.tasks.loop.loop_plots import Diagram, Unrolled
from mcviz.teaching.figures.inspector import StateCard
from mcviz.teaching.figures.reel import Appraisal, CodeBox
from mcviz.teaching.reckoning import Reckoning

_DRAWINGS: dict[type[Plot], type[Drawing[Any]]] = {
    Chart: ChartDrawing,
    Listing: ListingDrawing,
    CodeBox: CodeBoxDrawing,
    Appraisal: AppraisalDrawing,
    Reckoning: ReckoningDrawing,
    StateCard: StateCardDrawing,
    Surface: SurfaceDrawing,
    Map: MapDrawing,
    MapKey: MapKeyDrawing,
    Felt: FeltDrawing,
    Diagram: DiagramDrawing,
    Unrolled: UnrolledDrawing,
}
_GAP = 6


def _spans(shares: list[float], length: float) -> Iterator[tuple[int, int]]:
    """Each share's start and length, in whole pixels."""
    start, unit = 0.0, (length + _GAP) / sum(shares)
    for share in shares:
        yield round(start), max(round(share * unit) - _GAP, 1)
        start += share * unit


class Sheet(pg.GraphicsView):
    state_hovered = Signal(object)
    state_clicked = Signal(int)
    camera_moved = Signal(object)
    look: Look

    def __init__(self) -> None:
        self.figure: Figure | None = None
        super().__init__(background=None)
        self.drawings: list[Drawing[Any]] = []
        self._pressed: tuple[QPointF, Camera] | None = None
        self._dragged = False
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setMinimumSize(60, 40)

    def present(self, figure: Figure, look: Look) -> None:
        if self.figure is None or look.theme.panel != self.look.theme.panel:
            self.setBackground(look.theme.panel)
        self.figure, self.look = figure, look
        self.arrange(self.width(), self.height())

    def arrange(self, width: float, height: float) -> None:
        if self.figure is None:
            return
        rows = self.figure.rows
        kinds = [_DRAWINGS[type(plot)] for row in rows for plot in row]
        if kinds != [type(drawing) for drawing in self.drawings]:
            for drawing in self.drawings:
                self.removeItem(drawing)
                drawing.deleteLater()
            self.drawings = [kind() for kind in kinds]
            for drawing in self.drawings:
                self.addItem(drawing)
        drawings = iter(self.drawings)
        for row, (top, row_height) in zip(
            rows, _spans(list(self.figure.heights or [1] * len(rows)), height), strict=True
        ):
            for plot, (left, plot_width) in zip(
                row, _spans([plot.width for plot in row], width), strict=True
            ):
                drawing = next(drawings)
                drawing.setGeometry(QRectF(left, top, plot_width, row_height))
                drawing.present(plot, self.look)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.arrange(self.width(), self.height())

    def _point_at(self, position: QPointF | None) -> int | None:
        state = None
        for drawing in self.drawings:
            inside = position is not None and drawing.geometry().contains(position)
            pointer = position - drawing.pos() if position is not None and inside else None
            if pointer is not None or drawing.pointer is not None:
                drawing.pointer = pointer
                drawing.update()
            if pointer is not None:
                state = drawing.state_at(pointer)
        return state

    def _over_surface(self, position: QPointF) -> bool:
        return any(each.turns and each.geometry().contains(position) for each in self.drawings)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.figure:
            self._pressed, self._dragged = (event.position(), self.look.camera), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed and self._over_surface(self._pressed[0]):
            start, camera = self._pressed
            moved = event.position() - start
            self._dragged |= moved.manhattanLength() > 4
            if self._dragged:
                self._point_at(None)
                self.camera_moved.emit(camera.turned(0.5 * moved.x(), 0.4 * moved.y()))
        else:
            self.state_hovered.emit(self._point_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and not self._dragged and (state := self._point_at(event.position())) is not None:
            self.state_clicked.emit(state)
        self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._over_surface(event.position()):
            self.camera_moved.emit(Camera())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._over_surface(event.position()):
            self.camera_moved.emit(self.look.camera.zoomed(1.001 ** event.angleDelta().y()))

    def leaveEvent(self, event: QEvent) -> None:
        self.state_hovered.emit(self._point_at(None))
