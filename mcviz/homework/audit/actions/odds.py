"""Whether a run of chance events could be chance."""

import numpy as np
from numpy.typing import ArrayLike

from mcviz.common.arrays import Floats

BEYOND_DOUBT = 1e8
"""Odds that a right program reaches once in that many tests, so all of them together stay under 10^-6."""
_SHIFTS = np.array([0.1, 0.2, 0.4, 0.7, 1.1, 1.7, 2.5, 4, 7])
"""The alternatives, as changes in the log of the odds."""


def odds_against(happened: ArrayLike, chances: ArrayLike) -> float:
    """How much better the events fit other chances than these, higher or lower."""
    return _likelihood_ratio(happened, chances, np.concatenate([_SHIFTS, -_SHIFTS]))


def odds_of_more(happened: ArrayLike, chances: ArrayLike) -> float:
    """The same for higher chances only, so that it also holds where the true ones are lower."""
    return _likelihood_ratio(happened, chances, _SHIFTS)


def _likelihood_ratio(happened: ArrayLike, chances: ArrayLike, shifts: Floats) -> float:
    """By Ville's inequality it reaches k with a chance of at most 1/k, even if the events that count are
    picked as play goes on, provided that each is picked before its outcome."""
    events, chance = np.broadcast_arrays(np.asarray(happened, bool), np.asarray(chances, float))
    if (events & (chance == 0)).any():
        return np.inf
    logs = shifts * events.sum() - np.log1p(np.outer(np.expm1(shifts), chance)).sum(axis=1)
    return float(np.exp(np.minimum(logs, 700)).mean())
