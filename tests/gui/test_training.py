import numpy as np
import pytest
from PySide6.QtCore import QThread

import mcviz
from mcviz.core.history import History
from mcviz.core.methods import METHODS
from mcviz.core.sources.builtin import BuiltinSource
from tests.gui.driver import rest


def tables(run):
    return run.history.latest.tables.tobytes()


@pytest.mark.parametrize("method", METHODS)
def test_the_window_learns_what_the_engine_does(app, method):
    app.set_method(method)
    app.train_to(30_000)
    run = mcviz.train(method, 30_000)
    assert app.model.snapshot.tables.tobytes() == tables(run)
    np.testing.assert_array_equal(app.space.surfaces.sheet.figure.rows[0][0].values, run.v)
    assert app.space.curves.sheet.figure.rows[0][0].series[0].y[-1] == pytest.approx(run.score.error)


def test_one_click_deals_a_hand_and_later_speeds_up(app):
    app.click(app.space.toolbar.train)
    app.until(lambda: app.model.playing)
    assert (app.model.replay.episode, app.space.toolbar.train.text()) == (1, "Pause")
    app.press("Space", "N", "N")
    app.settle()
    assert app.model.history.episodes == 3
    app.press("Space")
    app.until(lambda: app.model.history.episodes > 6)
    assert app.model.live


def test_pausing_often_changes_nothing(app):
    app.press("F")
    for _ in range(4):
        before = app.model.history.episodes
        app.until(lambda before=before: app.model.history.episodes > before)
        app.press("Space", "Space")
    app.press("Space")
    app.settle()
    paused_at = app.model.history.episodes
    rest(60)
    assert app.model.history.episodes == paused_at
    assert app.model.snapshot.tables.tobytes() == tables(mcviz.train("exploring-starts", paused_at))


def test_training_runs_in_a_worker_thread(app, monkeypatch, qapp):
    threads, train = set(), BuiltinSource.train

    def noting(*arguments):
        threads.add(QThread.currentThread() is qapp.thread())
        train(*arguments)

    monkeypatch.setattr(BuiltinSource, "train", noting)
    app.train_to(1000)
    assert threads == {False}


def test_gymnasium_trains_and_replays(app):
    app.set_option("source", "gymnasium")
    app.train_to(600)
    app.go_to(321)
    run = mcviz.train("exploring-starts", 600, source="gymnasium")
    assert app.model.history.latest.tables.tobytes() == tables(run)
    assert app.model.replay.as_json() == run.replay(321).as_json()


def test_an_impossible_setting_is_explained_in_place_and_keeps_the_run(app):
    app.set_method("off-policy-prediction")
    app.train_to(100)
    app.set_option("behaviour", "stick-17")
    problem = app.space.setup.form.problem
    assert problem.isVisible()
    assert "does not cover" in problem.text()
    assert not app.space.toolbar.train.isEnabled()
    assert app.model.history.episodes == 100
    app.set_option("behaviour", "epsilon-greedy")
    app.set_option("epsilon", "7")
    assert "from 0 to 1" in problem.text()
    app.set_option("epsilon", "0,25")
    assert (problem.isVisible(), app.model.setup.epsilon) == (False, 0.25)


def test_a_worker_error_shows_in_the_window(app, monkeypatch):
    app.settle()

    def fail(*arguments):
        raise MemoryError("no room")

    monkeypatch.setattr(History, "continued", fail)
    app.press("F")
    app.until(app.window.notice.isVisible)
    assert "no room" in app.window.notice.text.text()
    app.until(lambda: not app.model.training)


def test_closing_at_full_speed_keeps_the_run_for_the_next_launch(reopen):
    app = reopen()
    app.press("F")
    app.until(lambda: app.model.history.episodes > 10**6)
    history = app.model.history
    app = reopen()
    app.session.documents.present(None)
    app.until(app.window.notice.isVisible)
    app.click(app.window.notice.offer)
    app.settle()
    assert app.model.snapshot.tables.tobytes() == history.latest.tables.tobytes()
