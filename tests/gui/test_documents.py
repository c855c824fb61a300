import json
import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QListWidget, QTextBrowser

import mcviz
from mcviz.gui import dialogs
from mcviz.gui.control import keeper
from mcviz.gui.panels.bars import notice_bar
from mcviz.runs.storage import shelf
from tests.gui.driver import rest
from tests.gui.sight import find, pixels, prose, words

SAMPLES = Path(__file__).parents[1] / "homework" / "samples"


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
    assert app.model.run.history.episodes == 7000


def test_a_damaged_file_leaves_the_open_run_as_it_was(app, tmp_path):
    app.train_to(500)
    history, path = app.model.run.history, tmp_path / "cut.mcviz"
    mcviz.train("prediction", 500).save(path)
    path.write_bytes(path.read_bytes()[:2000])
    app.drop(path)
    assert "cut short" in app.window.notice.text.text()
    assert app.model.run.history is history


def test_a_dropped_program_is_not_run(app, tmp_path):
    (tmp_path / "homework.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    app.drop(tmp_path / "homework.py")
    assert "only the command mcviz verify runs one" in app.window.notice.text.text()
    assert not (tmp_path / "ran").exists()


def test_replaced_runs_can_be_had_back(app):
    app.train_to(500)
    app.click(app.space.toolbar.reset)
    assert app.model.run.history.episodes == 0
    app.click(app.window.notice.offer)
    assert app.model.run.history.episodes == 500
    app.set_method("prediction")
    app.settle()
    app.pick(app.window.menus.submenus["Earlier runs"])
    app.settle()
    assert (app.model.run.setup.method.name, app.model.run.history.episodes) == ("exploring-starts", 500)


def test_with_nowhere_to_keep_a_run_it_stays_in_memory_and_quitting_asks(app, home, monkeypatch):
    (home / "runs").write_text("a file in the folder's place")
    app.train_to(500)
    app.press("Ctrl+R")
    app.settle()
    assert "Cannot make the folder" in app.window.notice.text.text()
    monkeypatch.setattr(dialogs, "agrees_to_lose_run", lambda window, problem: False)
    assert not app.window.close()
    app.pick(app.window.menus.submenus["Earlier runs"])
    assert app.model.run.history.episodes == 500
    (home / "runs").unlink()


@pytest.mark.parametrize(
    "content",
    [b"\xff\x00{", b"[]", json.dumps({"theme": "pink", "geometry": "AAAA", "recent": [""]}).encode()],
)
def test_damaged_settings_give_the_defaults(reopen, home, content):
    (home / "settings.json").write_bytes(content)
    assert reopen().model.viewpoint.look.theme.shade == "light"


def test_the_open_run_has_one_draft_which_gives_way_to_the_finished_run(reopen, monkeypatch):
    monkeypatch.setattr(keeper, "DRAFT_EVERY_MS", 20)
    app = reopen()
    for episodes in (100, 200):
        app.train_to(episodes)
        label = f"Exploring starts, seed 0, {episodes} episodes"
        app.until(lambda label=label: list(map(shelf.shelf_label, shelf.shelved_runs())) == [label])
    app.press("N", "Ctrl+R")
    app.settle()
    assert len(shelf.shelved_runs()) == 1


def test_a_draft_never_takes_the_place_of_a_run_that_was_kept_before(reopen, monkeypatch):
    kept = shelf.shelve(mcviz.train("exploring-starts", 100).history)
    monkeypatch.setattr(keeper, "DRAFT_EVERY_MS", 20)
    app = reopen()
    app.train_to(100)
    rest(200)
    app.train_to(200)
    app.until(lambda: "200 episodes" in shelf.shelved_runs()[0].name)
    app.settle()
    assert kept.exists()


def test_saving_over_another_run_puts_that_under_earlier_runs(app, tmp_path):
    mcviz.train("prediction", 900).save(tmp_path / "lecture.mcviz")
    app.train_to(500)
    app.press("Ctrl+S")
    app.answer_dialog(tmp_path / "lecture", replace=True)
    assert mcviz.load(tmp_path / "lecture.mcviz").episodes == 500
    assert "900 episodes) is under File > Earlier runs" in app.window.notice.text.text()
    app.pick(app.window.menus.submenus["Earlier runs"])
    app.settle()
    assert app.model.run.history.episodes == 900


def test_a_file_is_not_replaced_unasked_because_its_ending_was_left_out(app, tmp_path):
    mcviz.train("prediction", 900).save(tmp_path / "eps0.1.mcviz")
    app.train_to(500)
    app.press("Ctrl+S")
    app.answer_dialog(tmp_path / "eps0.1", replace=False)
    assert [mcviz.load(path).episodes for path in tmp_path.iterdir()] == [900]


@pytest.mark.parametrize("name", ["lecture", "eps0.1"])
def test_a_dialog_that_adds_no_ending_still_gives_files_that_open(app, tmp_path, name):
    def answer_as_gnome_does(kind=None):
        dialog = QApplication.activeModalWidget()
        dialog.selectNameFilter(kind or dialog.nameFilters()[0])
        dialog.fileSelected.emit(str(tmp_path / name))
        dialog.reject()
        app.activate()
        app.settle()

    app.train_to(500)
    app.press("Ctrl+S")
    answer_as_gnome_does()
    app.menu("export maps")
    answer_as_gnome_does("PDF (*.pdf)")
    assert sorted(path.name for path in tmp_path.iterdir()) == [f"{name}.mcviz", f"{name}.pdf"]


def test_a_run_is_known_by_its_content(app, tmp_path):
    mcviz.train("on-policy", 50_000).save(path := tmp_path / "eps0.1")
    app.drop(path)
    assert (app.model.run.history.episodes, app.model.visitor) == (50_000, None)
    assert mcviz.check(path).kind == "q"


def test_an_export_replaces_neither_the_open_table_nor_someone_elses_sheet(app, tmp_path):
    mcviz.train("on-policy", 50_000).to_csv(tmp_path / "open.csv")
    (tmp_path / "marks.csv").write_text("name,mark\n")
    app.drop(tmp_path / "open.csv")
    for name, message in (("open.csv", "has read a table from it"), ("marks.csv", "Will not overwrite")):
        before = (tmp_path / name).read_bytes()
        app.menu("export maps")
        app.answer_dialog(tmp_path / name, replace=True)
        assert message in app.window.notice.text.text()
        assert (tmp_path / name).read_bytes() == before


def test_each_panels_numbers_can_be_exported_twice(app, tmp_path):
    app.train_to(500)
    for name in ("maps", "curves", "update", "inspector"):
        for replace in (None, True):
            app.menu(f"export {name}")
            app.answer_dialog(tmp_path / f"{name}.csv", replace)
            assert app.window.notice.text.text() == f"Exported {name}.csv."


@pytest.mark.parametrize("keys", [[], ["Ctrl+D"]], ids=["light", "dark"])
def test_the_file_dialog_can_be_read(app, keys):
    app.press(*keys, "Ctrl+O")
    dialog = QApplication.activeModalWidget()
    dialog.setDirectory(str(SAMPLES))
    app.until(lambda: "long.csv" in prose(dialog))
    picture = pixels(dialog).mean(axis=-1)
    for text in ("long.csv", "Name", "Computer"):
        word = find(words(dialog), text)
        assert (
            np.ptp(picture[round(word.y) - 4 : round(word.y) + 4, round(word.x) - 12 : round(word.x) + 12])
            > 100
        )
    dialog.reject()


def test_policy_files_can_be_chosen_again_and_are_told_apart(app, tmp_path, monkeypatch):
    def from_file(path):
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        app.set_option("policy", "from a file…")

    for folder, policy in (("ann", "stick-15"), ("bob", "stick-18")):
        (tmp_path / folder).mkdir()
        mcviz.train("prediction", "200k", policy=policy).to_csv(tmp_path / folder / "q.csv")
    app.set_method("prediction")
    field, chosen = app.space.setup.form.fields["policy"], {}
    for folder in ("ann", "bob"):
        from_file(tmp_path / folder / "q.csv")
        chosen[field.currentText()] = app.model.run.setup.policy
    assert list(chosen) == ["q.csv", "bob/q.csv"]
    from_file(tmp_path / "missing.csv")
    assert field.currentText() == "bob/q.csv"
    app.set_option("policy", "optimal")
    for text, policy in chosen.items():
        app.set_option("policy", field.itemData(field.findText(text)))
        assert (app.model.run.setup.policy, app.space.setup.form.problem.isVisible()) == (policy, False)
    before = (tmp_path / "ann" / "q.csv").read_bytes()
    app.menu("export maps")
    app.answer_dialog(tmp_path / "ann" / "q.csv", replace=True)
    assert (tmp_path / "ann" / "q.csv").read_bytes() == before


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_whose_name_is_not_utf_8_opens_and_loses_no_settings(reopen, tmp_path):
    (path := tmp_path / os.fsdecode(b"M\xfcller.csv")).write_bytes((SAMPLES / "long.csv").read_bytes())
    app = reopen()
    app.session.documents.present(str(path))
    app.settle()
    app.press("Ctrl+D")
    assert "M?ller.csv" in prose(app.space.report)
    assert reopen().model.viewpoint.look.theme.shade == "dark"


def test_a_students_table_is_shown_graded_and_plays_hands(app):
    app.train_to(500)
    app.drop(SAMPLES / "ace-ignored.csv")
    report = mcviz.check(SAMPLES / "ace-ignored.csv")
    assert "usable ace is ignored" in app.space.report.text.toPlainText()
    np.testing.assert_array_equal(app.space.surfaces.sheet.figure.rows[0][0].values, report.table.estimates.v)
    assert app.model.viewpoint.selected == mcviz.INDEX[report.wrong_cells[0].state]
    app.press("N")
    assert app.model.playhead.shown.played.waiting_in is None
    assert all(report.played[each.state] == each.action for each in app.model.playhead.shown.decisions)
    app.press("Ctrl+W")
    app.settle()
    assert (app.model.visitor, app.model.position) == (None, 500)


@pytest.mark.parametrize("name", ["right-prediction.json", "bug-bust-can-draw.json", "large-step.json"])
def test_the_report_needs_no_scrolling_and_leads_to_the_full_one(app, name):
    path = SAMPLES.parent / "tables" / "agents" / name
    app.window.resize(1024, 600)
    app.drop(path)
    report, text = mcviz.check(path), app.space.report.text
    assert report.headline in text.toPlainText()
    assert text.verticalScrollBar().maximum() == 0
    link = text.document().find("report…")
    link.setPosition(link.position() - 3)
    QTest.mouseClick(text.viewport(), Qt.MouseButton.LeftButton, pos=text.cursorRect(link).center())
    full = QApplication.activeModalWidget().findChild(QTextBrowser).toPlainText()
    assert report.findings[0].evidence in full
    assert report.layout in full
    app.press("Escape")


def test_the_window_starts_on_a_table_with_its_layout(app, tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).uniform(-1, 1, (10, 10, 2, 2)))
    layout = "axes=dealer,sum,ace,action sums=12..21 dealer=2..11 soft=1 hit=1"
    app.session.present(str(tmp_path / "noise.npy"), layout)
    app.settle()
    assert "dealer cards 2 to 11" in app.model.subject.report.layout


def test_an_ambiguous_table_asks_how_to_read_it(app, tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).uniform(-1, 1, (10, 10, 2, 2)))
    app.drop(tmp_path / "noise.npy")
    assert app.model.visitor is None
    readings = QApplication.activeModalWidget().findChild(QListWidget)
    shared = QApplication.activeModalWidget().findChild(QLabel, "muted").text()
    chosen = f"{shared}; {readings.currentItem().text()}"
    readings.setFocus()
    app.press("Return")
    app.settle()
    assert sorted(re.split("; |, (?=by )", app.model.subject.report.layout)) == sorted(chosen.split("; "))


def test_an_error_waits_for_the_next_command_and_then_goes(reopen, monkeypatch, tmp_path):
    monkeypatch.setattr(notice_bar, "_LINGER_MS", 20)
    app = reopen()
    app.drop(tmp_path / "missing.mcviz")
    rest(100)
    assert app.model.messages.notice.error
    app.press("W")
    app.until(lambda: app.model.messages.notice is None, seconds=5)


def test_markup_in_a_file_name_stays_text(app, tmp_path):
    path = tmp_path / "&lt;b&gt;me.csv"
    path.write_bytes((SAMPLES / "long.csv").read_bytes())
    app.drop(path)
    recent = app.window.menus.submenus["Recent files"]
    recent.aboutToShow.emit()
    assert recent.actions()[0].text() == "&&lt;b&&gt;me.csv"
    assert app.model.subject.caption.startswith(path.name)
