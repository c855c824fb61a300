"""An output never replaces an input or a file of another kind, and a replaced run can be had back."""

import os
import shutil
import sys
from pathlib import Path

import pytest

import mcviz
from mcviz.common.files import shell_line
from mcviz.runs.storage import shelf
from tests.helpers import run_mcviz

SAMPLES = Path(__file__).parents[1] / "homework" / "samples"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")
COMPARE = "compare control --episodes 99 --seeds 1"
WRITERS = {
    "run": "train prediction --episodes 99 --out {}",
    "table": "train prediction --episodes 99 --csv {}",
    "grades": "check subs --csv {}",
    "comparison": COMPARE + " --csv {}",
    "figure": "figure 5.1 --episodes 99 --csv {}",
    "png": "figure 5.3 --episodes 9 --out {}",
    "svg": "figure 5.3 --episodes 9 --out {}",
    "pdf": COMPARE + " --out {}",
}


def name_for(kind):
    return "out." + {"run": "mcviz", "png": "png", "svg": "svg", "pdf": "pdf"}.get(kind, "csv")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def submissions(command, qapp):
    Path("subs").mkdir()
    for name in ("ann", "bob"):
        shutil.copy(SAMPLES / "long.csv", f"subs/{name}.csv")
    mcviz.train("on-policy", 50_000).to_csv("subs/cat.csv")


@pytest.mark.parametrize("kind", WRITERS)
def test_an_output_replaces_its_own_kind_and_no_other(command, kind):
    assert [command(WRITERS[kind].format(name_for(kind)))[0] for _ in range(2)] == [0, 0]
    assert shelf.shelved_runs() == []
    content = Path(name_for(kind)).read_bytes()
    for other in WRITERS.keys() - {kind}:
        Path(name_for(other)).write_bytes(content)
        status, _, errors = command(WRITERS[other].format(name_for(other)))
        assert (status, Path(name_for(other)).read_bytes()) == (2, content)
        assert "Will not overwrite" in errors


@pytest.mark.parametrize("name", ["5.1", "5.2", "5.3", "5.4", "visits"])
def test_every_figures_numbers_can_be_written_again(command, name):
    assert [command(f"figure {name} --episodes {count} --csv f.csv")[0] for count in (1, 60)] == [0, 0]


@pytest.mark.parametrize(
    "line",
    [
        "check --csv subs/ann.csv subs/bob.csv subs/cat.csv",
        "check --csv subs/cat.csv subs/bob.csv",
        "check subs --csv subs/ann.csv",
        "check subs/ann.csv --csv=~/subs/ann.csv",
        "compare 'prediction policy=subs/cat.csv' prediction --csv subs/cat.csv",
        "train prediction --policy subs/cat.csv --csv=~/subs/cat.csv",
        "train prediction --policy ~/subs/cat.csv --csv link.csv",
        "train off-policy-prediction --policy run.mcviz --out run.mcviz",
        "solve --policy link.csv --csv subs/../subs/cat.csv",
        "solve --csv subs/ann.csv",
        "solve --csv run.mcviz",
        "train prediction --out new.mcviz --csv ~/new.mcviz",
        "resume run.mcviz --episodes 1M --csv ~/run.mcviz",
    ],
)
def test_no_slip_costs_a_file(command, monkeypatch, tmp_path, line):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    os.link("subs/cat.csv", "link.csv")
    mcviz.train("on-policy", 50_000).save("run.mcviz")
    before = contents()
    status, output, errors = command(line)
    assert (status, output, contents()) == (2, "", before)
    assert "overwrite" in errors


def test_grades_with_a_markers_own_column_are_neither_graded_nor_replaced(command):
    command("check subs --csv subs/grades.csv")
    marked = Path("subs/grades.csv").read_text(encoding="utf-8").replace("\n", ",mark\n")
    Path("subs/grades.csv").write_text(marked, encoding="utf-8")
    assert command("check subs")[0] == 0
    assert command("check subs --csv subs/grades.csv")[0] == 2


@pytest.mark.parametrize(
    "line", ["prediction --episodes 9k", "on-policy --episodes 10", "on-policy --seed 1"]
)
def test_a_run_that_is_replaced_goes_under_earlier_runs(command, line):
    command("train on-policy --episodes 5k --out run.mcviz")
    before = Path("run.mcviz").read_bytes()
    status, _, errors = command(f"train {line} --out run.mcviz")
    (kept,) = shelf.shelved_runs()
    assert (status, kept.read_bytes()) == (0, before)
    assert f"5,000 episodes). That one is now under Earlier runs, as {shell_line(str(kept))}" in errors
    assert Path("run.mcviz").read_bytes() != before


def test_a_run_trained_further_replaces_itself_without_a_word(command):
    mcviz.train("on-policy", 100).save("eps0.1")
    assert command("resume eps0.1 --episodes 200 --out eps0.1")[::2] == (0, "")
    assert (mcviz.load("eps0.1").episodes, shelf.shelved_runs()) == (200, [])


def test_a_run_that_cannot_be_kept_is_not_replaced(command, home):
    command("train on-policy --episodes 5k --out run.mcviz")
    Path("cut.mcviz").write_bytes(Path("run.mcviz").read_bytes()[:-50])
    (home / "runs").write_text("a file in the folder's place")
    before = contents()
    assert "Cannot make the folder" in command("train prediction --episodes 1T --out run.mcviz")[2]
    assert "cut short" in command("train prediction --episodes 1T --out cut.mcviz")[2]
    assert command("train on-policy --episodes 5k --out run.mcviz")[0] == 0
    assert contents() == before


def test_a_run_whose_folder_has_gone_is_kept_under_earlier_runs(command, monkeypatch):
    advance = mcviz.Run.advance
    monkeypatch.setattr(mcviz.Run, "advance", lambda *arguments: (advance(*arguments), shutil.rmtree("subs")))
    status, _, errors = command("train prediction --episodes 777 --out subs/run.mcviz")
    assert (status, [mcviz.load(path).episodes for path in shelf.shelved_runs()]) == (2, [777])
    assert "under Earlier runs instead" in errors


def test_python_keeps_the_same_rule(caplog):
    first, second = mcviz.train("on-policy", 500), mcviz.train("prediction", 9)
    first.save("run.mcviz")
    before = contents()
    for write in (second.to_csv, mcviz.compare("control", 9, 1).to_csv):
        for path in ("run.mcviz", "subs/ann.csv"):
            with pytest.raises(mcviz.InputError, match="Will not overwrite"):
                write(path)
    with pytest.raises(mcviz.InputError, match="Will not overwrite"):
        second.save("subs/cat.csv")
    assert contents() == before
    second.save("run.mcviz")
    assert [mcviz.load(path).episodes for path in shelf.shelved_runs()] == [500]
    assert "Earlier runs" in caplog.text


@linux_only
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "log", "/dev/stderr"])
def test_a_redirected_stream_is_added_to_and_never_emptied(command, name):
    Path("log").write_text("earlier\n")
    with Path("log").open("a") as log:
        result = run_mcviz("solve", "--csv", name, **{"stderr" if "stderr" in name else "stdout": log})
    assert (result.returncode, Path("log").read_text()) == (0, "earlier\n" + command("solve --csv -")[1])


@linux_only
def test_a_policy_file_whose_name_is_not_utf_8_is_saved_with_its_run(command):
    shutil.copy("subs/ann.csv", name := os.fsdecode(b"M\xfcller.csv"))
    assert command(f"train prediction --episodes 99 --policy {name} --out run.mcviz")[0] == 0
    assert str(mcviz.load("run.mcviz").setup.policy) == "M?ller.csv"
    assert command(f"compare 'prediction policy={name}' prediction --episodes 9 --csv c.csv")[0] == 0


def test_a_table_is_known_by_its_content_even_if_named_like_a_run(command):
    command("solve --csv table.mcviz")
    assert "The policy is optimal in every state" in command("check table.mcviz")[1]


def test_a_table_added_twice_to_one_file_reads_as_once_and_two_tables_are_refused(command):
    optimal, soft = command("solve --csv -")[1], command("solve --epsilon 0.1 --csv -")[1]
    Path("twice.csv").write_text(optimal + optimal)
    assert "The policy is optimal in every state" in command("check twice.csv")[1]
    Path("two.csv").write_text(optimal + soft)
    assert "two different entries" in command("check two.csv")[2]
