"""``verify``, on the programs that were written without sight of it."""

import os
import statistics
import tempfile
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import mcviz
from tests.benchmarks.baseline import plain_gymnasium_loop, seconds, show
from tests.helpers import run_mcviz
from tests.homework.unseen import CASES


def verifying():
    """Verifying, in seconds, and as a multiple of 4,000 baseline episodes."""
    baseline = seconds(partial(plain_gymnasium_loop, 4000), 5)

    def report(name, time):
        show(name, f"{time:.2f}  {time / baseline:.1f}x")

    report("the baseline", baseline)
    for kind, is_right in (("right", True), ("wrong", False)):
        times = [seconds(partial(_verify, case), 1) for case in CASES if case.is_right == is_right]
        report(f"a {kind} program, median", statistics.median(times))
        report(f"a {kind} program, slowest", max(times))
    numbers = [n for n, case in enumerate(CASES) if case.method == "on-policy" and not case.options]
    for episodes in (200, 100_000):
        report(f"{episodes:,} episodes", seconds(partial(_verify, CASES[numbers[0]], episodes=episodes), 1))
    with tempfile.TemporaryDirectory() as folder:
        for student, number in enumerate(islice(cycle(numbers), 30)):
            handin = f"from tests.homework.unseen import CASES\nlearn = CASES[{number}].function\n"
            Path(folder, f"{student}.py").write_text(handin, encoding="utf-8")
        report("the command, for one file", seconds(partial(_command, Path(folder, "0.py"), 1)))
        report("the command, for a class of 30", seconds(partial(_command, folder, 30), 1))


def _verify(case, **options):
    mcviz.verify(case.function, case.method, **case.options, **options)


def _command(path, files):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    result = run_mcviz("verify", "on-policy", str(path), "--function", "learn", "--json", env=environment)
    assert (result.stdout.count("\n"), '"passed": null' in result.stdout) == (files, False), result
