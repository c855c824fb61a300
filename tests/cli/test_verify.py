import csv
import io
import json
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

import mcviz

HOMEWORK = """\
import gym
import no_such_plotting
from collections import defaultdict

env = gym.make("Blackjack-v0")
ACTIONS = range(env.action_space.n)
LIMITS = {}
for dealer in range(1, 11):
    LIMITS[dealer] = 20

def choose(state):  # Naïve.
    return ACTIONS[state[0] < LIMITS[state[1]]]

def predict(env, episodes):
    V, N = defaultdict(float), defaultdict(int)
    pass
    for _ in range(episodes):
        state, done, states = env.reset()[0], False, []
        while not done:
            states.append(state)
            state, reward, done, _, _ = env.step(choose(state))
        for ahead, state in enumerate(reversed(states)):
            N[state] += 1
            V[state] += (GAMMA**ahead * reward - V[state]) / N[state]
    print("done")
    open("table.txt", "w").close()
    return V

if __name__ == "__main__":
    GAMMA = 0.9
    V = predict(env, 10**9)
    no_such_plotting.show(V)
"""
WRONG = HOMEWORK.replace("/ N[state]", "/ (N[state] + 1)")
VERIFY = "verify prediction --function predict --episodes 300"


def doing(line):
    """The homework with this as its line 16."""
    return HOMEWORK.replace("    pass\n", f"    {line}\n")


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Homework"}, *cells]})


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def verdicts(output):
    return {Path(each["file"]).as_posix(): each for each in map(json.loads, output.splitlines())}


def test_a_file_is_verified_without_its_own_training_or_output(command):
    write({"hw.py": HOMEWORK, "wrong.py": WRONG})
    status, output, errors = command(f"{VERIFY} hw.py")
    assert (status, output[:7], errors) == (0, "Passed.", "")
    assert "γ = 0.9" in output
    status, output, _ = command(f"{VERIFY} wrong.py --json")
    result = json.loads(output)
    assert (status, result["file"], result["passed"]) == (1, "wrong.py", False)
    assert result["first_wrong"] == {
        "episode": 1,
        "state": [16, 10, 0],
        "action": None,
        "expected": -1,
        "got": -0.5,
    }
    assert sorted(path.name for path in Path().iterdir()) == ["hw.py", "wrong.py"]


def test_a_file_passes_however_it_was_saved(command):
    parts = HOMEWORK.split("\n\n")
    write(
        {
            "class/windows.PY": HOMEWORK.replace("\n", "\r\n").encode("cp1252"),
            "class/marked.py": HOMEWORK.encode("utf-8-sig"),
            "class/wide.py": HOMEWORK.encode("utf-16"),
            "class/exported.py": f"%matplotlib inline\n!pip install gym\n{HOMEWORK}",
            "class/cells.ipynb": notebook(
                "%%bash\nexit 1", "%load_ext x", "this is broken", *parts, "def choose(state): return 0"
            ),
        }
    )
    status, output, _ = command(f"{VERIFY} class --json")
    assert (status, [each["passed"] for each in verdicts(output).values()]) == (0, [True] * 5)


def test_a_notebook_is_taken_as_it_stood_at_its_last_use_of_the_function(command):
    right, wrong = "def choose(state): return int(state[0] < 20)", "def choose(state): return 0"
    again = "V = predict(env, 10**9)"
    write(
        {
            "mended.ipynb": notebook(HOMEWORK, wrong, again, right, again, wrong),
            "spoiled.ipynb": notebook(HOMEWORK, wrong, again),
        }
    )
    mended, spoiled = verdicts(command(f"{VERIFY} mended.ipynb spoiled.ipynb --json")[1]).values()
    assert (mended["passed"], spoiled["findings"]) == (True, ["other-policy"])
    assert "choose is defined more than once, and was taken from line 1 of code cell 4" in mended["notes"][0]


def test_progress_bars_need_no_library(command):
    bars = HOMEWORK.replace("in range(episodes):", "in tqdm(trange(episodes), desc='hands'):")
    imports = "from tqdm.notebook import tqdm\nfrom tqdm import trange\n"
    write({"hw.py": imports + bars.replace("    pass\n", "    with tqdm(total=3) as bar: bar.update(1)\n")})
    assert command(f"{VERIFY} hw.py")[::2] == (0, "")


def test_a_student_without_code_gets_a_row_however_the_class_is_laid_out(command):
    flat = ["ada_11_91_hw.py", "ada_11_92_report.pdf", "ben_12_93_a.pdf", "ben_12_94_b.pdf", "plan_2027.pdf"]
    write({f"flat/{name}": HOMEWORK for name in flat} | {"Cai/report.pdf": "", "Dee.pdf": ""})
    results = verdicts(command(f"{VERIFY} flat Cai Dee.pdf --json")[1])
    assert {name: each["passed"] for name, each in results.items()} == {
        "flat/ada_11_91_hw.py": True,
        "flat/ben_12_93_a.pdf": None,
        "Cai": None,
        "Dee.pdf": None,
    }


def test_a_lambda_can_give_the_other_arguments(command):
    write({"hw.py": HOMEWORK.replace("(env, episodes)", "(env, episodes, choose)")})
    assert "parameter 'choose'" in command(f"{VERIFY} hw.py")[1]
    assert command(f"{VERIFY} hw.py --function 'lambda env, n: predict(env, n, choose)'")[0] == 0


@pytest.mark.skipif(sys.platform == "win32", reason="The line of a crash or a full memory needs POSIX.")
def test_one_bad_file_stops_nothing(command, tmp_path):
    orphan = f"import subprocess; print(subprocess.Popen(['sleep', '600']).pid, file=open('{tmp_path}/pid', 'w'), flush=True); import os; os._exit(3)"  # noqa: E501
    cases = {
        "a.py": (doing("1 / 0"), False, "at line 16 of a.py. ZeroDivisionError"),
        "b.py": (doing("print 'b'"), False, "at line 16 of b.py. SyntaxError"),
        "c.py": (doing("[bytearray(10**7) for _ in range(10**6)]"), False, "memory"),
        "d.py": (doing("import ctypes; ctypes.string_at(0)"), False, "at line 16 of d.py"),
        "e.py": (doing("pow(10, 10**9)"), None, "at line 16 of e.py after 4 seconds"),
        "f.py": (doing("input()"), False, "EOFError"),
        "g.py": (doing("no_such_plotting.style()"), None, "no_such_plotting at line 2"),
        "h.py": (HOMEWORK.replace("predict", "evaluate"), None, "It has choose, evaluate."),
        "i.py": (doing(orphan), False, "status 3"),
        "j.py": (doing("import os; os.write(1, b'{')"), True, "300 hands"),
        "k.py": (b"#" * (2**20 + 1), None, "over 1 MB"),
        "l.ipynb": ("{", None, "not a Jupyter notebook"),
        "m.ipynb": (
            notebook("x = 1", doing("raise ValueError('\\ud800')")),
            False,
            "16 of code cell 2 of m.ipynb",
        ),
    }
    write({f"class/{name}": content for name, (content, _, _) in cases.items()})
    status, output, _ = command(f"{VERIFY} class --json --time-limit 4 --memory-limit 400")
    results = verdicts(output)
    assert (status, len(results)) == (1, len(cases))
    for name, (_, passed, words) in cases.items():
        result = results[f"class/{name}"]
        assert (result["passed"], words in result["summary"]) == (passed, True), result
    assert has_ended(int(Path("pid").read_text()))


def has_ended(pid):
    for _ in range(100):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


def test_every_student_in_a_zip_gets_a_row_and_a_page(command):
    helper, body = HOMEWORK.split("def predict")
    members = {
        "Ada/hw.py": HOMEWORK,
        "Ben/work.zip": zipped({"src\\hw.py": WRONG}),
        "Cai/hw.py": f"from helper import *\ndef predict{body}",
        "Cai/helper.py": helper.replace("import no_such_plotting", ""),
        "Dee/report.pdf": "%PDF",
        "Eli/broken.zip": "PK",
        "=Fay & co.py": doing("raise ValueError('<script>alert(1)</script>\\x1b[2J')"),
        "../../escaped.txt": "",
        "__MACOSX/Ada/._hw.py": "\0",
    }
    write({"class.zip": zipped({f"Homework 3/{name}": content for name, content in members.items()})})
    for _ in range(2):
        status, output, errors = command(f"{VERIFY} class.zip --csv grades.csv --feedback pages")
    with Path("grades.csv").open(encoding="utf-8") as file:
        rows = {
            Path(row["file"]).relative_to("class.zip/Homework 3").as_posix(): row
            for row in csv.DictReader(file)
        }
    assert {name: (row["verdict"], row["findings"]) for name, row in rows.items()} == {
        "Ada/hw.py": ("passed", ""),
        "Ben/work.zip/src/hw.py": ("failed", "counts-start-at-one"),
        "Cai/hw.py": ("passed", ""),
        "Dee": ("cannot tell", ""),
        "Eli/broken.zip": ("cannot tell", ""),
        "=Fay & co.py": ("failed", "exception"),
    }
    assert [rows["Ben/work.zip/src/hw.py"][part] for part in ("episode", "expected", "got")] == [
        "1",
        "-1.0",
        "-0.5",
    ]
    assert (status, "\x1b" in output) == (1, False)
    assert "escaped.txt" in errors
    assert "6 in all" in errors
    pages = {path.name: path.read_text(encoding="utf-8") for path in Path("pages").iterdir()}
    assert len(pages) == 6
    assert "V = 0 + 1/1 × (−1 − 0) = −1" in pages["Homework_3_Ben_work.zip_src_hw.py.html"]
    assert "&lt;script&gt;" in pages["Homework_3_Fay_co.py.html"]
    assert not any("<script" in page or "http:" in page for page in pages.values())
    assert sorted(path.name for path in Path().iterdir()) == ["class.zip", "grades.csv", "pages"]


def test_a_name_never_becomes_a_formula_or_another_students_page(command):
    write({"=a b.py": "", "=A_b.py": ""})
    _, output, _ = command(f"{VERIFY} '=a b.py' =A_b.py --csv - --feedback pages")
    assert [row[0] for row in csv.reader(io.StringIO(output))] == ["file", "'=a b.py", "'=A_b.py"]
    assert {path.name for path in Path("pages").iterdir()} == {"a_b.py.html", "A_b.py-2.html"}


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ("nothing.py", "no file or folder"),
        ("marks.csv", "For a table, use check"),
        ("empty", "no .py file or notebook in empty"),
        ("bad.zip", "not a zip file"),
        ("hw.py --function 'a b'", "takes a name"),
        ("hw.py --epsilon 0.1", "does not apply"),
        ("hw.py --csv marks.csv", "Will not overwrite"),
        ("hw.py --csv hw.py", "it is an input"),
        ("hw.py --feedback pages", "Will not overwrite"),
        ("hw.py --feedback marks.csv", "Cannot make the folder"),
        ("hw.py --json --csv -", "share standard output"),
    ],
)
def test_bad_input_is_refused_before_any_code_runs(command, tmp_path, more, words):
    ran = tmp_path / "ran"
    files = {"marks.csv": "mine", "pages/hw.py.html": "mine", "bad.zip": "PK", "empty/a.txt": ""}
    write(files | {"hw.py": doing(f"open({str(ran)!r}, 'w')")})
    status, output, errors = command(f"{VERIFY} {more}")
    assert (status, output, words in errors, ran.exists()) == (2, "", True, False), errors
    assert {name: Path(name).read_text() for name in files} == files


def test_only_verify_runs_a_file_and_it_says_so(command, tmp_path):
    write({"hw.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    assert "only the command mcviz verify runs one" in command("check hw.py")[2]
    with pytest.raises(mcviz.InputError, match="it is a program"):
        mcviz.train("prediction", 10, policy="hw.py")
    assert not Path("ran").exists()
    help_text = " ".join(command("verify --help")[1].split())
    assert "the only command that runs code from a file, and it is no sandbox" in help_text


@pytest.mark.skipif(sys.platform == "win32", reason="It takes signals.")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_students_processes_too(tmp_path, number):
    mark = tmp_path / "pid"
    busy = f"import os; open('{mark}', 'w').write(str(os.getpid())); pow(10, 10**9)"
    (tmp_path / "hw.py").write_text(doing(busy), encoding="utf-8")
    line = [sys.executable, "-m", "mcviz", *VERIFY.split(), "hw.py"]
    with subprocess.Popen(line, cwd=tmp_path, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not (mark.exists() and mark.read_text()):
            time.sleep(0.05)
        process.send_signal(number)
        assert (process.communicate(timeout=30)[1], process.returncode) == (b"", 128 + number)
    assert has_ended(int(mark.read_text()))
