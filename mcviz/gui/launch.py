"""Starting Qt and the window, with a plain message where that cannot work."""

import ctypes
import gc
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcviz.core.errors import InputError
from mcviz.core.stopping import held_signals

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from mcviz.gui.window import Window

_INSTALL = "On Debian or Ubuntu, ./run in a checkout installs Qt's libraries; docs/window.md lists them."
_DISPLAY_LOST = re.compile("The (X11|Wayland) connection (broke|experienced a fatal error)")


def application(offscreen: bool = False) -> "QApplication":
    """The Qt application, made if there is none. Qt's own way to fail here is to abort."""
    os.environ.setdefault("PYQTGRAPH_QT_LIB", "PySide6")
    os.environ.setdefault("QT_API", "pyside6")
    try:
        from PySide6.QtCore import QLibraryInfo, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"Qt cannot be loaded: {error}. {_INSTALL}") from error
    if isinstance(existing := QApplication.instance(), QApplication):
        return existing
    if existing:
        raise InputError("This program has a Qt application without widgets. Make it a QApplication.")
    linux = sys.platform == "linux"
    if linux and not offscreen:
        _check_display(Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)))
    previous = qInstallMessageHandler(_exit_if_fatal)
    # Elsewhere the usual platform needs no display, and the offscreen one finds no fonts.
    app = QApplication(["mcviz", *(["-platform", "offscreen"] if linux and offscreen else [])])
    qInstallMessageHandler(previous)
    app.setStyle("Fusion")
    return app


def _check_display(plugins: Path) -> None:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if platform not in ("", "xcb") or (not platform and os.environ.get("WAYLAND_DISPLAY")):
        return
    if not os.environ.get("DISPLAY"):
        raise InputError(
            "There is no display to open the window on. The other commands need none; see mcviz --help."
        )
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        raise InputError(f"A system library is missing: {error}. {_INSTALL}") from error


def _exit_if_fatal(kind: Any, context: object, message: str) -> None:
    if kind.name == "QtFatalMsg":
        names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        display = ", ".join(f"{name}={os.environ[name]}" for name in names if name in os.environ)
        print(f"Error: Qt cannot connect to the display ({display}).", file=sys.stderr, flush=True)
        os._exit(1)


def launch(subject: object = None) -> int:
    """Show the window until it closes, on a path, a history or a report. Returns the exit status."""
    app = application()
    with held_signals() as received:
        from PySide6.QtCore import QEvent, QEventLoop, QTimer

        from mcviz.gui.window import Window

        window = Window()
        # A loop of its own ends with this window, whatever other windows or loops the program has.
        loop = QEventLoop()
        window.closed.connect(loop.quit)
        # Python handles signals only while it runs, which this timer ensures.
        watch = QTimer(window, interval=100)
        watch.timeout.connect(lambda: window.quit_now() if received else None)
        watch.start()
        try:
            with _keeping_the_run(window):
                window.show()
                window.session.documents.present(subject)
                with _tuned_for_smoothness():
                    loop.exec()
        finally:
            watch.stop()
            if window.isVisible():  # After an error, or because the calling program has ended all its loops.
                window.quit_now()
        window.deleteLater()
        app.sendPostedEvents(window, QEvent.Type.DeferredDelete)
    return 128 + received[0] if received else 0


@contextmanager
def _tuned_for_smoothness() -> Iterator[None]:
    usual = sys.getswitchinterval()
    # Python in a worker (Gymnasium, or the compiler) must hand the interpreter back quickly.
    sys.setswitchinterval(0.0005)
    gc.freeze()  # What is loaded by now lives for good, and would make each full collection a stutter.
    try:
        yield
    finally:
        gc.unfreeze()
        sys.setswitchinterval(usual)


@contextmanager
def _keeping_the_run(window: "Window") -> Iterator[None]:
    """When the display goes, Qt ends the process at once. Its last message is the only warning."""
    from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler

    def on_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg or _DISPLAY_LOST.match(message):
            try:
                problem = window.session.documents.keeper.shelve_everything()
                kept = problem or "Any run is under File > Earlier runs."
                print(f"Error: {message} {kept}", file=sys.stderr, flush=True)
            finally:
                os._exit(1)
        if callable(previous):
            previous(kind, context, message)
        else:
            print(message, file=sys.stderr)

    previous = qInstallMessageHandler(on_message)
    try:
        yield
    finally:
        qInstallMessageHandler(previous)


def show_subject(subject: Any, **options: Any) -> None:
    """``mcviz.show``. What cannot be read is raised here, before a window opens."""
    from mcviz import api
    from mcviz.core.runfile import is_run_file
    from mcviz.grading import Report

    if threading.current_thread() is not threading.main_thread():
        raise InputError("mcviz.show must be called from the main thread, since Qt's windows live there.")
    if isinstance(subject, str | os.PathLike) and is_run_file(subject):
        subject = api.load(subject)
    if isinstance(subject, api.Run):
        subject = subject.history
    elif not isinstance(subject, Report):
        subject = api.check(subject, **options)
    if status := launch(subject):
        signal.raise_signal(status - 128)  # The run is safe now, and the signal was meant for the caller.


def main() -> None:
    """``mcviz-gui [FILE]``"""
    try:
        sys.exit(launch(*sys.argv[1:2]))
    except InputError as error:
        sys.exit(f"Error: {error}")
