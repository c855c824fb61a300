"""A comparison as curves, a table and policy maps."""

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.counts import short_count
from mcviz.common.plots import Chart, Figure, Hue, Listing, Series, Stroke, level
from mcviz.common.wording import NO_VALUE, signed
from mcviz.runs.comparison import Comparison, Entry
from mcviz.runs.scores import SMALLEST_ERROR, played_name
from mcviz.runs.targets import best_return
from mcviz.tasks.values import Estimates, always
from mcviz.tasks.views import Board


def summary_table(comparison: Comparison) -> Listing:
    entries = comparison.entries
    columns = {"Set-up": [entry.name for entry in entries]}
    columns["Error"] = [f"{entry.errors[:, -1].mean():.4f}" for entry in entries]
    columns[f"Return{_whose(comparison)}"] = [signed(entry.returns[:, -1].mean(), 5) for entry in entries]
    if any(played_name(entry.setup) for entry in entries):
        columns["Return, exploring"] = [
            signed(entry.played_returns[:, -1].mean(), 5) if played_name(entry.setup) else NO_VALUE
            for entry in entries
        ]
    if any(entry.setup.method.controls for entry in entries):
        columns[f"Episodes to within {comparison.loss:g}"] = [_needed(comparison, entry) for entry in entries]
    if any(entry.ratios is not None for entry in entries):
        columns["Ratio s.d."] = [
            NO_VALUE if entry.ratios is None else f"{entry.ratios.std():.2f}" for entry in entries
        ]
        columns["Effective sample"] = [
            f"{entry.effective_share:.1%}" if entry.effective_share else NO_VALUE for entry in entries
        ]
    return Listing(list(columns), list(zip(*columns.values(), strict=True)))


def _whose(comparison: Comparison) -> str:
    """Prediction has no greedy policy, only the one that it evaluates."""
    controls = [entry.setup.method.controls for entry in comparison.entries]
    if all(controls):
        return ", greedy"
    return ", greedy or given" if any(controls) else ""


def _needed(comparison: Comparison, entry: Entry) -> str:
    if not entry.setup.method.controls:
        return NO_VALUE
    needed = np.sort(comparison.needed(entry))
    median = needed[len(needed) // 2]
    count = short_count(median) if np.isfinite(median) else f"over {short_count(comparison.episodes[-1])}"
    return f"{count} ({np.isfinite(needed).sum()} of {len(needed)} got there)"


def describe(comparison: Comparison) -> str:
    seeds = comparison.seeds
    which = f"each of seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else f"seed {seeds[0]}"
    return f"{int(comparison.episodes[-1]):,} episodes on {which}"


def caution(comparison: Comparison) -> str:
    """What a reader might otherwise put down to the methods."""
    if len({entry.setup.alpha is None for entry in comparison.entries}) == 1:
        return ""
    return "With a constant step size α, noise never averages out, whatever the method."


def race_figure(comparison: Comparison) -> Figure:
    entries, counts, word = comparison.entries, comparison.episodes, comparison.task.episode_word
    x_range = (
        min(100, len(comparison.task.states), counts[-1] / 10) if counts[-1] > 10 else 1,
        max(counts[-1], 10),
    )

    def banded(colour: int, values: Floats) -> Series:
        low, high = np.percentile(values, [10, 90], axis=0)
        return Series("", counts, values.mean(axis=0), colour, band=(low, high))

    errors = [
        banded(colour, np.maximum(entry.errors, SMALLEST_ERROR)) for colour, entry in enumerate(entries)
    ]
    lowest = min(series.y.min() for series in errors) / 1.5
    highest = 1.2 * max(1, *(series.y[counts >= x_range[0]].max() for series in errors))
    title = "Error against each method's exact target"
    charts = [Chart(title, errors, x_range, (lowest, highest), log_y=True)]
    ratios = next((entry.ratios for entry in entries if entry.ratios is not None), None)
    controls = any(entry.setup.method.controls for entry in entries)
    if ratios is not None and not controls:
        charts.append(_ratio_chart(ratios, word))
    elif controls or len({entry.returns[0, -1] for entry in entries}) > 1:
        returns = [banded(colour, entry.returns) for colour, entry in enumerate(entries)]
        best = max(best_return(entry.setup) for entry in entries)
        returns.append(level("best possible", x_range, best))
        worst = min(series.y[series.x >= x_range[0]].min() for series in returns)
        title = f"Exact return per {word}{_whose(comparison)}"
        charts.append(Chart(title, returns, x_range, (worst - 0.02, best + 0.02)))
    caption = f"Means over {describe(comparison)}, with bands from the 10th to the 90th percentile."
    caption = f"{caption} {caution(comparison)}".strip()
    return Figure(
        [charts, [summary_table(comparison)]], caption, comparison.csv, (10, 1 + 0.7 * len(entries))
    )


def _ratio_chart(ratios: Floats, episode_word: str) -> Chart:
    powers, counts = np.unique(np.log2(ratios[ratios > 0]).round(), return_counts=True)
    bars = Series("", 2.0**powers, counts / len(ratios), Hue.MUTED, Stroke.BARS)
    x_range = (2.0 ** min(powers.min(initial=0), 0) / 1.5, 2.0 ** max(powers.max(initial=0), 3) * 1.5)
    title = f"Share of {episode_word}s by importance ratio ({np.mean(ratios == 0):.0%} have 0)"
    return Chart(title, [bars], x_range, (0.5 / len(ratios), 1), log_y=True, x_label="importance ratio")


def policies_figure(comparison: Comparison) -> Figure:
    rows = comparison.task.pictures.policies([_majority(entry) for entry in comparison.entries])
    caption = f"The action that most seeds end with, marked where it is not optimal; {describe(comparison)}."
    heights = (*(10 / len(rows) for _ in rows), 1 + 0.7 * len(comparison.entries))
    return Figure([*rows, [summary_table(comparison)]], caption, comparison.csv, heights)


def _majority(entry: Entry) -> Board:
    task, controls = entry.setup.task, entry.setup.method.controls
    states, actions = task.shape
    voters = (~np.isnan(entry.policies)).sum(axis=0)
    shares = np.nansum(entry.policies, axis=0) / np.where(voters > 0, voters, np.nan)
    policy = np.where(voters > 0, always(shares.argmax(axis=1), actions), np.nan) if controls else shares
    estimates = Estimates(np.full((states, actions + 1), np.nan), policy)
    return Board(estimates, task.best(entry.setup.gamma).as_estimates(), task.value_range, controls)
