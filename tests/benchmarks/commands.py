"""The command line, with the start of Python included."""

import os
import tempfile
from functools import partial
from pathlib import Path

import mcviz
from tests.benchmarks.baseline import seconds, show
from tests.helpers import run_mcviz

LINES = [
    "solve",
    "train exploring-starts",
    "train off-policy-control --episodes 100M --out run.mcviz",
    "replay run.mcviz --episode 77777777",
    "figure 5.1 --out figure.pdf",
    "figure 5.3 --out figure.png",
    "compare control",
    "check 300/0.csv",
    "check 300 --csv grades.csv",
    "check 3000 --csv grades.csv",
    "check 300 --expect on-policy --episodes 50k --csv grades.csv --feedback pages",
    "check 300/0.csv --expect on-policy --episodes 100k",
    "check 300/0.csv --expect on-policy --episodes 1M",
]


def commands():
    """Whole commands, in seconds."""
    with tempfile.TemporaryDirectory() as folder:

        def run(line, **options):
            result = run_mcviz(*line.split(), cwd=folder, **options)
            assert result.returncode == 0, result.stderr

        for count in (300, 3000):
            Path(folder, str(count)).mkdir()
            for seed in range(count):
                mcviz.train("on-policy", 50_000, seed=seed).to_csv(Path(folder, str(count), f"{seed}.csv"))
        cold = os.environ | {"NUMBA_CACHE_DIR": folder}
        show(f"{LINES[1]}, the first time ever", f"{seconds(partial(run, LINES[1], env=cold), 1):.2f}")
        for line in LINES:
            show(line, f"{seconds(partial(run, line), 1 if '3000' in line else 3):.2f}")
