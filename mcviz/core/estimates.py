"""Values as people read them: NaN where there is no estimate, with counts and confidence intervals."""

from dataclasses import dataclass

import numpy as np

from mcviz.core.blackjack import highest_value
from mcviz.core.setup import Setup
from mcviz.core.solver import Solution
from mcviz.core.states import HIT, STICK, Bools, Floats
from mcviz.core.tables import Records, Tables, V

Z_95 = 1.959964
Interval = tuple[Floats, Floats]
"""The low ends and the high ends."""


@dataclass(frozen=True, eq=False)
class Estimates:
    """A table of values from a run, the solver or someone's file."""

    values: Floats
    """[state; Q stick, Q hit or V]"""
    policy: Floats
    """Each state's probability of hitting; NaN where a file does not say."""
    counts: Floats | None = None
    """The returns averaged, shaped like ``values``; and so are the three below."""
    sample_sizes: Floats | None = None
    """Effective: how many equally weighted returns would be as informative."""
    low: Floats | None = None
    high: Floats | None = None
    advantage_of_hitting: Interval | None = None
    """By state, the 95% interval for Q(hit) - Q(stick); NaN where one of the two has no estimate."""
    weighted: bool = False
    """Whether the counts leave out the visits of weight 0, as weighted sampling does."""

    @property
    def q(self) -> Floats:
        """[state, action]"""
        return self.values[:, :V]

    @property
    def v(self) -> Floats:
        return self.values[:, V]

    @property
    def visited(self) -> Bools:
        """The states about which anything is known."""
        has_value = ~np.isnan(self.values).all(axis=1)
        return np.asarray(has_value if self.counts is not None else has_value | ~np.isnan(self.policy))

    @property
    def too_close(self) -> Bools:
        """Where the interval for the advantage of hitting holds 0, or is unknown."""
        if self.advantage_of_hitting is None:
            return np.zeros(len(self.policy), np.bool_)
        low, high = self.advantage_of_hitting
        return np.asarray(self.visited & ~((low > 0) | (high < 0)))


def exact_estimates(solution: Solution) -> Estimates:
    return Estimates(solution.values, solution.policy)


def estimates_of(setup: Setup, tables: Tables) -> Estimates:
    cells = tables.cells.T
    values, counts = means(cells), cells["count"].copy()
    sizes, centres, margins = _spread(setup, cells)
    low, high = _interval(values, centres, margins, highest_value(setup.rules))
    centre, margin = centres[:, HIT] - centres[:, STICK], np.hypot(margins[:, HIT], margins[:, STICK])
    advantage = _stretched(centre - margin, centre + margin, values[:, HIT] - values[:, STICK])
    if setup.kind.controls:
        known = np.nan_to_num(values, nan=-np.inf)
        larger = known[:, HIT] > known[:, STICK]
        for array in (values, counts, sizes, low, high):
            array[:, V] = np.where(larger, array[:, HIT], array[:, STICK])
    return Estimates(values, tables.policy, counts, sizes, low, high, advantage, setup.weighted)


def means(cells: Records) -> Floats:
    return np.where(cells["count"] > 0, cells["mean"], np.nan)


def intervals(setup: Setup, cells: Records) -> Interval:
    _, centres, margins = _spread(setup, cells)
    return _interval(means(cells), centres, margins, highest_value(setup.rules))


def _interval(values: Floats, centres: Floats, margins: Floats, highest: float) -> Interval:
    low, high = np.clip([centres - margins, centres + margins], -1, highest)
    return _stretched(low, high, values)


def _stretched(low: Floats, high: Floats, estimates: Floats) -> Interval:
    """An estimate still near its starting 0, or thrown by a large ratio, is in doubt by all that distance.

    So an interval always holds its estimate, and can never favour the action that the policy passes over.
    """
    return np.minimum(low, estimates), np.maximum(high, estimates)


def _spread(setup: Setup, cells: Records) -> tuple[Floats, Floats, Floats]:
    """Effective sample sizes, and where the returns put each value: a centre, and a 95% margin either side.

    As in Agresti and Coull's interval, about two wins and two losses are added to every sample, so that
    three wins out of three do not look certain.
    """
    count = np.where(cells["count"] > 0, cells["count"], np.nan)
    size, filled = count, np.ones_like(count)
    if setup.alpha:
        # A constant step still holds a share of its starting 0, and forgets old returns.
        filled = 1 - (1 - max(setup.alpha, 1e-12)) ** count
        size = (2 - setup.alpha) / max(setup.alpha, 1e-12) * filled / (2 - filled)
    elif setup.weighted:
        size = cells["weight"] ** 2 / np.where(cells["weight_squared"] > 0, cells["weight_squared"], np.nan)
    padded = size + Z_95**2
    centre = size * cells["mean"] / filled / padded
    variance = (size * cells["square"] / filled + Z_95**2) / padded - centre**2
    return size, centre, Z_95 * np.sqrt(np.maximum(variance, 0) / padded)
