"""Showing the window until it closes, and keeping its run however it ends."""

import gc
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from mcviz.common.errors import InputError
from mcviz.common.stopping import held_signals
from mcviz.render.application import application

if TYPE_CHECKING:
    from mcviz.gui.window import Window

_DISPLAY_LOST = re.compile("The (X11|Wayland) connection (broke|experienced a fatal error)")


def launch(subject: object = None, layout: str | None = None) -> int:
    """Show the window until it closes, on a path, history, report or feed. Returns the exit status."""
    app = application()
    with held_signals() as received:
        from PySide6.QtCore import QEvent, QEventLoop, QTimer

        from mcviz.gui.window import Window

        window = Window()
        # A loop of its own ends with this window, whatever other windows or loops the program has.
        loop = QEventLoop()
        window.closed.connect(loop.quit)

        def quit_if_told() -> None:
            if received:
                window.quit_now()

        # Python handles signals only while it runs, which this timer ensures.
        watch = QTimer(window, interval=100)
        watch.timeout.connect(quit_if_told)
        watch.start()
        try:
            with _keeping_the_run(window):
                window.show()
                window.session.present(subject, layout)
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


def show_subject(subject: object, rules: str | None, gamma: float | None, layout: str | None) -> None:
    """``mcviz.show``. What cannot be read is raised here, before a window opens."""
    from mcviz.homework.report import Report
    from mcviz.notebook.drawable import as_result
    from mcviz.runs.run import Run

    if threading.current_thread() is not threading.main_thread():
        raise InputError("mcviz.show must be called from the main thread, since Qt's windows live there.")
    result = as_result(subject, rules, gamma, layout)
    if not isinstance(result, Run | Report):
        raise InputError("mcviz.show takes a run, a report or a table. For this, use mcviz.plot.")
    if status := launch(result.history if isinstance(result, Run) else result):
        signal.raise_signal(status - 128)  # The run is safe now, and the signal was meant for the caller.


def main() -> None:
    """``mcviz-gui [FILE]``"""
    try:
        sys.exit(launch(*sys.argv[1:2]))
    except InputError as error:
        sys.exit(f"Error: {error}")
