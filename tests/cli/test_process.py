"""The commands as processes: signals, closed streams and code pages."""

import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import mcviz
from tests.helpers import run_mcviz

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell")
MCVIZ = [sys.executable, "-m", "mcviz"]
SAMPLES = Path(__file__).parents[1] / "homework" / "samples"


def signal_in_training(monkeypatch, number):
    advance = mcviz.Run.advance

    def interrupted(run, episodes, progress):
        return advance(
            run, episodes, lambda done: (done > 10**6 and signal.raise_signal(number), progress(done))
        )

    monkeypatch.setattr(mcviz.Run, "advance", interrupted)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
@pytest.mark.parametrize("path", ["it's my run.mcviz", "-1.mcviz"])
def test_a_signal_saves_the_progress_and_gives_a_command_that_continues(command, monkeypatch, name, path):
    usual = signal.signal(getattr(signal, name), lambda *_: pytest.fail("the signal was not held"))
    with monkeypatch.context() as patch:
        signal_in_training(patch, getattr(signal, name))
        status, _, errors = command(f"train on-policy --episodes 3M --out={shlex.quote(path)}")
    signal.signal(getattr(signal, name), usual)
    assert status == 128 + getattr(signal, name)
    assert f"Interrupted after {mcviz.load(path).episodes:,} episodes" in errors
    assert command(errors.partition("continue with: mcviz ")[2])[0] == 0
    assert mcviz.load(path).episodes == 3_000_000


def test_an_interrupted_run_with_no_file_of_its_own_goes_under_earlier_runs(command, monkeypatch):
    with monkeypatch.context() as patch:
        signal_in_training(patch, signal.SIGINT)
        errors = command("train on-policy --episodes 3M --csv t.csv")[2]
    assert "under Earlier runs" in errors
    assert command(errors.partition("continue with: mcviz ")[2])[0] == 0
    assert Path("t.csv").read_text() == command("train on-policy --episodes 3M --csv -")[1]


def test_grades_are_written_even_if_nobody_reads_the_output(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    run_mcviz("check", SAMPLES, "--csv", tmp_path / "grades.csv", stdout=writing, env=unbuffered)
    os.close(writing)
    assert len((tmp_path / "grades.csv").read_bytes().splitlines()) == 1 + len(list(SAMPLES.iterdir()))


@posix_only
def test_under_nohup_a_hang_up_stops_nothing(command, monkeypatch):
    usual = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal_in_training(monkeypatch, signal.SIGHUP)
    status = command("train on-policy --episodes 3M --out run.mcviz")[0]
    signal.signal(signal.SIGHUP, usual)
    assert (status, mcviz.load("run.mcviz").episodes) == (0, 3_000_000)


@posix_only
def test_closing_the_terminal_saves_the_run(tmp_path):
    terminal, far_end = os.openpty()
    line = [*MCVIZ, "train", "on-policy", "--episodes", "1T", "--out", tmp_path / "run.mcviz"]
    with subprocess.Popen(
        line, stdout=far_end, stderr=far_end, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(far_end)
        wait_for(lambda: b"On-policy" in os.read(terminal, 4096))
        os.close(terminal)
        process.send_signal(signal.SIGHUP)
    assert mcviz.load(tmp_path / "run.mcviz").episodes > 0


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_no_worker_outlives_a_comparison(name):
    setups = ["on-policy source=gymnasium", "prediction source=gymnasium"]
    with subprocess.Popen([*MCVIZ, "compare", *setups, "--workers", "2"], stderr=subprocess.PIPE) as process:
        parent = psutil.Process(process.pid)
        wait_for(lambda: sum(child.cpu_times().user > 0.5 for child in parent.children()) == 2)
        children = parent.children()
        process.send_signal(getattr(signal, name))
        # The workers share this pipe, so it ends only when they all have.
        try:
            _, errors = process.communicate(timeout=30)
        except subprocess.TimeoutExpired:
            for child in children:
                child.kill()
            raise
    assert b"Traceback" not in errors


@posix_only
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("solve >&-", "Error: Cannot write to standard output: it is closed.\n"),
        ("solve --csv - >&-", "Error: Cannot write to standard output: it is closed.\n"),
        ("solve --rules vegas 2>&-", ""),
    ],
)
def test_a_closed_stream_gives_a_plain_failure(line, message):
    result = subprocess.run(
        f"{shlex.join(MCVIZ)} {line}", shell=True, capture_output=True, text=True, check=False
    )
    assert (result.returncode in (1, 2), result.stdout, result.stderr) == (True, "", message)


@pytest.mark.parametrize("code_page", ["cp1252", "cp437"])
def test_a_windows_code_page_loses_no_minus_sign_or_symbol(tmp_path, code_page):
    mcviz.train("off-policy-control", 900, gamma=0.9).save(tmp_path / "run.mcviz")
    how = {"env": os.environ | {"PYTHONIOENCODING": code_page}, "encoding": code_page}
    report = run_mcviz("check", SAMPLES / "epsilon-soft.csv", **how).stdout
    replay = run_mcviz("replay", tmp_path / "run.mcviz", "--episode", 851, **how).stdout
    assert "the optimum is -0.043113" in report
    assert "Reward -1." in replay
    assert not {"?", "\\"} & set(report + replay)


def test_csv_on_standard_output_is_utf_8_in_any_code_page():
    line = ["compare", "epsilons", "--episodes", 9, "--seeds", 1, "--csv", "-"]
    result = run_mcviz(*line, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert result.stdout == mcviz.compare("epsilons", 9, 1).csv()
