"""What all panels share."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from mcviz.core.plots import Figure
from mcviz.gui.drawing.sheet import Sheet
from mcviz.gui.icons import icon
from mcviz.gui.model import Aspect, Model
from mcviz.gui.widgets import STRETCH, button, column, label, row

Actions = dict[str, QAction]


class Watcher(QFrame):
    """Refreshes when a watched aspect of the model changes, but not while hidden."""

    watches = Aspect(0)

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model
        model.changed.connect(self._notice)

    def refresh(self) -> None:
        raise NotImplementedError

    def _notice(self, aspects: Aspect) -> None:
        if aspects & (self.watches | Aspect.VIEW) and self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


class Panel(Watcher):
    """A card with a heading and a figure, which can be enlarged and exported."""

    name: str
    title: str
    menu_requested = Signal(object, object)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.setObjectName("card")
        self.heading = label(self.title, "title")
        self.sheet = Sheet()
        self.sheet.setAccessibleName(self.title)
        self.sheet.state_hovered.connect(lambda state: model.set_look(Aspect.POINTER, hovered=state))
        self.sheet.state_clicked.connect(lambda state: model.set_look(Aspect.SELECTION, selected=state))
        self.sheet.camera_moved.connect(lambda camera: model.set_look(Aspect.POINTER, camera=camera))
        self.sheet.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.sheet.customContextMenuRequested.connect(
            lambda point: self.menu_requested.emit(self, self.sheet.mapToGlobal(point))
        )
        self.enlarge = button(
            "", "Show this panel alone, or go back to all panels.", self.toggle_enlarged, "quiet"
        )
        self.enlarge.setAccessibleName(f"Enlarge {self.title}")

    def lay_out(self, *controls: QWidget | None, below: QWidget | QLayout | None = None) -> None:
        header = row(
            self.heading, *controls, *([] if STRETCH in controls else [STRETCH]), self.enlarge, spacing=2
        )
        header.insertSpacing(1, 6)
        layout = column(header, self.sheet, *([below] if below else []), spacing=3)
        layout.setStretchFactor(self.sheet, 1)
        layout.setContentsMargins(9, 5, 7, 6)
        self.setLayout(layout)

    def lay_out_without_heading(self) -> None:
        layout = row(self.sheet, column(self.enlarge, STRETCH), spacing=0)
        layout.setContentsMargins(9, 5, 7, 4)
        self.setLayout(layout)

    def figure(self) -> Figure:
        raise NotImplementedError

    def refresh(self) -> None:
        self.sheet.present(self.figure(), self.model.look)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible():
            self.refresh()  # Some figures are arranged to suit the panel's shape.

    def show_theme(self) -> None:
        alone = self.model.only == (self.name,)
        self.enlarge.setIcon(icon("arrow-collapse" if alone else "arrow-expand", self.model.look.theme.muted))

    def toggle_enlarged(self) -> None:
        model = self.model
        usual = model.scene.step.panels if model.scene and model.page == "learn" else ()
        model.show_page(
            model.page, (self.name,) if model.only != (self.name,) else () if usual == model.only else usual
        )
