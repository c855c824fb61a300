import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcviz
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import ACTION_NAMES, INDEX, STATES, STICK, states_by_card


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("optimal", {}),
        ("epsilon-0.1", {"epsilon": 0.1}),
        ("optimal-gamma-0.9", {"gamma": 0.9}),
        ("optimal-rules-natural", {"rules": "natural"}),
        ("policy-stick-20", {"policy": "stick-20"}),
    ],
)
def test_matches_an_independent_solver(name, options):
    solution = mcviz.solve(**options)
    rows = list(csv.reader((Path(__file__).parent / "exact" / f"{name}.csv").read_text().splitlines()))[1:]
    assert [tuple(map(int, row[:3])) for row in rows] == STATES
    exact = np.array([row[3:6] for row in rows], float)
    np.testing.assert_allclose(np.column_stack([solution.v, solution.q]), exact, atol=1e-11, rtol=0)
    assert [row[6] for row in rows] == [ACTION_NAMES[int(hit)] for hit in solution.policy]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, -0.043113),
        ({"rules": "plain"}, -0.046556),
        ({"rules": "natural"}, -0.025729),
        ({"policy": "stick-20"}, -0.350111),
    ],
)
def test_return_per_hand(options, expected):
    assert mcviz.solve(**options).expected_return == pytest.approx(expected, abs=5e-7)


def test_optimal_policy_is_the_books():
    lowest_stick = [(12 + mcviz.solve().policy[states_by_card(ace)].sum(axis=0)).tolist() for ace in (0, 1)]
    assert lowest_stick == [
        [17, 13, 13, 12, 12, 12, 17, 17, 17, 17],
        [19, 18, 18, 18, 18, 18, 18, 18, 19, 19],
    ]


def test_dealer_showing_two_busts_as_known():
    assert solver.dealer_outcomes(2, False, 1)[0] == pytest.approx(0.35361, abs=5e-6)


def test_soft_21_is_mixed_by_how_it_is_reached():
    def stick_value(method, **options):
        return mcviz.train(method, 1, **options).target.q[INDEX[21, 10, 1], STICK]

    assert stick_value("exploring-starts") == pytest.approx(0.88858, abs=5e-6)
    assert stick_value("prediction", policy="stick-4") == pytest.approx(0.92308, abs=5e-6)
    assert 0.889 < stick_value("prediction") < 0.923


@given(st.integers(0, 2**32), st.floats(0, 1), st.sampled_from(["sab", "plain", "natural"]))
def test_no_policy_beats_the_optimal_one(seed, gamma, rules):
    best = solver.best(rules, gamma)
    policies = np.where(np.random.default_rng(seed).random((3, 280)) < 0.02, 1 - best.policy, best.policy)
    returns = solver.expected_returns(policies, rules, gamma)
    assert returns.max() <= best.expected_return + 1e-12
    assert returns[1] == pytest.approx(solver.evaluate(policies[1], rules, gamma).expected_return, abs=1e-12)
