"""The real program, in a process of its own."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import mcviz
from mcviz.runs.storage import shelf
from tests.helpers import run_mcviz

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's displays and signals")
HEADLESS = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}

# Runs the command line, and once the window is up, does something to it and says so.
WITH_WINDOW = """
from mcviz.render.application import application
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


TRAIN = (
    "window.session.toggle_full_speed(); "
    "window.model.changed.connect(lambda _: "
    "window.model.run.history.episodes > 10**6 and print(flush=True))"
)
MAIN = "from mcviz.cli import main; main()"


def training(start=MAIN, **options):
    """The program, once it is well into a run."""
    process = subprocess.Popen(
        script(TRAIN, start), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )
    process.stdout.readline()
    return process


def kept_episodes():
    (path,) = shelf.shelved_runs()
    return mcviz.load(path).episodes


def output_of(command):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


@linux_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_at_full_speed_exits_cleanly_and_keeps_the_run(name):
    with training() as process:
        process.send_signal(getattr(signal, name))
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 128 + getattr(signal, name)
    assert "Traceback" not in errors
    assert kept_episodes() > 10**6


def test_a_window_that_is_killed_outright_leaves_its_latest_draft():
    with training("from mcviz.gui.control import keeper; keeper.DRAFT_EVERY_MS = 200; " + MAIN) as process:
        while not shelf.shelved_runs():
            process.stdout.readline()
        process.kill()
    assert mcviz.load(shelf.shelved_runs()[0]).episodes > 0


@pytest.mark.parametrize(
    "last_words",
    [
        "The X11 connection broke (error 1). Did the X11 server die?",
        "The Wayland connection broke. Did the Wayland compositor die?",
    ],
)
def test_qts_word_that_the_display_is_lost_keeps_the_run(last_words):
    action = (
        "window.model.run.history = window.model.run.history.trained(1234); "
        f"from PySide6.QtCore import qWarning; qWarning({last_words!r})"
    )
    result = subprocess.run(script(action, MAIN), capture_output=True, text=True, timeout=60, check=False)
    assert (result.returncode, kept_episodes()) == (1, 1234)
    assert "Earlier runs" in result.stderr


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="needs Xvfb")
def test_the_run_outlives_a_real_x_server():
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], **quiet) as server:
        display = {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        with training(env=os.environ | display) as process:
            server.terminate()
            _, errors = process.communicate(timeout=60)
    if "A system library is missing" in errors:
        pytest.skip("needs Qt's libraries for X11")
    assert (process.returncode, kept_episodes() > 10**6) == (1, True)


@pytest.mark.parametrize(
    "painter", ["render.blackjack.surface.SurfaceDrawing._draw_box", "gui.panels.bars.timeline.Track.x_of"]
)
def test_an_error_while_painting_crashes_nothing(painter):
    action = (
        f"import mcviz; mcviz.{painter} = lambda *_: 1 / 0; window.update(); "
        "window.model.run.history = window.model.run.history.trained(99); "
        "QTimer.singleShot(200, window.close)"
    )
    result = subprocess.run(script(action, MAIN), capture_output=True, text=True, timeout=60, check=False)
    assert (result.returncode, kept_episodes()) == (0, 99)
    assert "ZeroDivisionError" in result.stderr


HOST = """
import mcviz
from PySide6.QtWidgets import QLabel
host = QLabel("host")
host.show()
run = mcviz.train("prediction", 10)
def visit():
    mcviz.show(run)
    print("returned", host.isVisible())
"""
CLOSE_LATER = "QTimer.singleShot(300, lambda: (print('open', window.isVisible()), window.close()))"


def test_show_returns_while_the_callers_own_window_stays_open():
    assert output_of(script(CLOSE_LATER, HOST + "visit()")) == ["open True", "returned True"]


def test_show_waits_inside_a_running_event_loop_and_leaves_that_running():
    start = HOST + (
        "host.hide(); "
        "go_on = lambda: QTimer.singleShot(100, lambda: (print('still running'), app.quit())); "
        "QTimer.singleShot(0, lambda: (visit(), go_on())); app.exec()"
    )
    assert output_of(script(CLOSE_LATER, start)) == ["open True", "returned False", "still running"]


def test_show_off_the_main_thread_is_refused():
    with ThreadPoolExecutor(1) as pool, pytest.raises(mcviz.InputError, match="main thread"):
        pool.submit(mcviz.show, mcviz.train("prediction", 10)).result()


def test_show_opens_a_table_then_a_run_and_returns():
    action = "print(window.model.subject.caption); window.close(); QTimer.singleShot(300, act)"
    start = (
        "import mcviz; run = mcviz.train('on-policy', 50_000); "
        "mcviz.show(dict(zip(mcviz.STATES, run.q))); mcviz.show(run)"
    )
    command = script(action, start, ready="windows[0].isVisible()")
    assert output_of(command) == [
        "Your table, under the book's rules.",
        "On-policy control, ε 0.1, seed 0; after 50,000 episodes.",
    ]
