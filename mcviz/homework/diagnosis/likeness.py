"""Whether a table could be one of an assignment's correct runs.

The table and each run are boiled down to the same few measures, of level and of scatter. The table is unlike
the runs if one of its measures lies well beyond all of theirs.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Bools, Floats
from mcviz.common.wording import signed
from mcviz.engine.tables import V_COLUMN
from mcviz.homework.diagnosis.correct_runs import MOST_EPISODES, RUNS, CorrectRuns
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.sticking import HARD, RARE
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, STICK, SUMS

_MARGIN, _MARGIN_OF_FEW = 2.0, 3.0
"""Beyond the furthest run, in standard deviations among the runs."""
_LEAST_SHIFT, _LEAST_RATIO = 0.005, 1.25
"""Right programs differ by this much through rounding, or through playing the low sums for the agent."""
_NEIGHBOURS = RUNS // 5
_FURTHEST = 3.0
"""What one entry can count for, in its own standard deviations."""
_HANDS = {
    "hard 12 to 13": HARD & np.isin(SUMS, (12, 13)),
    "hard 14 to 16": HARD & np.isin(SUMS, (14, 15, 16)),
    "hard 17 to 18": HARD & np.isin(SUMS, (17, 18)),
    "hard 19 to 20": HARD & np.isin(SUMS, (19, 20)),
    "hard 21": HARD & (SUMS == 21),
    "soft 12 to 16": RARE & (SUMS <= 16),
    "soft 17 to 20": RARE & (SUMS >= 17),
    "hard hands": HARD,
    "soft hands": RARE,
}
"""Soft 21 is left out, since its value depends on how naturals are paid."""
_COLUMNS = {
    Holding.Q: ("the value of sticking on", "the value of hitting on"),
    Holding.V: ("the value of",),
    Holding.POLICY: ("the share of hits on",),
}


class _Difference(NamedTuple):
    excess: float
    """How far the table lies beyond the runs, in margins."""
    words: str


@dataclass(frozen=True, eq=False)
class _Yardstick:
    """Entries are flattened [state, column]."""

    kind: Holding
    usual_mark: float
    lingering: Floats
    """How far each entry moves with the start mark; 0 where starting values do not linger."""
    centre: Floats
    spread: Floats
    levels: dict[str, Floats]
    """Weights that add up to 1."""
    scatters: dict[str, Floats]

    def due_to_start(self, tables: Floats) -> Floats:
        return np.outer(_start_mark(tables) - self.usual_mark, self.lingering)

    def measure(self, tables: Floats) -> Floats:
        """[table; each level, then the log of each scatter]"""
        # One action that was hardly ever tried must not outweigh all the others.
        errors = np.clip(
            (tables - self.due_to_start(tables) - self.centre) / self.spread, -_FURTHEST, _FURTHEST
        )
        levels = [(self.centre + errors * self.spread) @ weights for weights in self.levels.values()]
        scatters = [np.log(errors**2 @ weights + 1e-3) / 2 for weights in self.scatters.values()]
        return np.array(levels + scatters).T.reshape(len(tables), -1)


def compare_with(table: Submission, runs: CorrectRuns) -> list[Finding]:
    """Nothing, if the table could be one of them."""
    if reason := why_not_compared(runs) or _unsuited(table, runs):
        return _not_compared(reason)
    own = {Holding.Q: table.estimates.q, Holding.V: table.estimates.v, Holding.POLICY: table.greedy}[
        table.kind
    ]
    entries = np.nan_to_num(own, nan=0.5 * (table.kind is Holding.POLICY)).ravel()
    reach = table.in_reach | ~IN_BOOK
    wanted = np.repeat(reach, len(_COLUMNS[table.kind])) & ~(
        np.isnan(own).ravel() & bool(table.clues.infinities)
    )
    if not runs.remember_their_starts:
        entries = np.clip(entries, -1.5, 1.5)  # An untried action still holds its starting value.
    attempts = []
    for view in range(len(_views(runs, table.kind))):
        for chosen in _families(runs, table.kind, view, entries):
            yardstick, measures = _measured_runs(runs, table.kind, view, wanted.tobytes(), chosen)
            if not measures.size:
                return _not_compared("runs so short have too little in common")
            attempts.append(_gaps(yardstick, measures, entries))
    if not attempts:
        return _not_compared("its starting values lie far outside the returns, and have not worn off")
    gaps = min(attempts, key=lambda gaps: gaps[0].excess if gaps else -np.inf)
    if not gaps:
        return []
    differences = "; ".join(gap.words for gap in gaps[:2])
    evidence = f"It was held against {RUNS} correct runs: {differences}."
    return [
        Finding(
            Code.UNLIKE_CORRECT_RUNS, "It is unlike correct runs of the assignment", evidence, is_bug=True
        )
    ]


def why_not_compared(runs: CorrectRuns) -> str:
    too_long = f"the assignment is too long to simulate: {RUNS} runs can have {MOST_EPISODES:,} episodes each"
    return "" if len(runs.values) else too_long


def _unsuited(table: Submission, runs: CorrectRuns) -> str:
    method = runs.expectation.setup.method
    if table.kind is Holding.POLICY and not method.controls:
        return "it holds a policy, and the assignment learns only values"
    return (
        "it holds Q-values, and the assignment learns only V"
        if table.kind is Holding.Q and not method.learns_q
        else ""
    )


def _not_compared(reason: str) -> list[Finding]:
    evidence = f"It was graded without the assignment, because {reason}."
    return [
        Finding(
            Code.NOT_COMPARED,
            f"It was not compared with correct runs, since {reason.partition(':')[0]}",
            evidence,
        )
    ]


@lru_cache(maxsize=8)
def _views(runs: CorrectRuns, kind: Holding) -> list[tuple[Floats, Bools]]:
    """The runs as tables of that kind, [run, entry], and the entries that nearly all of them have updated."""
    values = runs.values if runs.remember_their_starts else np.clip(runs.values, -1.5, 1.5)
    q, tried = values[..., :V_COLUMN], runs.tried.mean(axis=0) >= 0.9
    setup, either = runs.expectation.setup, tried[:, :V_COLUMN].any(axis=1)
    if kind is Holding.Q:
        return [(q.reshape(RUNS, -1), tried[:, :V_COLUMN].ravel())]
    if kind is Holding.POLICY:
        return [((1 + np.sign(q[..., HIT] - q[..., STICK])) / 2, either)]
    if not setup.method.controls:
        return [(values[..., V_COLUMN], tried[:, V_COLUMN])]
    # Some take V to be the best Q, and others the value of playing ε-greedily.
    shares = {0.0, setup.epsilon_in(runs.expectation.episodes)}
    return [((1 - share) * q.max(axis=2) + share * q.mean(axis=2), either) for share in shares]


def _families(runs: CorrectRuns, kind: Holding, view: int, entries: Floats) -> list[tuple[int, ...]]:
    """Sets of runs, of which it must be like one. Where starting values linger, those with its own."""
    if not runs.remember_their_starts or kind is Holding.POLICY:
        families = [tuple(np.flatnonzero(runs.is_odd == odd).tolist()) for odd in (False, True)]
        return [family for family in families if family]
    marks, own = _start_mark(_views(runs, kind)[view][0]), float(_start_mark(entries[None])[0])
    if abs(own) > 1.5 and not marks.min() <= own <= marks.max():
        return []
    first = int(np.clip((marks < own).sum() - _NEIGHBOURS // 2, 0, RUNS - _NEIGHBOURS))
    return [tuple(marks.argsort()[first : first + _NEIGHBOURS].tolist())]


def _start_mark(tables: Floats) -> Floats:
    """Soft hands are rare, so they keep the most of the starting values."""
    return np.asarray(tables.reshape(len(tables), len(SUMS), -1)[:, RARE].mean(axis=(1, 2)))


@lru_cache(maxsize=512)
def _measured_runs(
    runs: CorrectRuns, kind: Holding, view: int, wanted: bytes, chosen: tuple[int, ...]
) -> tuple[_Yardstick, Floats]:
    tables = _views(runs, kind)[view][0][list(chosen)]
    used = (_views(runs, kind)[view][1] & np.frombuffer(wanted, bool)).reshape(len(SUMS), -1)
    marks = _start_mark(tables)
    offsets = (marks - marks.mean()) * (runs.remember_their_starts and kind is not Holding.POLICY)
    lingering = offsets @ tables / max(offsets @ offsets, 1e-9)
    low, centre, high = np.quantile(tables - np.outer(offsets, lingering), [0.16, 0.5, 0.84], axis=0)
    spread = np.maximum((high - low) / 2, 0.4 if kind is Holding.POLICY else _LEAST_SHIFT)

    def weighted(weights: Floats, fewest: int) -> dict[str, Floats]:
        found = {}
        for column, subject in enumerate(_COLUMNS[kind]):
            for hands, states in _HANDS.items():
                cells = (used & states[:, None] & (np.arange(used.shape[1]) == column)).ravel()
                if cells.sum() >= fewest:
                    # No few entries may speak for all, however exact they are.
                    shares = cells * np.minimum(weights, np.median(weights[cells]))
                    found[f"{subject} {hands}"] = shares / shares.sum()
        return found

    yardstick = _Yardstick(
        kind,
        float(marks.mean()),
        lingering,
        centre,
        spread,
        weighted(spread**-2, 8),
        weighted(np.ones(used.size), 20),
    )
    return yardstick, yardstick.measure(tables)


def _gaps(yardstick: _Yardstick, of_runs: Floats, entries: Floats) -> list[_Difference]:
    """The measures in which the table stands apart, the furthest first."""
    of_table = yardstick.measure(entries[None])[0]
    names = [*yardstick.levels, *yardstick.scatters]
    is_level = np.arange(len(names)) < len(yardstick.levels)
    lows, highs = of_runs.min(axis=0), of_runs.max(axis=0)
    least_shift = 0.1 if yardstick.kind is Holding.POLICY else _LEAST_SHIFT
    margin = _MARGIN if len(of_runs) > _NEIGHBOURS else _MARGIN_OF_FEW
    margins = np.maximum(margin * of_runs.std(axis=0), np.where(is_level, least_shift, np.log(_LEAST_RATIO)))
    excesses = np.maximum(lows - of_table, of_table - highs) / margins
    gaps = []
    for place in np.flatnonzero(excesses > 1):
        numbers = [of_table[place], lows[place], highs[place]]
        if is_level[place]:
            weights = yardstick.levels[names[place]]
            shift = yardstick.due_to_start(entries[None])[0] @ weights
            numbers[0] = max(
                numbers[0], entries @ weights - shift, key=lambda level: abs(level - lows[place])
            )
            numbers = [number + shift for number in numbers]
            own, low, high = (signed(number, 3) for number in numbers)
            words = f"{names[place]} averages {own}, where theirs run from {low} to {high}"
        else:
            own, low, high = (f"{ratio:.1f}" for ratio in np.exp(numbers))
            words = f"{names[place]} scatters {own} times as much as usual, and theirs {low} to {high} times"
        gaps.append(_Difference(float(excesses[place]), words))
    return sorted(gaps, reverse=True)
