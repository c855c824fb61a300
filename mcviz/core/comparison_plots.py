"""A comparison as curves, a table and policy maps."""

import numpy as np

from mcviz.core import solver
from mcviz.core.comparison import Comparison, Entry
from mcviz.core.counts import short_count
from mcviz.core.estimates import Estimates, exact_estimates
from mcviz.core.exact import best_return
from mcviz.core.metrics import played_name
from mcviz.core.plots import ACE_TITLES, Chart, Figure, Grid, Map, MapKey, Plot, Series
from mcviz.core.states import STATE_COUNT, Floats
from mcviz.core.wording import NO_VALUE, signed


def summary_table(comparison: Comparison) -> Grid:
    entries = comparison.entries
    columns = {"Set-up": [entry.name for entry in entries]}
    columns["Error"] = [f"{entry.errors[:, -1].mean():.4f}" for entry in entries]
    columns[f"Return{_whose(comparison)}"] = [signed(entry.returns[:, -1].mean(), 5) for entry in entries]
    if any(played_name(entry.setup) for entry in entries):
        columns["Return, exploring"] = [
            signed(entry.played_returns[:, -1].mean(), 5) if played_name(entry.setup) else NO_VALUE
            for entry in entries
        ]
    if any(entry.setup.kind.controls for entry in entries):
        columns[f"Episodes to within {comparison.loss:g}"] = [_needed(comparison, entry) for entry in entries]
    if any(entry.ratios is not None for entry in entries):
        columns["Ratio s.d."] = [
            NO_VALUE if entry.ratios is None else f"{entry.ratios.std():.2f}" for entry in entries
        ]
        columns["Effective sample"] = [
            f"{entry.effective_share:.1%}" if entry.effective_share else NO_VALUE for entry in entries
        ]
    return Grid(list(columns), list(zip(*columns.values(), strict=True)))


def _whose(comparison: Comparison) -> str:
    """Prediction has no greedy policy, only the one that it evaluates."""
    controls = [entry.setup.kind.controls for entry in comparison.entries]
    if all(controls):
        return ", greedy"
    return ", greedy or given" if any(controls) else ""


def _needed(comparison: Comparison, entry: Entry) -> str:
    if not entry.setup.kind.controls:
        return NO_VALUE
    needed = np.sort(comparison.needed(entry))
    median = needed[len(needed) // 2]
    count = short_count(median) if np.isfinite(median) else f"over {short_count(comparison.episodes[-1])}"
    return f"{count} ({np.isfinite(needed).sum()} of {len(needed)} got there)"


def describe(comparison: Comparison) -> str:
    seeds = comparison.seeds
    which = f"each of seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else f"seed {seeds[0]}"
    return f"{int(comparison.episodes[-1]):,} episodes on {which}"


def curves_figure(comparison: Comparison) -> Figure:
    entries, counts = comparison.entries, comparison.episodes
    x_range = (min(100, counts[-1] / 10) if counts[-1] > 10 else 1, max(counts[-1], 10))

    def banded(colour: int, values: Floats) -> Series:
        low, high = np.percentile(values, [10, 90], axis=0)
        return Series("", counts, values.mean(axis=0), colour, band=(low, high))

    errors = [banded(colour, entry.errors) for colour, entry in enumerate(entries)]
    lowest = max(min(series.y.min() for series in errors) / 1.5, 1e-6)
    highest = 1.2 * max(1, *(series.y[counts >= x_range[0]].max() for series in errors))
    title = "Error against each method's exact target"
    charts = [Chart(title, errors, x_range, (lowest, highest), log_y=True)]
    if any(entry.setup.kind.controls for entry in entries) or all(entry.ratios is None for entry in entries):
        returns = [banded(colour, entry.returns) for colour, entry in enumerate(entries)]
        best = max(best_return(entry.setup) for entry in entries)
        returns.append(Series("best possible", np.array(x_range), np.full(2, best), "ink", "dashed"))
        worst = min(series.y[series.x >= x_range[0]].min() for series in returns)
        title = f"Exact return per hand{_whose(comparison)}"
        charts.append(Chart(title, returns, x_range, (worst - 0.02, best + 0.02)))
    else:
        charts.append(_ratio_chart(next(entry.ratios for entry in entries if entry.ratios is not None)))
    caption = f"Means over {describe(comparison)}, with bands from the 10th to the 90th percentile."
    return Figure(
        [charts, [summary_table(comparison)]], caption, comparison.csv, (10, 1 + 0.7 * len(entries))
    )


def _ratio_chart(ratios: Floats) -> Chart:
    powers, counts = np.unique(np.log2(ratios[ratios > 0]).round(), return_counts=True)
    bars = Series("", 2.0**powers, counts / len(ratios), "muted", "bars")
    x_range = (2.0 ** min(powers.min(initial=0), 0) / 1.5, 2.0 ** max(powers.max(initial=0), 3) * 1.5)
    title = f"Share of hands by importance ratio ({np.mean(ratios == 0):.0%} have 0)"
    return Chart(title, [bars], x_range, (0.5 / len(ratios), 1), log_y=True, x_label="importance ratio")


def policies_figure(comparison: Comparison) -> Figure:
    rows: list[list[Plot]] = []
    for ace, title in ACE_TITLES.items():
        maps = [
            Map(
                f"{number}. {title}",
                ace,
                _majority(entry),
                exact_estimates(solver.best(entry.setup.rules, entry.setup.gamma)),
            )
            for number, entry in enumerate(comparison.entries, 1)
        ]
        rows.append([*maps, MapKey(maps[0], width=0.13 * len(maps))])
    caption = f"The action that most seeds end with, marked where it is not optimal; {describe(comparison)}."
    heights = (5, 5, 1 + 0.7 * len(comparison.entries))
    return Figure([*rows, [summary_table(comparison)]], caption, comparison.csv, heights)


def _majority(entry: Entry) -> Estimates:
    voters = (~np.isnan(entry.policies)).sum(axis=0)
    share = np.nansum(entry.policies, axis=0) / np.where(voters > 0, voters, np.nan)
    policy = np.where(np.isnan(share), np.nan, share > 0.5) if entry.setup.kind.controls else share
    return Estimates(np.full((STATE_COUNT, 3), np.nan), policy)
