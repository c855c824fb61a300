"""A run's tables as estimates, with counts and 95% confidence intervals."""

import numpy as np

from mcviz.common.arrays import Floats, Ints, Records
from mcviz.engine.tables import V_COLUMN, Tables
from mcviz.runs.setup import Setup, Visit
from mcviz.tasks.values import Estimates, Gap, Interval

Z_95 = 1.959964


def why_no_intervals(setup: Setup) -> str | None:
    """They hold for independent returns of finite variance, and nothing else."""
    if setup.is_recorded:
        return "these are your own numbers"
    if setup.method.bootstraps:
        return "TD builds on estimates"
    if setup.task.revisits and setup.method.importance_sampling:
        return "the ratios can have infinite variance"
    if setup.task.revisits and setup.visit is Visit.EVERY:
        return "its returns overlap"
    return None


def estimates_of(setup: Setup, tables: Tables) -> Estimates:
    cells, initial = tables.cells, setup.first_values()
    values, counts = means(cells), np.floor(cells["N"])
    sizes, centres, margins = _spread(setup, cells, initial)
    low, high = _interval(setup, values, centres, margins)
    ranked = np.argsort(-np.nan_to_num(values[:, :V_COLUMN], nan=-np.inf), axis=1, kind="stable")
    gap = None if why_no_intervals(setup) else _gap(values, centres, margins, ranked)
    if setup.method.controls:
        for array in (values, counts, sizes, low, high):
            array[:, V_COLUMN] = array[np.arange(len(array)), ranked[:, 0]]
    weighted = setup.weighted and not setup.is_recorded  # A recording counts every visit.
    return Estimates(
        values, tables.pi, counts, sizes, low, high, initial if initial.any() else None, gap, weighted
    )


def means(cells: Records) -> Floats:
    return np.where(cells["N"] > 0, cells["value"], np.nan)


def intervals(setup: Setup, cells: Records, initial: Floats) -> Interval:
    _, centres, margins = _spread(setup, cells, initial)
    return _interval(setup, means(cells), centres, margins)


def _interval(setup: Setup, values: Floats, centres: Floats, margins: Floats) -> Interval:
    low, high = np.clip([centres - margins, centres + margins], *setup.task.value_range)
    return _stretched(low, high, values)


def _gap(values: Floats, centres: Floats, margins: Floats, ranked: Ints) -> Gap:
    states, (earlier, later) = np.arange(len(values)), np.sort(ranked[:, :2], axis=1).T
    centre = centres[states, later] - centres[states, earlier]
    margin = np.hypot(margins[states, later], margins[states, earlier])
    margin[np.isnan(values[:, :V_COLUMN]).any(axis=1)] = np.nan
    difference = values[states, later] - values[states, earlier]
    return Gap(earlier, later, *_stretched(centre - margin, centre + margin, difference))


def _stretched(low: Floats, high: Floats, estimates: Floats) -> Interval:
    """An estimate still near its start, or thrown by a large ratio, is in doubt by all that distance.

    So an interval always holds its estimate, and can never favour the action that the policy passes over.
    """
    return np.minimum(low, estimates), np.maximum(high, estimates)


def _spread(setup: Setup, cells: Records, initial: Floats) -> tuple[Floats, Floats, Floats]:
    """Effective sample sizes, and where the returns put each value: a centre, and a 95% margin either side.

    As in Agresti and Coull's interval, about two of the lowest returns and two of the highest are added to
    every sample, so that three wins out of three do not look certain.
    """
    size, mean, square = _moments(setup, cells, initial)
    if why_no_intervals(setup):
        return np.full_like(size, np.nan), np.full_like(size, np.nan), np.full_like(size, np.nan)
    extremes, padded = np.array(setup.task.value_range), size + Z_95**2
    centre = (size * mean + Z_95**2 * extremes.mean()) / padded
    variance = (size * square + Z_95**2 * (extremes**2).mean()) / padded - centre**2
    return size, centre, Z_95 * np.sqrt(np.maximum(variance, 0) / padded)


def _moments(setup: Setup, cells: Records, initial: Floats) -> tuple[Floats, Floats, Floats]:
    """Each estimate as if from equally weighted returns: their number, mean and mean square."""
    count, mean = np.where(cells["N"] > 0, cells["N"], np.nan), cells["value"]
    if setup.alpha:
        # A constant step still holds a share of its starting value, and forgets old returns.
        alpha = max(setup.alpha, 1e-12)
        filled = 1 - (1 - alpha) ** count
        size = (2 - alpha) / alpha * filled / (2 - filled)
        return size, initial + (mean - initial) / filled, cells["square"] / filled
    if setup.weighted:
        # Its variance is ΣW²(G − Q)² / (ΣW)², which allows for large weights going with high returns.
        WW = np.where(cells["WW"] > 0, cells["WW"], np.nan)
        spread = (cells["WWGG"] - 2 * mean * cells["WWG"]) / WW + mean**2
        return cells["C"] ** 2 / WW, mean, spread + mean**2
    return count, mean, cells["square"]
