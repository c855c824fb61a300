"""How a run measures up against the exact answer that its method converges to."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mcviz.core import solver
from mcviz.core.setup import Setup
from mcviz.core.sources.source import forced_starts
from mcviz.core.states import IN_BOOK, INDEX, Floats
from mcviz.core.tables import Snapshot, V


def target_epsilon(setup: Setup) -> float:
    """The exploration that stays in the values learned: only on-policy, and only if it never decays."""
    return 0.0 if setup.kind.off_policy else _lasting_epsilon(setup)


def _lasting_epsilon(setup: Setup) -> float:
    return 0.0 if setup.decay else setup.epsilon or 0.0


def target_name(setup: Setup) -> str:
    if not setup.kind.controls:
        return f"the {setup.policy} policy"
    epsilon = target_epsilon(setup)
    return f"the best ε-soft policy (ε = {epsilon:g})" if epsilon else "the optimal policy"


@lru_cache(maxsize=64)
def target_of(setup: Setup) -> solver.Solution:
    if setup.kind.controls:
        solution = solver.best(setup.rules, setup.gamma, target_epsilon(setup))
    else:
        solution = solver.evaluate(setup.first_policy(), setup.rules, setup.gamma)
    played = setup.own_behaviour()
    if played is None:
        played = solver.soften(solution.policy, _lasting_epsilon(setup))
    forced = [INDEX[state] for state in forced_starts(setup)]
    starts = solver.forced(forced) if forced else solver.dealt()
    return solution.as_seen(replace(starts, random_action=setup.kind.exploring_starts), played)


class Score(NamedTuple):
    """All but the return are over the book's 200 states."""

    episodes: int
    error: float
    """Root mean square, of V for prediction and both Q for control. No estimate counts as 0."""
    visited: float
    """The share of those entries that have an estimate."""
    matching: int
    """The states that have been visited and where the policy is the target's."""
    expected_return: float
    """Exact, per hand, of the greedy policy (for prediction, of the policy evaluated)."""


def scores(setup: Setup, snapshots: Sequence[Snapshot]) -> list[Score]:
    if not snapshots:
        return []
    target = target_of(setup)
    rows, exact = (slice(V), target.q.T) if setup.kind.controls else (slice(V, None), target.v[None])
    means = np.array([snapshot.tables.cells["mean"][rows] for snapshot in snapshots])
    known = np.array([snapshot.tables.cells["count"][rows] > 0 for snapshot in snapshots])[..., IN_BOOK]
    policies = np.array([snapshot.tables.policy for snapshot in snapshots])
    columns = (
        np.sqrt(((means - exact)[..., IN_BOOK] ** 2).mean(axis=(1, 2))),
        known.mean(axis=(1, 2)),
        ((policies == target.policy)[:, IN_BOOK] & known.any(axis=1)).sum(axis=1),
        _returns(setup, policies),
    )
    rows_of_numbers = zip(*(column.tolist() for column in columns), strict=True)
    return [
        Score(snapshot.episodes, *numbers)
        for snapshot, numbers in zip(snapshots, rows_of_numbers, strict=True)
    ]


def _returns(setup: Setup, policies: Floats) -> Floats:
    if len(policies) == 1:
        return np.array([_single_return(policies.tobytes(), setup.rules, setup.gamma)])
    return solver.expected_returns(policies, setup.rules, setup.gamma)


@lru_cache(maxsize=16)
def _single_return(policy: bytes, rules: str, gamma: float) -> float:
    """A live run asks at every frame, and its policy seldom changes."""
    return float(solver.expected_returns(np.frombuffer(policy)[None], rules, gamma)[0])


def best_return(setup: Setup) -> float:
    return solver.best(setup.rules, setup.gamma).expected_return
