"""Plants one bug at a time in a copy of the project, and requires the tests of what is shown to fail.

Run it as ``python -m tests.planted [WORD...]``. The words choose bugs by their names.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
TESTS = [ROOT / "tests/core/test_narration.py", *sorted(ROOT.glob("tests/gui/test_painted_*.py"))]
NARRATION, PSEUDOCODE = "mcviz/core/narration.py", "resources/pseudocode.toml"
DRAWING, PANELS = "mcviz/gui/drawing/", "mcviz/gui/panels/"

# Each bug is a file, the right text in it, and the wrong text.
BUGS = {
    "surfaces negated": (
        DRAWING + "surface.py",
        "= self.plot.values[self._states]",
        "= -self.plot.values[self._states]",
    ),
    "curves invisible": (DRAWING + "chart.py", "setVisible(index < len(outlines))", "setVisible(False)"),
    "player's and dealer's cards swapped": (
        DRAWING + "felt.py",
        "dealer, player = deal.",
        "player, dealer = deal.",
    ),
    "wrong line lit": (DRAWING + "update.py", "lit = remark.line if", "lit = remark.line - 1 if"),
    "G + Q in the narration": (NARRATION, "({plain(G)} − {_term(old)})", "({plain(G)} + {_term(old)})"),
    "b/π in the narration": (NARRATION, "{plain(target)}/{plain(drawn)}", "{plain(drawn)}/{plain(target)}"),
    "b/π in the pseudocode": (PSEUDOCODE, "π(a|s) / b(a|s)", "b(a|s) / π(a|s)"),
    "surfaces upside down, colours right": (
        DRAWING + "surface.py",
        "+ height * _BOX_HEIGHT",
        "- height * _BOX_HEIGHT",
    ),
    "surfaces' colours reversed": (
        DRAWING + "surface.py",
        'ramp("values"), self',
        'ramp("values")[::-1], self',
    ),
    "surfaces' dealer axis mirrored": (
        DRAWING + "surface.py",
        "for card in range(1, 11)",
        "for card in range(10, 0, -1)",
    ),
    "surfaces' aces swapped": (
        DRAWING + "surface.py",
        "grid(self.plot.usable_ace,",
        "grid(1 - self.plot.usable_ace,",
    ),
    "Q stick and Q hit surfaces swapped": (
        PANELS + "surfaces.py",
        '"stick": [STICK], "hit": [HIT]',
        '"stick": [HIT], "hit": [STICK]',
    ),
    "wireframe negated": (
        DRAWING + "surface.py",
        "self.plot.exact[self._states]",
        "-self.plot.exact[self._states]",
    ),
    "maps' letters swapped": (
        DRAWING + "map.py",
        'policy == 1, "H", np.where(policy == 0',
        'policy == 0, "H", np.where(policy == 1',
    ),
    "maps' sums upside down": (DRAWING + "map.py", "str(21 - row)", "str(12 + row)"),
    "maps' marks missing": (
        DRAWING + "map.py",
        "abs(policy - plot.exact.policy) >= 0.5",
        "abs(policy - plot.exact.policy) > 1",
    ),
    "error map negated": (DRAWING + "map.py", "known.v - plot.exact.v", "plot.exact.v - known.v"),
    "chart's values axis upside down": (
        DRAWING + "chart.py",
        "frame.bottom() - (y - low)",
        "frame.top() + (y - low)",
    ),
    "curves a decade late": (
        DRAWING + "chart.py",
        "x, y = np.log10(series.x),",
        "x, y = np.log10(10 * series.x),",
    ),
    "legend in the wrong colours": (
        DRAWING + "chart.py",
        "pen(self.theme.colour(series.colour), size /",
        "pen(self.theme.colour(0), size /",
    ),
    "comparison's key shifted": (DRAWING + "grid.py", "in enumerate(centres):", "in enumerate(centres, 1):"),
    "hole card face up": (DRAWING + "felt.py", "            return -1.0", "            return 1.0"),
    "reward's sign reversed": (DRAWING + "felt.py", "plain(deal.reward)", "plain(-deal.reward)"),
    "G and W swapped in the steps": (
        DRAWING + "update.py",
        "plain(step.G, 3), plain(step.W, 3)",
        "plain(step.W, 3), plain(step.G, 3)",
    ),
    "before and after swapped": (
        DRAWING + "update.py",
        "{signed(step.q.before)} → {signed(step.q.after)}",
        "{signed(step.q.after)} → {signed(step.q.before)}",
    ),
    "wrong state ringed": (DRAWING + "map.py", "(look.lit, SPOTLIGHT)", "(look.selected, SPOTLIGHT)"),
    "interval's ends swapped": (
        DRAWING + "state.py",
        'known.low, "to": known.high',
        'known.high, "to": known.low',
    ),
    "exploring return called greedy": (
        PANELS + "toolbar.py",
        "signed(score.expected_return, 4)",
        "signed(score.played_return, 4)",
    ),
    "V narrated with Q's weight": (NARRATION, "step.G, step.next_W)", "step.G, step.W)"),
    "no discount in the pseudocode": (PSEUDOCODE, "G ← γG + r", "G ← G + r"),
}


def first_failure(copy):
    tests = [str(test.relative_to(ROOT)) for test in TESTS]
    command = [sys.executable, "-B", "-m", "pytest", "-qx", "--tb=no", *tests]
    result = subprocess.run(command, cwd=copy, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode in (0, 1), result.stdout
    failed = re.search(r"^FAILED \S+::(\w+)", result.stdout, re.MULTILINE)
    return failed and failed[1]


def main(words):
    chosen = {name: bug for name, bug in BUGS.items() if not words or any(word in name for word in words)}
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(ROOT, Path(folder, "copy"), ignore=shutil.ignore_patterns(".*", "*.pyc"))
        assert not first_failure(copy), "the tests fail with no bug planted"
        for name, (file, right, wrong) in chosen.items():
            source = (ROOT / file).read_text(encoding="utf-8")
            assert right in source, f"{file} no longer has the place for: {name}"
            (copy / file).write_text(source.replace(right, wrong), encoding="utf-8")
            failure = first_failure(copy)
            (copy / file).write_text(source, encoding="utf-8")
            missed += not failure
            print(f"{name:<40}{failure or 'MISSED'}", flush=True)
    print(f"{len(chosen) - missed} of {len(chosen)} caught")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
