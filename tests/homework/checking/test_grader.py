"""Grades, best fits and diagnoses."""

import csv
from pathlib import Path

import numpy as np
import pytest

import mcviz
from mcviz.homework.grader import grade
from mcviz.homework.submission import read_table
from mcviz.methods import METHODS
from mcviz.runs.storage.table_csv import table_csv
from mcviz.tasks import DEFAULT_TASK
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import INDEX, STATES
from tests.homework import agents

EXPECTED = list(csv.DictReader((Path(__file__).parents[1] / "samples-expected.csv").read_text().splitlines()))


def codes(report):
    return [finding.code for finding in report.findings]


def bugs(report):
    return [finding.code for finding in report.findings if finding.is_bug]


def named(q):
    return {state: {"stick": stick, "hit": hit} for state, (stick, hit) in zip(STATES, q, strict=True)}


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: row["file"])
def test_samples(samples, row):
    report = grade(read_table(samples / row["file"]))
    assert report.expected_return == pytest.approx(float(row["expected_return"]), abs=1e-6)
    assert len(report.wrong_cells) == int(row["wrong_cells"])
    assert codes(report) == row["finding"].split()


@pytest.mark.parametrize(("rules", "gamma"), [("sab", 1), ("natural", 0.9)])
def test_costs_are_ranked_and_add_up_to_the_loss(samples, rules, gamma):
    report = grade(read_table(samples / "actions-swapped.csv"), rules, gamma)
    costs = [cell.cost for cell in report.wrong_cells]
    assert costs == sorted(costs, reverse=True)
    assert report.expected_return == pytest.approx(
        solver.evaluate(report.played, rules, gamma).expected_return
    )
    assert sum(costs) == pytest.approx(report.optimal_return - report.expected_return)


def test_lacking_states_ties_and_near_ties():
    changes = {(5, 5, 0): (0, 0), (13, 2, 1): (0, 0), (20, 10, 0): (0.2, 0.2), (16, 10, 0): (-0.5, -0.6)}
    q = solver.best().q.copy()
    q[[INDEX[state] for state in changes]] = list(changes.values())
    report = grade(read_table(named(q)))
    assert [report.played[INDEX[state]] for state in changes] == [1, 0.5, 0.5, 0]
    assert report.missing_states == [(13, 2, 1)]
    assert [(cell.state, cell.near_tie) for cell in report.wrong_cells] == [
        ((20, 10, 0), False),
        ((16, 10, 0), True),
    ]
    assert "coin flip" in str(report)


def test_state_values_have_a_fit_and_no_policy():
    v = mcviz.solve("stick-20").v
    result = grade(read_table(dict(zip(STATES, v + 0.01, strict=True)))).as_json()
    assert (result["kind"], result["expected_return"], result["wrong_cells"]) == ("v", None, None)
    assert result["best_fit"] == "the stick-20 policy, sab rules"
    assert result["value_error"] == pytest.approx(0.01)


@pytest.mark.parametrize(
    ("options", "name", "found"),
    [
        ({}, "the optimal policy, sab rules", []),
        ({"epsilon": 0.13}, "the best ε-soft policy (ε = 0.13), sab rules", ["epsilon-soft-optimal"]),
        ({"rules": "natural"}, "the optimal policy, natural rules", ["other-rules"]),
        ({"gamma": 0.9}, "the optimal policy, sab rules, γ 0.9", ["other-discount"]),
        ({"policy": "stick-17"}, "the stick-17 policy, sab rules", ["fixed-policy"]),
        ({"policy": "random"}, "the random policy, sab rules", ["fixed-policy"]),
    ],
)
def test_exact_tables_are_recognised(saved, options, name, found):
    report = grade(read_table(saved(table_csv(DEFAULT_TASK, mcviz.solve(**options).as_estimates()))))
    assert (report.best_fit.name, codes(report)) == (name, found)
    assert report.value_error < 1e-9


@pytest.mark.parametrize("gamma", [0, 0.5, 1])
def test_no_exact_table_is_accused(gamma):
    observations = [(total, card, bool(ace)) for total, card, ace in STATES]
    for policy in ("optimal", "random", *(f"stick-{total}" for total in (0, 12, 13, 17, 21, 22))):
        solution = mcviz.solve(policy, gamma=gamma)
        actions = [{0: "stick", 1: "hit"}.get(chance, "stick") for chance in solution.policy]
        for source in (
            named(solution.q),
            *(dict(zip(observations, x, strict=True)) for x in (solution.v, actions)),
        ):
            assert bugs(grade(read_table(source), gamma=gamma)) == [], policy


@pytest.mark.parametrize("method", METHODS)
def test_exports_and_saved_runs_read_back(tmp_path, method):
    run = mcviz.train(method, 200_000)
    run.to_csv(tmp_path / "run.csv")
    run.save(tmp_path / "run.mcviz")
    for name in ("run.csv", "run.mcviz"):
        report = grade(read_table(tmp_path / name))
        np.testing.assert_array_equal(report.table.estimates.values, run.estimates.values)
        if run.setup.method.learns_q:
            np.testing.assert_array_equal(report.table.estimates.counts[:, :2], run.estimates.counts[:, :2])
        assert bugs(report) == []
        assert ("fixed-policy" in codes(report)) == (not run.setup.method.controls)


def test_an_export_of_one_episode_holds_q_values():
    assert read_table(mcviz.train("exploring-starts", 1)).kind == "q"


def test_a_prediction_export_is_graded_as_the_policy_that_it_followed():
    assert grade(read_table(mcviz.train("prediction"))).expected_return == pytest.approx(-0.350111, abs=1e-6)


def test_ordinary_importance_sampling_may_leave_the_range():
    report = grade(read_table(mcviz.train("off-policy-prediction", 3000, sampling="ordinary")))
    assert "some-out-of-range" in codes(report)
    assert bugs(report) == []


def test_values_that_fit_nothing_are_not_called_sound(q):
    report = grade(read_table(named(q * [1, 0.2] + [0, 0.3])))
    assert codes(report) == ["poor-fit"]
    assert report.verdict.startswith("No known bug matches, but")


def test_swaps_in_a_policy():
    words = np.where(solver.best().policy, "hit", "stick")
    opposite = {
        state: "hit" if word == "stick" else "stick" for state, word in zip(STATES, words, strict=True)
    }
    inverted = {(s, d, not a): word for (s, d, a), word in zip(STATES, words, strict=True)}
    aceless = {(s, d): word for (s, d, a), word in zip(STATES, words, strict=True) if not a}
    found = [codes(grade(read_table(policy))) for policy in (opposite, inverted, aceless)]
    assert found == [["actions-swapped"], ["ace-swapped"], ["half-a-table"]]
    assert bugs(grade(read_table(aceless, "axes=sum,dealer"))) == ["ace-ignored"]


@pytest.mark.parametrize("bug", agents.BUGS)
def test_a_planted_fault_is_found(bug):
    (q,) = agents.train([20_000 if bug in ("draws-lose", "never-explores") else 5000], bug=bug)
    assert codes(grade(read_table(q))) == [agents.BUGS[bug]]


@pytest.mark.parametrize(
    "options",
    [{}, {"alpha": 0.05, "start": 1.0}, {"alpha": 0.1, "start": 5.0}, {"stick_on": 20, "natural": True}],
)
def test_a_correct_agent_is_not_accused(options):
    tables = list(agents.train([200, 1000, 5000], **options))
    assert bugs(grade(read_table({state: max(pair.values()) for state, pair in tables[-1].items()}))) == []
    reports = [grade(read_table(q)) for q in tables]
    assert [bugs(report) for report in reports] == [[], [], []]
    assert {"too-few-episodes", "poor-fit"} & set(codes(reports[0]))


def noisy_policy(share, seed=0):
    """The optimal policy, with this share of its choices turned round."""
    flips = np.random.default_rng(seed).random(len(STATES)) < share
    return abs(solver.best().policy - flips).astype(int)


def test_a_noisy_policy_with_its_named_actions_swapped_is_caught():
    policy = {
        state: ("hit", "stick")[action] for state, action in zip(STATES, noisy_policy(0.18), strict=True)
    }
    assert bugs(mcviz.check(policy)) == ["actions-swapped"]


def test_a_hit_numbered_0_is_pointed_out_but_is_no_bug():
    report = mcviz.check(dict(zip(STATES, solver.best().q[:, ::-1], strict=True)))
    assert not bugs(report)
    assert "Action 0 was read as hit" in report.verdict
    assert "Action 0" not in mcviz.check(dict(zip(STATES, solver.best().q, strict=True))).verdict


@pytest.mark.parametrize(
    ("sticks_from", "verdict"),
    [(20, "It is the fixed policy stick-20."), (22, "No known bug matches, but it does worse")],
)
def test_a_policy_alone_is_called_fixed_or_poor(sticks_from, verdict):
    policy = {state: "stick" if state.player_sum >= sticks_from else "hit" for state in STATES}
    assert verdict in mcviz.check(policy).verdict


def test_counts_saved_in_place_of_values_get_no_clean_bill():
    counts = np.random.default_rng(0).integers(5, 900, (len(STATES), 2)).tolist()
    assert "may be visit counts" in " ".join(str(mcviz.check(named(counts))).split())


def test_the_flag_of_odd_state_values_is_not_taken_for_an_action():
    worst = solver.best().q.min(axis=1)
    assert mcviz.check({tuple(state): v for state, v in zip(STATES, worst, strict=True)}).kind == "v"


def test_the_value_error_leaves_out_what_the_starts_cannot_reach(tmp_path):
    dealt = mcviz.train("exploring-starts", "5M", starts="dealt")
    report = mcviz.check(dict(zip(mcviz.STATES, np.nan_to_num(dealt.q), strict=True)))
    assert report.value_error == pytest.approx(dealt.score.error, abs=0.002)
    one_state = mcviz.train("prediction", "2M", starts="13,2,1")
    one_state.save(tmp_path / "run.mcviz")
    report = mcviz.check(tmp_path / "run.mcviz")
    assert report.value_error == pytest.approx(one_state.score.error)
    assert [finding.code for finding in report.findings] == ["fixed-policy"]
