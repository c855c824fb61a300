"""Starting from other values than 0."""

import numpy as np
import pytest

import mcviz
from mcviz.methods import METHODS
from mcviz.runs.validation import make_setup
from mcviz.tasks.blackjack.states import IN_BOOK


def test_random_values_are_uniform_follow_the_seed_and_set_the_first_policy():
    first, again, other = (mcviz.train("on-policy", 1, initial="random", seed=seed) for seed in (1, 1, 2))
    values = first.history.at(0).tables.Q["value"]
    assert np.histogram(values, 4, (0, 1))[0].tolist() == pytest.approx([140] * 4, abs=35)
    assert first.at(0).policy.tolist() == values.argmax(axis=1).tolist()
    assert first.at(0).policy.tolist() == again.at(0).policy.tolist() != other.at(0).policy.tolist()


def test_they_change_no_card_and_no_policy_to_evaluate():
    plain, started = (mcviz.train("prediction", 3000, initial=initial) for initial in (0, "random"))
    np.testing.assert_array_equal(plain.estimates.counts, started.estimates.counts)
    np.testing.assert_allclose(plain.estimates.values, started.estimates.values, atol=1e-12)


def test_an_initial_value_is_no_estimate_and_no_advantage():
    run = mcviz.train("prediction", 5, initial=-0.6)
    assert np.isnan(run.v).sum() > 250
    assert run.score.error == pytest.approx(mcviz.train("prediction", 5).score.error)


def test_optimism_makes_a_greedy_agent_try_everything():
    def untried(initial):
        return np.isnan(mcviz.train("on-policy", "100k", epsilon=0, initial=initial).q[IN_BOOK]).sum()

    assert untried(2) == 0 < 20 < untried(0)


def test_a_constant_step_keeps_its_share_and_the_interval_allows_for_that():
    plain, started = (mcviz.train("prediction", "50k", alpha=0.01, initial=initial) for initial in (0, -5))
    share = 0.99**plain.estimates.counts
    np.testing.assert_allclose(started.estimates.values, plain.estimates.values - 5 * share, atol=1e-9)
    unstretched = plain.estimates.high > plain.estimates.values
    np.testing.assert_allclose(
        started.estimates.high[unstretched], plain.estimates.high[unstretched], atol=1e-9
    )


@pytest.mark.parametrize("method", [name for name, method in METHODS.items() if method.controls])
def test_control_finds_its_way_from_a_random_policy(method):
    run = mcviz.train(method, "3M", initial="random")
    assert run.curve[0].expected_return < -0.3
    assert run.score.expected_return > -0.048


@pytest.mark.parametrize(
    ("typed", "value"), [("−1000", -1000), ("0,5", 0.5), (" Random", "random"), (-0.0, 0)]
)
def test_it_is_read_as_typed_and_saved(typed, value, tmp_path):
    run = mcviz.train("sarsa", 20, initial=typed)
    run.save(tmp_path / "run.mcviz")
    assert mcviz.load(tmp_path / "run.mcviz").setup == run.setup == make_setup("sarsa", initial=value)


@pytest.mark.parametrize("typed", ["1,000", "nan", "inf", 1e7, "optimistic"])
def test_what_is_unclear_or_too_large_is_refused(typed):
    with pytest.raises(
        mcviz.InputError, match="initial must be a number from -1000000 to 1000000, or random"
    ):
        make_setup("sarsa", initial=typed)
