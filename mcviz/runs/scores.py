"""How a run measures up against the exact answer that its method converges to."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.engine.tables import Snapshot
from mcviz.runs.intervals import means
from mcviz.runs.setup import Setup
from mcviz.runs.targets import measured, target_of
from mcviz.tasks.base import Task
from mcviz.tasks.values import Solution, as_good_as

SMALLEST_ERROR = 1e-6
"""Charts draw any smaller error at this level. A run can be exactly right, and 0 has no logarithm."""


class Score(NamedTuple):
    episodes: int
    error: float
    """Root mean square, of V for prediction and every Q for control, over the entries that can be reached."""
    visited: float
    """The share of the scored states (for control, of their state-action pairs) that have an estimate."""
    matching: int
    """Of the scored states, those that have an estimate and where the policy is the target's."""
    expected_return: float
    """Exact, per episode, of the greedy policy (for prediction, of the policy evaluated)."""
    played_return: float
    """The same with the exploring: of the epsilon-soft policy, or off-policy, of the behaviour."""


def scores(setup: Setup, snapshots: Sequence[Snapshot]) -> list[Score]:
    if not snapshots:
        return []
    target, scored = target_of(setup), setup.task.scored
    learned = [each.tables.Q if setup.method.controls else each.tables.V[:, None] for each in snapshots]
    known = np.array([cells["N"] for cells in learned])[:, scored] > 0
    policies = np.array([snapshot.tables.pi for snapshot in snapshots])
    returns = played_returns = _returns(setup, policies)
    if setup.explores:
        played = [setup.played(each.tables.pi, setup.epsilon_in(each.episodes)) for each in snapshots]
        played_returns = _returns(setup, np.array(played))
    columns = (
        errors(setup, snapshots, target),
        known.mean(axis=(1, 2)),
        (as_good_as(target, policies)[:, scored] & known.any(axis=2)).sum(axis=1),
        returns,
        played_returns,
    )
    rows_of_numbers = zip(*(column.tolist() for column in columns), strict=True)
    return [
        Score(snapshot.episodes, *numbers)
        for snapshot, numbers in zip(snapshots, rows_of_numbers, strict=True)
    ]


def errors(setup: Setup, snapshots: Sequence[Snapshot], target: Solution) -> Floats:
    """Each snapshot's distance from a target. No estimate counts as 0."""
    entries = measured(setup)
    values = np.nan_to_num([means(snapshot.tables.cells)[entries] for snapshot in snapshots])
    return np.asarray(np.sqrt(((values - target.values[entries]) ** 2).mean(axis=1)))


def error_name(setup: Setup) -> str:
    """What the error is of."""
    if setup.method.controls:
        return "Q"
    return "V" if setup.start_state is None else f"V({setup.task.states[setup.start_state]})"


def played_name(setup: Setup) -> str | None:
    """What to call the policy that plays, where a control method has one beside its greedy policy."""
    if not (setup.method.controls and setup.explores):
        return None
    return "behaviour" if setup.method.importance_sampling else "ε-soft"


def _returns(setup: Setup, policies: Floats) -> Floats:
    if len(policies) == 1:
        return np.array([_single_return(policies.tobytes(), setup.task, setup.gamma)])
    return setup.task.returns(policies, setup.gamma)


@lru_cache(maxsize=16)
def _single_return(policy: bytes, task: Task, gamma: float) -> float:
    """A live run asks at every frame, and its policy seldom changes."""
    return float(task.returns(np.frombuffer(policy).reshape(1, *task.shape), gamma)[0])
