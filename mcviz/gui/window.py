"""The main window: wiring, theme and closing."""

import gc
import sys
from dataclasses import replace
from functools import partial

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QByteArray, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QWidget

from mcviz.gui import dialogs
from mcviz.gui.commands import MENUS
from mcviz.gui.commands.base import Submenu
from mcviz.gui.commands.view_menu import PAGES
from mcviz.gui.control.jobs import stop_all_jobs
from mcviz.gui.control.sharing import Sharing
from mcviz.gui.menus import Menus
from mcviz.gui.models.arrangement import Page
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.models.pace import Pace
from mcviz.gui.panels.bars.notice_bar import NoticeBar
from mcviz.gui.panels.base import Panel
from mcviz.gui.session import Session
from mcviz.gui.settings import save_settings
from mcviz.gui.styling import palette, stylesheet
from mcviz.gui.widgets.icons import application_icon
from mcviz.gui.widgets.small import Switch, action_button, boxed, row
from mcviz.gui.workspace import Workspace
from mcviz.render.look import Camera
from mcviz.render.theme import THEMES, Shade, Theme
from mcviz.runs.setup import Setup
from mcviz.tasks.views import SurfaceMode
from mcviz.teaching.figures.animations import Shots
from mcviz.teaching.subject import PanelName

_DESIGN_WIDTH, _DESIGN_HEIGHT = 1366, 768


class Window(QMainWindow):
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("mcviz")
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        # Under mcviz.show the application may be someone else's, and must outlive this window.
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        # A collection that starts in a worker would destroy Qt objects on the wrong thread.
        self._collector = GarbageCollector(interval=0.25)
        self.session = Session(self)
        self.model = self.session.model
        self.sharing = Sharing(self.model)
        self.menuBar().setNativeMenuBar(False)
        self.menus = Menus(
            self, self.session, [Submenu(title, title, menu(self)) for title, menu in MENUS.items()]
        )
        self.workspace = Workspace(self.model, self.menus.actions)
        self.setCentralWidget(self.workspace)
        self.notice = NoticeBar(self.model, self)
        self.pages = Switch(PAGES, self.session.show_page)
        self._corner = boxed(
            row(self.pages, action_button(self.menus.actions["present"], "Present"), spacing=14)
        )
        for child in self._corner.findChildren(QWidget):
            child.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Or the menu bar would take the keys.
        self.menuBar().setCornerWidget(self._corner)
        self._styled: Theme | None = None
        self._arranged: object = None
        self._interrupted = False
        self._wire()
        self.workspace.sizes = self.session.settings.splitters
        if not self.restoreGeometry(QByteArray(self.session.settings.geometry)):
            self._take_usual_size()
        self._fill_screen(False)
        self._apply_theme()
        self._on_change(~Aspect(0))
        self.workspace.setFocus()
        QTimer.singleShot(100, self, self.session.training.warm_up)

    def _wire(self) -> None:
        session, space = self.session, self.workspace
        self.model.changed.connect(self._on_change)
        session.documents.ask_layout = lambda problem: dialogs.ask_layout(
            self, problem, session.documents.settle_layout
        )
        space.toolbar.method.activated.connect(self._choose_method)
        space.toolbar.pace.textActivated.connect(lambda pace: session.training.set_pace(Pace(pace)))
        space.setup.form.edited.connect(self._edit_setup)
        space.setup.limit_typed.connect(session.training.set_limit)
        space.episode_panel.episode_typed.connect(session.navigation.go_to_typed)
        space.timeline.track.dragged.connect(session.navigation.scrub)
        space.report.reread_requested.connect(session.documents.reread)
        space.figure.figure_chosen.connect(session.studies.draw_figure)
        space.line_up.requested.connect(session.studies.compare)
        for action in self.menus.actions.values():
            action.triggered.connect(self.notice.let_error_go)
        for panel in space.panels:
            panel.menu_requested.connect(self._show_panel_menu)

    def _on_change(self, aspects: Aspect) -> None:
        model = self.model
        if aspects & (Aspect.STATUS | Aspect.VIEW | Aspect.LAYOUT):
            self.menus.refresh(model.viewpoint.look.theme)
        layout = (model.viewpoint.view.surface is SurfaceMode.ALL, model.viewpoint.view.every_state)
        if aspects & Aspect.LAYOUT or layout != self._arranged:
            self._arranged = layout
            self.pages.show_choice(model.layout.page)
            self.workspace.arrange()

    def _choose_method(self) -> None:
        method = self.workspace.toolbar.method.currentData()
        if method != self.model.run.setup.method.name:
            self.workspace.setup.form.show_setup(self.model.run.setup)
            self.workspace.setup.form.choose_method(method)

    def _edit_setup(self, setup: Setup | None) -> None:
        self.session.training.set_validity(setup is not None)
        if setup and setup != self.model.run.setup:
            self.session.documents.change_setup(setup)

    def _panel(self, name: PanelName) -> Panel:
        return next(panel for panel in self.workspace.panels if panel.name == name)

    def _show_panel_menu(self, panel: Panel, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Export…", partial(self.export, panel.name))
        menu.addAction("Copy as a picture", partial(self.copy, panel.name))
        if self.model.layout.page is Page.LEARN:
            names = (
                ("hand gif",)
                if panel.name in (PanelName.EPISODE, PanelName.UPDATE)
                else ("learning gif", "practise here")
            )
            menu.addActions([self.menus.actions[name] for name in names])
        menu.popup(point)

    def open_file(self) -> None:
        dialogs.ask_to_open(self, self.session.documents.open)

    def show_about(self) -> None:
        dialogs.show_about(self)

    def accept_offer(self) -> None:
        self.notice.accept()

    def save_run(self) -> None:
        setup = self.model.run.setup
        name = "my-loop" if setup.is_recorded else setup.method.name
        dialogs.ask_to_save(self, "Save the run", name, ["mcviz"], self.session.documents.save)

    def export(self, name: PanelName) -> None:
        panel = self._panel(name)
        suffixes = ["png", "svg", "pdf", "csv"] if panel.figure().csv else ["png", "svg", "pdf"]
        forms = self.workspace.setup.form, self.workspace.line_up.form
        inputs = [*self.session.documents.table_files, *(file for form in forms for file in form.files)]
        dialogs.ask_to_save(
            self, f"Export: {panel.title}", name, suffixes, partial(self.sharing.save, panel.figure, inputs)
        )

    def copy(self, name: PanelName) -> None:
        self.sharing.copy(self._panel(name).figure())

    def animate(self, shots: Shots, name: str) -> None:
        dialogs.ask_to_save(self, "Export an animation", name, ["gif"], partial(self.sharing.animate, shots))

    def enlarge(self, name: PanelName) -> None:
        self.model.layout.show_page(Page.LEARN, self.model.layout.only)
        self._panel(name).toggle_enlarged()

    def focus_episode(self) -> None:
        self.workspace.episode_panel.episode.setFocus()
        self.workspace.episode_panel.episode.selectAll()

    def show_finds(self) -> None:
        anchor = self.workspace.episode_panel.find_button
        self.menus.submenus["Find"].popup(anchor.mapToGlobal(anchor.rect().bottomLeft()))

    def escape(self) -> None:
        model = self.model
        if model.messages.notice:
            model.messages.tell(None)
        elif model.messages.busy and model.messages.busy.offer:
            model.messages.busy.offer[1]()
        elif self.focusWidget() is not self.workspace and self.focusWidget() and not model.layout.presenting:
            self.workspace.setFocus()
        elif len(model.layout.only) == 1 and not model.lesson.step:
            model.layout.show_page(model.layout.page)
        elif model.layout.presenting:
            self.toggle_presenting()

    def toggle_presenting(self) -> None:
        self.model.layout.toggle_presenting()
        self.menuBar().setVisible(not self.model.layout.presenting)
        self._fill_screen(self.model.layout.presenting)
        self.workspace.setFocus()
        self._apply_theme()

    def toggle_theme(self) -> None:
        self.session.settings.theme = (
            Shade.LIGHT if self.model.viewpoint.look.theme.shade is Shade.DARK else Shade.DARK
        )
        self._apply_theme()

    def reset_layout(self) -> None:
        self.session.settings.theme = ""
        self.workspace.sizes.clear()
        self.model.viewpoint.set_camera(Camera())
        self.model.layout.show_page(self.model.layout.page)
        self._apply_theme()

    def _fill_screen(self, wanted: bool) -> None:
        full = Qt.WindowState.WindowFullScreen
        self.setWindowState(self.windowState() | full if wanted else self.windowState() & ~full)

    def _take_usual_size(self) -> None:
        screen = self.screen().availableGeometry()
        self.resize(
            min(screen.width(), max(_DESIGN_WIDTH, screen.width() * 5 // 6)),
            min(screen.height(), max(_DESIGN_HEIGHT, screen.height() * 5 // 6)),
        )
        if screen.height() <= _DESIGN_HEIGHT:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _apply_theme(self) -> None:
        system = (
            Shade.DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else Shade.LIGHT
        )
        shade = next((shade for shade in Shade if shade == self.session.settings.theme), system)
        room = min(self.width() / _DESIGN_WIDTH, self.height() / _DESIGN_HEIGHT)
        # Type grows with the window, in steps, and by more for a lecture hall.
        scale = max(1.0, 1.25 * room) if self.model.layout.presenting else max(1.0, room**0.7)
        theme = replace(THEMES[shade], scale=int(scale * 10) / 10)
        if theme != self._styled:
            self._styled = theme
            self.setPalette(palette(theme))
            self.setStyleSheet(stylesheet(theme))
            self.model.viewpoint.set_theme(theme)
        self.model.announce(Aspect.VIEW | Aspect.LAYOUT)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._apply_theme()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.session.documents.open(
            next(url for url in event.mimeData().urls() if url.isLocalFile()).toLocalFile()
        )

    def quit_now(self) -> None:
        """Close with no question asked, as after a Ctrl-C."""
        self._interrupted = True
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.training.halt()
        self.session.onlooker.catch_up()
        problem = self.session.documents.keeper.shelve_everything()
        if problem and not self._interrupted and not dialogs.agrees_to_lose_run(self, problem):
            event.ignore()
            return
        if problem and self._interrupted:
            print(f"The run could not be kept. {problem}", file=sys.stderr)
        self.session.onlooker.stop()
        self.session.documents.keeper.stop()
        self.session.settings.geometry = bytes(self.saveGeometry().data())
        save_settings(self.session.settings)
        self.hide()
        self.sharing.cancel()
        self.session.navigation.stop()
        self.session.playback.stop()
        stop_all_jobs(self.model)
        self._collector.timer.stop()
        gc.enable()
        self.closed.emit()
