"""Values as people read them: NaN where there is no estimate, with counts and confidence intervals."""

from dataclasses import dataclass

import numpy as np

from mcviz.core.setup import Setup
from mcviz.core.solver import Solution
from mcviz.core.states import HIT, STICK, Bools, Floats
from mcviz.core.tables import Records, Tables, V

Z_95 = 1.959964


@dataclass(frozen=True, eq=False)
class Estimates:
    """A table of values from a run, the solver or someone's file."""

    values: Floats
    """[Q stick, Q hit or V; state]"""
    policy: Floats
    """Each state's probability of hitting; NaN where a file does not say."""
    counts: Floats | None = None
    """The returns averaged, shaped like ``values``; and so are the three below."""
    sample_sizes: Floats | None = None
    """Effective: how many equally weighted returns would be as informative."""
    low: Floats | None = None
    high: Floats | None = None

    @property
    def q(self) -> Floats:
        """[state, action]"""
        return self.values[:V].T

    @property
    def v(self) -> Floats:
        return self.values[V, :]

    @property
    def visited(self) -> Bools:
        """The states about which anything is known."""
        lacking = np.isnan(self.values if self.counts is not None else np.vstack([self.values, self.policy]))
        return np.asarray(~lacking.all(axis=0))

    @property
    def advantage_of_hitting(self) -> tuple[Floats, Floats]:
        """The two ends of the 95% interval for Q(hit) - Q(stick); NaN where one of the two is untried."""
        assert self.low is not None
        assert self.high is not None
        centres, margins = (self.high + self.low) / 2, (self.high - self.low) / 2
        centre, margin = centres[HIT] - centres[STICK], np.hypot(margins[HIT], margins[STICK])
        return centre - margin, centre + margin

    @property
    def too_close(self) -> Bools:
        """Where that interval holds 0, or is unknown."""
        if self.low is None:
            return np.zeros(len(self.policy), np.bool_)
        low, high = self.advantage_of_hitting
        return np.asarray(self.visited & ~((low > 0) | (high < 0)))


def exact_estimates(solution: Solution) -> Estimates:
    return Estimates(np.vstack([solution.q.T, solution.v]), solution.policy)


def estimates_of(setup: Setup, tables: Tables) -> Estimates:
    values, counts = means(tables.cells), tables.cells["count"].copy()
    sizes, low, high = intervals(setup, tables.cells)
    if setup.kind.controls:
        larger = np.nan_to_num(values[HIT], nan=-np.inf) > np.nan_to_num(values[STICK], nan=-np.inf)
        for array in (values, counts, sizes, low, high):
            array[V] = np.where(larger, array[HIT], array[STICK])
    return Estimates(values, tables.policy, counts, sizes, low, high)


def means(cells: Records) -> Floats:
    return np.where(cells["count"] > 0, cells["mean"], np.nan)


def intervals(setup: Setup, cells: Records) -> tuple[Floats, Floats, Floats]:
    """Effective sample sizes, and the two ends of each 95% interval.

    As in Agresti and Coull's interval, about two wins and two losses are added to every sample, so that
    three wins out of three do not look certain.
    """
    count = np.where(cells["count"] > 0, cells["count"], np.nan)
    size, filled = count, np.ones_like(count)
    if setup.alpha:
        # A constant step still holds a share of its starting 0, and forgets old returns.
        filled = 1 - (1 - max(setup.alpha, 1e-12)) ** count
        size = (2 - setup.alpha) / max(setup.alpha, 1e-12) * filled / (2 - filled)
    elif setup.kind.off_policy and setup.sampling != "ordinary":
        size = cells["weight"] ** 2 / np.where(cells["weight_squared"] > 0, cells["weight_squared"], np.nan)
    padded = size + Z_95**2
    centre = size * cells["mean"] / filled / padded
    variance = (size * cells["square"] / filled + Z_95**2) / padded - centre**2
    margin = Z_95 * np.sqrt(np.maximum(variance, 0) / padded)
    return size, centre - margin, centre + margin
