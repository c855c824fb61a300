import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import mcviz
from mcviz.runs.setup import OPTIONS
from tests.helpers import run_mcviz


def test_train_prints_only_the_table_to_standard_output(command):
    status, table, _ = command("train on-policy --episodes 2k --epsilon 0.3 --seed 4 --csv -")
    rows, run = list(csv.DictReader(table.splitlines())), mcviz.train("on-policy", 2000, epsilon=0.3, seed=4)
    assert status == 0
    assert table.startswith("player_sum,dealer_card,usable_ace,v,q_stick,q_hit,action,n_stick,n_hit\n")
    assert [row["q_hit"] for row in rows] == [repr(q).replace("nan", "") for q in run.q[:, 1].tolist()]


def test_solve_prints_the_known_returns(command):
    assert "-0.043113" in command("solve")[1]
    assert "-0.350111" in command("solve --policy stick-20")[1]
    assert "-0.025729" in command("solve --rules natural")[1]


def test_train_and_solve_name_the_greedy_return_and_the_exploring_one(command):
    for line in ("solve --epsilon 0.1", "train on-policy --episodes 10M"):
        summary = command(line)[1]
        assert re.search(r"-0\.04[34]\d+ greedy", summary)
        assert re.search(r"-0\.0(79|80)\d+ ε-soft", summary)


def test_train_says_what_its_error_is_of(command):
    assert "(of V(soft 13 v 2) alone)" in command("train prediction --starts 13,2,1")[1]
    assert "(RMS over 390 values)" in command("train exploring-starts --starts dealt")[1]
    decaying = command("train on-policy --decay 100k --episodes 1.5M")[1]
    assert "ε is now 0.05" in decaying
    assert "against the best ε-soft policy for the present ε" in decaying


def test_policies_of_one_name_are_told_apart_in_a_comparison(command):
    for folder, policy in (("ann", "stick-15"), ("bob", "stick-18")):
        Path(folder).mkdir()
        mcviz.train("prediction", "200k", policy=policy).to_csv(f"{folder}/q.csv")
    table = command(
        "compare 'prediction policy=ann/q.csv' 'prediction policy=bob/q.csv' --episodes 9 --csv -"
    )[1]
    names = {row["setup"] for row in csv.DictReader(table.splitlines())}
    assert names == {"Prediction, policy ann/q.csv", "Prediction, policy bob/q.csv"}


def test_resuming_gives_the_same_file_as_never_stopping(command):
    command("train off-policy-control --episodes 777 --out part.mcviz")
    command("resume part.mcviz --episodes 1e5 --out part.mcviz")
    command("train off-policy-control --episodes 100,000 --out whole.mcviz")
    assert Path("part.mcviz").read_bytes() == Path("whole.mcviz").read_bytes()


def test_replay_prints_a_hand_and_its_update(command):
    command("train off-policy-prediction --episodes 100 --out run.mcviz")
    hand = mcviz.train("off-policy-prediction", 100).replay(7)
    assert json.loads(command("replay run.mcviz --episode 7 --json")[1]) == hand.as_json()
    assert command("replay run.mcviz --episode 7")[1].count("G = ") == len(hand.updates)


def test_a_table_can_be_the_policy_to_evaluate(command):
    command("solve --csv optimal.csv")
    from_file = command("train prediction --policy optimal.csv --episodes 5k --csv -")
    assert from_file == command("train prediction --policy optimal --episodes 5k --csv -")


def test_compare_gives_the_numbers_of_the_api(command, qapp):
    assert command("compare sampling --episodes 3k --seeds 2 --csv c.csv --out c.svg")[0] == 0
    assert Path("c.csv").read_text(encoding="utf-8") == mcviz.compare("sampling", 3000, 2).csv()
    assert "Effective sample" in Path("c.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train dyna", "not a method"),
        ("train prediction --epsilon 0.1", "does not apply"),
        ("train prediction --episodes 2T", "10^12"),
        ("train off-policy-control --behaviour stick-17", "does not cover"),
        ("train prediction --episodes 1T --out nowhere/run.mcviz", "no folder"),
        ("train prediction --policy lost.csv", "lost.csv"),
        ("solve --policy optimal --epsilon 0.1", "not both"),
        ("resume run.mcviz --episodes 200", "would be lost"),
        ("resume run.mcviz --episodes 50 --csv -", "already has 100"),
        ("resume run.mcviz --episodes 200 --csv run.mcviz", "named twice"),
        ("replay run.mcviz --episode 101", "no episode 101"),
        ("replay lost.mcviz --episode 1", "Cannot open"),
        ("solve --csv ~nosuch/x", "no folder"),
        ("replay ~nosuch/x --episode 1", "Cannot open"),
        ("figure 5.5 --out f.png", "not a figure"),
        ("figure 5.4 --out f.jpg", ".png, .svg, .pdf"),
    ],
)
def test_bad_input_is_refused_before_any_work(command, line, message):
    mcviz.train("prediction", 100).save("run.mcviz")
    status, output, errors = command(line)
    assert (status, output) == (2, "")
    assert message in errors
    assert [path.name for path in Path().iterdir()] == ["run.mcviz"]


def test_a_figure_needs_no_display(tmp_path):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    assert run_mcviz("figure", "5.1", "--out", tmp_path / "f.png", env=bare).returncode == 0
    with Image.open(tmp_path / "f.png") as picture:
        assert len(picture.getcolors(10**6)) > 1000


def test_commands_that_do_not_draw_load_no_qt():
    code = "import sys, mcviz.cli.app; mcviz.train('on-policy'); print('PySide6' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_the_new_task_and_options_reach_every_command(command):
    options = {"task": "loop", "gamma": 0.9, "initial": -2, "alpha": "1/N"}
    command("train q-learning --task loop --gamma 0.9 --initial -2 --alpha 1/N --episodes 40 --out run.mcviz")
    summary = command("resume run.mcviz --episodes 90 --out run.mcviz")[1]
    run = mcviz.train("q-learning", 90, **options)
    assert summary.startswith("Q-learning, loop task, ε 0.1, initial -2, γ 0.9, seed 0")
    assert json.loads(command("replay run.mcviz --episode 77 --json")[1]) == run.replay(77).as_json()
    assert "Return per episode  0.526316" in command("solve --task loop --gamma 0.9")[1]
    compared = command("compare td-control --task loop --initial random --episodes 50 --seeds 2 --csv -")[1]
    assert compared == mcviz.compare("td-control", 50, 2, task="loop", initial="random").csv()


def test_train_has_a_flag_for_each_option(command):
    flags = re.findall(r"^  --(\w+)", command("train --help")[1], re.MULTILINE)
    assert flags == ["episodes", "out", "csv", "layout", *OPTIONS]
