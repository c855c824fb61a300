"""Tiny literal episodes: the mistakes that people really make."""

import numpy as np
import pytest

import mcviz
from mcviz.engine.tables import V_COLUMN
from mcviz.tasks.blackjack.states import HIT, INDEX, STICK
from tests.helpers import learned_from

HARD_13, HARD_17, HARD_20 = (13, 10, 0), (17, 10, 0), (20, 10, 0)
SOFT_13, SOFT_20 = (13, 2, 1), (20, 2, 1)
WIN = [(HARD_13, HIT, 1, 0), (HARD_17, HIT, 1, 0), (HARD_20, STICK, 1, 1)]
SOFT_WIN = [(SOFT_13, HIT, 0.5, 0), (SOFT_20, STICK, 0.5, 1)]
STICKS_AT_ONCE = [(SOFT_13, STICK, 0.5, -1)]


def cell(tables, row, state):
    return tables.cells[INDEX[state], row]


def test_a_win_updates_its_three_states_once_each():
    tables = learned_from([WIN], "prediction")
    assert tables.V["N"].sum() == 3
    assert [cell(tables, V_COLUMN, state)[["N", "value"]].item() for state, *_ in WIN] == [(1, 1)] * 3


def test_one_winning_visit_is_worth_one():
    assert cell(learned_from([WIN[-1:]], "prediction"), V_COLUMN, HARD_20)[["N", "value"]].item() == (1, 1)


@pytest.mark.parametrize("method", ["prediction", "off-policy-prediction"])
@pytest.mark.parametrize(("visit", "value", "count"), [("first", 3, 1), ("every", 2, 3)])
def test_three_visits_to_one_state(method, visit, value, count):
    tables = learned_from([[(HARD_13, HIT, 1, 1)] * 3], method, visit=visit)
    for row in (HIT, V_COLUMN):
        assert cell(tables, row, HARD_13)[["value", "N"]].item() == (value, count)


def test_the_first_visit_test_ignores_rewards():
    tables = learned_from([[(HARD_13, HIT, 1, 1), (HARD_13, HIT, 1, 5)]], "on-policy")
    assert cell(tables, HIT, HARD_13)[["value", "N"]].item() == (6, 1)


def test_discount_and_constant_step():
    assert cell(learned_from([WIN], "prediction", gamma=0.5), V_COLUMN, HARD_13)["value"] == 0.25
    assert cell(learned_from([WIN, WIN], "prediction", alpha=0.5), V_COLUMN, HARD_13)["value"] == 0.75


def test_the_ratio_for_v_includes_its_step_and_that_for_q_does_not():
    tables = learned_from([SOFT_WIN], "off-policy-prediction")
    assert cell(tables, HIT, SOFT_13)["C"] == 2
    assert cell(tables, STICK, SOFT_20)["C"] == 1
    assert cell(tables, V_COLUMN, SOFT_13)["C"] == 4


@pytest.mark.parametrize(("sampling", "value"), [("ordinary", 2.0), ("weighted", 1.0)])
def test_a_zero_ratio_counts_only_in_ordinary_sampling(sampling, value):
    tables = learned_from([SOFT_WIN, STICKS_AT_ONCE], "off-policy-prediction", sampling=sampling)
    assert cell(tables, V_COLUMN, SOFT_13)["value"] == value


@pytest.mark.parametrize(("sampling", "count"), [("ordinary", 1), ("weighted", 0)])
def test_steps_before_a_zero_ratio(sampling, count):
    episode = [(HARD_13, HIT, 0.5, 0), (HARD_17, STICK, 0.5, 1)]
    tables = learned_from([episode], "off-policy-prediction", sampling=sampling)
    assert cell(tables, HIT, HARD_13)[["value", "N"]].item() == (0, count)


def test_off_policy_control_tests_for_greed_after_the_update():
    def first_step_after(reward):
        episode = [(HARD_13, HIT, 0.5, 0), (HARD_17, STICK, 0.25, reward)]
        return cell(learned_from([episode], "off-policy-control"), HIT, HARD_13)

    assert first_step_after(1)[["value", "C"]].item() == (1, 4)
    assert first_step_after(-1)["N"] == 0


def test_ties_go_to_the_starting_policy():
    tables = learned_from([[(HARD_13, STICK, 1, 0)], [(HARD_20, HIT, 1, 0)]], "exploring-starts")
    assert tables.pi[[INDEX[HARD_13], INDEX[HARD_20]], HIT].tolist() == [HIT, STICK]


def test_epsilon_shares():
    stick, hit = (
        mcviz.train("on-policy", "5M")
        .estimates.counts[[INDEX[20, up, 0] for up in range(1, 11)], :V_COLUMN]
        .sum(axis=0)
    )
    assert hit / (stick + hit) == pytest.approx(0.05, abs=5 * np.sqrt(0.05 * 0.95 / (stick + hit)))


def test_decay_follows_its_polynomial():
    run = mcviz.train("on-policy", 1500, epsilon=0.4, decay=100)
    assert run.replay(1500).decisions[0].chance in (pytest.approx(0.1), pytest.approx(0.9))


def test_uniform_starts_try_every_pair_and_dealt_ones_never_hit_hard_21():
    assert mcviz.train("exploring-starts", 20_000).estimates.counts[:, :V_COLUMN].min() > 0
    assert mcviz.train("exploring-starts", "1M", starts="dealt").estimates.counts[INDEX[21, 6, 0], HIT] == 0


def test_td0_learns_from_the_next_estimate_as_it_stands():
    once, twice = (learned_from([WIN] * times, "td0", gamma=0.5).V["value"] for times in (1, 2))
    states = [INDEX[state] for state, *_ in WIN]
    assert (once[states].tolist(), twice[states].tolist()) == ([0, 0, 1], [0, 0.25, 1])


@pytest.mark.parametrize(("method", "value"), [("sarsa", -1), ("q-learning", 1)])
def test_sarsa_follows_the_action_taken_and_q_learning_the_best(method, value):
    known = [[(HARD_20, STICK, 1, 1)], [(HARD_20, HIT, 1, -1)]]
    tables = learned_from([*known, [(HARD_13, HIT, 1, 0), (HARD_20, HIT, 1, -1)]], method)
    assert cell(tables, HIT, HARD_13)["value"] == value


@pytest.mark.parametrize("method", ["td0", "sarsa", "q-learning"])
def test_the_end_is_worth_nothing_whatever_the_initial_values(method):
    tables = learned_from([WIN[1:]], method, initial=5, alpha=0.5)
    hit, stick = (V_COLUMN, V_COLUMN) if method == "td0" else (HIT, STICK)
    assert (cell(tables, hit, HARD_17)["value"], cell(tables, stick, HARD_20)["value"]) == (5, 3)
