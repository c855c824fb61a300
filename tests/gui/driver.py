"""Drives the real window with clicks and keys. Tests, benchmarks and screenshots share it."""

import tempfile
import threading
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QMessageBox

from mcviz.gui.control.jobs import Job, Worker
from mcviz.gui.window import Window
from mcviz.render.blackjack.map import MapDrawing
from mcviz.tasks.blackjack.states import INDEX

LEFT = Qt.MouseButton.LeftButton


def rest(milliseconds):
    """Unlike QTest.qWait, this lets the workers run Python."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Driver:
    poll_ms = 4

    def __init__(self, size=(1366, 768), window=None):
        self.window = window or Window()
        self.model, self.session, self.space = self.window.model, self.window.session, self.window.workspace
        self.window.showNormal()
        self.window.resize(*size)
        self.activate()

    def activate(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"timed out; the notice is {self.model.messages.notice}"
            rest(self.poll_ms)
        rest(1)

    def settle(self):
        """Wait for all background work to end."""
        jobs = self.model.findChildren(Job)
        self.until(
            lambda: (
                not (
                    any(job.running for job in jobs)
                    or self.session.navigation.moving
                    or self.window.sharing.busy
                )
            )
        )

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            rest(1)

    def click(self, widget, point=None):
        assert widget.isVisible()
        QTest.mouseClick(widget, LEFT, pos=point or widget.rect().center())
        rest(1)

    def type(self, field, text):
        self.click(field)
        field.setFocus()
        self.press("Ctrl+A", "Backspace")
        QTest.keyClicks(field, text)
        self.press("Return")

    def choose(self, combo, value):
        """Open the list, and pick with the keys."""
        row = combo.findData(value)
        assert row >= 0
        self.click(combo)
        for key in (Qt.Key.Key_Home, *[Qt.Key.Key_Down] * row, Qt.Key.Key_Return):
            QTest.keyClick(combo.view(), key)
        self.activate()

    def menu(self, name):
        """Click a command's entry in its menu."""
        action = self.window.menus.actions[name]
        assert action.isEnabled(), name
        self.pick(next(each for each in action.associatedObjects() if isinstance(each, QMenu)), action)

    def pick(self, menu, action=0):
        """An action, or the entry with that number."""
        menu.popup(QPoint(50, 50))
        action = menu.actions()[action] if isinstance(action, int) else action
        self.click(menu, menu.actionGeometry(action).center())
        if not QApplication.activeModalWidget():
            self.activate()

    def answer_dialog(self, path, replace=None):
        """Type a name. ``replace`` answers the question that follows if the file exists."""
        self.until(lambda: isinstance(QApplication.activeModalWidget(), QFileDialog))
        field = QApplication.activeModalWidget().findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        answered, asking = [], QTimer(interval=5)

        def answer():
            if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
                answered.append(True)
                box.button(QMessageBox.StandardButton["Yes" if replace else "No"]).click()

        asking.timeout.connect(answer)
        asking.start()
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.until(lambda: replace is None or answered, seconds=5)
        asking.stop()
        self.activate()
        self.settle()

    def drop(self, path):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path))])
        how = Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(99, 99), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(99, 99), *how))
        self.settle()

    def open_run(self, run):
        with tempfile.TemporaryDirectory() as folder:
            run.save(Path(folder, "run.mcviz"))
            self.drop(Path(folder, "run.mcviz"))

    def cell(self, state):
        """Where a state's cell is in the maps."""
        for drawing in self.space.maps.sheet.drawings:
            if isinstance(drawing, MapDrawing) and (box := drawing.cell_box(INDEX[state])):
                return (drawing.pos() + box.center()).toPoint()
        raise AssertionError(f"{state} is not on the maps")

    def select(self, state):
        self.click(self.space.maps.sheet.viewport(), self.cell(state))

    def scrub(self, episode):
        track = self.space.timeline.track
        self.click(track, QPoint(round(track.x_of(episode)), 10))

    def go_to(self, episode):
        self.type(self.space.episode_panel.episode, str(episode))
        self.settle()

    def set_method(self, method):
        self.choose(self.space.toolbar.method, method)

    def set_option(self, name, value):
        form = self.space.setup.form
        field = form.fields[name]
        if not field.isVisible():
            self.click(form.more)
        self.type(field, value) if isinstance(field, QLineEdit) else self.choose(field, value)

    def train_to(self, episodes):
        self.type(self.space.setup.limit, str(episodes))
        self.press("Space" if self.window.menus.actions["full speed"].isChecked() else "F")
        self.until(lambda: self.model.run.history.episodes == episodes and not self.model.run.training)
        self.settle()

    def step_to_end(self):
        while not self.session.playback.at_end:
            self.press("Right")

    def close(self):
        assert self.window.close()
        assert not [worker for worker in self.model.findChildren(Worker) if worker.isRunning()]
        assert not [thread for thread in threading.enumerate() if thread.name.startswith("mcviz")]
        assert not [timer for timer in self.model.findChildren(QTimer) if timer.isActive()]
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
