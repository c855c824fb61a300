import json
import re
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLabel, QListWidget

import mcviz
from mcviz.gui import dialogs, storage
from mcviz.gui.panels import notice
from tests.gui.driver import rest

SAMPLES = Path(__file__).parents[1] / "grading" / "samples"


def test_a_saved_run_opens_and_continues_as_if_never_stopped(reopen, tmp_path):
    app = reopen()
    app.set_method("off-policy-control")
    app.train_to(7000)
    app.press("Ctrl+S")
    app.answer_dialog(tmp_path / "lecture")
    app = reopen()
    app.pick(app.window.menus.submenus["Recent files"])
    app.settle()
    assert app.space.toolbar.method.currentData() == "off-policy-control"
    app.train_to(20_000)
    whole = mcviz.train("off-policy-control", 20_000)
    assert app.model.snapshot.tables.tobytes() == whole.history.latest.tables.tobytes()
    app.press("Ctrl+O")
    app.answer_dialog(tmp_path / "lecture.mcviz")
    assert app.model.history.episodes == 7000


def test_a_damaged_file_leaves_the_open_run_as_it_was(app, tmp_path):
    app.train_to(500)
    history, path = app.model.history, tmp_path / "cut.mcviz"
    mcviz.train("prediction", 500).save(path)
    path.write_bytes(path.read_bytes()[:2000])
    app.drop(path)
    assert "cut short" in app.window.notice.text.text()
    assert app.model.history is history


def test_replaced_runs_can_be_had_back(app):
    app.train_to(500)
    app.click(app.space.toolbar.reset)
    assert app.model.history.episodes == 0
    app.click(app.window.notice.offer)
    assert app.model.history.episodes == 500
    app.set_method("prediction")
    app.settle()
    app.pick(app.window.menus.submenus["Earlier runs"])
    app.settle()
    assert (app.model.setup.method, app.model.history.episodes) == ("exploring-starts", 500)


def test_with_nowhere_to_keep_a_run_it_stays_in_memory_and_quitting_asks(app, home, monkeypatch):
    (home / "runs").write_text("a file in the folder's place")
    app.train_to(500)
    app.press("Ctrl+R")
    app.settle()
    assert "Cannot make the folder" in app.window.notice.text.text()
    monkeypatch.setattr(dialogs, "agrees_to_lose_run", lambda window, problem: False)
    assert not app.window.close()
    app.pick(app.window.menus.submenus["Earlier runs"])
    assert app.model.history.episodes == 500
    (home / "runs").unlink()


@pytest.mark.parametrize(
    "content",
    [b"\xff\x00{", b"[]", json.dumps({"theme": "pink", "geometry": "AAAA", "recent": [""]}).encode()],
)
def test_damaged_settings_give_the_defaults(reopen, home, content):
    (home / "settings.json").write_bytes(content)
    assert reopen().model.look.theme.name == "light"


def test_the_shelf_keeps_the_newest_runs(monkeypatch):
    monkeypatch.setattr(storage, "SHELF_SIZE", 2)
    for episodes in (1, 2, 3):
        storage.shelve(mcviz.train("prediction", episodes).history)
    assert [mcviz.load(path).episodes for path in storage.shelved_runs()] == [3, 2]


def test_a_students_table_is_shown_graded_and_plays_hands(app):
    app.train_to(500)
    app.drop(SAMPLES / "ace-ignored.csv")
    report = mcviz.check(SAMPLES / "ace-ignored.csv")
    assert "usable ace is ignored" in app.space.report.text.toPlainText()
    np.testing.assert_array_equal(app.space.surfaces.sheet.figure.rows[0][0].values, report.table.estimates.v)
    assert app.model.selected == mcviz.INDEX[report.wrong_cells[0].state]
    app.press("N")
    assert app.model.deal.finished
    assert all(report.played[each.state] == each.action for each in app.model.deal.decisions)
    app.press("Ctrl+W")
    app.settle()
    assert (app.model.report, app.model.position) == (None, 500)


def test_an_ambiguous_table_asks_how_to_read_it(app, tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).uniform(-1, 1, (10, 10, 2, 2)))
    app.drop(tmp_path / "noise.npy")
    assert app.model.report is None
    readings = QApplication.activeModalWidget().findChild(QListWidget)
    shared = QApplication.activeModalWidget().findChild(QLabel, "muted").text()
    chosen = f"{shared}; {readings.currentItem().text()}"
    readings.setFocus()
    app.press("Return")
    app.settle()
    assert sorted(re.split("; |, (?=by )", app.model.report.layout)) == sorted(chosen.split("; "))


def test_an_error_waits_for_the_next_command_and_then_goes(reopen, monkeypatch, tmp_path):
    monkeypatch.setattr(notice, "_LINGER_MS", 20)
    app = reopen()
    app.drop(tmp_path / "missing.mcviz")
    rest(100)
    assert app.model.notice.error
    app.press("W")
    app.until(lambda: app.model.notice is None, seconds=5)


def test_markup_in_a_file_name_stays_text(app, tmp_path):
    path = tmp_path / "&lt;b&gt;me.csv"
    path.write_bytes((SAMPLES / "long.csv").read_bytes())
    app.drop(path)
    recent = app.window.menus.submenus["Recent files"]
    recent.aboutToShow.emit()
    assert recent.actions()[0].text() == "&&lt;b&&gt;me.csv"
    assert app.model.caption.startswith(path.name)
