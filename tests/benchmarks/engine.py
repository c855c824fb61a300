"""The engine through the Python interface, with compiling done beforehand."""

import random
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import psutil

import mcviz
from mcviz.methods import METHODS
from mcviz.runs.search import find_episode
from mcviz.tasks.blackjack.rules import BUSTS
from mcviz.teaching.book import compute_figure
from tests.benchmarks.baseline import baseline_rate, seconds, show

SETUPS = [
    *((method, {}) for method in METHODS),
    ("on-policy", {"decay": "100k"}),
    ("on-policy", {"alpha": 0.1}),
    ("off-policy-prediction", {"sampling": "ordinary"}),
    ("off-policy-control", {"behaviour": "epsilon-greedy", "gamma": 0.9, "rules": "natural"}),
    ("exploring-starts", {"initial": "random"}),
    ("prediction", {"task": "loop"}),
    ("sarsa", {"task": "loop"}),
]


def training():
    """Training on one core: episodes a second, and the ratio to a plain Gymnasium loop."""
    baselines = []

    def against_baseline(episodes, method, **options):
        """The two take turns, so that a busy spell of the machine slows both."""
        train, rates = partial(mcviz.train, method, episodes, seed=11, **options), []
        for _ in range(5):
            baselines.append(baseline_rate())
            rates.append(episodes / seconds(train, 1))
        return np.median(rates), np.median(np.divide(rates, baselines[-5:]))

    for method, options in SETUPS:
        mcviz.train(method, 1, **options)
        (_, short), (rate, long) = (against_baseline(n, method, **options) for n in (500_000, 50_000_000))
        show(
            f"{method} {' '.join(map(str, options.values()))}",
            f"{rate / 1e6:.1f}M, {long:,.0f}x; over 500k, {short:,.0f}x",
        )
    rate, ratio = against_baseline(10_000, "on-policy", source="gymnasium")
    show("on-policy, cards from Gymnasium", f"{rate:,.0f}, {ratio:.2f}x")
    show("plain Gymnasium loop", f"{np.median(baselines):,.0f}")


def history():
    """A run's past, in milliseconds; a seek also as a share of training to that point again."""
    run, chance = mcviz.train("exploring-starts", 1), random.Random(0)
    find_episode(run.advance(99).history, BUSTS, 1)
    trained = 0
    for size in (10**6, 10**9, 5 * 10**9):
        trained += seconds(partial(run.advance, size - run.episodes), 1)
        places = [chance.randint(size // 2, size) for _ in range(30)]
        seeks = [seconds(partial(run.replay, place), 1) for place in places]
        search = partial(find_episode, run.history, BUSTS)
        finds = [
            np.median([seconds(partial(search, place, backwards=way), 1) for place in places[:9]])
            for way in (False, True)
        ]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "run.mcviz")
            save, load = seconds(partial(run.save, path)), seconds(partial(mcviz.load, path))
            megabytes = path.stat().st_size / 1e6
        show(f"{size:,}: seek, median and worst", f"{1e3 * np.median(seeks):.0f}, {1e3 * max(seeks):.0f}")
        show("  the worst seek against training again", f"1/{trained / max(seeks):,.0f}")
        show("  find the next and the previous bust", f"{1e3 * finds[0]:.0f}, {1e3 * finds[1]:.0f}")
        show("  save, load", f"{1e3 * save:.0f}, {1e3 * load:.0f} ({megabytes:.1f} MB)")
        show("  memory", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB")


def studies():
    """Figures and comparisons, in seconds."""

    def figure(name, episodes=None):
        for _ in compute_figure(name, 3, episodes):
            pass

    script = 200_000 / baseline_rate()
    for name in ("5.1", "5.2", "5.3", "5.4"):
        figure(name, 100)
        took = seconds(partial(figure, name), 1 if name == "5.4" else 3)
        ratio = f", {script / took:.0f}x as fast as 200,000 baseline episodes" if name == "5.3" else ""
        show(f"figure {name}", f"{took:.3f}{ratio}")
    mcviz.compare("control", 10)
    for episodes in ("2M", "20M"):
        one, two = (seconds(partial(mcviz.compare, "control", episodes, workers=n)) for n in (1, 2))
        show(
            f"three methods, ten seeds, {episodes}: one worker, two",
            f"{one:.2f}, {two:.2f}: {one / two:.2f}x",
        )
