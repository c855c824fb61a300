"""How often the 95% intervals hold the exact value: ``python -m tests.benchmarks.intervals``."""

import numpy as np

import mcviz
from mcviz.tasks.blackjack.states import states_by_card

SEEDS = range(100, 110)
RUNS = [
    ("prediction", "500k", {}),
    ("exploring-starts", "2M", {}),
    ("on-policy", "2M", {}),
    ("on-policy", "500k", {"alpha": 0.01}),
    ("on-policy", "20M", {"decay": "100k"}),
    ("off-policy-prediction", "2M", {}),
    ("off-policy-prediction", "2M", {"sampling": "ordinary"}),
    ("off-policy-control", "2M", {}),
]


def held(run):
    """By state and action; NaN where there is no estimate, or no chance in it."""
    known, exact = run.estimates, run.present_target.q
    inside = (known.low[:, :2] <= exact) & (exact <= known.high[:, :2])
    return np.where(np.isnan(known.q) | (exact == -1), np.nan, inside)


if __name__ == "__main__":
    for method, episodes, options in RUNS:
        runs = [held(mcviz.train(method, episodes, seed=seed, **options)) for seed in SEEDS]
        stick, hit = np.nanmean(runs, axis=(0, 1))
        hard = np.nanmean([run[states_by_card(0, 17)[:4], 1] for run in runs])
        print(
            f"{method} {options or ''} {episodes}: Q(stick) {stick:.0%}, Q(hit) {hit:.0%}, "
            f"on hard 17 to 20 {hard:.0%}"
        )
