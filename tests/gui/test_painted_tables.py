"""Surfaces, maps and charts, read off the screen by their own axis labels."""

import numpy as np
import pytest

import mcviz
from mcviz import INDEX
from mcviz.common.counts import parse_count
from mcviz.render.blackjack.map import HIT_FILL, STICK_FILL
from mcviz.render.ramps import ramp
from mcviz.render.theme import MISMATCH
from mcviz.tasks.views import MapMode
from tests.gui.sight import Axes, find, map_cells, matching, number, pixels, row_of, words


@pytest.fixture(scope="module")
def run():
    return mcviz.train("exploring-starts", "1M")


def colour_of(value):
    return ramp(MapMode.VALUES)[round((value + 1) / 2 * (len(ramp(MapMode.VALUES)) - 1))]


def halves(painted, widget):
    """The words of the left picture and of the right one."""
    return [[word for word in painted if (word.x > widget.width() / 2) == right] for right in (False, True)]


def marker(app, state):
    """Where a state is marked on the surfaces: the top of what selecting it paints."""
    sheet = app.space.surfaces.sheet
    total, dealer, ace = state
    app.select((total, dealer, 1 - ace))
    without = pixels(sheet)
    app.select(state)
    rows, columns = (pixels(sheet) != without).any(axis=-1).nonzero()
    own = (columns < sheet.width() / 2) == ace
    return columns[own].mean(), rows[own].min()


def test_a_surface_rises_by_its_values_on_its_own_scale(app, run):
    app.open_run(run)
    app.press("Right")
    surfaces = app.space.surfaces
    for ace, half in zip((1, 0), halves(words(surfaces.sheet), surfaces.sheet), strict=True):
        assert find(half, "V, usable ace" if ace else "V, no usable ace")
        unit = find(half, "0").y - find(half, "+1").y
        app.click(surfaces.switch.buttons["hit"])
        _, if_hit = marker(app, (20, 8, ace))
        app.click(surfaces.switch.buttons["stick"])
        _, if_stuck = marker(app, (20, 8, ace))
        stick, hit = run.q[INDEX[20, 8, ace]]
        assert (if_hit - if_stuck) / unit == pytest.approx(stick - hit, abs=0.06)
        app.click(surfaces.switch.buttons["v"])


def test_a_surface_runs_along_its_axes_as_labelled(app, run):
    app.open_run(run)
    _, hard = halves(words(app.space.surfaces.sheet), app.space.surfaces.sheet)
    for state, label in (((12, 2, 0), "2"), ((12, 8, 0), "8"), ((21, 10, 0), "21"), ((15, 10, 0), "15")):
        assert marker(app, state)[0] == pytest.approx(find(hard, label).x, abs=16)


def test_high_values_are_painted_bright_and_high_and_the_wireframe_lies_on_them(app):
    app.open_run(mcviz.train("prediction", "2M"))
    sheet = app.space.surfaces.sheet
    picture, zero = pixels(sheet), next(word.y for word in words(sheet) if word.text == "0")
    ridge, plain = matching(picture, colour_of(0.8), 12), matching(picture, colour_of(-0.6), 12)
    assert plain.sum() > ridge.sum() > 200
    assert ridge.nonzero()[0].mean() < zero - 30 < zero < plain.nonzero()[0].mean()
    app.press("W")
    wire, coloured = (pixels(sheet) != picture).any(axis=-1), np.ptp(picture, axis=-1) > 40
    assert wire.sum() > 2000
    assert coloured[wire].mean() > 0.8


def test_the_policy_map_gives_each_state_its_letter_its_colour_and_its_mark(app):
    run = mcviz.train("exploring-starts", "100k")
    app.open_run(run)
    picture, marked = pixels(app.space.maps.sheet), set()
    for state, cell in map_cells(app.space.maps.sheet).items():
        hits = run.policy[INDEX[state]] == 1
        assert cell.text == ("H" if hits else "S") + ("?" if run.estimates.too_close[INDEX[state]] else "")
        around = picture[round(cell.y) - 4 : round(cell.y) + 4, round(cell.x) - 8 : round(cell.x) + 8]
        if matching(around, MISMATCH).any():
            marked.add(state)
        elif "?" not in cell.text:
            assert matching(around, HIT_FILL if hits else STICK_FILL).any()
    wrong = {state for state, index in INDEX.items() if run.policy[index] != mcviz.solve().policy[index]}
    assert marked == {state for state in wrong if state[0] >= 12} != set()
    assert find(words(app.space.toolbar), f"{200 - len(marked)}/200")


def test_the_number_maps_hold_each_states_own_number(app, run):
    app.open_run(run)
    app.press("2")
    maps = app.space.maps
    for mode, wanted in (("values", run.v), ("error", run.v - run.target.v)):
        app.click(maps.switch.buttons[mode])
        for state, cell in map_cells(maps.sheet).items():
            assert number(cell.text) == pytest.approx(wanted[INDEX[state]], abs=0.0051)
    app.click(maps.switch.buttons["visits"])
    for state, cell in map_cells(maps.sheet).items():
        assert parse_count(cell.text) == pytest.approx(run.estimates.counts[INDEX[state], :2].sum(), rel=0.05)


def test_the_curves_pass_through_the_runs_scores(app, run):
    app.open_run(run)
    app.press("3")
    sheet, theme = app.space.curves.sheet, app.model.viewpoint.look.theme
    picture, (left, right) = pixels(sheet), halves(words(sheet), sheet)
    errors, returns = Axes(left, log_y=True), Axes(right)
    for score in run.curve[10:-1:10]:
        assert errors.has(picture, score.episodes, score.error, theme.accent)
        assert returns.has(picture, score.episodes, score.expected_return, theme.good)
        assert not errors.has(picture, score.episodes, score.error / 2, theme.accent)
    assert returns.has(picture, 30, -0.043113, theme.ink)


def test_the_inspector_paints_each_action_under_its_own_name(app, run):
    app.open_run(run)
    app.select((20, 10, 0))
    app.press("6")
    sheet, state = app.space.inspector.sheet, INDEX[20, 10, 0]
    picture, (table, chart) = pixels(sheet), halves(words(sheet), sheet)
    assert row_of(table, "stick") == ["hit"]
    assert row_of(table, "Exact") == ["+0.435", "−0.855"]
    known = run.estimates
    for name, wanted in (("Estimate", known.values), ("95% from", known.low), ("to", known.high)):
        assert list(map(number, row_of(table, name))) == pytest.approx(wanted[state, :2], abs=0.0005)
    assert list(map(number, row_of(table, "Visits"))) == known.counts[state, :2].tolist()
    for action, name in enumerate(("stick", "hit")):
        colour, key = app.model.viewpoint.look.theme.series[action], find(chart, name)
        assert matching(picture[round(key.y), round(key.x) - 60 : round(key.x)], colour).any()
        for episodes in (10_000, 100_000):
            assert Axes(chart).has(picture, episodes, run.at(episodes).q[state, action], colour)


def test_figure_5_3_paints_ordinary_sampling_above_weighted(app):
    app.press("Ctrl+2")
    app.click(app.space.figure.switch.buttons["5.3"])
    app.settle()
    sheet = app.space.figure.sheet
    picture, painted = pixels(sheet), words(sheet)
    first = np.genfromtxt(sheet.figure.csv().splitlines(), delimiter=",", names=True)[2]
    for name, colour in zip(("weighted", "ordinary"), app.model.viewpoint.look.theme.series, strict=False):
        key = find(painted, name)
        assert matching(picture[round(key.y), round(key.x) - 110 : round(key.x)], colour).any()
        assert Axes(painted, log_y=True).has(picture, 3, first[name], colour)


def test_a_comparison_paints_each_set_up_in_the_colour_of_its_row(app):
    app.press("Ctrl+3")
    app.type(app.space.line_up.episodes, "100k")
    app.settle()
    sheet, comparison = app.space.comparison.sheet, mcviz.compare("control", "100k")
    picture, painted = pixels(sheet), words(sheet)
    chart = [word for word in halves(painted, sheet)[0] if word.y < find(painted, "Set-up").y - 5]
    point = comparison.episodes.tolist().index(10_000)
    for place, (entry, colour) in enumerate(
        zip(comparison.entries, app.model.viewpoint.look.theme.series, strict=False)
    ):
        name = f"{place + 1}. {entry.name}"
        assert matching(picture[round(find(painted, name).y), :60], colour).any()
        assert number(row_of(painted, name)[0]) == pytest.approx(entry.errors[:, -1].mean(), abs=1e-4)
        assert Axes(chart, log_y=True).has(picture, 10_000, entry.errors[:, point].mean(), colour)
