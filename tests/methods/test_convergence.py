"""Each method against its exact target, within bounds that follow from the sample size."""

import numpy as np
import pytest

import mcviz
from mcviz.engine.tables import V_COLUMN
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, INDEX, states_by_card


def standard_scores(run):
    """Each well-sampled estimate's distance from its exact value, in standard errors."""
    seen, exact = run.estimates, run.target.values
    columns = np.s_[:, :V_COLUMN] if run.setup.method.controls else np.s_[:]
    sampled = (seen.sample_sizes > 30)[columns]
    return ((seen.values - exact) / ((seen.high - seen.low) / 3.92))[columns][sampled]


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("prediction", {}),
        ("prediction", {"policy": "random", "rules": "natural", "visit": "every"}),
        ("prediction", {"policy": "optimal", "rules": "plain", "gamma": 0.8}),
        ("prediction", {"starts": "13,2,1"}),
        ("prediction", {"alpha": 0.002}),
        ("off-policy-prediction", {"rules": "natural"}),
        ("off-policy-prediction", {"sampling": "ordinary", "policy": "optimal"}),
        ("off-policy-prediction", {"behaviour": "epsilon-greedy", "epsilon": 0.3, "rules": "natural"}),
        ("exploring-starts", {"rules": "natural"}),
        ("exploring-starts", {"starts": "dealt", "rules": "natural", "gamma": 0.9}),
        ("on-policy", {"epsilon": 0.3, "rules": "natural"}),
        ("off-policy-control", {"rules": "natural"}),
        ("off-policy-control", {"behaviour": "epsilon-greedy", "epsilon": 0.5}),
    ],
)
def test_converges_to_its_target(method, options):
    scores = standard_scores(mcviz.train(method, "20M", **options))
    assert len(scores) >= 30
    assert abs(scores).max() < 5
    assert np.sqrt(np.mean(scores**2)) < 1.35


@pytest.mark.parametrize("method", ["prediction", "exploring-starts", "off-policy-prediction"])
def test_gymnasium_converges_too(method):
    options = {} if method == "exploring-starts" else {"starts": "13,2,1"}
    run = mcviz.train(method, 30_000, source="gymnasium", **options)
    # Sticking does not depend on the policy, so even a short control run has it right.
    sticks = run.estimates.counts[:, 0] > 30
    scores = ((run.q - run.target.q)[:, 0] * np.sqrt(run.estimates.counts[:, 0]))[sticks]
    assert len(scores) >= 3
    assert abs(scores).max() < 4.5


@pytest.mark.parametrize("method", ["td0", "sarsa", "q-learning"])
def test_td_converges_to_its_own_target_which_soft_21_sets_apart_from_the_true_values(method):
    options = {"policy": "stick-21"} if method == "td0" else {"epsilon": 0.5}
    run = mcviz.train(method, "60M", rules="natural", **options)
    true = mcviz.solve(rules="natural", **{} if method == "q-learning" else options)
    soft_hands, column = states_by_card(1)[:-1], -1 if method == "td0" else HIT
    learned, target, truth = (
        each.values[soft_hands, column].mean() for each in (run.estimates, run.target, true)
    )
    assert abs(learned - target) < 0.004 < 0.02 < target - truth
    assert run.score.error < 0.015
    assert np.isnan(run.estimates.low).all()
    assert not run.estimates.too_close.any()


def test_weighted_intervals_allow_for_large_weights_going_with_high_returns():
    """Hitting on hard 17 to 20 mostly busts at once, with weight 1, and wins only with more."""
    states, covered = states_by_card(0, 17)[:4], []
    for seed in range(25):
        run = mcviz.train("off-policy-control", "1M", seed=seed)
        known, exact = run.estimates, run.target.q[states, HIT]
        covered.append((known.low[states, HIT] <= exact) & (exact <= known.high[states, HIT]))
    assert 0.93 < np.mean(covered) < 0.97


def test_the_bounds_can_tell_the_epsilon_soft_target_from_the_optimal_one():
    run = mcviz.train("on-policy", "20M", epsilon=0.3)
    state = INDEX[13, 10, 1]
    assert run.estimates.high[state, 1] < mcviz.solve().q[state, 1] - 0.02
    assert mcviz.train("on-policy", 1, decay=1000).target.policy.tolist() == mcviz.solve().policy.tolist()


def test_error_counts_unvisited_entries_as_zero():
    run = mcviz.train("prediction", 5)
    assert np.isnan(run.v).sum() > 250
    assert run.score.error == pytest.approx(
        np.sqrt(np.mean((np.nan_to_num(run.v) - run.target.v)[IN_BOOK] ** 2))
    )
    assert run.score.visited == np.mean(~np.isnan(run.v[IN_BOOK]))


@pytest.mark.parametrize(
    ("method", "episodes", "options"),
    [
        ("prediction", 20_000, {}),
        ("prediction", 500_000, {"policy": "random"}),
        ("prediction", 500_000, {"alpha": 0.01}),
        ("off-policy-prediction", 500_000, {}),
        ("off-policy-prediction", 500_000, {"sampling": "ordinary"}),
        ("exploring-starts", 2_000_000, {}),
        ("on-policy", 2_000_000, {}),
        ("on-policy", 500_000, {"alpha": 0.01}),
        ("off-policy-control", 2_000_000, {}),
    ],
)
def test_intervals_cover_about_95_percent(method, episodes, options):
    covered = []
    for seed in range(8):
        run = mcviz.train(method, episodes, seed=seed, **options)
        seen, exact = run.estimates, run.target.q
        uncertain = (seen.counts[:, :V_COLUMN] > 0) & (exact > -1)
        covered += ((seen.low[:, :V_COLUMN] <= exact) & (exact <= seen.high[:, :V_COLUMN]))[
            uncertain
        ].tolist()
    assert 0.92 < np.mean(covered) < 0.975


def test_close_calls_are_marked_and_clear_ones_are_not():
    too_close = mcviz.train("exploring-starts", "2M").estimates.too_close
    assert too_close[INDEX[12, 4, 0]]
    assert not too_close[INDEX[20, 10, 0]]
    assert too_close.sum() < 25
