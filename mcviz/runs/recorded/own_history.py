"""A run's past that was recorded. It shows their own numbers, and never invents an episode."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mcviz.common.arrays import Floats, Ints, Records
from mcviz.common.errors import InputError
from mcviz.engine.tables import V_COLUMN, Snapshot, starting_tables
from mcviz.engine.watching import Mark, make_watch
from mcviz.runs.history import History, Progress
from mcviz.runs.recorded.assessment import Assessment
from mcviz.runs.recorded.own_replay import episode_on, own_replay
from mcviz.runs.recorded.own_setup import OwnSetup
from mcviz.runs.recorded.tape import Tape, with_changes
from mcviz.runs.replay import Replay
from mcviz.tasks.values import always

_LARGEST_SHOWN = 1e9
_NOT_QUITE_A_VISIT = 1e-9
"""The count of an entry that holds a number without having been played. It is shown, with 0 visits."""
_SEARCHED_AT_ONCE = 256


@dataclass(frozen=True, eq=False, repr=False)
class Glimpse(Snapshot):
    values: Floats
    """Just as their table held them: [state; each action's Q, then V]."""
    visits: Ints
    """[state, action]"""


@dataclass(frozen=True, eq=False, repr=False)
class OwnHistory(History):
    setup: OwnSetup
    tape: Tape
    assessment: Assessment

    def require_room(self, total: int) -> None:
        if total > self.tape.episodes:
            raise InputError(
                f"This is a recording of your own loop, and has only the {self.tape.episodes:,} "
                f"{self.setup.task.episode_word}s that it played. mcviz cannot train it further."
            )

    def replay(self, episode: int, progress: Progress | None = None, near: Snapshot | None = None) -> Replay:
        self._require(episode, lowest=1)
        before = self.at(episode - 1, progress, near)
        after = self._advance(before, episode)
        assert isinstance(before, Glimpse)
        return own_replay(
            self.setup, self.tape, self.assessment, (before, after), (before.values, after.values)
        )

    def notes(self, start: Snapshot, last: int, state: int) -> Iterator[tuple[int, Records]]:
        assert isinstance(start, Glimpse)
        task, values = self.setup.task, np.nan_to_num(start.values)
        for after, end in pairwise([*range(start.episodes, last, _SEARCHED_AT_ONCE), last]):
            notes = make_watch(state, end - after, 0).notes
            for row, number in enumerate(range(after + 1, end + 1)):
                played = episode_on(self.tape, self.setup, number)
                states, actions = np.array([step[:2] for step in played.steps]).T
                was_greedy = values[:, :V_COLUMN].argmax(axis=1)
                explores = (values[states, actions] < values[states, was_greedy[states]]).any()
                changes = self.tape.changes[self.tape.rows("changes", number - 1, number)]
                values.put(changes["place"], np.nan_to_num(changes["value"]))
                has_changed = (values[:, :V_COLUMN].argmax(axis=1) != was_greedy).any()
                if not self.setup.method.controls:
                    explores = not start.tables.pi[states, actions].all()
                notes["marks"][row] = (
                    task.traits_of(played)
                    | Mark.VISITS_STATE * (state in states)
                    | Mark.EXPLORES * explores
                    | Mark.CHANGES_POLICY * has_changed
                )
            yield after + 1, notes

    def _train(self, start: Snapshot, total: int) -> Iterator[Snapshot]:
        for stop in self._stops(start.episodes, total):
            start = self._advance(start, stop)
            yield start

    def _advance(self, start: Snapshot, episodes: int) -> Glimpse:
        assert isinstance(start, Glimpse)
        tape, shape = self.tape, self.setup.task.shape
        moves = tape.moves[tape.rows("moves", start.episodes, episodes)]
        played = np.ravel_multi_index((moves["state"], moves["action"]), shape)
        visits = start.visits + np.bincount(played, minlength=start.visits.size).reshape(shape)
        values = with_changes(start.values, tape.changes[tape.rows("changes", start.episodes, episodes)])
        return _glimpse(self.setup, episodes, values, visits)


def own_history(
    setup: OwnSetup, tape: Tape, assessment: Assessment, earlier: History | None = None
) -> OwnHistory:
    """``earlier`` may be the same recording when it was shorter, which saves work."""
    if earlier and earlier.setup == setup and earlier.episodes:
        checkpoints = earlier.checkpoints[:-1]  # More may since have been seen of its last episode.
    else:
        values, visits = tape.values_after(0, setup.task.shape), np.zeros(setup.task.shape, np.intp)
        checkpoints = (_glimpse(setup, 0, values, visits),)
    return OwnHistory(setup, checkpoints, tape, assessment).trained(tape.episodes)


def _glimpse(setup: OwnSetup, episodes: int, values: Floats, visits: Ints) -> Glimpse:
    shown = np.nan_to_num(values).clip(-_LARGEST_SHOWN, _LARGEST_SHOWN)
    counts = np.column_stack([visits, visits.sum(axis=1)]) * ~np.isnan(values)
    counts = np.maximum(counts, _NOT_QUITE_A_VISIT * (shown != 0))
    q = shown[:, :V_COLUMN]
    pi = always(q.argmax(axis=1), q.shape[1]) if setup.method.controls else setup.first_policy()
    if setup.has_q and not setup.method.controls:
        shown[:, V_COLUMN], counts[:, V_COLUMN] = (pi * q).sum(axis=1), counts[:, :V_COLUMN].sum(axis=1)
        counts[((pi > 0) & (counts[:, :V_COLUMN] == 0)).any(axis=1), V_COLUMN] = 0
    tables = starting_tables(shown, pi)
    tables.Q["N"], tables.V["N"] = counts[:, :V_COLUMN], counts[:, V_COLUMN]
    return Glimpse(episodes, tables.frozen(), values, visits)
