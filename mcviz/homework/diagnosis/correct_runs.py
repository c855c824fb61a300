"""Correct runs of an assignment, from all the starting values and tie rules that a student might choose."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np

from mcviz.common.arrays import Bools, Floats
from mcviz.common.errors import InputError
from mcviz.common.parallel import thread_pool
from mcviz.engine.tables import starting_tables
from mcviz.runs.assembly import learner_for
from mcviz.runs.options import Opening
from mcviz.runs.setup import Setup
from mcviz.tasks.base import Source
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.states import HIT, STATE_COUNT, STICK, both_ways, stick_on

RUNS = 300
MOST_EPISODES = 5_000_000
_USUAL_STARTS = ((0, 0), (0, 0), (0, 0), (0, 0), (0, 1), (-1, 1), (1, 1), (-1, -1), (10, 10), (-10, -10))
"""The lowest and highest starting value. The other runs draw theirs."""
_FURTHEST_START = 10.0


@dataclass(frozen=True)
class Expectation:
    """What a table is meant to be the result of."""

    setup: Setup
    episodes: int
    given: frozenset[str]
    """The options that were named. Starting values and exploring starts are otherwise free."""

    def __post_init__(self) -> None:
        if self.setup.task.name != Blackjack.name:
            raise InputError(f"Only Blackjack's tables can be checked; not the {self.setup.task} task's.")

    def describe(self) -> str:
        return f"{self.setup.describe(with_seed=False)}, after {self.episodes:,} episodes"


@dataclass(frozen=True, eq=False)
class CorrectRuns:
    expectation: Expectation
    values: Floats
    """[run, state; each action's Q, then V]. It has no runs where they would take too long."""
    tried: Floats
    """Shaped like ``values``: 1 where there has been an update."""
    is_odd: Bools
    """By run: whether it belongs to the second of two families, which learn at different paces."""

    @property
    def remember_their_starts(self) -> bool:
        setup = self.expectation.setup
        return bool(setup.alpha or setup.method.bootstraps) and "initial" not in self.expectation.given


@dataclass(frozen=True)
class _Begun(Setup):
    start: Floats = field(compare=False)
    hits_on_a_tie: Floats = field(compare=False)

    @property
    def is_odd(self) -> bool:
        """Dealt exploring starts are slow to reach rare hands, and a pessimist to try its other action."""
        return self.starts is Opening.DEALT if self.method.exploring_starts else self.start.max() < -0.3

    def first_values(self) -> Floats:
        return self.start

    def first_policy(self) -> Floats:
        if self.policy is not None:
            return super().first_policy()
        stick, hit = self.start[:, STICK], self.start[:, HIT]
        return both_ways(np.where(stick == hit, self.hits_on_a_tie, hit > stick))


def train_correct_runs(
    expectation: Expectation, progress: Callable[[float], object] | None = None
) -> CorrectRuns:
    numbers = range(RUNS if expectation.episodes <= MOST_EPISODES else 0)
    setups = [_begun(expectation, number) for number in numbers]
    results = np.empty((len(setups), 2, STATE_COUNT, 3))
    pool = thread_pool()
    try:
        for number, result in enumerate(pool.map(partial(_trained, expectation.episodes), setups)):
            results[number] = result
            if progress:
                progress((number + 1) / RUNS)
    finally:
        pool.shutdown(cancel_futures=True)
    return CorrectRuns(expectation, results[:, 0], results[:, 1], np.array([each.is_odd for each in setups]))


@lru_cache(maxsize=4)
def correct_runs(expectation: Expectation) -> CorrectRuns:
    """Trained once, for a program that checks table after table."""
    return train_correct_runs(expectation)


def _begun(expectation: Expectation, number: int) -> _Begun:
    # Seeds that nobody's own run is likely to have.
    setup = replace(expectation.setup, seed=2**40 + number, source=Source.BUILTIN)
    luck = np.random.default_rng(number)
    if setup.method.exploring_starts and "starts" not in expectation.given:
        setup = replace(setup, starts=Opening.DEALT if luck.random() < 0.5 else Opening.UNIFORM)
    start = setup.first_values() if "initial" in expectation.given else _starting_values(number, luck)
    ties = (stick_on(4), stick_on(22), stick_on(20), luck.random(STATE_COUNT).round())[luck.integers(4)]
    return _Begun(**vars(setup), start=start, hits_on_a_tie=ties)


def _trained(episodes: int, setup: _Begun) -> Floats:
    learner = learner_for(setup, starting_tables(setup.start, setup.first_policy()))
    learner.train(range(1, episodes + 1))
    cells = learner.tables.cells
    return np.array([cells["value"], cells["N"] > 0])


def _starting_values(number: int, luck: np.random.Generator) -> Floats:
    if number % 3:
        low, high = _USUAL_STARTS[number // 3 % len(_USUAL_STARTS)]
    else:
        low = high = luck.choice([-1, 1]) * _FURTHEST_START ** luck.uniform(-1, 1)
    return luck.uniform(low, high, (STATE_COUNT, 3))
