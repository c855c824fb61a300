"""What all panels share."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from mcviz.common.plots import Figure
from mcviz.gui.models.arrangement import Page
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.widgets.icons import icon
from mcviz.gui.widgets.small import STRETCH, button, column, label, row
from mcviz.gui.window_model import Model
from mcviz.render.sheet import Sheet
from mcviz.teaching.subject import PanelName

Actions = dict[str, QAction]


class Follower(QFrame):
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


class Panel(Follower):
    """A card with a heading and a figure, which can be enlarged and exported."""

    name: PanelName
    title: str
    menu_requested = Signal(object, object)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.setObjectName("card")
        self.heading = label(self.title, "title")
        self.sheet = Sheet()
        self.sheet.setAccessibleName(self.title)
        self.sheet.state_hovered.connect(model.viewpoint.hover)
        self.sheet.camera_moved.connect(model.viewpoint.set_camera)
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
        self.sheet.present(self.figure(), self.model.viewpoint.look)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible():
            self.refresh()  # Some figures are arranged to suit the panel's shape.

    def show_theme(self) -> None:
        alone = self.model.layout.only == (self.name,)
        self.enlarge.setIcon(
            icon("arrow-collapse" if alone else "arrow-expand", self.model.viewpoint.look.theme.muted)
        )

    def toggle_enlarged(self) -> None:
        """Going back leads to a lesson's own panels, unless this is its only one."""
        layout, step, alone = self.model.layout, self.model.lesson.step, (self.name,)
        usual = step.slide.panels if step and layout.page is Page.LEARN and step.slide.panels != alone else ()
        layout.show_page(layout.page, usual if layout.only == alone else alone)
