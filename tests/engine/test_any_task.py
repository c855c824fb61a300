"""The engine and every method, on a task that they have never met."""

import numpy as np
import pytest

import mcviz
from mcviz.tasks import TASKS
from mcviz.tasks.values import always, as_good_as
from mcviz.teaching.storyboard import storyboard
from tests.engine import corridor as corridor_module
from tests.engine.corridor import BACK, LENGTH, ON, Corridor

OPTIONS = {
    "prediction": {"policy": "random"},
    "exploring-starts": {},
    "on-policy": {},
    "off-policy-prediction": {"visit": "every"},
    "off-policy-control": {"initial": -300},
    "td0": {},
    "sarsa": {"alpha": 0.3, "initial": "random"},
    "q-learning": {"alpha": 0.3, "epsilon": 0.3},
}


@pytest.fixture(autouse=True)
def corridor(monkeypatch):
    monkeypatch.setitem(TASKS, "corridor", Corridor())


def train(method, episodes, **options):
    return mcviz.train(method, episodes, task="corridor", **options)


@pytest.mark.parametrize("method", OPTIONS)
def test_the_compiled_loops_give_what_the_replay_gives(method):
    history = train(method, 6, gamma=0.99, **OPTIONS[method]).history
    for episode in range(1, 7):
        replay = history.replay(episode)
        assert len(replay.decisions) >= LENGTH
        assert replay.after.tables.tobytes() == history.at(episode).tables.tobytes()
    assert storyboard(replay)[-1].learned > 0


@pytest.mark.parametrize("method", ["on-policy", "sarsa", "q-learning"])
def test_an_episode_that_would_never_end_is_cut_off_and_learned_from(method, monkeypatch):
    # So low a start makes the first action tried look best for ever.
    monkeypatch.setattr(Corridor, "first_actions", lambda self: np.full(LENGTH, BACK))
    run = train(method, 1, epsilon=0, initial=-(10**6), gamma=0.5, alpha=0.5)
    replay = run.replay(1)
    assert len(replay.decisions) == 10_000
    assert replay.after.tables.tobytes() == run.history.latest.tables.tobytes()
    assert run.q[0, BACK] > -(10**6)


def test_an_action_that_ties_with_the_best_is_as_good(monkeypatch):
    monkeypatch.setattr(corridor_module, "COSTS", np.array([-1, -0.5, -2.0]))
    best = TASKS["corridor"].best(1.0)
    assert as_good_as(best, always(np.arange(LENGTH) % 3, 3)).tolist() == [
        state % 3 != BACK for state in range(LENGTH)
    ]


def test_playing_ahead_gives_what_playing_in_turn_gives_while_the_policy_changes():
    whole, stepped = train("on-policy", 300, epsilon=0.9), train("on-policy", 1, epsilon=0.9)
    for _ in range(299):
        stepped.advance(1)
    assert stepped.history.latest.tables.tobytes() == whole.history.latest.tables.tobytes()
    assert (whole.at(299).chances != whole.at(250).chances).any()


def test_three_actions_are_drawn_with_their_chances_and_those_are_recorded():
    run = train("prediction", 2000, visit="every")
    counts = run.estimates.counts[:, :3].sum(axis=0)
    np.testing.assert_allclose(counts / counts.sum(), [0.1, 0.3, 0.6], atol=0.005)
    chances = {each.action: each.chance for each in run.replay(1).decisions}
    assert chances == pytest.approx({0: 0.1, 1: 0.3, 2: 0.6})


def test_first_visit_intervals_hold_the_exact_values():
    run = train("prediction", "20k")
    inside = (run.estimates.low <= run.target.values) & (run.target.values <= run.estimates.high)
    assert inside.all()
    assert abs(run.v - run.target.v).max() < 0.5 < abs(run.target.v).min()


@pytest.mark.parametrize(
    ("method", "options", "tolerance"),
    [("td0", {"alpha": 0.002}, 0.3), ("sarsa", {"alpha": 0.005}, 0.6), ("q-learning", {"alpha": 0.005}, 0.6)],
)
def test_td_methods_reach_their_targets(method, options, tolerance):
    run = train(method, "200k", gamma=0.9, **options)
    assert run.score.error < tolerance / 4
    assert abs(run.v - run.target.v).max() < tolerance


def test_off_policy_control_learns_the_tail():
    run = train("off-policy-control", "20k", initial=-300)
    np.testing.assert_allclose(run.q[-2:, 1:], run.target.q[-2:, 1:], atol=0.1)
    assert np.isnan(run.q[0]).all()


def test_the_general_solver_agrees_with_a_pencil():
    # Going on always takes a step for 1.5. Waiting takes four steps of 0.5.
    best = mcviz.solve(task="corridor")
    assert (best.expected_return, set(best.policy)) == (pytest.approx(-1.5 * LENGTH), {ON})


def test_its_runs_are_saved_though_a_state_has_more_visits_than_episodes(tmp_path):
    run = train("prediction", 50, visit="every")
    run.save(tmp_path / "run.mcviz")
    assert run.estimates.counts.max() > 50
    assert mcviz.load(tmp_path / "run.mcviz").advance(5).q.tobytes() == run.advance(5).q.tobytes()
