"""The book's figures, computed from a seed. Each is a generator whose last figure is the finished one."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from mcviz.core import solver
from mcviz.core.counts import short_count
from mcviz.core.errors import InputError
from mcviz.core.estimates import exact_estimates
from mcviz.core.exact import target_of
from mcviz.core.files import csv_text
from mcviz.core.history import History
from mcviz.core.learning import NOTE, Watch, make_agent
from mcviz.core.parallel import thread_pool
from mcviz.core.plots import ACE_TITLES, Chart, Figure, Map, MapKey, Series, Surface
from mcviz.core.policies import stick_on
from mcviz.core.run import Run
from mcviz.core.setup import MAX_SEED, check_option, make_setup
from mcviz.core.sources.builtin import BuiltinSource
from mcviz.core.sources.loop_task import LoopRun, exact_value
from mcviz.core.states import INDEX, STATES, Floats, State
from mcviz.core.table_csv import state_csv
from mcviz.core.wording import plain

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
        partial(state_csv, columns),
    )


def figure_5_2(seed: int, episodes: int = 50_000_000) -> Iterator[Figure]:
    for history in History.begin(make_setup("exploring-starts", seed=seed)).continued(episodes):
        run = Run(history)
        learned, exact = run.estimates, exact_estimates(run.target)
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
            partial(state_csv, columns),
            done=run.episodes / episodes,
        )


def soft_13_errors(sampling: str, seed: int = 0, episodes: int = 10_000) -> Iterator[Floats]:
    """For each of Figure 5.3's runs, the squared error after every episode."""
    history = History.begin(
        make_setup("off-policy-prediction", starts=_SOFT_13, sampling=sampling, seed=seed)
    )
    source, notes = BuiltinSource(history.setup), np.empty(episodes, NOTE)
    exact = target_of(history.setup).v[INDEX[_SOFT_13]]
    for run in range(_SOFT_13_RUNS):
        # Each run takes the seed's next stretch of episodes, so no two seeds share a run.
        stretch = range(run * episodes + 1, (run + 1) * episodes + 1)
        source.train(make_agent(history.setup, history.latest.tables), stretch, Watch(INDEX[_SOFT_13], notes))
        yield (notes["v"] - exact) ** 2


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
            f"ordinary in theory, {variance:.3f}/n", counts[drawn], variance / counts[drawn], "ink", "dashed"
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
    runs = [LoopRun(run_seed) for run_seed in _seeds(seed, 10)]
    counts = _log_spaced(episodes)
    values = np.full((len(runs), len(counts)), np.nan)
    with thread_pool() as pool:
        for point, count in enumerate(counts):
            while due := min(count - runs[0].episodes, 2**20):
                list(pool.map(partial(LoopRun.advance, episodes=int(due)), runs))
            values[:, point] = [run.value for run in runs]
            x, so_far = counts[: point + 1].astype(float), values[:, : point + 1]
            series = [Series("", x, y, colour, "thin") for colour, y in enumerate(so_far)]
            series.append(
                Series("exact value", np.array([1.0, episodes]), np.full(2, exact_value(1)), "ink", "dashed")
            )
            yield Figure(
                [[Chart("Estimate by ordinary importance sampling", series, (1, max(episodes, 10)), (0, 3))]],
                f"Figure 5.4. Ten first-visit runs of {short_count(count)} episodes on the one-state "
                f"loop task, where the scaled returns have infinite variance; seed {seed}.",
                partial(_episode_csv, x, {f"run_{number}": y for number, y in enumerate(so_far, 1)}),
                done=count / episodes,
            )


def first_and_every_visit(seed: int, episodes: int = 300) -> Iterator[Figure]:
    runs, gamma = 2000, 0.9
    counts, notes = np.arange(1.0, episodes + 1), np.empty(episodes, NOTE)
    columns = {"first_visit": np.zeros(episodes), "every_visit": np.zeros(episodes)}
    for name, mean in columns.items():
        run = LoopRun(seed, epsilon=0, gamma=gamma, every_visit=name == "every_visit")
        for _ in range(runs):
            run.agent.tables.cells.fill(0)
            run.advance(episodes, Watch(0, notes))
            mean += notes["v"] / runs
    drawn = _log_spaced(episodes) - 1
    series = [
        Series(name.replace("_", "-"), counts[drawn], mean[drawn], colour)
        for colour, (name, mean) in enumerate(columns.items())
    ]
    series.append(Series("exact value", counts[[0, -1]], np.full(2, exact_value(gamma)), "ink", "dashed"))
    yield Figure(
        [[Chart("Average estimate", series, (1, max(episodes, 10)), (0.5, 0.72))]],
        f"First-visit and every-visit estimates on the loop task, always going left with γ = {gamma}, "
        f"averaged over {runs:,} runs; seed {seed}.",
        partial(_episode_csv, counts, columns),
    )


class BookFigure(NamedTuple):
    title: str
    compute: Callable[..., Iterator[Figure]]
    most_episodes: int


FIGURES = {
    "5.1": BookFigure("Prediction", figure_5_1, 10**8),
    "5.2": BookFigure("Optimal policy", figure_5_2, 10**10),
    "5.3": BookFigure("Ordinary and weighted", figure_5_3, 10**6),
    "5.4": BookFigure("Infinite variance", figure_5_4, 10**10),
    "visits": BookFigure("First and every visit", first_and_every_visit, 10**4),
}


def compute_figure(name: str, seed: int = 0, episodes: int | None = None) -> Iterator[Figure]:
    if name not in FIGURES:
        raise InputError(f"'{name}' is not a figure. Choose from {', '.join(FIGURES)}.")
    if episodes and episodes > FIGURES[name].most_episodes:
        raise InputError(f"Figure {name} takes at most {FIGURES[name].most_episodes:,} episodes a run.")
    return FIGURES[name].compute(check_option("seed", seed), *([episodes] if episodes else []))


def _seeds(seed: int, count: int) -> list[int]:
    return [int(word) & MAX_SEED for word in np.random.SeedSequence(seed).generate_state(count, np.uint64)]


def _log_spaced(last: int) -> np.typing.NDArray[np.int64]:
    return np.unique(np.geomspace(1, last, 500).round().astype(np.int64))


def _episode_csv(counts: Floats, columns: dict[str, Floats]) -> str:
    rows: Sequence[Sequence[object]] = list(zip(counts.astype(int), *columns.values(), strict=True))
    return csv_text(["episodes", *columns], rows)
