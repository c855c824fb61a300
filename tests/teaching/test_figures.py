import io

import numpy as np
import pytest

from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import IN_BOOK
from mcviz.teaching.book import compute_figure


def numbers(name, seed=0, episodes=None):
    *_, figure = compute_figure(name, seed, episodes)
    return np.genfromtxt(io.StringIO(figure.csv()), delimiter=",", names=True)


def test_figure_5_1_smooths_out_toward_the_exact_values():
    table = numbers("5.1")[IN_BOOK]
    early, late = (np.nanstd(table[f"v_after_{count}"] - table["v_exact"]) for count in (10_000, 500_000))
    assert 4 < early / late < 12  # Fifty times the episodes: the square root of 50 is 7.


def test_figure_5_2_is_wrong_only_in_near_ties():
    table, q = numbers("5.2", episodes=5_000_000), solver.best().q
    assert abs(q[:, 0] - q[:, 1])[table["hit"] != table["hit_exact"]].max(initial=0) < 0.03


def test_figure_5_3_follows_the_theory_and_weighted_starts_far_lower():
    table = numbers("5.3")
    assert table.dtype.names == ("episodes", "ordinary", "weighted")
    assert len(table) == 10_000
    # A mean of 100 squared errors is itself uncertain by about a seventh.
    assert (table["ordinary"] * table["episodes"])[100:].mean() == pytest.approx(10.156, rel=3 / 7)
    assert table["weighted"][:10].mean() < table["ordinary"][:10].mean() / 3


def test_figure_5_4_has_ten_runs_that_do_not_settle():
    last = np.array(numbers("5.4", episodes=200_000)[-1].tolist())
    assert (last[0], len(set(last[1:]))) == (200_000, 10)
    assert np.median(abs(last[1:] - 1)) > 0.03  # Finite variance would give about 0.01.


@pytest.mark.parametrize("name", ["5.1", "5.2", "5.3", "5.4", "visits"])
def test_a_figure_depends_on_its_seed_alone(name):
    first, again, other = (numbers(name, seed, 100).tobytes() for seed in (1, 1, 2))
    assert first == again != other
