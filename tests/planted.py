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
TESTS = [ROOT / "tests/teaching/test_narration.py", *sorted(ROOT.glob("tests/gui/test_painted_*.py"))]
TEACHING, FIGURES, METHODS = "mcviz/teaching/", "mcviz/teaching/figures/", "mcviz/methods/"
RENDER, BLACKJACK, LOOP = "mcviz/render/", "mcviz/render/blackjack/", "mcviz/render/loop/"

# Each bug is a file, the right text in it, and the wrong text.
BUGS = {
    "surfaces negated": (
        BLACKJACK + "surface.py",
        "= self.plot.values[self._states]",
        "= -self.plot.values[self._states]",
    ),
    "curves invisible": (RENDER + "chart.py", "setVisible(index < len(outlines))", "setVisible(False)"),
    "player's and dealer's cards swapped": (
        BLACKJACK + "felt.py",
        "dealer, player = deal.",
        "player, dealer = deal.",
    ),
    "wrong line lit": (FIGURES + "reel.py", "lines, frame.remark.line,", "lines, frame.remark.line - 1,"),
    "operands swapped in the narration": (
        TEACHING + "narration.py",
        "left, right = number",
        "right, left = number",
    ),
    "brackets lost in the narration": (TEACHING + "narration.py", "_binding(right) <= binding or", ""),
    "b/π in the pseudocode": (METHODS + "off_policy_prediction.py", "π(a|s) / b(a|s)", "b(a|s) / π(a|s)"),
    "surfaces upside down, colours right": (
        BLACKJACK + "surface.py",
        "+ height * _BOX_HEIGHT",
        "- height * _BOX_HEIGHT",
    ),
    "surfaces' colours reversed": (
        BLACKJACK + "surface.py",
        "ramp(MapMode.VALUES), self",
        "ramp(MapMode.VALUES)[::-1], self",
    ),
    "surfaces' dealer axis mirrored": (
        BLACKJACK + "surface.py",
        "for card in range(1, 11)",
        "for card in range(10, 0, -1)",
    ),
    "surfaces' aces swapped": (
        BLACKJACK + "surface.py",
        "states_by_card(self.plot.usable_ace,",
        "states_by_card(1 - self.plot.usable_ace,",
    ),
    "Q stick and Q hit surfaces swapped": (
        "mcviz/tasks/blackjack/blackjack_plots.py",
        "SurfaceMode.ACTION_1: [HIT]",
        "SurfaceMode.ACTION_1: [STICK]",
    ),
    "wireframe negated": (
        BLACKJACK + "surface.py",
        "self.plot.exact[self._states]",
        "-self.plot.exact[self._states]",
    ),
    "maps' letters swapped": (
        BLACKJACK + "map.py",
        'policy == 1, "H", np.where(policy == 0',
        'policy == 0, "H", np.where(policy == 1',
    ),
    "maps' sums upside down": (BLACKJACK + "map.py", "str(21 - row)", "str(12 + row)"),
    "maps' marks missing": (
        BLACKJACK + "map.py",
        "abs(policy - plot.exact.policy) >= 0.5",
        "abs(policy - plot.exact.policy) > 1",
    ),
    "error map negated": (BLACKJACK + "map.py", "known.v - plot.exact.v", "plot.exact.v - known.v"),
    "chart's values axis upside down": (
        RENDER + "chart.py",
        "frame.bottom() - (y - low)",
        "frame.top() + (y - low)",
    ),
    "curves a decade late": (
        RENDER + "chart.py",
        "x, y = np.log10(series.x),",
        "x, y = np.log10(10 * series.x),",
    ),
    "legend in the wrong colours": (
        RENDER + "chart.py",
        "pen(self.theme.colour(series.colour), size /",
        "pen(self.theme.colour(0), size /",
    ),
    "comparison's key shifted": (
        RENDER + "textual/text_table.py",
        "in enumerate(centres):",
        "in enumerate(centres, 1):",
    ),
    "hole card face up": (BLACKJACK + "felt.py", "            return -1.0", "            return 1.0"),
    "reward's sign reversed": (RENDER + "captioned.py", "paid(reward)", "paid(-reward)"),
    "G and W swapped in the steps": (
        FIGURES + "reel.py",
        "plain(step.G, 3), plain(step.W, 3)",
        "plain(step.W, 3), plain(step.G, 3)",
    ),
    "before shown as after": (FIGURES + "reel.py", "{signed(change.value)}", "{signed(change.before.value)}"),
    "wrong state ringed": (BLACKJACK + "map.py", "(look.lit, SPOTLIGHT)", "(look.selected, SPOTLIGHT)"),
    "interval's ends swapped": (
        FIGURES + "inspector.py",
        'known.low, "to": known.high',
        'known.high, "to": known.low',
    ),
    "exploring return called greedy": (
        TEACHING + "learning_run.py",
        "signed(score.expected_return, 4)",
        "signed(score.played_return, 4)",
    ),
    "no discount in the pseudocode": (METHODS + "base.py", "G ← γG + r", "G ← G + r"),
    "TD's updates put off to the end": (
        TEACHING + "storyboard.py",
        "remark.event.beat",
        "2 * len(shown.decisions)",
    ),
    "Q-learning follows the action taken": (
        METHODS + "q_learning.py",
        "max_Q(agent, next_s)",
        "agent.Q[max(next_s, 0), 1].value",
    ),
    "loop's actions on the wrong sides": (
        LOOP + "diagram.py",
        '("left", -1), RIGHT: ("right", 1)',
        '("left", 1), RIGHT: ("right", -1)',
    ),
    "loop's wrong action lit": (LOOP + "diagram.py", "[look.lit_action]", "[1 - look.lit_action]"),
    "loop's episode given away": (
        LOOP + "unrolled.py",
        "min(first + slots, stage.answered + 1)",
        "min(first + slots, len(steps))",
    ),
    "skipped visits said to count": (FIGURES + "reel.py", 'False, "skipped"', 'False, "counts"'),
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
