"""The figures in docs/performance.md: ``python -m tests.benchmarks [PART...]``."""

import os
import sys
import tempfile

from tests.benchmarks import commands, engine, verifying, watching, window

PARTS = {
    "training": engine.training,
    "history": engine.history,
    "studies": engine.studies,
    "commands": commands.commands,
    "verifying": verifying.verifying,
    "watching": watching.watching,
    "window": window.window,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(PARTS):
        sys.exit(f"There is no part {', '.join(unknown)}. Choose from {', '.join(PARTS)}.")
    with tempfile.TemporaryDirectory() as home:
        os.environ["MCVIZ_HOME"] = home
        for name in sys.argv[1:] or PARTS:
            print(f"\n{PARTS[name].__doc__}")
            PARTS[name]()
