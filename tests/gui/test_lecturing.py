import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QMenuBar

import mcviz
from mcviz.gui.commands.base import PANEL_TITLES
from mcviz.render.blackjack import felt
from mcviz.teaching.book import compute_figure
from tests.gui.driver import rest
from tests.gui.sight import prose


def test_a_figure_is_one_click_away_and_follows_its_seed(app):
    app.click(app.window.pages.buttons["figures"])
    app.click(app.space.figure.switch.buttons["5.3"])
    app.type(app.space.figure.seed, "7")
    app.settle()
    assert app.space.figure.sheet.figure.csv() == next(compute_figure("5.3", 7)).csv()


def test_figure_5_4_draws_as_it_goes_and_can_be_cancelled(app):
    app.press("Ctrl+2")
    app.click(app.space.figure.switch.buttons["5.4"])
    app.until(lambda: app.model.results.figure and app.model.messages.busy)
    app.press("Esc")
    assert not app.session.studies.figure_job.running
    assert 0 < app.model.results.figure.done < 1


def test_comparing_set_ups_edited_in_the_window(app):
    app.press("Ctrl+3")
    setup = app.space.line_up
    app.choose(setup.preset, "epsilons")
    app.click(setup.remove)
    app.type(setup.form.fields["epsilon"], "0.2")
    app.type(setup.seeds, "2")
    app.type(setup.episodes, "5k")
    app.settle()
    setups = [f"on-policy epsilon={epsilon}" for epsilon in (0.2, 0.3, 0.6)]
    assert app.model.results.comparison.csv() == mcviz.compare(setups, 5000, 2).csv()
    app.click(app.space.comparison.switch.buttons["policies"])
    assert app.space.comparison.sheet.figure.rows[0][2].title == "3. Usable ace"


def test_a_clicker_drives_a_lesson_in_full_screen(app):
    app.menu("lesson 3")
    app.until(lambda: app.model.lesson.step)
    app.press("F5")
    bar = app.space.lesson
    assert app.window.isFullScreen()
    app.window.resize(1920, 1080)  # The offscreen screen is tiny.
    assert app.model.viewpoint.look.theme.scale > 1.5
    assert app.model.subject.exact is None
    assert not bar.answer.isVisible()
    app.press("PgDown")
    assert bar.answer.isVisible()
    assert app.model.subject.exact is not None
    app.press("PgDown")
    app.until(lambda: app.model.lesson.step.index == 1)
    assert app.model.run.setup.epsilon == 0
    app.press("PgUp")
    app.until(lambda: app.model.lesson.step.index == 0)
    app.press("Esc")
    assert not app.window.isFullScreen()


def test_a_clicker_crosses_from_one_lesson_to_the_next_and_back(app):
    app.press("F5", "Alt+2")
    app.settle()
    app.press("PgUp")
    app.settle()
    assert (app.model.lesson.step.lesson.title, app.model.lesson.step.is_last) == ("Averaging returns", True)
    app.press("PgDown", "PgDown")
    app.settle()
    assert (app.model.lesson.step.lesson.title, app.model.lesson.step.index) == (
        "First visit, every visit",
        0,
    )


def test_a_clicker_turns_the_figures_and_their_answers_can_be_hidden(app):
    app.press("F5", "Ctrl+2")
    app.settle()
    assert app.space.figure.sheet.figure.rows[0][0].exact is not None
    app.press("X")
    assert app.space.figure.sheet.figure.rows[0][0].exact is None
    app.press("PgDown", "PgDown")
    app.settle()
    assert app.space.figure.sheet.figure.csv() == next(compute_figure("5.3", 0)).csv()


def test_tab_reaches_every_choice_of_a_switch_and_never_the_menu_bar(app):
    app.press("Ctrl+2")
    reached = set()
    for _ in range(30):
        app.press("Tab")
        reached.add(app.window.focusWidget())
    assert reached >= set(app.space.figure.switch.buttons.values())
    assert not any(app.window.menuBar().isAncestorOf(widget) for widget in reached)


def test_keys_still_work_after_the_focused_field_is_hidden(app):
    app.press("Ctrl+3")
    app.click(app.space.line_up.episodes)
    app.press("Ctrl+1", "D")
    assert app.model.playhead.practising


def test_a_clicker_steps_through_hands_outside_a_lesson(app):
    app.press("PgDown")
    app.settle()
    assert (app.model.position, app.model.playhead.at, app.model.playhead.playing) == (1, 0, False)
    app.press(*["PgDown"] * len(app.model.playhead.frames))
    app.settle()
    assert app.model.position == 2


def test_hiding_the_answers_hides_them_everywhere(app):
    app.train_to(1000)
    app.press("W", "X")
    assert app.space.surfaces.sheet.figure.rows[0][0].exact is None
    assert app.space.maps.sheet.figure.rows[0][0].exact is None
    assert "Exact" not in prose(app.space.inspector)
    assert [series.name for series in app.space.curves.sheet.figure.rows[0][1].series] == ["greedy"]


def test_each_panel_can_be_enlarged_alone(app):
    for key, name in enumerate(PANEL_TITLES, 1):
        app.press(str(key))
        assert [panel.name for panel in app.space.panels if panel.isVisible()] == [name]
    app.press("0")
    assert sum(panel.isVisible() for panel in app.space.panels) == len(PANEL_TITLES)


def test_theme_and_layout_are_remembered_and_can_be_reset(reopen):
    app = reopen()
    usual = app.space.episode_panel.height()
    app.press("Ctrl+D")
    app.space.episode_panel.parentWidget().moveSplitter(usual + 80, 1)
    app = reopen()
    assert (app.model.viewpoint.look.theme.shade, app.space.episode_panel.height()) == (
        "dark",
        pytest.approx(usual + 80, abs=6),
    )
    app.menu("reset layout")
    assert (app.model.viewpoint.look.theme.shade, app.space.episode_panel.height()) == (
        "light",
        pytest.approx(usual, abs=6),
    )


def test_every_control_has_a_name_and_a_tooltip_and_the_window_fits_a_small_screen(app):
    controls = [
        control
        for kind in (QAbstractButton, QComboBox, QLineEdit)
        for control in app.window.findChildren(kind)
        if not isinstance(control.parent(), QComboBox | QMenuBar)
    ]
    assert len(controls) > 60
    assert [control for control in controls if not (control.accessibleName() and control.toolTip())] == []
    for page in "123":
        app.press(f"Ctrl+{page}")
        assert app.window.minimumSizeHint().width() <= 1024
        assert app.window.minimumSizeHint().height() <= 700


def test_no_two_commands_share_a_key_and_the_manual_lists_each(app):
    keys = [key for action in app.window.menus.actions.values() if (key := action.shortcut().toString())]
    manual = (Path(__file__).parents[2] / "docs" / "window.md").read_text(encoding="utf-8")
    assert len(keys) == len(set(keys)) > 40
    assert [key for key in keys if f"`{key}`" not in manual] == []


def test_every_panel_exports_as_a_picture(app, tmp_path):
    app.train_to(2000)
    for name in PANEL_TITLES:
        app.menu(f"export {name}")
        app.answer_dialog(tmp_path / name)
        with Image.open(tmp_path / f"{name}.png") as picture:
            assert picture.width >= 1200
            assert len(picture.getcolors(10**6)) > 100


def test_vector_exports_hold_text_and_no_bitmap(app, tmp_path):
    app.train_to(2000)
    for suffix in ("svg", "pdf", "csv"):
        app.menu("export maps")
        app.answer_dialog(tmp_path / f"maps.{suffix}")
    drawing = ElementTree.parse(tmp_path / "maps.svg").getroot()
    assert "Exploring starts, seed 0; after 2,000 episodes." in "".join(drawing.itertext())
    assert not drawing.findall(".//{*}image")
    assert b"/Font" in (tmp_path / "maps.pdf").read_bytes()
    assert b"/Subtype /Image" not in (tmp_path / "maps.pdf").read_bytes()
    rows = csv.DictReader((tmp_path / "maps.csv").read_text().splitlines())
    np.testing.assert_array_equal([float(row["v"] or "nan") for row in rows], app.model.subject.estimates.v)


def test_copying_and_animating(app, tmp_path):
    app.train_to(30)
    app.menu("copy surfaces")
    assert QGuiApplication.clipboard().image().width() == 2400
    QGuiApplication.clipboard().clear()
    for name, least in (
        ("learning", len(app.model.run.history.milestones)),
        ("hand", len(app.model.playhead.frames)),
    ):
        app.menu(f"{name} gif")
        app.answer_dialog(tmp_path / name)
        rest(5)
        with Image.open(tmp_path / f"{name}.gif") as animation:
            assert animation.n_frames >= least
    assert app.model.position == 30


def test_an_svg_names_fonts_that_a_browser_knows(app, tmp_path):
    app.menu("export maps")
    app.answer_dialog(tmp_path / "maps.svg")
    (families,) = {part.get("font-family") for part in ElementTree.parse(tmp_path / "maps.svg").iter()} - {
        None
    }
    assert families.endswith(", Helvetica, Arial, sans-serif")
    assert "Sans Serif" not in families


def test_an_error_while_painting_is_shown_fails_tests_and_spoils_no_export(app, qtbot, monkeypatch, tmp_path):
    app.train_to(100)
    with qtbot.captureExceptions() as caught:
        monkeypatch.setattr(felt, "draw_card", lambda *_: 1 / 0)
        for _ in range(2):
            assert "could not be drawn, which is a fault in mcviz. ZeroDivisionError" in prose(
                app.space.episode_panel
            )
    assert [kind for kind, _, _ in caught] == [ZeroDivisionError]
    app.menu("export hand")
    app.answer_dialog(tmp_path / "hand.png")
    assert "could not be drawn" in app.window.notice.text.text()
    assert not list(tmp_path.iterdir())
