"""The panels, where they stand, and which of them show."""

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from mcviz.gui.models.arrangement import Page
from mcviz.gui.panels.bars.lesson_bar import LessonBar
from mcviz.gui.panels.bars.timeline import Timeline
from mcviz.gui.panels.bars.toolbar import Toolbar
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.panels.learn_page.curves_panel import CurvesPanel
from mcviz.gui.panels.learn_page.episode_panel import EpisodePanel
from mcviz.gui.panels.learn_page.inspector_panel import InspectorPanel
from mcviz.gui.panels.learn_page.maps_panel import MapsPanel
from mcviz.gui.panels.learn_page.report_panel import ReportPanel
from mcviz.gui.panels.learn_page.setup_panel import SetupPanel
from mcviz.gui.panels.learn_page.surfaces_panel import SurfacesPanel
from mcviz.gui.panels.learn_page.update_panel import UpdatePanel
from mcviz.gui.panels.learn_page.verdict_panel import VerdictPanel
from mcviz.gui.panels.study_pages.book_panel import BookPanel
from mcviz.gui.panels.study_pages.comparison_panel import ComparisonPanel
from mcviz.gui.panels.study_pages.line_up_panel import LineUpPanel
from mcviz.gui.widgets.small import column
from mcviz.gui.window_model import Model
from mcviz.tasks.views import SurfaceMode
from mcviz.teaching.subject import PanelName

_OTHER_PAGES = {Page.FIGURES: (PanelName.FIGURE,), Page.COMPARE: (PanelName.LINE_UP, PanelName.COMPARISON)}


class Workspace(QWidget):
    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__()
        self._model = model
        self.toolbar, self.lesson = Toolbar(model, actions), LessonBar(model, actions)
        self.setup, self.report = SetupPanel(model), ReportPanel(model, actions)
        self.verdict = VerdictPanel(model, actions)
        self.inspector, self.surfaces = InspectorPanel(model, actions), SurfacesPanel(model, actions)
        self.maps, self.curves = MapsPanel(model, actions), CurvesPanel(model, actions)
        self.episode_panel, self.update_panel = EpisodePanel(model, actions), UpdatePanel(model, actions)
        self.figure = BookPanel(model, actions)
        self.line_up, self.comparison = LineUpPanel(), ComparisonPanel(model, actions)
        self.timeline = Timeline(model, actions)
        learning = (
            self.surfaces,
            self.maps,
            self.curves,
            self.episode_panel,
            self.update_panel,
            self.inspector,
        )
        self.panels: list[Panel] = [*learning, self.figure, self.comparison]
        self._parts: dict[PanelName, QWidget] = {panel.name: panel for panel in self.panels}
        self._parts |= {
            PanelName.SETUP: self.setup,
            PanelName.REPORT: self.report,
            PanelName.VERDICT: self.verdict,
            PanelName.LINE_UP: self.line_up,
        }

        self._shares: dict[QSplitter, list[int]] = {}
        left = self._split("left", {self.setup: 39, self.report: 125, self.verdict: 66, self.inspector: 61})
        self._middle = self._split("middle", {self.surfaces: 38, self.maps: 39, self.curves: 23})
        self._right = self._split("right", {self.episode_panel: 50, self.update_panel: 50})
        columns: dict[QWidget, int] = {
            left: 19,
            self.line_up: 20,
            self._middle: 52,
            self._right: 29,
            self.figure: 100,
            self.comparison: 80,
        }
        self._columns = self._split("columns", columns)
        layout = column(self.toolbar, self.lesson, self._columns, self.timeline, spacing=6)
        self._columns.setOrientation(Qt.Orientation.Horizontal)
        layout.setStretchFactor(self._columns, 1)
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
        lesson = ["lesson"] if self._model.lesson.step else []
        return " ".join([splitter.objectName(), *lesson, *self._wanted()])

    def _wanted(self) -> tuple[PanelName, ...]:
        layout, subject = self._model.layout, self._model.subject
        if layout.only or layout.page is not Page.LEARN:
            return layout.only or _OTHER_PAGES[layout.page]
        usual = subject.panels(layout.presenting)
        # Four surfaces need the curves' room.
        return tuple(name for name in usual if name is not PanelName.CURVES or not self._has_four_surfaces())

    def _has_four_surfaces(self) -> bool:
        mode = self._model.viewpoint.view.surface
        return mode is SurfaceMode.ALL and mode in self._model.subject.surface_modes

    def arrange(self) -> None:
        model, wanted, focused = self._model, self._wanted(), self.window().focusWidget()
        for name, part in self._parts.items():
            part.setVisible(name in wanted)
        # A lesson's text leaves too little height for the episode above its update.
        beside = model.lesson.step is not None and PanelName.UPDATE in model.layout.only
        for splitter, shares in self._shares.items():
            splitter.setVisible(any(not splitter.widget(n).isHidden() for n in range(splitter.count())))  # type: ignore[union-attr]
            if not splitter.restoreState(QByteArray(self.sizes.get(self._key(splitter), b""))):
                splitter.setSizes([100 * share for share in self._suited(splitter, shares, beside)])
        self._right.setOrientation(Qt.Orientation.Horizontal if beside else Qt.Orientation.Vertical)
        self.toolbar.setVisible(model.layout.page is Page.LEARN)
        self.timeline.setVisible(model.layout.page is Page.LEARN and model.subject.learns_by is not None)
        self.lesson.setVisible(model.lesson.step is not None)
        if focused and not focused.isVisible():
            self.setFocus()  # Qt would pass it on to the next control, which may be a text field.
        for panel in self.panels:
            panel.show_theme()

    def _suited(self, splitter: QSplitter, shares: list[int], beside: bool) -> list[int]:
        """More room for a panel that has more to show."""
        view = self._model.viewpoint.view
        if splitter is self._middle and not self.maps.isVisibleTo(self):
            return [shares[0] + shares[1], 0, shares[2]]
        if splitter is self._middle:
            return [
                shares[0] * (4 if self._has_four_surfaces() else 2),
                shares[1] * (3 if view.every_state else 2),
                2 * shares[2],
            ]
        if splitter is self._columns and beside:
            return [*shares[:3], 110, *shares[4:]]
        if splitter is self._columns and not self._model.subject.task.pictures.map_modes:
            return [shares[0], shares[1], 43, 38, *shares[4:]]
        has_report = self.report.isVisibleTo(self) or self.verdict.isVisibleTo(self)
        if splitter is self._columns and (has_report or self._model.layout.only):
            return [shares[0] * 5 // 4, *shares[1:]]
        return shares
