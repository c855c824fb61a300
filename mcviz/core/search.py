"""Finding the next or the previous episode of some kind, by training through the run again."""

from collections.abc import Iterator

import numpy as np

from mcviz.core.history import History, Progress
from mcviz.core.learning import NOTE, Mark, Watch, make_agent
from mcviz.core.setup import Setup
from mcviz.core.sources import SOURCES
from mcviz.core.tables import Records, Snapshot

_FIRST_BATCH = 64


def why_never(setup: Setup, mark: Mark) -> str | None:
    """Why no episode of this set-up can have the mark, which spares a search through the whole run."""
    if mark == Mark.NATURAL and setup.starts not in (None, "dealt"):
        return "A forced start is never a natural. Set Starts to dealt to see some."
    if mark == Mark.CHANGES_POLICY and not setup.kind.controls:
        return "Prediction never changes its policy."
    if mark == Mark.EXPLORES and not (setup.kind.controls or setup.kind.off_policy):
        return "Prediction follows its policy, and never explores."
    return None


def find_episode(
    history: History,
    mark: Mark,
    origin: int,
    *,
    backwards: bool = False,
    state: int = 0,
    progress: Progress | None = None,
    near: Snapshot | None = None,
) -> int | None:
    """The nearest episode after (or before) ``origin`` that has the mark, or None."""

    def matches(start: Snapshot, last: int) -> Iterator[tuple[int, int]]:
        for first, notes in watched(history, start, last, state):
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


def watched(history: History, start: Snapshot, last: int, state: int) -> Iterator[tuple[int, Records]]:
    """Notes on the episodes after ``start`` up to ``last``: batches, each with its first episode's number."""
    setup = history.setup
    source, agent = SOURCES[setup.source](setup), make_agent(setup, start.tables)
    done, batch = start.episodes, _FIRST_BATCH
    while done < last:
        episodes = range(done + 1, min(done + batch, last) + 1)
        notes = np.empty(len(episodes), NOTE)
        source.train(agent, episodes, Watch(state, notes))
        yield episodes.start, notes
        done, batch = episodes[-1], min(16 * batch, source.batch // 4)
