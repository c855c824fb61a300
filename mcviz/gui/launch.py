"""Starting Qt and the window, with a plain message where that cannot work."""

import ctypes
import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mcviz.core.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_INSTALL = "On Debian or Ubuntu, ./run in a checkout installs Qt's libraries; docs/window.md lists them."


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
    interrupted: list[int] = []
    handlers: dict[signal.Signals, Callable[..., object] | int | None] = {}
    app = application()
    for number in (signal.SIGINT, signal.SIGTERM):
        handlers[number] = signal.signal(number, lambda number, frame: interrupted.append(number))
    switch_interval = sys.getswitchinterval()
    try:
        from PySide6.QtCore import QEvent, QTimer

        from mcviz.gui.window import Window

        # Python in a worker (Gymnasium, or the compiler) must hand the interpreter back quickly.
        sys.setswitchinterval(0.0005)
        window = Window()
        window.show()
        window.session.documents.present(subject)
        gc.freeze()  # What is loaded by now lives for good, and would make each full collection a stutter.
        # Python handles signals only while it runs, which this timer ensures.
        watch = QTimer(window, interval=100)
        watch.timeout.connect(lambda: window.quit_now() if interrupted else None)
        watch.start()
        app.exec()
        watch.stop()
        window.deleteLater()
        app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    finally:
        gc.unfreeze()
        sys.setswitchinterval(switch_interval)
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 128 + interrupted[0] if interrupted else 0


def show_subject(subject: Any, **options: Any) -> None:
    """``mcviz.show``. What cannot be read is raised here, before a window opens."""
    from mcviz import api
    from mcviz.core.runfile import SUFFIX
    from mcviz.grading import Report

    if isinstance(subject, str | os.PathLike) and Path(subject).suffix.lower() == SUFFIX:
        subject = api.load(subject)
    if isinstance(subject, api.Run):
        subject = subject.history
    elif not isinstance(subject, Report):
        subject = api.check(subject, **options)
    if launch(subject):
        raise KeyboardInterrupt


def main() -> None:
    """``mcviz-gui [FILE]``"""
    try:
        sys.exit(launch(*sys.argv[1:2]))
    except InputError as error:
        sys.exit(f"Error: {error}")
