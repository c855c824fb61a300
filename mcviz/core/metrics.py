"""How a run measures up against the exact answer that its method converges to."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mcviz.core import solver
from mcviz.core.exact import measured, target_of
from mcviz.core.setup import Setup
from mcviz.core.states import IN_BOOK, Floats
from mcviz.core.tables import Snapshot, V


class Score(NamedTuple):
    episodes: int
    error: float
    """Root mean square, of V for prediction and both Q for control, over the entries that can be reached."""
    visited: float
    """The share of the book's 200 states (for control, of their 400 pairs) that have an estimate."""
    matching: int
    """Of the book's states, those that have an estimate and where the policy is the target's."""
    expected_return: float
    """Exact, per hand, of the greedy policy (for prediction, of the policy evaluated)."""
    played_return: float
    """The same with the exploring: of the epsilon-soft policy, or off-policy, of the behaviour."""


def scores(setup: Setup, snapshots: Sequence[Snapshot]) -> list[Score]:
    if not snapshots:
        return []
    target, rows = target_of(setup), slice(V) if setup.kind.controls else slice(V, None)
    known = np.array([snapshot.tables.cells["count"][rows] > 0 for snapshot in snapshots])[..., IN_BOOK]
    policies = np.array([snapshot.tables.policy for snapshot in snapshots])
    returns = played_returns = _returns(setup, policies)
    if setup.explores:
        played = [setup.played(each.tables.policy, setup.epsilon_in(each.episodes)) for each in snapshots]
        played_returns = _returns(setup, np.array(played))
    columns = (
        errors(setup, snapshots, target),
        known.mean(axis=(1, 2)),
        ((policies == target.policy)[:, IN_BOOK] & known.any(axis=1)).sum(axis=1),
        returns,
        played_returns,
    )
    rows_of_numbers = zip(*(column.tolist() for column in columns), strict=True)
    return [
        Score(snapshot.episodes, *numbers)
        for snapshot, numbers in zip(snapshots, rows_of_numbers, strict=True)
    ]


def errors(setup: Setup, snapshots: Sequence[Snapshot], target: solver.Solution) -> Floats:
    """Each snapshot's distance from a target. No estimate counts as 0."""
    entries = measured(setup)
    means = np.array([snapshot.tables.cells["mean"].T[entries] for snapshot in snapshots])
    return np.asarray(np.sqrt(((means - target.values[entries]) ** 2).mean(axis=1)))


def error_name(setup: Setup) -> str:
    """What the error is of."""
    if setup.kind.controls:
        return "Q"
    return f"V({setup.start_state})" if setup.start_state else "V"


def played_name(setup: Setup) -> str | None:
    """What to call the policy that plays, where a control method has one beside its greedy policy."""
    if not (setup.kind.controls and setup.explores):
        return None
    return "behaviour" if setup.kind.off_policy else "ε-soft"


def _returns(setup: Setup, policies: Floats) -> Floats:
    if len(policies) == 1:
        return np.array([_single_return(policies.tobytes(), setup.rules, setup.gamma)])
    return solver.expected_returns(policies, setup.rules, setup.gamma)


@lru_cache(maxsize=16)
def _single_return(policy: bytes, rules: str, gamma: float) -> float:
    """A live run asks at every frame, and its policy seldom changes."""
    return float(solver.expected_returns(np.frombuffer(policy)[None], rules, gamma)[0])
