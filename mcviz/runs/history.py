"""A run's past, from which any episode can be had again."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from mcviz.common.arrays import Records
from mcviz.common.counts import MAX_EPISODES
from mcviz.common.errors import InputError
from mcviz.engine.tables import Snapshot, starting_tables
from mcviz.engine.watching import make_watch
from mcviz.runs.assembly import learner_for
from mcviz.runs.replay import Replay, replay_next
from mcviz.runs.setup import Setup

Progress = Callable[[int], object]
"""Called about every 10 ms with the episode reached. It may raise, to stop the work."""

MILESTONES = sorted({round(float(f"{10 ** (step / 20):.2g}")) for step in range(20 * 12 + 1)})
"""Twenty episode counts to each power of ten. They are always checkpoints, and curves are drawn from them."""

_MILESTONE_SET = frozenset(MILESTONES)
_MOST_EVENLY_SPACED = 240
_FIRST_NOTES = 64
MOST_CHECKPOINTS = len(MILESTONES) + _MOST_EVENLY_SPACED + 2


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Immutable, so any thread may seek in it while training goes on."""

    setup: Setup
    checkpoints: tuple[Snapshot, ...]
    """From episode 0 to the latest. Which ones are kept depends only on the episode count."""

    def __repr__(self) -> str:
        return f"<History: {self.setup.describe()}; {self.episodes:,} episodes>"

    @classmethod
    def begin(cls, setup: Setup) -> "History":
        return cls(
            setup, (Snapshot(0, starting_tables(setup.first_values(), setup.first_policy()).frozen()),)
        )

    @property
    def latest(self) -> Snapshot:
        return self.checkpoints[-1]

    @property
    def episodes(self) -> int:
        return self.latest.episodes

    @property
    def milestones(self) -> list[Snapshot]:
        """The snapshots that curves are drawn from: each milestone so far, and the latest."""
        kept = [snapshot for snapshot in self.checkpoints[:-1] if snapshot.episodes in _MILESTONE_SET]
        return [*kept, self.latest] if self.episodes else []

    def require_room(self, total: int) -> None:
        if total > MAX_EPISODES:
            raise InputError("A run can have at most 10^12 episodes.")

    def continued(self, total: int) -> Iterator[Self]:
        """Train up to that many episodes, giving the history so far about every 10 ms."""
        self.require_room(total)
        history = self
        for snapshot in self._train(self.latest, total):
            spacing = self._spacing(snapshot.episodes)
            # The previous latest was only provisional; the rest need thinning only when the spacing doubles.
            settled = len(history.checkpoints) - 1 if spacing == self._spacing(history.episodes) else 0
            kept = [
                old
                for old in history.checkpoints[settled:]
                if old.episodes % spacing == 0 or old.episodes in _MILESTONE_SET
            ]
            history = replace(self, checkpoints=(*history.checkpoints[:settled], *kept, snapshot))
            yield history

    def trained(self, total: int, progress: Progress | None = None) -> Self:
        """The history once it has that many episodes."""
        history = self
        for history in self.continued(total):
            if progress:
                progress(history.episodes)
        return history

    def checkpoint_before(self, episodes: int) -> Snapshot:
        """The last checkpoint with at most that many episodes."""
        return self.checkpoints[bisect_right(self.checkpoints, episodes, key=lambda kept: kept.episodes) - 1]

    def at(self, episodes: int, progress: Progress | None = None, near: Snapshot | None = None) -> Snapshot:
        """The tables after that many episodes. ``near`` is any snapshot of this run that may save work."""
        self._require(episodes, lowest=0)
        snapshot = self.checkpoint_before(episodes)
        if near and snapshot.episodes < near.episodes <= episodes:
            snapshot = near
        for snapshot in self._train(snapshot, episodes):  # noqa: B020 (the last one is the answer)
            if progress:
                progress(snapshot.episodes)
        return snapshot

    def replay(self, episode: int, progress: Progress | None = None, near: Snapshot | None = None) -> Replay:
        """Episode number ``episode``, counting from 1, with the update that it caused."""
        self._require(episode, lowest=1)
        return replay_next(self.setup, self.at(episode - 1, progress, near))

    def notes(self, start: Snapshot, last: int, state: int) -> Iterator[tuple[int, Records]]:
        """On the episodes after ``start`` up to ``last``: batches, each with its first episode's number."""
        learner = learner_for(self.setup, start.tables)
        done, batch = start.episodes, _FIRST_NOTES
        while done < last:
            episodes = range(done + 1, min(done + batch, last) + 1)
            watch = make_watch(state, len(episodes), len(self.setup.task.states))
            learner.train(episodes, watch)
            yield episodes.start, watch.notes
            done, batch = episodes[-1], min(16 * batch, self.setup.batch // 4)

    def _require(self, episode: int, lowest: int) -> None:
        if not lowest <= episode <= self.episodes:
            raise InputError(
                f"There is no episode {episode:,}: the run has {self.episodes:,}, counted from 1."
            )

    def _spacing(self, episodes: int) -> int:
        spacing = 4 * self.setup.batch
        while episodes > spacing * _MOST_EVENLY_SPACED:
            spacing *= 2
        return spacing

    def _stops(self, done: int, total: int) -> Iterator[int]:
        """Every milestone and every multiple of the batch, and so every checkpoint; and the total."""
        batch = self.setup.batch
        while done < total:
            done = min(total, (done // batch + 1) * batch, MILESTONES[bisect_right(MILESTONES, done)])
            yield done

    def _train(self, start: Snapshot, total: int) -> Iterator[Snapshot]:
        done = start.episodes
        if done >= total:
            return
        learner = learner_for(self.setup, start.tables)
        for stop in self._stops(done, total):
            learner.train(range(done + 1, stop + 1))
            done = stop
            yield Snapshot(done, learner.tables.frozen())
