"""How much a table looks like Blackjack, as a log-likelihood ratio against numbers that mean nothing."""

from functools import cache

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.formats.grid import Holding
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import HIT, STATE_COUNT, STICK, stick_on

MASK = 1e9
"""A value of this size stands for infinity, as when it rules an action out."""
_LEAST_NOISE = 0.002
"""The share of a table's variance that no exact table is expected to explain."""
_NEGATED = 12.0
_LAPSE = 0.03


@cache
def typical(kind: Holding) -> Floats:
    """Exact tables of this kind that span what people train, as [table, entry]."""
    solutions = [solver.best("sab", gamma, epsilon) for gamma in (1.0, 0.8, 0.0) for epsilon in (0.0, 0.3)]
    fixed = [*(stick_on(total) for total in (4, *range(12, 23))), np.full(STATE_COUNT, 0.5)]
    solutions += [solver.evaluate(policy, "sab", gamma) for policy in fixed for gamma in (1.0, 0.5, 0.0)]
    return np.array(
        [
            {Holding.Q: each.q.ravel(), Holding.V: each.v, Holding.POLICY: each.policy}[kind]
            for each in solutions
        ]
    )


def plausibility(tables: Floats, kind: Holding) -> Floats:
    """One score for each of [table, entry], against the typical table that suits it best."""
    return _of_policies(tables) if kind is Holding.POLICY else _of_values(tables, typical(kind))


def _of_values(tables: Floats, exact: Floats) -> Floats:
    """By correlation, which neither noise nor a wrong scale upsets. Zeros are usually unvisited."""
    tables, exact = tables.astype("float32"), exact.astype("float32")  # Twice as fast, and ample.
    is_known = (tables != 0) & (abs(tables) < MASK)
    known, values = is_known.astype("float32"), np.where(is_known, tables, 0).clip(-1.5, 1.5)
    count = np.maximum(known.sum(axis=1, keepdims=True), 1)
    centred = known * (values - values.sum(axis=1, keepdims=True) / count)
    exact_spread = known @ (exact**2).T - (known @ exact.T) ** 2 / count
    spreads = (centred**2).sum(axis=1, keepdims=True) * exact_spread
    correlation = centred @ exact.T / np.sqrt(np.maximum(spreads, 1e-3))
    unexplained = np.maximum(1 - correlation**2, 0) + _LEAST_NOISE
    # Rewards of the wrong sign are a bug to report, and must not pass for an axis that runs backwards.
    scores = -np.maximum(count - 3, 0) / 2 * np.log(unexplained) - _NEGATED * (correlation < 0)
    best: Floats = scores.max(axis=1)
    return best


@cache
def _hit_chances() -> Floats:
    """Typical policies, and learned ones, which err most where the two actions are close in value."""
    optimal = solver.best().q
    learned = [1 / (1 + np.exp((optimal[:, STICK] - optimal[:, HIT]) / noise)) for noise in (0.02, 0.06, 0.2)]
    chances: Floats = np.vstack([typical(Holding.POLICY), learned])
    return _LAPSE + (1 - 2 * _LAPSE) * chances


def _of_policies(tables: Floats) -> Floats:
    likelier = (1 + np.sign(tables - 0.5)) / 2
    hits, sticks = np.nan_to_num(likelier), np.nan_to_num(1 - likelier)
    best: Floats = (hits @ np.log(2 * _hit_chances()).T + sticks @ np.log(2 - 2 * _hit_chances()).T).max(
        axis=1
    )
    return best
