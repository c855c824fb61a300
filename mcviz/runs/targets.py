"""The exact answer that a set-up converges to, and the part of it that the set-up can reach."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from mcviz.common.arrays import Bools, make_read_only
from mcviz.engine.tables import V_COLUMN
from mcviz.runs.setup import Setup
from mcviz.tasks.base import Goal
from mcviz.tasks.values import Solution


def target_epsilon(setup: Setup) -> float:
    """The exploration that stays in the values learned: only on-policy, and only if it never decays."""
    return 0.0 if setup.method.off_policy else _lasting_epsilon(setup)


def target_moves(setup: Setup) -> bool:
    """On-policy values include the cost of exploring, so they move for as long as epsilon decays."""
    return bool(setup.decay and setup.epsilon) and not setup.method.off_policy


def target_name(setup: Setup) -> str:
    if not setup.method.controls:
        return f"the {setup.policy} policy"
    epsilon = target_epsilon(setup)
    return f"the best ε-soft policy (ε = {epsilon:g})" if epsilon else "the optimal policy"


@lru_cache(maxsize=128)
def target_of(setup: Setup) -> Solution:
    """Where the estimates end up, however long that takes."""
    goal = Goal(
        gamma=setup.gamma,
        policy=None if setup.method.controls else setup.first_policy(),
        epsilon=target_epsilon(setup),
        starts=setup.beginnings,
        plays=partial(setup.played, epsilon=_lasting_epsilon(setup)),
        bootstraps=setup.method.bootstraps,
    )
    return setup.task.target(goal)


def present_target(setup: Setup, episodes: int) -> Solution:
    """Where they would end up if epsilon stayed as it is after that many episodes."""
    if not target_moves(setup):
        return target_of(setup)
    return target_of(replace(setup, epsilon=setup.epsilon_in(episodes), decay=None))


def best_return(setup: Setup) -> float:
    return setup.task.best(setup.gamma).expected_return


@lru_cache(maxsize=64)
def measured(setup: Setup) -> Bools:
    """The entries that the error covers, as [state; each action's Q, then V].

    They are those of the scored states that the starts can lead to; with one start state, its V alone.
    """
    task, starts, policy = setup.task, setup.beginnings, target_of(setup).chances
    entries = np.zeros(target_of(setup).values.shape, np.bool_)
    if setup.start_state is not None:
        entries[setup.start_state, V_COLUMN] = True
    elif not setup.method.controls:
        entries[:, V_COLUMN] = task.scored & (
            task.visits(starts, setup.played(policy, setup.epsilon or 0.0)) > 0
        )
    elif setup.method.exploring_starts:
        # A state that no episode starts in gets only the policy's own action.
        reached, opened = task.scored & (task.visits(starts, policy) > 0), task.start_chances(starts) > 0
        entries[:, :V_COLUMN] = reached[:, None] & (opened[:, None] | (policy > 0))
    else:
        # Even with no exploration, so that not exploring is no advantage.
        entries[task.scored, :V_COLUMN] = True
    make_read_only(entries)
    return entries


def _lasting_epsilon(setup: Setup) -> float:
    return 0.0 if setup.decay else setup.epsilon or 0.0
