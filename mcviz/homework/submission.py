"""Someone's table, read in the way that fits Blackjack best."""

import os
from dataclasses import dataclass, field

import numpy as np

from mcviz.common.arrays import Bools, Floats
from mcviz.common.errors import InputError
from mcviz.common.files import as_path, printable
from mcviz.engine.tables import V_COLUMN
from mcviz.homework.formats.grid import Grid, Holding
from mcviz.homework.formats.loading import file_grid
from mcviz.homework.formats.objects import object_grid
from mcviz.homework.formats.text import text_grid
from mcviz.homework.layout.override import parse_layout
from mcviz.homework.layout.readings import Offer, Reading, holds_codes, ranked_readings
from mcviz.runs.policies import CustomPolicy, custom_policy
from mcviz.runs.run import Run
from mcviz.runs.storage import runfile
from mcviz.runs.storage.outputs import task_of_table
from mcviz.runs.storage.table_csv import table_csv
from mcviz.runs.targets import measured
from mcviz.tasks.base import Task
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, STATE_COUNT, STICK, both_ways
from mcviz.tasks.values import Estimates

CHECKED_TASK: Task = Blackjack()
"""The one task whose tables can be read."""
UNNAMED = "table"
_CLEAR_LEAD = 5.0
"""In log-likelihood: the best reading must be 150 times as likely as the next."""
_LOOKS_LIKE_BLACKJACK = 5.0
_MOST_READINGS = 6


class AmbiguousLayout(InputError):
    """The table could be read in several ways."""

    def __init__(self, cause: str, readings: list[Offer]) -> None:
        listed = "".join(f'\n  --layout "{offer.override}"\n      {offer.words}' for offer in readings)
        super().__init__(f"{cause}. Say which is right:{listed}")
        self.cause, self.readings = cause, readings


@dataclass(frozen=True, eq=False)
class Submission:
    name: str
    kind: Holding
    layout: str
    """How it was read, in words."""
    estimates: Estimates
    alternatives: list[Offer] = field(default_factory=list)
    """The next best readings."""
    soft_below_12: int = 0
    """How many states below 12 it had, if it called them all soft, which none can be."""
    guessed_0_hits: bool = False
    """Whether its numbered actions were taken the other way round from Gymnasium's."""
    in_reach: Bools = field(default_factory=lambda: IN_BOOK)
    """The states that it should have. Only a run's own set-up can say that they are not the book's 200."""

    @property
    def greedy(self) -> Floats:
        """Each state's likelier action; 0.5 for a tie, and NaN where the table does not say."""
        return np.asarray((1 + np.sign(self.estimates.policy - 0.5)) / 2)


def read_table(source: object, layout: str | None = None) -> Submission:
    """From a path, a dict, an array or a run. ``layout`` settles any part of how it is read."""
    asked = parse_layout(layout)
    path = as_path(source) if isinstance(source, str | os.PathLike) else None
    if path and runfile.is_run_file(path):
        source = Run(runfile.load_history(path))
    name = printable(path.name) if path else UNNAMED
    subject = f"Cannot read {name if path else 'the table'}"
    try:
        if isinstance(source, Run):
            _require_checked(source.setup.task, "a run")
            grid = text_grid(table_csv(source.setup.task, source.estimates))
        else:
            if path and (task := task_of_table(path)):
                _require_checked(task, "a table")
            grid = file_grid(path) if path else object_grid(source)
        readings = _distinct(ranked_readings(grid, asked), asked)
        if not readings:
            raise InputError(_why_unreadable(grid, layout))
    except InputError as error:
        raise InputError(f"{subject}: {error}.") from error
    best, *others = readings
    offers = [reading.offer for reading in readings]
    rivals = sum(best.score - other.score < _CLEAR_LEAD for other in others)
    if others and best.score < _LOOKS_LIKE_BLACKJACK:
        raise AmbiguousLayout(
            f"{subject}: it has too little in common with Blackjack to show its layout", offers
        )
    if rivals:
        raise AmbiguousLayout(f"{subject}: several layouts fit it about equally well", offers[: rivals + 1])
    if best.may_be_half and "axes" not in asked:
        raise AmbiguousLayout(
            f"{subject}: it has no axis for the usable ace. If it is half of a table, give both halves, as "
            "np.stack([hard, soft]); otherwise confirm that the agent ignores the ace",
            offers[:1],
        )
    estimates = _estimates(best)
    if not estimates.visited.any():
        raise InputError(f"{subject}: it has no entry, other than 0, for any state of Blackjack.")
    guessed_0_hits = best.settings.get("hit") == "0" and "hit" not in asked
    in_reach = np.asarray(measured(source.setup).any(axis=1)) if isinstance(source, Run) else IN_BOOK
    return Submission(
        name, best.kind, best.offer.words, estimates, offers[1:], best.soft_below_12, guessed_0_hits, in_reach
    )


def filled(policy: Floats) -> Floats:
    """With a hit for any sum below 12 that it lacks, and a coin flip for any other state."""
    return np.where(np.isnan(policy), np.where(IN_BOOK, 0.5, 1.0), policy)


def policy_from(source: object) -> CustomPolicy:
    """A table's policy: greedy in its Q-values, or with the probabilities that it gives."""
    table = read_table(source)
    if table.kind is Holding.V:
        raise InputError(f"{table.name} holds only state values, which do not say when to hit or stick.")
    return custom_policy(table.name, both_ways(filled(table.estimates.policy)))


def _require_checked(task: Task, what: str) -> None:
    if task.name != CHECKED_TASK.name:
        raise InputError(
            f"it is {what} of the {task} task, and only {CHECKED_TASK.title}'s tables can be read"
        )


def _distinct(ranked: list[Reading], asked: dict[str, str]) -> list[Reading]:
    """The best few that are possible, counting as one those that give the same table."""
    kept: dict[bytes, Reading] = {}
    for reading in ranked:
        guesses_flag = "soft" in reading.settings and "soft" not in asked
        if guesses_flag and reading.soft_below_12:
            continue
        if reading.takes_flag_for_action and not asked.keys() & {"axes", "kind", "hit"}:
            continue
        kept.setdefault(
            np.nan_to_num(reading.entries(), nan=-2 if reading.kind is Holding.POLICY else 0).tobytes(),
            reading,
        )
        if len(kept) == _MOST_READINGS:
            break
    return list(kept.values())


def _why_unreadable(grid: Grid, layout: str | None) -> str:
    shape = "×".join(str(len(axis.labels)) for axis in grid.axes) or "1"
    if layout:
        return f"the layout '{layout}' does not suit its {shape} entries"
    if (grid.kind is Holding.POLICY or holds_codes(grid)) and (abs(grid.cells - 0.5) > 0.5).any():
        return "a policy must hold hit and stick, 0 and 1, or probabilities, and NaN for a state it lacks"
    return (
        f"its {shape} entries are not laid out by player sum (4 or 12 to 21), dealer card (ten of them), "
        "usable ace (two) and perhaps action (two)"
    )


def _estimates(reading: Reading) -> Estimates:
    entries = reading.entries()
    extras = {name: reading.take(cells) for name, cells in reading.grid.extras.items()}
    values, policy = np.full((3, STATE_COUNT), np.nan), np.full(STATE_COUNT, np.nan)
    counts = (
        np.nan_to_num(extras["counts"].T)
        if "counts" in extras and reading.kind is not Holding.POLICY
        else None
    )
    if reading.kind is Holding.Q:
        known = np.nan_to_num(entries).any(axis=1)
        values[:V_COLUMN] = np.where(
            known if counts is None else known & ((counts > 0) | (entries.T != 0)), entries.T, np.nan
        )
        values[V_COLUMN] = np.fmax(values[STICK], values[HIT])
        # An untried action counts as 0, as in the book, unless the file says what is played there.
        policy[known] = (1 + np.sign(np.nan_to_num(entries[known]) @ [-1, 1])) / 2
        if "action" in extras:
            stated = extras["action"][:, 0]
            policy = np.where(known & np.isnan(entries).any(axis=1) & ~np.isnan(stated), stated, policy)
        if counts is not None:
            counts = np.vstack(
                [counts, np.where(values[V_COLUMN] == values[HIT], counts[HIT], counts[STICK])]
            )
    elif reading.kind is Holding.V:
        values[V_COLUMN] = np.where(entries != 0, entries, np.nan)
        if counts is not None:
            counts = np.vstack([np.zeros((2, STATE_COUNT)), counts])
    else:
        policy = entries
    if "v" in extras and reading.kind is not Holding.V:
        values[V_COLUMN] = np.where(np.isnan(policy), np.nan, extras["v"][:, 0])
    return Estimates(values.T, both_ways(policy), None if counts is None else counts.T)
