"""Several set-ups, each trained on the same seeds."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from dataclasses import dataclass, replace
from numbers import Real
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.counts import parse_count
from mcviz.common.display import Displayed
from mcviz.common.errors import InputError
from mcviz.common.files import PathLike, csv_text
from mcviz.common.parallel import process_pool, thread_pool
from mcviz.engine.tables import Snapshot
from mcviz.runs.history import MILESTONES, History
from mcviz.runs.options import as_number
from mcviz.runs.scores import Score, scores
from mcviz.runs.setup import Setup
from mcviz.runs.storage.outputs import write_output
from mcviz.runs.targets import best_return
from mcviz.runs.validation import make_setup, number_from
from mcviz.tasks import DEFAULT_TASK
from mcviz.tasks.base import Source, Task

MOST_SETUPS, MOST_SEEDS = 6, 1000
DEFAULT_SEEDS, DEFAULT_EPISODES, DEFAULT_LOSS = 10, 2_000_000, 0.002
_BATCHES_PER_PIECE = 16  # Short pieces of work keep progress and cancelling quick on any executor.


class Preset(NamedTuple):
    title: str
    options: Sequence[Mapping[str, object]]

    def setups(self, task: Task = DEFAULT_TASK) -> list[Setup]:
        return [make_setup(**options, task=task) for options in self.options]


PRESETS = {
    "control": Preset(
        "The three control methods",
        [{"method": method} for method in ("exploring-starts", "on-policy", "off-policy-control")],
    ),
    "epsilons": Preset(
        "Several epsilons", [{"method": "on-policy", "epsilon": epsilon} for epsilon in (0.01, 0.1, 0.3, 0.6)]
    ),
    "sampling": Preset(
        "Ordinary against weighted",
        [{"method": "off-policy-prediction", "sampling": sampling} for sampling in ("weighted", "ordinary")],
    ),
    "td-prediction": Preset("MC and TD: prediction", [{"method": "prediction"}, {"method": "td0"}]),
    "td-control": Preset(
        "MC and TD: control",
        [{"method": method} for method in ("on-policy", "sarsa", "q-learning")],
    ),
}


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    """One set-up's results. The curves are indexed [seed, point]."""

    setup: Setup
    name: str
    """Unlike that of any other entry."""
    errors: Floats
    returns: Floats
    """Of the greedy policy, as in ``Score``."""
    played_returns: Floats
    policies: Floats
    """[seed, state, action]: the final policy; NaN where it has no estimate."""
    ratios: Floats | None
    """Off-policy only: the whole-episode importance ratios at the start of the first seed's run."""

    def __repr__(self) -> str:
        return f"<Entry: {self.name}; error {self.errors[:, -1].mean():.4f}>"

    @property
    def losses(self) -> Floats:
        return best_return(self.setup) - self.returns

    @property
    def effective_share(self) -> float | None:
        """The effective sample size of the ratios, as a share of their number."""
        if self.ratios is None or not self.ratios.any():
            return None
        return float(self.ratios.mean() ** 2 / (self.ratios**2).mean())


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Displayed):
    entries: list[Entry]
    seeds: range
    episodes: Floats
    """The episode count at each point of the curves."""
    loss: float

    def __repr__(self) -> str:
        names = "".join(f"\n  {entry.name}" for entry in self.entries)
        return f"<Comparison over {int(self.episodes[-1]):,} episodes and {len(self.seeds)} seeds:{names}>"

    @property
    def task(self) -> Task:
        return self.entries[0].setup.task

    def needed(self, entry: Entry) -> Floats:
        """For each seed, the count from which its greedy policy stays within ``loss`` of optimal; or inf."""
        stays = np.logical_and.accumulate((entry.losses <= self.loss + 1e-12)[:, ::-1], axis=1)[:, ::-1]
        return np.where(stays[:, -1], self.episodes[stays.argmax(axis=1)], np.inf)

    def csv(self) -> str:
        rows = [
            (entry.name, seed, int(count), error, value)
            for entry in self.entries
            for seed, errors, returns in zip(self.seeds, entry.errors, entry.returns, strict=True)
            for count, error, value in zip(self.episodes, errors, returns, strict=True)
        ]
        return csv_text(["setup", "seed", "episodes", "error", "expected_return"], rows)

    def to_csv(self, path: PathLike) -> None:
        write_output(path, self.csv().encode())


def seeds_from(first: int, count: int) -> range:
    start = int(number_from("seed", first))
    return range(start, start + parse_count(count, "seeds"))


def pool_for(setups: Sequence[Setup], workers: int | None = None) -> Executor:
    """Processes where Gymnasium, which holds the GIL, plays."""
    is_compiled = all(setup.source is Source.BUILTIN for setup in setups)
    return thread_pool(workers) if is_compiled else process_pool(workers)


def run_comparison(
    setups: Sequence[Setup],
    seeds: range,
    episodes: int,
    loss: float,
    executor: Executor,
    progress: Callable[[float], object] | None = None,
) -> Comparison:
    """``progress`` gets the share done, and may raise to cancel."""
    _check(setups, seeds, loss)
    trials = [replace(setup, seed=seed) for setup in setups for seed in seeds]
    curves: dict[Setup, list[Score]] = {trial: [] for trial in trials}
    policies: dict[Setup, Floats] = {}
    reached = dict.fromkeys(trials, 0)
    pending = {executor.submit(_train_some, trial, None, episodes): trial for trial in trials}
    try:
        while pending:
            for future in wait(pending, timeout=0.1, return_when=FIRST_COMPLETED).done:
                trial, (snapshot, points) = pending.pop(future), future.result()
                curves[trial] += points
                reached[trial] = snapshot.episodes
                if snapshot.episodes < episodes:
                    pending[executor.submit(_train_some, trial, snapshot, episodes)] = trial
                else:
                    visited = snapshot.tables.cells["N"].any(axis=1, keepdims=True)
                    policies[trial] = np.where(visited, snapshot.tables.pi, np.nan)
            if progress:
                progress(sum(reached.values()) / (len(trials) * episodes))
    finally:
        for future in pending:
            future.cancel()

    def entry(name: str, own: list[Setup]) -> Entry:
        errors, returns, played_returns = (
            np.array([[getattr(score, field) for score in curves[trial]] for trial in own])
            for field in ("error", "expected_return", "played_return")
        )
        final = np.array([policies[trial] for trial in own])
        return Entry(own[0], name, errors, returns, played_returns, final, _ratios(own[0], episodes))

    entries = [
        entry(name, trials[place * len(seeds) : (place + 1) * len(seeds)])
        for place, name in enumerate(_names(setups))
    ]
    return Comparison(entries, seeds, np.array([score.episodes for score in curves[trials[0]]], float), loss)


def _names(setups: Sequence[Setup]) -> list[str]:
    """Set-ups can differ and still read alike, as two policies given as dicts do. Those get their place."""
    names = [setup.describe(with_seed=False) for setup in setups]
    return [
        name if names.count(name) == 1 else f"{name} (set-up {place})" for place, name in enumerate(names, 1)
    ]


def _check(setups: Sequence[Setup], seeds: range, loss: float) -> None:
    if not 2 <= len(setups) <= MOST_SETUPS:
        raise InputError(f"A comparison takes 2 to {MOST_SETUPS} set-ups, not {len(setups)}.")
    if len(tasks := dict.fromkeys(setup.task.name for setup in setups)) > 1:
        raise InputError(f"The set-ups must share one task; these have {' and '.join(tasks)}.")
    if len({replace(setup, seed=0) for setup in setups}) < len(setups):
        raise InputError("Two of the set-ups are the same.")
    if not 1 <= seeds.stop - seeds.start <= MOST_SEEDS:
        raise InputError(f"A comparison takes 1 to {MOST_SEEDS} seeds, not {seeds.stop - seeds.start}.")
    if not (isinstance(loss, Real) and 0 <= as_number(loss) < np.inf):
        raise InputError(f"loss must be a return of 0 or more, such as {DEFAULT_LOSS}; not {loss!r}.")
    number_from("seed", seeds[-1])


def _train_some(setup: Setup, start: Snapshot | None, total: int) -> tuple[Snapshot, list[Score]]:
    history = History(setup, (start,)) if start else History.begin(setup)
    first = history.episodes
    history = history.trained(min(total, first + _BATCHES_PER_PIECE * setup.batch))
    wanted = {count for count in (total, *MILESTONES) if count > first}
    points = [snapshot for snapshot in history.checkpoints if snapshot.episodes in wanted]
    return history.latest, scores(setup, points)


def _ratios(setup: Setup, episodes: int) -> Floats | None:
    if not setup.method.importance_sampling:
        return None
    history, count = History.begin(setup), min(episodes, max(5000, setup.batch // 2))
    return np.concatenate([notes["ratio"] for _, notes in history.notes(history.latest, count, 0)])
