"""The real program, in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

from mcviz.gui import storage
from tests.helpers import run_mcviz

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's displays and signals")
HEADLESS = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}

# Runs the command line, and once the window is up, does something to it and says so.
WITH_WINDOW = """
from mcviz.gui.launch import application
app = application()
from PySide6.QtCore import QTimer
def act():
    windows = [each for each in app.topLevelWidgets() if hasattr(each, "session")]
    if not windows or not ({ready}):
        return QTimer.singleShot(10, act)
    window = windows[0]
    {action}
QTimer.singleShot(0, act)
{start}
"""


def script(action, start, ready="True"):
    return [sys.executable, "-c", WITH_WINDOW.format(action=action, start=start, ready=ready)]


@linux_only
@pytest.mark.parametrize(
    ("display", "message"), [({}, "no display"), ({"QT_QPA_PLATFORM": "none"}, "cannot connect")]
)
def test_without_a_display_the_message_is_plain(display, message):
    environment = {name: value for name, value in os.environ.items() if name not in HEADLESS}
    result = run_mcviz(env=environment | display)
    assert result.returncode in (1, 2)
    assert message in result.stderr
    assert "Traceback" not in result.stderr


@linux_only
def test_ctrl_c_at_full_speed_exits_cleanly_and_keeps_the_run():
    action = (
        "window.session.toggle_full_speed(); "
        "window.model.changed.connect(lambda _: window.model.history.episodes > 10**6 and print(flush=True))"
    )
    command = script(action, "from mcviz.cli import main; main()")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert len(storage.shelved_runs()) == 1


def test_show_opens_a_table_then_a_run_and_returns():
    action = "print(window.model.caption); window.close(); QTimer.singleShot(300, act)"
    start = (
        "import mcviz; run = mcviz.train('on-policy', 50_000); "
        "mcviz.show(dict(zip(mcviz.STATES, run.q))); mcviz.show(run)"
    )
    command = script(action, start, ready="windows[0].isVisible()")
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True)
    assert result.stdout.splitlines() == [
        "table, sab rules.",
        "On-policy control, ε 0.1, seed 0; after 50,000 episodes.",
    ]
