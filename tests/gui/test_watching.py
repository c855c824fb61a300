"""The window on someone's own loop: fed through a real pipe, and in a real process."""

import os
import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest

import mcviz
from mcviz.homework.watched.relay import Feed
from mcviz.runs.recorded.tape import piece_after
from mcviz.runs.storage import shelf
from tests.gui.sight import words
from tests.homework.loops import Learner, watched
from tests.homework.programs import Program

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's displays and signals")


class Piped:
    """A learner whose window is the test's own."""

    def __init__(self, app):
        self.app, self.learner = app, Learner()
        reading, writing = os.pipe()
        self.pipe, self.sent = os.fdopen(writing, "wb", buffering=0), self.learner.env._logbook.evidence()
        pickle.dump(self.learner.env._auditor._brief, self.pipe)
        self.feed = Feed(os.fdopen(reading, "rb"))
        app.session.present(self.feed)

    def play(self, hands, **how):
        self.learner.play(hands, **how)
        self.send()

    def send(self):
        now = self.learner.env._logbook.evidence()
        pickle.dump(now._replace(tape=piece_after(self.sent.tape, now.tape)), self.pipe)
        self.sent = now
        self.app.until(lambda: self.feed.evidence.tape.episodes == now.tape.episodes)

    def end(self):
        self.learner.env.close()
        self.send()
        self.pipe.close()
        self.app.until(lambda: not self.app.model.run.loop_is_busy)


@pytest.fixture
def loop(app):
    piped = Piped(app)
    yield piped
    piped.pipe.close()


def painted(panel):
    return " ".join(word.text for word in words(panel.sheet.viewport()))


def drawn_values(app):
    return np.nan_to_num(app.space.maps.sheet.drawings[0].plot.estimates.q)


def shown_text(value):
    return f"{value:+.3f}".replace("-", "−")


def test_their_loop_grows_live_and_the_window_jumps_to_its_mistake(app, loop):
    verdict = app.space.verdict
    assert "Waiting for your loop" in painted(app.space.episode_panel)
    assert not app.space.toolbar.train.isVisible()
    loop.play(600)
    app.until(lambda: verdict.word.text() == "Right so far")
    assert not verdict.jump.isVisible()
    assert app.model.playhead.playing
    loop.play(1)
    before = loop.learner.as_array()
    loop.play(1, step=lambda state, action: 0.37)
    after = loop.learner.as_array()
    loop.play(300)
    app.until(verdict.jump.isVisible)
    assert "first wrong update is in hand 602" in verdict.text.toPlainText()

    app.click(verdict.jump)
    app.until(lambda: app.space.episode_panel.episode.text() == "602")
    state, action = loop.learner.hands[601][2][-1]
    place = mcviz.INDEX[state], action
    returns = [G for _, _, steps, G in loop.learner.hands[:602] if (state, action) in steps]
    row = " ".join(map(shown_text, (before[place], np.mean(returns), after[place])))
    assert row in painted(app.space.update_panel)
    assert app.model.viewpoint.selected == place[0]
    assert np.array_equal(drawn_values(app), after)
    app.press("Left")
    assert app.space.update_panel.heading.text() == "The method's update"
    assert np.array_equal(drawn_values(app), before)

    loop.play(200)
    app.until(lambda: app.model.run.history.episodes > 1000)
    assert app.model.position == 602
    app.press("End")
    loop.end()
    assert np.array_equal(drawn_values(app), loop.learner.as_array())
    assert (verdict.word.text(), app.space.episode_panel.episode.text()) == ("Failed", "1,102")


def test_it_cannot_be_trained_and_goes_on_behind_a_lesson(app, loop):
    loop.play(300)
    app.until(lambda: app.model.run.history.episodes == 299)
    app.press("Space", "F", "N", "Ctrl+R", "Ctrl+Right")
    assert (app.model.run.history.episodes, app.model.messages.notice) == (299, None)
    app.menu("lesson 1")
    app.until(lambda: app.model.lesson.step)
    loop.play(200)
    app.until(lambda: (aside := app.session.documents.keeper.aside) and aside.episodes == 499)
    app.pick(app.window.menus.submenus["Earlier runs"])
    loop.play(100)
    loop.end()
    app.until(lambda: app.model.run.history.episodes == 600)


def test_a_saved_recording_scrubs_and_replays_like_any_run(app, tmp_path):
    env = watched(Program("prediction", learns_v=True), 3000, named=False)
    app.open_run(env.run)
    assert "nothing is checked" in app.space.verdict.text.toPlainText()
    app.scrub(100)
    app.settle()
    assert app.model.position == 100
    assert np.array_equal(app.space.surfaces.sheet.drawings[0].plot.values, env.run.at(100).v, equal_nan=True)
    (change, *_) = env.run.replay(100).as_json()["yours"]
    assert shown_text(change["after"]) in painted(app.space.update_panel)
    assert "method" not in painted(app.space.update_panel)
    app.press("Ctrl+S")
    app.answer_dialog(tmp_path / "again.mcviz")
    assert mcviz.load(tmp_path / "again.mcviz").replay(77).as_json() == env.run.replay(77).as_json()
    app.press("Ctrl+W")
    app.settle()
    assert app.space.toolbar.train.isVisible()
    assert app.space.setup.isVisible()


SCRIPT = """
from tests.homework.loops import Learner
learner = Learner(window=True)
print(learner.env._relay.process.pid, flush=True)
learner.play(400)
input()
learner.play(400)
print("done")
"""


def start_script(**environment):
    script = subprocess.Popen(
        [sys.executable, "-c", SCRIPT],
        cwd=Path(__file__).parents[2],
        env={name: value for name, value in (os.environ | environment).items() if value},
        text=True,
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
    )
    return script, psutil.Process(int(script.stdout.readline()))


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def close(window):
    """Once it is checking, so that it has all its helpers."""
    wait_for(lambda: len(window.children()) == 2)
    family = [window, *window.children()]
    window.send_signal(signal.SIGTERM)
    wait_for(lambda: all(map(is_gone, family)))


@linux_only
def test_the_window_outlives_the_script_and_then_leaves_nothing_but_the_recording():
    script, window = start_script()
    assert script.communicate("\n", timeout=90) == ("done\n", "")
    assert not is_gone(window)
    close(window)
    assert mcviz.load(shelf.shelved_runs()[0]).episodes == 800


@linux_only
def test_the_script_outlives_the_window():
    script, window = start_script()
    close(window)
    assert script.communicate("\n", timeout=90) == ("done\n", "")


@linux_only
def test_with_no_display_the_loop_runs_and_is_told_why():
    script, window = start_script(DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    out, errors = script.communicate("\n", timeout=90)
    assert (script.returncode, out, errors.count("\n")) == (0, "done\n", 1)
    assert "has no window. There is no display" in errors
    assert is_gone(window)
