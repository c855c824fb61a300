import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import mcviz
from mcviz.common.errors import Cancelled

SETUPS = ["on-policy epsilon=0.2", {"method": "off-policy-control"}]


def test_each_curve_is_that_of_a_plain_run():
    comparison = mcviz.compare(SETUPS, "9M", seeds=2, seed=5)
    curve = mcviz.train("on-policy", "9M", epsilon=0.2, seed=6).curve
    assert comparison.episodes.tolist() == [point.episodes for point in curve]
    np.testing.assert_allclose(comparison.entries[0].errors[1], [point.error for point in curve], rtol=1e-12)


def test_results_do_not_depend_on_the_workers():
    alone = mcviz.compare(SETUPS, 20_000, 3, workers=1).csv()
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert mcviz.compare(SETUPS, 20_000, 3, executor=processes).csv() == alone
    assert mcviz.compare(SETUPS, 20_000, 3, workers=5).csv() == alone


def test_methods_share_the_deals_of_a_seed():
    runs = [mcviz.train(method, 50, seed=3) for method in ("prediction", "on-policy", "off-policy-control")]
    for episode in range(1, 51):
        hands = [run.replay(episode).played for run in runs]
        assert len({(*hand.player_cards[:2], *hand.dealer_cards[:2]) for hand in hands}) == 1


def test_the_episodes_needed_count_from_the_last_time_the_loss_was_exceeded():
    comparison = mcviz.compare("control", 300_000, 3, loss=0.01)
    for entry in comparison.entries:
        for needed, losses in zip(comparison.needed(entry), entry.losses, strict=True):
            assert needed == comparison.episodes[np.flatnonzero(losses > 0.01)[-1] + 1]


def test_importance_ratios_average_one():
    ratios = mcviz.compare("sampling", 100_000, 1).entries[0].ratios
    assert ratios.mean() == pytest.approx(1, abs=4 * ratios.std() / len(ratios) ** 0.5)


def test_progress_can_cancel():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        mcviz.compare("control", "1T", progress=cancel)


@pytest.mark.parametrize(
    ("setups", "message"),
    [
        (["on-policy"], "2 to 6"),
        (["on-policy", "on-policy epsilon=0.1"], "the same"),
        (["on-policy", "on-policy 0.2"], "name=value"),
        (["on-policy", "prediction seed=1"], "no seed"),
        ("methods", "control, epsilons, sampling"),
    ],
)
def test_impossible_comparisons_are_refused(setups, message):
    with pytest.raises(mcviz.InputError, match=message):
        mcviz.compare(setups)


def test_set_ups_that_read_alike_get_different_names():
    comparison = mcviz.compare(["on-policy epsilon=0.10000001", "on-policy", "prediction"], 10, 1)
    assert [entry.name for entry in comparison.entries] == [
        "On-policy control, ε 0.1 (set-up 1)",
        "On-policy control, ε 0.1 (set-up 2)",
        "Prediction, policy stick-20",
    ]
