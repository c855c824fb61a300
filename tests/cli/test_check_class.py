"""``mcviz check`` on what a learning platform hands out."""

import csv
import io
import json
import os
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import run_mcviz

HOMEWORK = Path(__file__).parents[1] / "homework"
GOOD = (HOMEWORK / "samples" / "long.csv").read_bytes()
CHART = (HOMEWORK / "samples" / "chart.csv").read_bytes()
BUGGY = (HOMEWORK / "tables" / "agents" / "bug-both-actions.json").read_bytes()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def grades(*arguments):
    result = run_mcviz("check", *arguments, "--csv", "-")
    return {row["file"]: row for row in csv.DictReader(io.StringIO(result.stdout))}, result


def test_every_student_gets_a_row_and_a_page_and_no_stray_file_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inner = zipped({"hw/q.json": BUGGY, "hw/notes.txt": "It took a while.", "hw/config.json": '{"gamma": 1}'})
    members = {
        "ann_101_1_q.csv": GOOD,
        "ann_101_2_chart.csv": CHART,
        "ann_101_3_rewards.csv": "episode,reward\n",
        "ben_LATE_102_4_hw.zip": zipped({"again.zip": inner, "__MACOSX/._q.json": b"\0"}),
        "cy_103_5_report.pdf": b"%PDF",
        "di_104_6_hw.zip": b"not a zip",
        "Eve <b>_105_assignsubmission_file/q.pkl": b"\x80\x04}",
        "hw_flo_attempt_2027-01-02-10-00-00.txt": "Name: Flo",
        "hw_flo_attempt_2027-01-02-10-00-00_q.csv": GOOD,
        "gus_106_text.html": "<p>Sorry",
        "index.html": "<html>",
        "roster.csv": "name,id\nAnn,101",
    }
    Path("class.zip").write_bytes(zipped(members))
    rows, result = grades("class.zip", "--feedback", "pages")
    found = {Path(name).parts[1][:6]: (row["bug"], row["error"][:23]) for name, row in rows.items()}
    assert found == {
        "ann_10": ("false", ""),
        "ben_LA": ("true", ""),
        "cy_103": ("", "No table was handed in."),
        "di_104": ("", "It cannot be read: it i"),
        "Eve _b": ("", "Cannot read q.pkl: it i"),
        "gus_10": ("", "No table was handed in."),
        "hw_flo": ("false", ""),
    }
    assert (len(rows), result.returncode) == (8, 1)
    assert "roster.csv" in result.stderr
    pages = {page.name[:3]: page.read_text(encoding="utf-8") for page in Path("pages").iterdir()}
    assert len(pages) == len(list(Path("pages").iterdir())) == 7
    assert pages["ann"].count("Your policy") == 2
    assert "both actions have the same value" in pages["ben"]
    assert "Not read" in pages["cy_"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_a_page_marks_the_wrong_cells_and_keeps_a_name_as_text(tmp_path):
    (path := tmp_path / "<img src=x>$name.csv").write_bytes(GOOD)
    result = json.loads(run_mcviz("check", path, "--json", "--feedback", tmp_path / "pages").stdout)
    (page,) = (each.read_text(encoding="utf-8") for each in (tmp_path / "pages").iterdir())
    assert "&lt;img src=x&gt;$name.csv" in page
    assert "<img" not in page
    assert (
        page.count("<td class='hit wrong'") + page.count("<td class='stick wrong'")
        == len(result["wrong_cells"])
        == 8
    )
    assert f"{result['wrong_cells'][0]['cost']:.6f}" in page


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges there")
def test_linked_empty_and_closed_folders_get_rows(tmp_path):
    for name in ("class/zoe", "class/empty", "class/closed", "class/loop", "elsewhere"):
        (tmp_path / name).mkdir(parents=True)
    for name in ("class/zoe", "class/closed", "elsewhere"):
        (tmp_path / name / "q.csv").write_bytes(GOOD)
    links = {"linked": "../elsewhere", "broken": "../gone", "copycat": "zoe", "loop/back": ".."}
    for name, target in links.items():
        (tmp_path / "class" / name).symlink_to(target)
    (tmp_path / "class" / "closed").chmod(0)
    is_closed = not os.access(tmp_path / "class" / "closed", os.R_OK)  # Nothing is, to root.
    rows, _ = grades(tmp_path / "class")
    (tmp_path / "class" / "closed").chmod(0o700)
    graded = {
        Path(name).relative_to(tmp_path / "class").parts[0]: not row["error"] for name, row in rows.items()
    }
    unread = dict.fromkeys(("empty", "broken", "copycat", "loop"), False)
    assert graded == {"zoe": True, "linked": True, "closed": not is_closed} | unread


def test_zips_nest_only_so_deep(tmp_path):
    content = zipped({"q.csv": GOOD})
    for _ in range(2):
        content = zipped({"inner.zip": content})
    (tmp_path / "class.zip").write_bytes(zipped({"ann.zip": content, "ben.csv": GOOD, "../cy.csv": GOOD}))
    rows, _ = grades(tmp_path / "class.zip")
    assert [row["error"] for row in rows.values()] == ["It cannot be read: it lies inside 3 zips.", "", ""]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_people_who_share_a_folder_share_no_page(tmp_path):
    for name in ("late/ann.csv", "late/ben.csv", "cy/q.csv"):
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_bytes(GOOD)
    run_mcviz("check", tmp_path / "class", "--feedback", tmp_path / "pages")
    assert sorted(page.stem for page in (tmp_path / "pages").iterdir()) == [
        "cy",
        "late_ann.csv",
        "late_ben.csv",
    ]


def test_a_large_class_gets_the_same_grades_on_several_cores(tmp_path):
    samples = sorted((HOMEWORK / "samples").iterdir())
    for number in range(210):
        shutil.copy(sample := samples[number % len(samples)], tmp_path / f"{number}{sample.suffix}")
    assignment = ["--expect", "on-policy epsilon=0.2", "--episodes", "5k"]
    alone, together = (grades(tmp_path, *assignment, "--workers", workers)[0] for workers in (1, 2))
    assert alone == together
    assert len(alone) == 210
    assert any("unlike-correct-runs" in row["findings"] for row in alone.values())


def test_grades_from_before_the_bug_column_are_replaced(tmp_path):
    (tmp_path / "q.csv").write_bytes(GOOD)
    columns = "file,kind,expected_return,optimal_return,wrong_cells,missing_states,best_fit,value_error"
    (tmp_path / "g.csv").write_text(f"{columns},findings,verdict,layout,error\n")
    assert run_mcviz("check", tmp_path, "--csv", tmp_path / "g.csv").returncode == 0
    assert len((tmp_path / "g.csv").read_text(encoding="utf-8").splitlines()) == 2


@pytest.mark.parametrize(
    "command",
    [
        ["solve", "--policy", "noise.npy"],
        ["train", "prediction", "--policy", "noise.npy", "--episodes", "10"],
        ["compare", "prediction policy=noise.npy", "prediction", "--episodes", "10", "--seeds", "2"],
    ],
    ids=lambda command: command[0],
)
def test_a_policy_file_takes_a_layout(tmp_path, command):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).uniform(-1, 1, (10, 10, 2, 2)))
    refused = run_mcviz(*command, cwd=tmp_path)
    assert refused.returncode == 2
    assert run_mcviz(*command, "--layout", refused.stderr.split('"')[1], cwd=tmp_path).returncode == 0
