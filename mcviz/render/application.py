"""Starting Qt, with a plain message where that cannot work."""

import ctypes
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from mcviz.common.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtCore import QtMsgType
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
            "There is no display to open the window on. mcviz.plot and the other commands need none."
        )
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        raise InputError(f"A system library is missing: {error}. {_INSTALL}") from error


def _exit_if_fatal(kind: "QtMsgType", context: object, message: str) -> None:
    if kind.name == "QtFatalMsg":
        names = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
        display = ", ".join(f"{name}={os.environ[name]}" for name in names if name in os.environ)
        print(f"Error: Qt cannot connect to the display ({display}).", file=sys.stderr, flush=True)
        os._exit(1)
