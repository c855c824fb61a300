"""``watch``, on the baseline loop; and ``plot``."""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import psutil

import mcviz
from tests.benchmarks.baseline import fresh_start, learn, seconds, show

_TURN = 20_000


def watching():
    """Watching a loop, for which the window needs a display; and pictures."""
    for window in (False, True):
        show(f"share of the loop's speed, {'with the' if window else 'with no'} window", _share_kept(window))
    env, q, counts = fresh_start()
    env = mcviz.watch(env, q, "on-policy", epsilon=0.1, window=False)
    before = psutil.Process().memory_info().rss
    learn(env, q, counts, 1_000_000)
    env.close()
    show("1M hands: resident memory", f"{(psutil.Process().memory_info().rss - before) / 1e6:.0f} MB")
    show("1M hands: the verdict", f"{seconds(lambda: env.verdict, 1):.2f} s: {env.verdict.word}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mine.mcviz")
        show(
            "1M hands: save",
            f"{seconds(partial(env.save, path), 1):.2f} s, {path.stat().st_size / 1e6:.0f} MB",
        )
        show("1M hands: load", f"{seconds(partial(mcviz.load, path)):.2f} s")
        show("1M hands: a replay", f"{1000 * seconds(partial(mcviz.load(path).replay, 777_777)):.1f} ms")
    _pictures()


def _share_kept(window):
    """The two loops take turns. The window is stopped in the plain one's, so that it slows only the other."""
    plain, (env, q, counts) = fresh_start(), fresh_start()
    watched = mcviz.watch(env, q, "on-policy", epsilon=0.1, window=window), q, counts
    shares = []
    for _ in range(15):
        helpers = psutil.Process().children(recursive=True)
        for helper in helpers:
            helper.suspend()
        usual = seconds(partial(learn, *plain, _TURN), 1)
        for helper in helpers:
            helper.resume()
        shares.append(usual / seconds(partial(learn, *watched, _TURN), 1))
    for helper in psutil.Process().children():
        helper.terminate()
    time.sleep(1)  # For it to shelve its recording.
    return f"median {statistics.median(shares):.0%}, first turn {shares[0]:.0%}, worst {min(shares):.0%}"


def _pictures():
    run = mcviz.train("on-policy", "1M")
    table = dict(zip(mcviz.STATES, run.q, strict=True))
    show("the first picture", f"{seconds(lambda: mcviz.plot(run).png, 1):.2f} s")
    show("a table's four Q surfaces", f"{seconds(lambda: mcviz.plot(table, 'q').png):.2f} s")
    show("a run's page", f"{seconds(run._repr_html_):.2f} s")
