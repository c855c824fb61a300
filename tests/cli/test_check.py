import csv
import json
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from mcviz.cli.app import app
from mcviz.common.errors import InputError
from tests.helpers import run_mcviz

SAMPLES = Path(__file__).parents[1] / "homework" / "samples"


def check(*arguments):
    return CliRunner().invoke(app, ["check", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def folder(tmp_path):
    shutil.copy(SAMPLES / "long.csv", tmp_path / "=1+1.csv")
    (tmp_path / "late").mkdir()
    shutil.copy(SAMPLES / "chart.csv", tmp_path / "late")
    (tmp_path / "agent.py").write_text("import gymnasium")
    return tmp_path


def test_one_file_gets_a_full_report():
    result = check(SAMPLES / "actions-swapped.csv")
    assert result.exit_code == 0
    for part in ("probably a bug: hit and stick are swapped", "Read as", "−0.712909", "and 266 more"):
        assert part in result.stdout


def test_a_chart_in_markdown_is_graded_but_a_readme_is_not(tmp_path):
    shutil.copy(SAMPLES / "chart.csv", tmp_path / "chart.md")
    (tmp_path / "README.md").write_text("My homework")
    (line,) = check(tmp_path, "--json").stdout.splitlines()
    assert (Path(json.loads(line)["file"]).name, json.loads(line)["kind"]) == ("chart.md", "policy")


def test_a_bad_file_stops_nothing(folder):
    (folder / "empty.npy").touch()
    result = run_mcviz("check", folder, "--json", "--rules", "plain")
    first, bad, last = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1
    assert bad == {"file": str(folder / "empty.npy"), "error": "Cannot read empty.npy: it is empty."}
    assert (first["kind"], last["kind"]) == ("q", "policy")
    assert first["optimal_return"] == pytest.approx(-0.046556, abs=1e-6)
    assert [16, 10, 0] in [cell["state"] for cell in last["wrong_cells"]]
    assert "best_fit" in first.keys() - last.keys()


def test_grades_inside_the_folder_are_replaced_and_not_graded(folder, monkeypatch):
    monkeypatch.chdir(folder)
    for _ in range(2):
        assert check(".", "--csv", "grades.csv").exit_code == 0
        rows = list(csv.DictReader(Path("grades.csv").read_text(encoding="utf-8").splitlines()))
        assert [(row["file"], row["wrong_cells"]) for row in rows] == [
            ("'=1+1.csv", "8"),
            (str(Path("late", "chart.csv")), "2"),
        ]
    assert check(".", "--csv", "-").stdout == Path("grades.csv").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows allows no such name")
def test_no_formula_starts_inside_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / "chart.csv", "a\r=1;=2.csv")
    assert check(".", "--csv", "-").stdout.splitlines()[1].startswith("a?=1?=2.csv,policy,")


def test_grades_never_overwrite_a_table(folder):
    with pytest.raises(InputError, match="overwrite"):
        check(folder, "--csv", folder / "late" / "chart.csv")
    assert (folder / "late" / "chart.csv").read_bytes() == (SAMPLES / "chart.csv").read_bytes()


def test_a_layout_is_obeyed():
    layout = "axes=sum,dealer,ace,action soft=1 hit=0"
    result = json.loads(check(SAMPLES / "array-32x11x2x2.npy", "--json", "--layout", layout).stdout)
    assert "action 0 is hit" in result["layout"]


@pytest.mark.parametrize("options", ["--rules vegas", "--gamma 2", "--layout up", "--json --csv -"])
def test_a_wrong_option_is_refused_once(options):
    with pytest.raises(InputError):
        check(SAMPLES, *options.split())
