"""Someone's table, read in the way that fits Blackjack best."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mcviz.common.arrays import Bools, Floats
from mcviz.common.errors import InputError
from mcviz.common.files import as_path, printable
from mcviz.homework.formats.grid import Grid, Holding, NoEntries
from mcviz.homework.formats.loading import file_grid
from mcviz.homework.formats.objects import object_grid
from mcviz.homework.formats.text import text_grid
from mcviz.homework.layout.choice import AmbiguousLayout, chosen_readings
from mcviz.homework.layout.contents import Clues, clues_of, estimates_of, no_estimates
from mcviz.homework.layout.override import parse_layout
from mcviz.homework.layout.readings import Offer, Reading
from mcviz.homework.policy_functions import answers_of
from mcviz.runs.policies import CustomPolicy, custom_policy
from mcviz.runs.run import Run
from mcviz.runs.setup import Setup
from mcviz.runs.storage import runfile
from mcviz.runs.storage.outputs import task_of_table
from mcviz.runs.storage.table_csv import table_csv
from mcviz.runs.targets import measured
from mcviz.tasks.base import Task
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.states import IN_BOOK, STATES, SUMS, USABLE_ACES, both_ways
from mcviz.tasks.values import Estimates

CHECKED_TASK: Task = Blackjack()
"""The one task whose tables can be read."""
UNNAMED = "table"


@dataclass(frozen=True, eq=False)
class Submission:
    name: str
    kind: Holding
    layout: str
    """How it was read, in words."""
    estimates: Estimates
    reading: Reading | None = None
    """None for an empty table."""
    alternatives: list[Offer] = field(default_factory=list)
    """The next best readings."""
    clues: Clues = field(default_factory=Clues)
    setup: Setup | None = None
    """Where it comes from a run."""

    @cached_property
    def greedy(self) -> Floats:
        """Each state's likelier action; 0.5 for a tie, and NaN where the table does not say."""
        return np.asarray((1 + np.sign(self.estimates.policy - 0.5)) / 2)

    @cached_property
    def in_reach(self) -> Bools:
        """The states that it should have: the book's 200, unless a run's set-up or its own form says less."""
        if self.setup:
            return np.asarray(measured(self.setup).any(axis=1))
        valued = np.asarray(~np.isnan(self.estimates.values).all(axis=1))
        reach = IN_BOOK.copy()
        # Many programs stick on 21 unasked, and some keep soft and hard hands in separate files.
        for part in (SUMS == 21, USABLE_ACES == 0, USABLE_ACES == 1):
            if not valued[reach & part].any() and valued[reach & ~part].mean() > 0.9:
                reach &= ~part
        return reach


def read_table(source: object, layout: object = None) -> Submission:
    """From a path, a run, or an object in memory. ``layout`` settles any part of how it is read."""
    asked = parse_layout(layout)
    path = as_path(source) if isinstance(source, str | os.PathLike) else None
    if path and runfile.is_run_file(path):
        source = Run(runfile.load_history(path))
    name = printable(path.name) if path else UNNAMED
    subject = f"Cannot read {name if path else 'the table'}"
    setup = source.setup if isinstance(source, Run) else None
    try:
        best, *others = chosen_readings(_grid(source), layout)
    except NoEntries:
        return Submission(name, Holding.Q, "an empty table", no_estimates(), setup=setup)
    except AmbiguousLayout as error:
        raise AmbiguousLayout(f"{subject}: {error.cause}", error.readings) from None
    except InputError as error:
        raise type(error)(f"{subject}: {error}.") from error
    estimates = estimates_of(best)
    if not estimates.visited.any():
        raise InputError(f"{subject}: it has no finite entry, other than 0, for any state of Blackjack.")
    offers = [other.offer for other in others]
    return Submission(
        name, best.kind, best.offer.words, estimates, best, offers, clues_of(best, asked), setup
    )


def filled(policy: Floats) -> Floats:
    """With a hit for any sum below 12 that it lacks, and a coin flip for any other state."""
    return np.where(np.isnan(policy), np.where(IN_BOOK, 0.5, 1.0), policy)


def policy_from(source: object, layout: object = None) -> CustomPolicy:
    """A table's policy: greedy in its Q-values, or with the probabilities that it gives."""
    table = read_table(source, layout)
    if not table.reading:
        raise InputError(f"{table.name} has no entry, other than 0, for any state of Blackjack.")
    if table.kind is Holding.V:
        raise InputError(f"{table.name} holds only state values, which do not say when to hit or stick.")
    return custom_policy(table.name, both_ways(filled(table.estimates.policy)))


def _grid(source: object) -> Grid:
    if isinstance(source, Run):
        _require_checked(source.setup.task, "a run")
        return text_grid(table_csv(source.setup.task, source.estimates))
    if isinstance(source, str | os.PathLike):
        if task := task_of_table(source):
            _require_checked(task, "a table")
        return file_grid(as_path(source))
    if callable(source):
        answers = dict(zip(STATES, answers_of("a policy", source), strict=True))
        return replace(object_grid(answers), form="a function", kind=Holding.POLICY)
    return object_grid(source)


def _require_checked(task: Task, what: str) -> None:
    if task.name != CHECKED_TASK.name:
        raise InputError(
            f"it is {what} of the {task} task, and only {CHECKED_TASK.title}'s tables can be read"
        )
