"""The panels, where they stand, and which of them show."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from mcviz.gui.model import Model
from mcviz.gui.panel import Actions, Panel
from mcviz.gui.panels.comparison import ComparisonPanel
from mcviz.gui.panels.comparison_setup import ComparisonSetup
from mcviz.gui.panels.curves import CurvesPanel
from mcviz.gui.panels.figures import FiguresPanel
from mcviz.gui.panels.hand import HandPanel
from mcviz.gui.panels.inspector import InspectorPanel
from mcviz.gui.panels.lesson import LessonBar
from mcviz.gui.panels.maps import MapsPanel
from mcviz.gui.panels.report import ReportPanel
from mcviz.gui.panels.setup import SetupPanel
from mcviz.gui.panels.surfaces import SurfacesPanel
from mcviz.gui.panels.timeline import Timeline
from mcviz.gui.panels.toolbar import Toolbar
from mcviz.gui.panels.update import UpdatePanel
from mcviz.gui.widgets import column

_USUAL = {
    "learn": ("setup", "inspector", "surfaces", "maps", "curves", "hand", "update"),
    "table": ("report", "inspector", "surfaces", "maps", "hand", "update"),
    "presenting": ("surfaces", "maps", "hand", "update"),
    "figures": ("figure",),
    "compare": ("comparison setup", "comparison"),
}


class Workspace(QWidget):
    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__()
        self._model = model
        self.toolbar, self.lesson = Toolbar(model, actions), LessonBar(model, actions)
        self.setup, self.report = SetupPanel(model), ReportPanel(model, actions)
        self.inspector, self.surfaces = InspectorPanel(model, actions), SurfacesPanel(model, actions)
        self.maps, self.curves = MapsPanel(model, actions), CurvesPanel(model, actions)
        self.hand, self.update_panel = HandPanel(model, actions), UpdatePanel(model, actions)
        self.figure = FiguresPanel(model, actions)
        self.comparison_setup, self.comparison = ComparisonSetup(), ComparisonPanel(model, actions)
        self.timeline = Timeline(model, actions)
        learning = self.surfaces, self.maps, self.curves, self.hand, self.update_panel, self.inspector
        self.panels: list[Panel] = [*learning, self.figure, self.comparison]
        self._parts: dict[str, QWidget] = {panel.name: panel for panel in self.panels}
        self._parts |= {"setup": self.setup, "report": self.report, "comparison setup": self.comparison_setup}

        self._shares: dict[QSplitter, list[int]] = {}
        left = self._split("left", {self.setup: 39, self.report: 110, self.inspector: 61})
        middle = self._split("middle", {self.surfaces: 38, self.maps: 39, self.curves: 23})
        self._right = self._split("right", {self.hand: 50, self.update_panel: 50})
        columns: dict[QWidget, int] = {
            left: 19,
            self.comparison_setup: 20,
            middle: 52,
            self._right: 29,
            self.figure: 100,
            self.comparison: 80,
        }
        layout = column(
            self.toolbar, self.lesson, body := self._split("columns", columns), self.timeline, spacing=6
        )
        body.setOrientation(Qt.Orientation.Horizontal)
        layout.setStretchFactor(body, 1)
        layout.setContentsMargins(8, 4, 8, 4)
        self.setLayout(layout)
        self.sizes: dict[str, bytes] = {}
        """The sizes that the user has dragged the splitters to, for each set of panels."""

    def _split(self, name: str, shares: dict[QWidget, int]) -> QSplitter:
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=6)
        splitter.setObjectName(name)
        for part in shares:
            splitter.addWidget(part)
        self._shares[splitter] = list(shares.values())
        splitter.splitterMoved.connect(
            lambda: self.sizes.update({self._key(splitter): bytes(splitter.saveState().data())})
        )
        return splitter

    def _key(self, splitter: QSplitter) -> str:
        return " ".join([splitter.objectName(), *["lesson"] * bool(self._model.scene), *self._wanted()])

    def _wanted(self) -> tuple[str, ...]:
        model = self._model
        if model.only or model.page != "learn":
            return model.only or _USUAL[model.page]
        usual = _USUAL["table" if model.report else "presenting" if model.presenting else "learn"]
        # Four surfaces need the curves' room.
        return tuple(name for name in usual if name != "curves" or model.view.surface != "all")

    def arrange(self) -> None:
        model, wanted, focused = self._model, self._wanted(), self.window().focusWidget()
        for name, part in self._parts.items():
            part.setVisible(name in wanted)
        # A lesson's text leaves too little height for the hand above its update.
        beside = model.scene is not None and "update" in model.only
        for splitter, shares in self._shares.items():
            splitter.setVisible(any(not splitter.widget(n).isHidden() for n in range(splitter.count())))  # type: ignore[union-attr]
            if not splitter.restoreState(QByteArray(self.sizes.get(self._key(splitter), b""))):
                splitter.setSizes([100 * share for share in self._suited(splitter, shares, beside)])
        self._right.setOrientation(Qt.Orientation.Horizontal if beside else Qt.Orientation.Vertical)
        self.toolbar.setVisible(model.page == "learn")
        self.timeline.setVisible(model.page == "learn" and not model.report)
        self.lesson.setVisible(model.scene is not None)
        if focused and not focused.isVisible():
            self.setFocus()  # Qt would pass it on to the next control, which may be a text field.
        for panel in self.panels:
            panel.show_theme()

    def _suited(self, splitter: QSplitter, shares: list[int], beside: bool) -> list[int]:
        """More room for a panel that has more to show."""
        view = self._model.view
        if splitter.objectName() == "middle":
            return [
                shares[0] * (4 if view.surface == "all" else 2),
                shares[1] * (3 if view.low_sums else 2),
                2 * shares[2],
            ]
        if splitter.objectName() == "columns" and beside:
            return [*shares[:3], 110, *shares[4:]]
        if splitter.objectName() == "columns" and (self._model.report or self._model.only):
            return [shares[0] * 5 // 4, *shares[1:]]
        return shares
