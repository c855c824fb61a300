"""The exact answer that a set-up converges to, and the part of it that the set-up can reach."""

from dataclasses import replace
from functools import lru_cache

import msgspec
import numpy as np

from mcviz.core import solver
from mcviz.core.setup import Setup
from mcviz.core.sources.source import forced_starts
from mcviz.core.states import HIT, IN_BOOK, INDEX, STATE_COUNT, STICK, Bools, Floats
from mcviz.core.tables import V


def target_epsilon(setup: Setup) -> float:
    """The exploration that stays in the values learned: only on-policy, and only if it never decays."""
    return 0.0 if setup.kind.off_policy else _lasting_epsilon(setup)


def target_moves(setup: Setup) -> bool:
    """On-policy values include the cost of exploring, so they move for as long as epsilon decays."""
    return bool(setup.decay and setup.epsilon) and not setup.kind.off_policy


def target_name(setup: Setup) -> str:
    if not setup.kind.controls:
        return f"the {setup.policy} policy"
    epsilon = target_epsilon(setup)
    return f"the best ε-soft policy (ε = {epsilon:g})" if epsilon else "the optimal policy"


@lru_cache(maxsize=64)
def target_of(setup: Setup) -> solver.Solution:
    """Where the estimates end up, however long that takes."""
    if setup.kind.controls:
        solution = solver.best(setup.rules, setup.gamma, target_epsilon(setup))
    else:
        solution = solver.evaluate(setup.first_policy(), setup.rules, setup.gamma)
    played = setup.played(solution.policy, _lasting_epsilon(setup))
    return solution.as_seen(_starts(setup), played).shared()


def present_target(setup: Setup, episodes: int) -> solver.Solution:
    """Where they would end up if epsilon stayed as it is after that many episodes."""
    if not target_moves(setup):
        return target_of(setup)
    return target_of(msgspec.structs.replace(setup, epsilon=setup.epsilon_in(episodes), decay=None))


def best_return(setup: Setup) -> float:
    return solver.best(setup.rules, setup.gamma).expected_return


@lru_cache(maxsize=64)
def measured(setup: Setup) -> Bools:
    """The entries that the error covers, as [state; Q stick, Q hit or V].

    They are those of the book's states that the starts can lead to; with one start state, its V alone.
    """
    entries = np.zeros((STATE_COUNT, 3), np.bool_)
    starts, policy = _starts(setup), target_of(setup).policy
    if setup.start_state:
        entries[INDEX[setup.start_state], V] = True
    elif not setup.kind.controls:
        played = setup.played(policy, setup.epsilon or 0.0)
        entries[:, V] = IN_BOOK & (solver.visits(starts, played) > 0)
    elif setup.kind.exploring_starts:
        # A state that no episode starts in gets only the policy's own action.
        reached, opened = IN_BOOK & (solver.visits(starts, policy) > 0), starts.chances > 0
        entries[:, STICK] = reached & (opened | (policy == STICK))
        entries[:, HIT] = reached & (opened | (policy == HIT))
    else:
        # Even with no exploration, so that not exploring is no advantage.
        entries[IN_BOOK, :V] = True
    entries.flags.writeable = False
    return entries


def _lasting_epsilon(setup: Setup) -> float:
    return 0.0 if setup.decay else setup.epsilon or 0.0


def _starts(setup: Setup) -> solver.Starts:
    forced = [INDEX[state] for state in forced_starts(setup)]
    starts = solver.forced(forced) if forced else solver.dealt()
    return replace(starts, random_action=setup.kind.exploring_starts)


def hit_values_over(setup: Setup, episodes: list[int]) -> Floats:
    """Q(hit) of the present target at each of these counts, as [count, state]."""
    epsilons = np.array([setup.epsilon_in(count) for count in episodes])
    return solver.best_hit_values(setup.rules, setup.gamma, epsilons)
