"""The book's figures, computed from a seed. Each is a generator whose last figure is the finished one."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.counts import short_count
from mcviz.common.errors import InputError
from mcviz.common.files import csv_text
from mcviz.common.parallel import thread_pool
from mcviz.common.plots import Chart, Figure, Hue, Series, Stroke, level
from mcviz.common.wording import plain
from mcviz.engine.learner import Learner
from mcviz.engine.watching import make_watch
from mcviz.runs.assembly import learner_for
from mcviz.runs.history import History
from mcviz.runs.options import MAX_SEED
from mcviz.runs.run import Run
from mcviz.runs.setup import Setup, Visit
from mcviz.runs.storage.table_csv import state_csv
from mcviz.runs.targets import target_of
from mcviz.runs.validation import make_setup
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.blackjack_plots import ACE_TITLES, Map, MapKey, Surface
from mcviz.tasks.blackjack.states import INDEX, STATES, State, stick_on

_SOFT_13, _SOFT_13_RUNS = State(13, 2, 1), 100


def figure_5_1(seed: int, episodes: int = 500_000) -> Iterator[Figure]:
    run = Run(History.begin(make_setup("prediction", seed=seed))).advance(episodes)
    values = {count: run.at(count).v for count in (max(1, episodes // 50), episodes)}
    columns = {f"v_after_{count}": v for count, v in values.items()} | {"v_exact": run.target.v}
    yield Figure(
        [
            [Surface(f"{title}, after {count:,}", ace, v, run.target.v) for count, v in values.items()]
            for ace, title in ACE_TITLES.items()
        ],
        f"Figure 5.1. State values by first-visit prediction, under a wireframe of the exact ones. "
        f"{run.setup.describe()}.",
        partial(state_csv, run.setup.task, columns),
    )


def figure_5_2(seed: int, episodes: int = 50_000_000) -> Iterator[Figure]:
    for history in History.begin(make_setup("exploring-starts", seed=seed)).continued(episodes):
        run = Run(history)
        learned, exact = run.estimates, run.target.as_estimates()
        maps = [Map(f"Policy: {title.lower()}", ace, learned, exact) for ace, title in ACE_TITLES.items()]
        columns = {"hit": learned.policy, "hit_exact": exact.policy, "v": learned.v, "v_exact": exact.v}
        yield Figure(
            [
                [
                    policy,
                    MapKey(policy, width=0.3),
                    Surface(f"Value: {title.lower()}", ace, learned.v, exact.v, width=1.3),
                ]
                for policy, (ace, title) in zip(maps, ACE_TITLES.items(), strict=True)
            ],
            f"Figure 5.2. The policy and state values learned in {run.episodes:,} episodes, under a "
            f"wireframe of the exact optimum. {run.setup.describe()}.",
            partial(state_csv, run.setup.task, columns),
            done=run.episodes / episodes,
        )


def soft_13_errors(sampling: str, seed: int = 0, episodes: int = 10_000) -> Iterator[Floats]:
    """For each of Figure 5.3's runs, the squared error after every episode."""
    setup = make_setup("off-policy-prediction", starts=_SOFT_13, sampling=sampling, seed=seed)
    exact = target_of(setup).v[INDEX[_SOFT_13]]
    for values in _fresh_runs(setup, INDEX[_SOFT_13], _SOFT_13_RUNS, episodes):
        yield (values - exact) ** 2


def _fresh_runs(setup: Setup, state: int, runs: int, episodes: int) -> Iterator[Floats]:
    """For each run, the state's V after every episode."""
    start = History.begin(setup).latest.tables
    learner = learner_for(setup, start)
    for run in range(runs):
        for table, first in zip(learner.tables, start, strict=True):
            table[...] = first
        # Each run takes the seed's next stretch of episodes, so no two seeds share a run.
        watch = make_watch(state, episodes, len(setup.task.states))
        learner.train(range(run * episodes + 1, (run + 1) * episodes + 1), watch)
        yield watch.notes["v"]


def soft_13_variance() -> float:
    """The mean squared error of ordinary sampling after one episode, over endless runs."""
    return float(solver.importance_variance(stick_on(20), np.full(len(STATES), 0.5))[INDEX[_SOFT_13]])


def figure_5_3(seed: int, episodes: int = 10_000) -> Iterator[Figure]:
    def mean_squared_error(sampling: str) -> Floats:
        return sum(soft_13_errors(sampling, seed, episodes), np.zeros(episodes)) / _SOFT_13_RUNS

    with thread_pool() as pool:
        ordinary, weighted = pool.map(mean_squared_error, ("ordinary", "weighted"))
    exact, variance = solver.evaluate(stick_on(20)).v[INDEX[_SOFT_13]], soft_13_variance()
    counts, drawn = np.arange(1.0, episodes + 1), _log_spaced(episodes) - 1
    series = [
        Series("ordinary", counts[drawn], ordinary[drawn], 1),
        Series("weighted", counts[drawn], weighted[drawn], 0),
        Series(
            f"ordinary in theory, {variance:.3f}/n",
            counts[drawn],
            variance / counts[drawn],
            Hue.INK,
            Stroke.DASHED,
        ),
    ]
    yield Figure(
        [
            [
                Chart(
                    "Mean squared error",
                    series,
                    (1, max(episodes, 10)),
                    (min(1e-3, 1 / episodes), 30),
                    log_y=True,
                )
            ]
        ],
        f"Figure 5.3. Off-policy estimates of stick-20's value on {_SOFT_13} "
        f"(exactly {plain(exact, 7)}) from random play, averaged over {_SOFT_13_RUNS} runs; seed {seed}. "
        "One rare, large ratio can pull the mean of so few runs far from the theory.",
        partial(_episode_csv, counts, {"ordinary": ordinary, "weighted": weighted}),
    )


def figure_5_4(seed: int, episodes: int = 100_000_000) -> Iterator[Figure]:
    setups = [
        make_setup("off-policy-prediction", task="loop", sampling="ordinary", seed=each)
        for each in _seeds(seed, 10)
    ]
    runs = [learner_for(setup, History.begin(setup).latest.tables) for setup in setups]
    exact, done = target_of(setups[0]).v[0], 0
    counts = _log_spaced(episodes)
    values = np.full((len(runs), len(counts)), np.nan)
    with thread_pool() as pool:
        for point, count in enumerate(counts):
            while due := min(int(count) - done, 2**20):
                list(pool.map(partial(Learner.train, episodes=range(done + 1, done + due + 1)), runs))
                done += due
            values[:, point] = [run.tables.V["value"][0] for run in runs]
            x, so_far = counts[: point + 1].astype(float), values[:, : point + 1]
            series = [Series("", x, y, colour, Stroke.THIN) for colour, y in enumerate(so_far)]
            series.append(level("exact value", (1, episodes), exact))
            yield Figure(
                [[Chart("Estimate by ordinary importance sampling", series, (1, max(episodes, 10)), (0, 3))]],
                f"Figure 5.4. Ten first-visit runs of {short_count(count)} episodes on the one-state "
                f"loop task, where the scaled returns have infinite variance; seed {seed}.",
                partial(_episode_csv, x, {f"run_{number}": y for number, y in enumerate(so_far, 1)}),
                done=count / episodes,
            )


def first_and_every_visit(seed: int, episodes: int = 300) -> Iterator[Figure]:
    runs, gamma = 2000, 0.9
    counts, averages = np.arange(1.0, episodes + 1), {}
    for visit in Visit:
        setup = make_setup("prediction", task="loop", gamma=gamma, visit=visit, seed=seed)
        averages[visit] = sum(
            (each / runs for each in _fresh_runs(setup, 0, runs, episodes)), np.zeros(episodes)
        )
    drawn = _log_spaced(episodes) - 1
    series = [
        Series(f"{visit}-visit", counts[drawn], mean[drawn], colour)
        for colour, (visit, mean) in enumerate(averages.items())
    ]
    series.append(level("exact value", (1, episodes), target_of(setup).v[0]))
    yield Figure(
        [[Chart("Average estimate", series, (1, max(episodes, 10)), (0.5, 0.72))]],
        f"First-visit and every-visit estimates on the loop task, always going left with γ = {gamma}, "
        f"averaged over {runs:,} runs; seed {seed}.",
        partial(_episode_csv, counts, {f"{visit}_visit": mean for visit, mean in averages.items()}),
    )


class Recipe(NamedTuple):
    title: str
    compute: Callable[..., Iterator[Figure]]
    most_episodes: int
    numbered: bool = True
    """Whether its name is its number in the book."""


FIGURES = {
    "5.1": Recipe("Prediction", figure_5_1, 10**8),
    "5.2": Recipe("Optimal policy", figure_5_2, 10**10),
    "5.3": Recipe("Ordinary and weighted", figure_5_3, 10**6),
    "5.4": Recipe("Infinite variance", figure_5_4, 10**10),
    "visits": Recipe("First and every visit", first_and_every_visit, 10**4, numbered=False),
}


def compute_figure(name: str, seed: int = 0, episodes: int | None = None) -> Iterator[Figure]:
    if name not in FIGURES:
        raise InputError(f"'{name}' is not a figure. Choose from {', '.join(FIGURES)}.")
    if episodes and episodes > FIGURES[name].most_episodes:
        raise InputError(f"Figure {name} takes at most {FIGURES[name].most_episodes:,} episodes a run.")
    return FIGURES[name].compute(seed, *([episodes] if episodes else []))


def _seeds(seed: int, count: int) -> list[int]:
    return [int(word) & MAX_SEED for word in np.random.SeedSequence(seed).generate_state(count, np.uint64)]


def _log_spaced(last: int) -> np.typing.NDArray[np.int64]:
    return np.unique(np.geomspace(1, last, 500).round().astype(np.int64))


def _episode_csv(counts: Floats, columns: dict[str, Floats]) -> str:
    rows: Sequence[Sequence[object]] = list(zip(counts.astype(int), *columns.values(), strict=True))
    return csv_text(["episodes", *columns], rows)
