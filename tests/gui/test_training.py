import numpy as np
import pytest
from PySide6.QtCore import QThread

import mcviz
from mcviz.engine.learner import Learner
from mcviz.methods import METHODS
from mcviz.runs.history import History
from mcviz.tasks.blackjack.states import INDEX
from tests.gui.driver import rest
from tests.gui.sight import map_cells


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
    app.until(lambda: app.model.playhead.playing)
    assert (app.model.playhead.replay.episode, app.space.toolbar.train.text()) == (1, "Pause")
    app.press("Space", "N", "N")
    app.settle()
    assert app.model.run.history.episodes == 3
    app.press("Space")
    app.until(lambda: app.model.run.history.episodes > 6)
    assert app.model.run.live


def test_pausing_often_changes_nothing(app):
    app.press("F")
    for _ in range(4):
        before = app.model.run.history.episodes
        app.until(lambda before=before: app.model.run.history.episodes > before)
        app.press("Space", "Space")
    app.press("Space")
    app.settle()
    paused_at = app.model.run.history.episodes
    rest(60)
    assert app.model.run.history.episodes == paused_at
    assert app.model.snapshot.tables.tobytes() == tables(mcviz.train("exploring-starts", paused_at))


def test_training_runs_in_a_worker_thread(app, monkeypatch, qapp):
    threads, train = set(), Learner.train

    def noting(*arguments):
        threads.add(QThread.currentThread() is qapp.thread())
        train(*arguments)

    monkeypatch.setattr(Learner, "train", noting)
    app.train_to(1000)
    assert threads == {False}


def test_gymnasium_trains_and_replays(app):
    app.set_option("source", "gymnasium")
    app.train_to(600)
    app.go_to(321)
    run = mcviz.train("exploring-starts", 600, source="gymnasium")
    assert app.model.run.history.latest.tables.tobytes() == tables(run)
    assert app.model.playhead.replay.as_json() == run.replay(321).as_json()


def test_a_run_starts_from_random_values_and_its_map_shows_the_policy_that_they_give(app):
    app.set_method("on-policy")
    app.set_option("initial", "random")
    run = mcviz.train("on-policy", 500, initial="random")
    letters = {state: cell.text for state, cell in map_cells(app.space.maps.sheet).items()}
    assert letters == {state: "SH"[int(run.at(0).policy[INDEX[state]])] for state in letters}
    app.train_to(500)
    assert app.model.snapshot.tables.tobytes() == tables(run)


def test_an_impossible_setting_is_explained_in_place_and_keeps_the_run(app):
    app.set_method("off-policy-prediction")
    app.train_to(100)
    app.set_option("behaviour", "stick-17")
    problem = app.space.setup.form.problem
    assert problem.isVisible()
    assert "does not cover" in problem.text()
    assert not app.space.toolbar.train.isEnabled()
    assert app.model.run.history.episodes == 100
    app.set_option("behaviour", "epsilon-greedy")
    app.set_option("epsilon", "7")
    assert "from 0 to 1" in problem.text()
    app.set_option("epsilon", "0,25")
    assert (problem.isVisible(), app.model.run.setup.epsilon) == (False, 0.25)


def test_a_worker_error_shows_in_the_window(app, monkeypatch):
    app.settle()

    def fail(*arguments):
        raise MemoryError("no room")

    monkeypatch.setattr(History, "continued", fail)
    app.press("F")
    app.until(app.window.notice.isVisible)
    assert "no room" in app.window.notice.text.text()
    app.until(lambda: not app.model.run.training)


def test_closing_at_full_speed_keeps_the_run_for_the_next_launch(reopen):
    app = reopen()
    app.press("F")
    app.until(lambda: app.model.run.history.episodes > 10**6)
    history = app.model.run.history
    app = reopen()
    app.session.documents.present(None)
    app.until(app.window.notice.isVisible)
    app.click(app.window.notice.offer)
    app.settle()
    assert app.model.snapshot.tables.tobytes() == history.latest.tables.tobytes()
