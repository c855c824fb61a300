"""The loop task in the window, as it is painted."""

from pathlib import Path

import pytest

import mcviz
from mcviz.render.theme import SPOTLIGHT
from mcviz.runs.validation import make_setup
from tests.gui.sight import find, matching, pixels, prose, row_of, words

TABLE = Path(__file__).parents[1] / "homework" / "samples" / "long.csv"


def under(painted, text):
    """The texts below that one, from the top."""
    head = find(painted, text)
    return [
        word.text
        for word in sorted(painted, key=lambda w: w.y)
        if abs(word.x - head.x) < 3 and word.y > head.y
    ]


def test_first_visit_skips_what_every_visit_counts(app):
    app.set_method("prediction")
    app.set_option("task", "loop")
    app.set_option("gamma", "0.5")
    for visit, last_visit, value, count in (
        ("first", "skipped", "0.500", 1),
        ("every", "counts", "0.750", 2),
    ):
        app.set_option("visit", visit)
        app.press("N")
        app.settle()
        app.step_to_end()
        episode = words(app.space.episode_panel.sheet)
        assert under(episode, "t = 0")[1:] == ["G = 0.5", "counts"]
        assert under(episode, "t = 1")[1:] == ["G = 1", last_visit]
        assert ("skipped" in prose(app.space.update_panel)) == (visit == "first")
        assert under(words(app.space.surfaces.sheet), f"V(s) = {value}") == ["exact 0.182", f"N = {count}"]


def test_the_diagram_writes_each_actions_numbers_under_its_own_arrow(app):
    run = mcviz.train("on-policy", 5000, task="loop", gamma=0.9)
    app.open_run(run)
    painted = words(app.space.surfaces.sheet)
    state = find(painted, "s")
    for action, name, side in ((0, "right", 1), (1, "left", -1)):
        estimate = f"Q({name}) = {run.q[0, action]:.3f}"
        count = run.estimates.counts[0, action]
        assert under(painted, estimate) == [f"exact {run.target.q[0, action]:.3f}", f"N = {count:,.0f}"]
        assert min(side * (find(painted, text).x - state.x) for text in (name, estimate)) > 0
    assert under(painted, "left") == ["greedy"]
    assert under(painted, "10%: out") == ["reward +1"]
    app.press("X")
    assert prose(app.space.surfaces).count("exact ?") == 3


def test_the_action_being_taken_is_lit_and_nothing_later_is_given_away(app):
    app.open_run(mcviz.train("prediction", 1, task="loop"))
    app.press("Left", *["Left"] * len(app.model.playhead.frames))
    sheet = app.space.surfaces.sheet
    left_of_state = slice(round(find(words(sheet), "left").x))
    assert not matching(pixels(sheet), SPOTLIGHT, 8)[:, left_of_state].any()
    assert "t = 1" not in prose(app.space.episode_panel)
    app.press("Right")
    assert matching(pixels(sheet), SPOTLIGHT, 8)[:, left_of_state].any()


def test_a_long_episode_scrolls_to_the_step_at_hand(app):
    app.open_run(mcviz.train("prediction", 6, task="loop"))
    assert len(app.model.playhead.replay.decisions) == 51
    assert find(words(app.space.episode_panel.sheet), "t = 0")
    app.press(*["Left"] * 43)
    painted, t = words(app.space.episode_panel.sheet), app.model.playhead.frame.remark.event.t
    assert t > 10
    assert under(painted, f"t = {t}")[1] == "G = 1"
    assert row_of(words(app.space.update_panel.sheet), str(t))[:2] == ["state s, left", "1"]


def test_what_belongs_to_blackjack_is_offered_only_there(app):
    def offered():
        names = ("practise", "hit", "wireframe", "low sums", "map error", "find BUSTS", "find REVISITS")
        form = app.space.setup.form
        actions = [app.window.menus.actions[name].isVisible() for name in names]
        return [app.space.maps.isVisible(), form.fields["starts"].isVisible(), *actions]

    app.select((20, 10, 1))
    app.set_option("task", "loop")
    assert offered() == [False] * 8 + [True]
    assert "Play a hand" not in prose(app.window)
    app.press("Esc", "D", "Shift+Up", "A", "2")
    assert (app.space.inspector.heading.text(), app.model.playhead.practising) == ("State s", False)
    app.drop(TABLE)
    assert find(words(app.space.maps), "No usable ace")
    app.press("Ctrl+W")
    assert app.space.inspector.heading.text() == "State s"
    app.set_option("task", "blackjack")
    assert offered() == [True] * 8 + [False]


def test_changing_the_task_keeps_the_settings_that_still_make_sense(app):
    app.set_method("td0")
    for option in (("policy", "stick-17"), ("gamma", "0.9"), ("rules", "plain"), ("task", "loop")):
        app.set_option(*option)
    assert app.model.run.setup == make_setup("td0", task="loop", gamma=0.9)
    assert app.space.setup.form.fields["alpha"].text() == "0.01"
    app.set_option("alpha", "1/N")
    app.set_option("seed", "3")
    assert app.model.run.setup.describe() == "TD(0), loop task, policy left, γ 0.9, seed 3"


def test_monte_carlo_is_compared_with_td_on_either_task(app):
    app.press("Ctrl+3")
    line_up = app.space.line_up
    app.choose(line_up.preset, "td-control")
    for task, shown in (("blackjack", "3. No usable ace"), ("loop", "greedy")):
        app.choose(line_up.form.fields["task"], task)
        app.type(line_up.episodes, "2000")
        app.settle()
        assert app.model.results.comparison.csv() == mcviz.compare("td-control", 2000, task=task).csv()
        app.click(app.space.comparison.switch.buttons["policies"])
        assert shown in prose(app.space.comparison.sheet)


@pytest.mark.parametrize("method", ["td0", "off-policy-control"])
def test_everything_exports(app, tmp_path, method):
    app.open_run(mcviz.train(method, 5, task="loop"))
    for name in ("surfaces.csv", "curves.svg", "hand.pdf", "update.csv", "inspector.csv"):
        app.menu(f"export {name.partition('.')[0]}")
        app.answer_dialog(tmp_path / name)
        assert app.window.notice.text.text() == f"Exported {name}."
    for name in ("learning", "hand"):
        app.menu(f"{name} gif")
        app.answer_dialog(tmp_path / name)
        assert app.window.notice.text.text() == f"Exported {name}.gif."


def test_a_discount_set_for_the_loop_does_not_follow_to_blackjack(app):
    app.open_run(mcviz.train("sarsa", 5, task="loop", gamma=0.9, epsilon=0.3))
    app.set_option("task", "blackjack")
    assert app.model.run.setup == make_setup("sarsa", epsilon=0.3)


def test_td0_shows_no_empty_q(app):
    app.click(app.space.surfaces.switch.buttons["all"])
    for task in ("blackjack", "loop"):
        app.open_run(mcviz.train("td0", 5000, task=task))
        assert "Q" not in prose(app.space.surfaces) + prose(app.space.inspector)
        assert len(row_of(words(app.space.inspector.sheet), "Visits")) == 1
        assert app.space.curves.isVisible()
