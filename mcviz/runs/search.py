"""Finding the next or the previous episode of some kind, by training through the run again."""

from collections.abc import Iterator

import numpy as np

from mcviz.engine.tables import Snapshot
from mcviz.engine.watching import Mark
from mcviz.runs.history import History, Progress
from mcviz.runs.setup import Setup
from mcviz.tasks.base import Task, Trait

ANY_TASKS_TRAITS = (
    Trait("VISITS_STATE", Mark.VISITS_STATE, "visits the selected state"),
    Trait("CHANGES_POLICY", Mark.CHANGES_POLICY, "changes the policy"),
    Trait("EXPLORES", Mark.EXPLORES, "explores"),
)
REVISITING = Trait("REVISITS", Mark.REVISITS, "comes back to a state")


def traits_in(task: Task) -> list[Trait]:
    """What can be searched for."""
    return [*ANY_TASKS_TRAITS, *([REVISITING] if task.revisits else []), *task.traits]


def why_never(setup: Setup, trait: Trait) -> str | None:
    """Why no episode of this set-up can have the trait, which spares a search through the whole run."""
    if trait.never_forced and setup.beginnings.states and not setup.is_recorded:
        return trait.never_forced
    if trait.bit == Mark.CHANGES_POLICY and not setup.method.controls:
        return "Prediction never changes its policy."
    if trait.bit == Mark.EXPLORES and not (setup.method.controls or setup.explores):
        return "Prediction follows its policy, and never explores."
    return None


def find_episode(
    history: History,
    mark: int,
    origin: int,
    *,
    backwards: bool = False,
    state: int = 0,
    progress: Progress | None = None,
    near: Snapshot | None = None,
) -> int | None:
    """The nearest episode after (or before) ``origin`` that has the mark, or None."""

    def matches(start: Snapshot, last: int) -> Iterator[tuple[int, int]]:
        for first, notes in history.notes(start, last, state):
            if progress:
                progress(first)
            found = first + np.flatnonzero(notes["marks"] & mark)
            if len(found):
                yield int(found[0]), int(found[-1])

    if not backwards:
        later = matches(history.at(origin, progress, near), history.episodes)
        return next((first for first, _ in later), None)
    last = origin - 1
    while last > 0:
        start = history.checkpoint_before(last - 1)
        if earlier := list(matches(start, last)):
            return earlier[-1][1]
        last = start.episodes
    return None
