"""A verdict says what the table shows, and no more."""

import json
from pathlib import Path

import numpy as np
import pytest

import mcviz
from mcviz.homework.diagnosis import correct_runs
from mcviz.tasks.blackjack.states import SUMS, USABLE_ACES
from tests.homework import agents
from tests.homework.layouts import as_array

TABLES = Path(__file__).parents[1] / "tables"
FOUND = {
    "agents/right-q-learning.json": (["small-step"], False),
    "agents/right-prediction.json": (["fixed-policy"], False),
    "agents/large-step.json": (["large-step"], False),
    "agents/bug-epsilon-inverted.json": (["nearly-random-play"], False),
    "agents/bug-next-state.json": (["next-state-credited"], True),
    "agents/bug-both-actions.json": (["both-actions-updated"], True),
    "agents/bug-last-return.json": (["last-return-only"], True),
    "agents/bug-bust-can-draw.json": (["bust-not-a-loss"], True),
    "formats/q-masked.csv": (["infinities"], False),
    "formats/v-without-21.json": ([], False),
}
ASSIGNMENT = {"expect": "on-policy epsilon=0.1", "episodes": "20k"}


def codes(report):
    return [finding.code for finding in report.findings]


def keyed(values):
    return dict(zip(mcviz.STATES, values, strict=True))


@pytest.mark.parametrize("name", FOUND)
def test_samples(name):
    report = mcviz.check(TABLES / name)
    assert (codes(report), report.bug) == FOUND[name]
    assert report.as_json()["bug"] is report.bug
    assert report.bug or "mcviz verify" in report.verdict
    assert "correct" not in str(report)


def test_right_programs_are_described_rightly():
    assert "hits 80% of the time below 19" in mcviz.check(TABLES / "agents/right-prediction.json").verdict
    assert mcviz.check(TABLES / "agents/right-q-learning.json").best_fit.name.startswith("the optimal policy")
    assert mcviz.check(TABLES / "formats/v-without-21.json").value_error < 1e-4


@pytest.mark.parametrize("table", [{}, np.zeros((32, 11, 2, 2)), keyed([[0.3, 0.3]] * 280), {"Q": {}}])
def test_an_empty_table_is_a_bug_and_no_policy(table):
    report = mcviz.check(table)
    assert (codes(report), report.bug, report.expected_return) == (["nothing-learned"], True, None)
    assert json.dumps(report.as_json(), allow_nan=False)
    with pytest.raises(mcviz.InputError, match="no entry"):
        mcviz.solve(table)


def test_a_terminal_value_on_the_bust_sums_is_no_bug(q):
    busts = [(total, card, 0) for total in range(22, 32) for card in range(1, 11)]
    for ending in ([-1, -1], [0, -1]):
        assert not mcviz.check(keyed(q) | dict.fromkeys(busts, ending)).bug
    assert not mcviz.check(keyed(mcviz.solve("stick-20").v) | dict.fromkeys(busts, -1)).bug


@pytest.mark.parametrize("ace", [0, 1])
def test_half_a_table_is_not_accused(q, ace):
    half = {state: pair for state, pair in keyed(q).items() if state.usable_ace == ace}
    assert codes(mcviz.check(half, **ASSIGNMENT)) == ["half-a-table"]
    unflagged = {state[:2]: pair for state, pair in half.items()}
    assert codes(mcviz.check(unflagged, layout="kind=q", **ASSIGNMENT)) == ["half-a-table"]


def test_another_game_is_not_accused(q):
    assert codes(mcviz.check(keyed(10 * q))) == ["other-game"]
    hard = {state[:2]: pair for state, pair in keyed(q + np.array([0, 0.3])).items() if not state.usable_ace}
    from_one = hard | {(total, card): hard[4, card] for total in (1, 2, 3) for card in range(1, 11)}
    assert codes(mcviz.check(from_one)) == ["other-game"]


def test_a_guessed_layout_accuses_only_once_it_is_confirmed():
    (table,) = agents.train([1000], bug="returns-summed")
    array = np.zeros((10, 10, 2, 2))
    for (total, card, ace), pair in table.items():
        if total >= 12:
            array[total - 12, card - 1, int(ace)] = pair["stick"], pair["hit"]
    report = mcviz.check(array, layout="axes=sum,dealer,ace,action soft=1 hit=1")
    assert (codes(report), report.bug) == (["layout-unconfirmed"], False)
    assert codes(mcviz.check(array, layout=report.findings[0].evidence.split('"')[1])) == ["out-of-range"]


def test_rows_that_may_be_hands_are_not_taken_for_sums():
    without_two_rows = mcviz.solve().q[(SUMS > 4) & ~((SUMS == 12) & (USABLE_ACES == 1))]
    with pytest.raises(mcviz.InputError, match="Say which is right"):
        mcviz.check(without_two_rows.reshape(26, 10, 2))


def test_a_runs_own_setup_is_believed(tmp_path):
    mcviz.train("on-policy", "50k", gamma=0, rules="natural").save(tmp_path / "run.mcviz")
    report = mcviz.check(tmp_path / "run.mcviz")
    assert (report.bug, report.gamma, report.rules, report.best_fit.epsilon) == (False, 0, "natural", 0.1)
    assert not mcviz.check(mcviz.train("on-policy", "50k", alpha=1)).bug


@pytest.mark.parametrize("start", [0.0, 3.0, -1.0])
def test_a_right_agent_could_be_a_run_of_the_assignment(start):
    (table,) = agents.train([20_000], seed=7, start=start)
    for form in (
        table,
        {s: max(pair.values()) for s, pair in table.items()},
        {s: max(p, key=p.get) for s, p in table.items()},
    ):
        assert (
            mcviz.check(form, **ASSIGNMENT).headline
            == "It could be one of 300 simulated runs of the assignment."
        )


@pytest.mark.parametrize(
    ("episodes", "options"),
    [(20_000, {"epsilon": 0}), (20_000, {"alpha": 0.1}), (100_000, {}), (2000, {})],
)
def test_a_table_that_correct_runs_would_not_give(episodes, options):
    table = keyed(np.nan_to_num(mcviz.train("on-policy", episodes, **options).q))
    assert not mcviz.check(table).bug
    report = mcviz.check(table, **ASSIGNMENT)
    assert (codes(report)[0], report.bug) == ("unlike-correct-runs", True)


def test_the_exact_answer_is_no_run_of_the_assignment():
    assert "scatters 0." in str(mcviz.check(as_array(mcviz.solve(epsilon=0.1).q), **ASSIGNMENT))


@pytest.mark.parametrize("initial", [0, "random", 2, -4])
def test_lingering_starting_values_are_allowed_for(initial):
    run = mcviz.train("q-learning", "20k", alpha=0.05, initial=initial)
    table = keyed(run.history.latest.tables.Q["value"])
    report = mcviz.check(table, expect="q-learning alpha=0.05", episodes="20k")
    assert report.headline.startswith("It could be one of")


@pytest.mark.parametrize("epsilon", [0, 0.9])
def test_a_step_size_does_not_hide_the_wrong_exploration(epsilon):
    table = keyed(mcviz.train("on-policy", "100k", alpha=0.05, epsilon=epsilon).q)
    assert mcviz.check(table, expect="on-policy alpha=0.05", episodes="100k").bug


def test_exploring_starts_are_not_called_epsilon_soft():
    tables = [keyed(mcviz.train("exploring-starts", "20k", seed=seed).q) for seed in range(10)]
    assert [codes(mcviz.check(table)) for table in tables] == [[]] * 10


def test_the_runs_are_trained_once(q):
    reports = [mcviz.check(keyed(q), **ASSIGNMENT) for _ in range(2)]
    assert reports[0].runs is reports[1].runs
    assert len(np.unique(reports[0].runs.values, axis=0)) == correct_runs.RUNS


def test_an_assignment_too_long_to_simulate_is_said_to_be(q):
    report = mcviz.check(keyed(q), expect="on-policy", episodes="1B")
    assert (codes(report)[0], report.bug) == ("not-compared", False)
    assert "too long to simulate" in report.verdict


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"expect": "on-policy"}, "both its set-up and its length"),
        ({"episodes": 100}, "both its set-up and its length"),
        ({"expect": "on-policy seed=1", "episodes": 100}, "takes no seed"),
        ({"expect": "on-policy gamma=0.9", "episodes": 100, "gamma": 1}, "gamma is given twice"),
        ({"expect": "prediction task=loop", "episodes": 100}, "Only Blackjack"),
    ],
)
def test_a_wrong_assignment(q, options, cause):
    with pytest.raises(mcviz.InputError, match=cause):
        mcviz.check(keyed(q), **options)
