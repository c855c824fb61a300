"""The figures in the header, the inspector and the lessons, as a student reads them."""

import re

import numpy as np
import pytest

import mcviz
from mcviz import INDEX, STATES
from mcviz.render.theme import MISMATCH
from mcviz.tasks.blackjack.states import IN_BOOK
from tests.gui.sight import Axes, find, map_cells, matching, number, pixels, prose, row_of, words


def standing(app, label):
    """The header's figure above that label."""
    painted = words(app.space.toolbar)
    (name,) = [word for word in painted if word.text.startswith(label)]
    return min((word for word in painted if word.y < name.y - 12), key=lambda word: abs(word.x - name.x)).text


def test_the_greedy_return_and_the_exploring_one_are_both_named(app):
    run = mcviz.train("on-policy", "2M")
    app.open_run(run)
    assert number(standing(app, "a hand, greedy; best −0.0431")) == pytest.approx(-0.044, abs=0.002)
    assert number(standing(app, "a hand, ε-soft")) == pytest.approx(-0.080, abs=0.002)
    app.press("3")
    sheet = app.space.curves.sheet
    picture, chart = pixels(sheet), [word for word in words(sheet) if word.x > sheet.width() / 2]
    key, score = find(chart, "ε-soft"), run.curve[-10]
    colour = app.model.viewpoint.look.theme.series[4]
    assert matching(picture[round(key.y), round(key.x) - 90 : round(key.x)], colour).any()
    assert Axes(chart).has(picture, score.episodes, score.played_return, colour)


def test_the_header_fits_a_small_projector(reopen):
    app = reopen(size=(1024, 768))
    app.open_run(mcviz.train("off-policy-control", "10M"))
    assert app.window.width() == 1024
    assert standing(app, "behaviour") == "−0.3942"
    assert standing(app, "episodes") == "10,000,000"
    app.press("F5")
    app.window.resize(1024, 768)  # The offscreen screen is tiny.
    assert find(words(app.space.toolbar), "Step")


def test_the_error_of_one_start_state_says_so(app):
    run = mcviz.train("prediction", "100k", starts="13,2,1")
    app.open_run(run)
    assert standing(app, "error of V(soft 13 v 2)") == f"{abs(run.v - run.target.v)[INDEX[13, 2, 1]]:.4f}"
    assert "Error of V(soft 13 v 2) against exact" in prose(app.space.curves)


def test_with_a_constant_step_no_verdict_goes_against_its_numbers(app):
    run = mcviz.train("on-policy", "50k", alpha=0.01)
    app.open_run(run)
    verdicts = set()
    for state in np.flatnonzero(IN_BOOK & ~np.isnan(run.q).any(axis=1))[::3]:
        app.select(STATES[state])
        painted = words(app.space.inspector.sheet)
        rows = [list(map(number, row_of(painted, name))) for name in ("95% from", "Estimate", "to")]
        assert (np.diff(rows, axis=0) >= 0).all()
        pattern = r"(Settled|Too close to call): it (hits|sticks).* is (\S+) to (\S+)\."
        verdict, action, low, high = re.search(pattern, prose(app.space.inspector)).groups()
        assert (verdict == "Settled") == (number(low) * number(high) > 0)
        assert number(high) > 0 if action == "hits" else number(low) < 0
        verdicts.add((verdict, action))
    assert len(verdicts) >= 3


def test_with_decay_the_exact_value_for_the_present_epsilon_stands_beside_the_limit(app):
    app.open_run(mcviz.train("on-policy", "15M", epsilon=0.2, decay="1M"))
    painted = words(app.space.inspector.sheet)
    now = mcviz.solve(epsilon=0.1).q[INDEX[16, 10, 0]]
    assert list(map(number, row_of(painted, "Exact, ε 0.1"))) == pytest.approx(now, abs=5e-4)
    assert list(map(number, row_of(painted, "Exact, ε → 0"))) == pytest.approx([-0.5758, -0.5693], abs=5e-4)
    assert "it sticks, as it should for this ε." in prose(app.space.inspector)
    app.press("X")
    assert "Exact" not in prose(app.space.inspector)


def test_with_decay_the_chart_draws_the_exact_value_rising_to_its_limit(app):
    app.open_run(mcviz.train("on-policy", "1M", epsilon=0.8, decay=1000))
    app.select((13, 10, 1))
    app.press("6")
    sheet, state = app.space.inspector.sheet, INDEX[13, 10, 1]
    picture, axes = pixels(sheet), Axes([word for word in words(sheet) if word.x > sheet.width() / 2])
    early, limit = mcviz.solve(epsilon=0.8).q[state, 1], mcviz.solve().q[state, 1]
    colour = app.model.viewpoint.look.theme.series[1]
    # So early, there is no estimate yet to draw in that colour.
    drawn = [axes.has(picture, 2, value, colour) for value in (early, (early + limit) / 2, limit)]
    assert drawn == [True, False, True]


def test_weighted_sampling_says_that_its_counts_leave_out_visits(app):
    run = mcviz.train("off-policy-control", 3000)
    app.open_run(run)
    tried = {each[:2] for episode in range(1, 200) for each in run.replay(episode).decisions}
    state = next(s for s, action in sorted(tried) if IN_BOOK[s] and action and run.at(200).counts[s, 1] == 0)
    app.go_to(200)
    app.select(STATES[state])
    app.click(app.space.maps.switch.buttons["visits"])
    assert find(words(app.space.inspector), "Visits, W > 0")
    assert find(words(app.space.maps), "visits, W > 0")
    assert "weight" in prose(app.space.inspector)
    assert not re.search("untried|ot visited", prose(app.window))


def test_a_lesson_counts_the_states_that_its_map_marks(app):
    def marks():
        app.settle()
        picture = matching(pixels(app.space.maps.sheet), MISMATCH)
        spots = [(round(cell.y), round(cell.x)) for cell in map_cells(app.space.maps.sheet).values()]
        return sum(picture[y - 4 : y + 4, x - 10 : x + 10].any() for y, x in spots)

    app.press("Alt+3")
    for _ in range(3):
        app.settle()
        app.press("PgDown")
    assert f"No: {marks()} of the 200 states are wrong" in prose(app.space.lesson)
    app.press("PgDown")
    assert f"the map marks only {marks()} states" in prose(app.space.lesson)


def test_opening_a_run_ends_a_lesson_and_shows_its_unusual_options(reopen):
    app = reopen(size=(1024, 768))
    app.press("Alt+3")
    app.settle()
    app.press("0")
    assert app.window.width() == 1024
    app.open_run(mcviz.train("prediction", 100, alpha=0.01))
    assert not app.space.lesson.isVisible()
    assert find(words(app.space.inspector), "Exact")
    assert app.space.setup.form.fields["alpha"].isVisible()
    assert app.space.setup.form.fields["policy"].width() > 140
