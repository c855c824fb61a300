import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

import mcviz
from mcviz import INDEX
from mcviz.methods import METHODS
from mcviz.render.blackjack.map import HIT_FILL, STICK_FILL
from mcviz.render.look import Camera
from mcviz.tasks.blackjack.rules import hand_of
from tests.gui.driver import LEFT, rest


@pytest.mark.parametrize("method", METHODS)
def test_stepping_through_a_hand_turns_the_tables_before_into_those_after(app, method):
    app.set_method(method)
    app.train_to(5000)
    history = mcviz.train(method, 5000).history
    app.go_to("1,234")
    app.press("P")
    assert app.model.snapshot.tables.tobytes() == history.at(1233).tables.tobytes()
    assert app.model.viewpoint.look.lit == history.replay(1234).decisions[0].state
    assert not app.model.playhead.frame.moment.hole_up
    app.step_to_end()
    assert app.model.playhead.frame.moment.hole_up
    assert app.model.snapshot.tables.tobytes() == history.at(1234).tables.tobytes()
    app.press(*["Left"] * len(app.model.playhead.frames))
    assert app.model.snapshot.tables.tobytes() == history.at(1233).tables.tobytes()


def test_scrubbing_during_training_shows_the_past_and_leaves_the_run_alone(app):
    app.press("F")
    app.until(lambda: app.model.run.history.episodes > 10**6)
    app.scrub(1000)
    seen_at = app.model.run.history.episodes
    app.until(lambda: app.model.run.history.episodes > seen_at and not app.session.navigation.moving)
    assert app.model.position == 1000
    np.testing.assert_array_equal(app.model.subject.estimates.q, mcviz.train("exploring-starts", 1000).q)
    app.press("End")
    app.until(lambda: app.model.position > seen_at)
    app.press("Space")
    app.settle()
    run = mcviz.train("exploring-starts", app.model.run.history.episodes)
    assert app.model.snapshot.tables.tobytes() == run.history.latest.tables.tobytes()


def test_an_episode_beyond_the_run_is_refused(app):
    app.train_to(100)
    app.go_to("5B")
    assert "no episode 5,000,000,000" in app.window.notice.text.text()
    assert app.model.position == 100


def test_the_maps_are_drawn_in_the_books_orientation(app):
    app.train_to(3_000_000)
    app.press("Right")
    picture = app.space.maps.sheet.viewport().grab().toImage()
    sticks, hits = [(20, 10, 0), (17, 7, 0), (19, 10, 1)], [(12, 9, 0), (17, 7, 1), (14, 1, 0)]
    for states, fill in ((sticks, STICK_FILL), (hits, HIT_FILL)):
        assert {picture.pixelColor(app.cell(state) + QPoint(8, 0)).name() for state in states} == {fill}
    corner, right, above = app.cell((12, 1, 0)), app.cell((12, 10, 0)), app.cell((21, 1, 0))
    assert corner.x() < right.x()
    assert above.y() < corner.y()


def test_clicking_a_cell_inspects_it(app):
    app.train_to(200_000)
    app.select((20, 10, 0))
    card, history = (row[0] for row in app.space.inspector.sheet.figure.rows)
    run, state = mcviz.train("exploring-starts", 200_000), INDEX[20, 10, 0]
    rows = {name: numbers for name, *numbers in card.rows}
    assert app.space.inspector.heading.text() == "Hard 20 v 10"
    assert rows["Estimate"][0] == f"{run.q[state, 0]:+.3f}"
    assert rows["Exact"][0] == "+0.435"
    assert card.verdict == "Settled: it sticks, as it should. Hit minus stick is −1.311 to −1.172."
    assert history.series[1].y[-1] == run.q[state, 1]
    app.select((12, 4, 0))
    assert app.space.inspector.sheet.figure.rows[0][0].verdict.startswith("Too close to call")
    app.press("Shift+Up", "Shift+Right", "A")
    assert app.model.viewpoint.selected == INDEX[13, 5, 1]


def test_playing_a_hand_in_mid_replay_brings_every_panel_to_that_episodes_end(app):
    app.press("PgDown")
    app.settle()
    app.press("D")
    shown = app.space.maps.sheet.figure.rows[0][0].estimates
    np.testing.assert_array_equal(shown.q, mcviz.train("exploring-starts", 1).q)


def test_an_untried_action_is_not_called_close(app):
    app.set_option("starts", "dealt")
    app.train_to(20_000)
    app.select((21, 10, 0))
    assert app.space.inspector.sheet.figure.rows[0][0].verdict == "Hit is untried: it sticks, as it should."


def test_a_surface_turns_with_the_mouse_and_can_be_clicked(app):
    view = app.space.surfaces.sheet.viewport()
    middle = QPoint(view.width() // 4, view.height() * 2 // 3)
    app.click(view, middle)
    assert mcviz.STATES[app.model.viewpoint.selected].usable_ace == 1
    QTest.mousePress(view, LEFT, pos=middle)
    QTest.mouseMove(view, middle + QPoint(60, 0))
    QTest.mouseRelease(view, LEFT, pos=middle + QPoint(60, 0))
    assert app.model.viewpoint.look.camera.azimuth == Camera().azimuth + 30
    QTest.mouseDClick(view, LEFT, pos=middle)
    assert app.model.viewpoint.look.camera == Camera()


def test_finding_the_next_and_the_previous_natural(app):
    app.set_method("on-policy")
    app.train_to(400)
    run = mcviz.train("on-policy", 400)
    naturals = [k for k in range(1, 401) if hand_of(run.replay(k).played.player_cards[:2]).natural]
    app.go_to(naturals[1] + 1)
    app.menu("find NATURAL")
    app.settle()
    assert app.model.position == naturals[2]
    app.press("Shift+F3")
    app.settle()
    assert app.model.position == naturals[1]


def test_a_search_that_cannot_succeed_says_why(app):
    app.train_to(100)
    app.menu("find NATURAL")
    assert app.window.notice.text.text().startswith("A forced start is never a natural")


def test_a_long_search_can_be_cancelled(app):
    app.set_method("prediction")
    app.set_option("source", "gymnasium")
    app.set_option("policy", "stick-12")
    app.train_to(100)
    # A run far too long to search, and one that never busts.
    history = app.model.run.history
    far = type(history.latest)(10**9, history.latest.tables)
    app.session.documents.adopt(type(history)(history.setup, (*history.checkpoints, far)), expendable=True)
    app.go_to(1)
    app.menu("find BUSTS")
    app.until(lambda: app.window.notice.offer.text() == "Cancel")
    app.click(app.window.notice.offer)
    assert not app.session.navigation.moving
    assert app.model.position == 1


def test_a_class_plays_a_hand_without_touching_the_run(app):
    app.train_to(100_000)
    history = app.model.run.history
    app.select((20, 6, 0))
    app.press("Shift+D")
    assert (
        sum(app.model.playhead.shown.played.player_cards),
        app.model.playhead.shown.played.dealer_cards[0],
    ) == (20, 6)
    app.press("H")
    rest(5)
    state, played, agent, optimal, cost = app.space.update_panel.sheet.figure.rows[0][0].rows[0]
    assert (state, played, agent, optimal) == ("hard 20 v 6", "hit", "stick", "stick")
    assert float(cost) > 1.5
    assert app.model.run.history is history
