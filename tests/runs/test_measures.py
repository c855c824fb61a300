"""The error, the intervals and the returns mean what their names say."""

from contextlib import suppress

import numpy as np
import pytest

import mcviz
from mcviz.engine.tables import V_COLUMN
from mcviz.methods import METHODS
from mcviz.runs.targets import measured
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, INDEX, states_by_card
from mcviz.teaching.figures.compared import summary_table
from tests.helpers import custom


@pytest.mark.parametrize("method", ["prediction", "off-policy-prediction"])
@pytest.mark.parametrize("start", [(13, 2, 1), (5, 10, 0)])
def test_from_one_start_state_the_error_is_that_states_alone(method, start):
    run = mcviz.train(method, "1M", starts=start)
    assert run.score.error == pytest.approx(abs(run.v - run.target.v)[INDEX[start]])
    assert run.score.error < 0.02


def test_with_dealt_starts_the_error_leaves_out_hitting_on_hard_21():
    run = mcviz.train("exploring-starts", "5M", starts="dealt")
    errors = run.q - run.target.q
    errors[states_by_card(0, lowest_sum=21), HIT] = np.nan
    assert np.isfinite(errors[IN_BOOK]).sum() == 390
    assert run.score.error == pytest.approx(np.sqrt(np.nanmean(errors[IN_BOOK] ** 2)))
    assert run.score.error < 0.02


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((method, {}) for method in METHODS),
        ("exploring-starts", {"starts": "dealt", "rules": "plain", "gamma": 0.5}),
        ("prediction", {"policy": "stick-11"}),
        ("off-policy-prediction", {"policy": "stick-11"}),
        ("off-policy-prediction", {"policy": "stick-11", "behaviour": "stick-11"}),
        ("off-policy-prediction", {"policy": "stick-11", "behaviour": "epsilon-greedy", "decay": "1M"}),
    ],
)
def test_the_error_covers_just_what_a_long_run_reaches(method, options):
    run = mcviz.train(method, "3M", **options)
    reached = (run.estimates.counts > 0) & IN_BOOK[:, None]
    reached[:, V_COLUMN if run.setup.method.controls else slice(V_COLUMN)] = False
    assert (measured(run.setup) == reached).all()


def test_not_exploring_is_no_advantage():
    run = mcviz.train("on-policy", "1M", epsilon=0)
    assert run.score.error == pytest.approx(
        np.sqrt(np.mean((np.nan_to_num(run.q) - run.target.q)[IN_BOOK] ** 2))
    )


def test_a_comparison_from_one_state_shows_weighted_sampling_ahead_at_first():
    setups = [f"off-policy-prediction starts=13,2,1 sampling={name}" for name in ("ordinary", "weighted")]
    ordinary, weighted = (entry.errors.mean(axis=0) for entry in mcviz.compare(setups, "10k", 60).entries)
    assert ordinary[3:10].mean() > 1.3 * weighted[3:10].mean()
    assert max(ordinary[-1], weighted[-1]) < 0.05


@pytest.mark.parametrize(
    ("method", "options"),
    [
        *((name, {}) for name, method in METHODS.items() if not method.bootstraps),
        ("on-policy", {"alpha": 0.01, "initial": 5}),
        ("exploring-starts", {"initial": "random"}),
        *((method, {"alpha": alpha}) for method in ("prediction", "on-policy") for alpha in (1e-15, 0.01, 1)),
        ("exploring-starts", {"alpha": 0.01, "rules": "natural", "starts": "dealt"}),
        ("off-policy-prediction", {"sampling": "ordinary"}),
    ],
)
def test_an_estimate_its_interval_the_verdict_and_the_policy_agree(method, options):
    run = mcviz.train(method, "500k", **options)
    for episodes in (1, 300, 5000, 50_000, 500_000):
        known = run.at(episodes)
        assert (((known.low <= known.values) & (known.values <= known.high)) == (known.counts > 0)).all()
        assert not (known.low < np.minimum(known.values, -1)).any()
        _, _, low, high = known.gap
        settled = known.visited & ~known.too_close
        assert (settled == (low * high > 0)).all()
        if run.setup.method.controls:
            assert ((low > 0) == known.policy)[settled].all()


def test_a_decaying_run_is_near_the_values_for_its_present_epsilon_and_not_yet_the_limit():
    run = mcviz.train("on-policy", "15M", decay="1M")
    assert run.setup.epsilon_in(run.episodes) == pytest.approx(0.05)
    now, limit = mcviz.solve(epsilon=0.05).q, mcviz.solve().q
    np.testing.assert_allclose(run.present_target.q, now)
    np.testing.assert_array_equal(run.target.q, limit)
    assert np.median(abs(run.q - now)[:, HIT]) < np.median(abs(run.q - limit)[:, HIT]) / 2


def test_both_returns_are_given_and_agree_with_the_solver():
    score, best = mcviz.train("on-policy", "10M").score, mcviz.solve(epsilon=0.1)
    assert (best.greedy_return, best.expected_return) == pytest.approx((-0.04354, -0.07953), abs=1e-5)
    assert (score.expected_return, score.played_return) == pytest.approx((-0.04354, -0.07953), abs=6e-4)
    off_policy = mcviz.train("off-policy-control", 1000).score
    assert off_policy.played_return == pytest.approx(mcviz.solve("random").expected_return)


def test_the_played_return_follows_the_decay():
    run = mcviz.train("on-policy", 15_000, epsilon=0.4, decay=1000)
    played = custom("played", 0.1 + 0.8 * run.policy)
    assert run.score.played_return == pytest.approx(mcviz.solve(played).expected_return)


def test_a_comparison_names_both_returns():
    table = summary_table(mcviz.compare("control", "1M", 2))
    columns = dict(zip(table.header, zip(*table.rows, strict=True), strict=True))
    assert [text[:5] for text in columns["Return, greedy"]] == ["−0.04"] * 3
    assert [text[:5] for text in columns["Return, exploring"]] == ["–", "−0.08", "−0.39"]


def test_every_array_has_a_row_for_each_state():
    run, state = mcviz.train("prediction", "100k"), INDEX[20, 10, 0]
    known = run.estimates
    assert {array.shape for array in (known.counts, known.low, known.high)} == {(280, 3)}
    assert known.low[state, 0] < run.q[state, 0] < known.high[state, 0]
    assert known.counts[state, 1] == 0 < known.counts[state, 0] == known.counts[state, 2]


def test_writing_to_a_result_changes_no_later_one():
    def results():
        runs = [mcviz.train(method, 2000) for method in METHODS]
        solutions = [mcviz.solve(), mcviz.solve(epsilon=0.1), mcviz.solve("optimal"), mcviz.solve("random")]
        solutions += [run.target for run in runs] + [mcviz.check(runs[0]).best_fit.solution]
        arrays = [array for run in runs for array in (run.q, run.v, run.policy, run.estimates.counts)]
        for each in solutions:
            arrays += [each.q, each.v, each.policy, each.played, each.chances]
        return arrays, [run.score for run in runs]

    arrays, scores = results()
    copies = [array.copy() for array in arrays]
    for array in arrays:
        with suppress(ValueError):
            array[...] = 7
    np.testing.assert_equal(results(), (copies, scores))
