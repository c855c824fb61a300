import json

import numpy as np
import pytest

import mcviz
from mcviz.engine.watching import Mark
from mcviz.methods import METHODS
from mcviz.runs.replay import Reason, replay_next
from mcviz.runs.search import find_episode
from mcviz.tasks.loop.dynamics import LEFT, RIGHT
from mcviz.teaching.narration import narrate


def train(method, episodes, **options):
    return mcviz.train(method, episodes, task="loop", **options)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 1),
        ({"gamma": 0.9}, 0.1 / 0.19),
        ({"policy": "left", "gamma": 0.5}, 0.1 / 0.55),
        ({"policy": "random"}, 0.05 / 0.55),
        ({"epsilon": 0.2}, 0.09 / 0.19),
    ],
)
def test_exact_returns(options, expected):
    assert mcviz.solve(task="loop", **options).expected_return == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_it_by_default(method):
    run = train(method, "200k", gamma=0.9, seed=1)
    assert run.score.error < 0.1 < train(method, 1, gamma=0.9, seed=1).score.error
    assert run.score.expected_return == pytest.approx(0.1 / 0.19)
    assert run.q.shape == (1, 2)


@pytest.mark.parametrize("method", METHODS)
def test_replaying_each_episode_gives_the_trained_tables(method):
    history = train(method, 150, gamma=0.9, initial="random").history
    snapshot = history.at(0)
    for _ in range(150):
        snapshot = replay_next(history.setup, snapshot).after
    assert snapshot.tables.tobytes() == history.latest.tables.tobytes()


def test_first_visit_counts_one_return_an_episode_and_no_episode_is_cut():
    first, every = (train("prediction", 100_000, visit=visit) for visit in ("first", "every"))
    assert (first.estimates.counts[0, -1], first.v[0], every.v[0]) == (100_000, 1, 1)
    # Episodes last ten steps on average, with variance 90.
    assert every.estimates.counts[0, -1] / 100_000 == pytest.approx(10, abs=5 * np.sqrt(90 / 100_000))


def test_weighted_sampling_is_exact_from_the_first_episode_that_ends_on_left():
    history = train("off-policy-prediction", 500).history
    notes = np.concatenate([notes for _, notes in history.notes(history.at(0), 500, 0)])
    first = np.flatnonzero(notes["ratio"])[0]
    assert notes["v"].tolist() == [0] * first + [1] * (500 - first)


@pytest.mark.parametrize(("method", "second_action"), [("sarsa", LEFT), ("q-learning", RIGHT)])
def test_sarsa_chooses_its_next_action_before_the_update_and_q_learning_after(method, second_action):
    # Both start greedy for left. At γ = 0, one step makes left look worthless.
    run = train(method, 1, epsilon=0, alpha=1, gamma=0, initial="random", seed=1)
    assert [step.action for step in run.replay(1).decisions[:2]] == [LEFT, second_action]
    assert run.estimates.counts[0, LEFT] == (2 if method == "sarsa" else 1)


@pytest.mark.parametrize(
    ("method", "options", "has_intervals"),
    [
        ("prediction", {}, True),
        ("on-policy", {}, True),
        ("prediction", {"visit": "every"}, False),
        ("off-policy-prediction", {}, False),
        ("off-policy-control", {}, False),
        ("td0", {}, False),
    ],
)
def test_there_is_an_interval_only_where_one_holds(method, options, has_intervals):
    assert np.isfinite(train(method, 1000, **options).estimates.low).any() == has_intervals


@pytest.mark.parametrize("method", ["on-policy", "sarsa", "q-learning"])
def test_search_finds_what_replays_show(method):
    history = train(method, 200, epsilon=0.5, alpha=0.9, gamma=0.3, initial=0.5).history
    replays = [history.replay(episode) for episode in range(1, 201)]
    tests = {
        Mark.REVISITS: lambda replay: len(replay.decisions) > 1,
        Mark.EXPLORES: lambda replay: any(each.reason is Reason.EXPLORING for each in replay.decisions),
        Mark.CHANGES_POLICY: lambda replay: "policy changes" in str([each.text for each in narrate(replay)]),
    }
    for mark, test in tests.items():
        expected = [replay.episode for replay in replays if test(replay)]
        assert (
            [find_episode(history, mark, origin) for origin in [0, *expected]] == [*expected, None] != [None]
        )


def test_its_table_and_its_replay_are_as_documented(tmp_path):
    run = train("prediction", 1, gamma=0.5)
    for _ in range(2):
        run.to_csv(tmp_path / "loop.csv")
    assert (
        tmp_path / "loop.csv"
    ).read_text() == "state,v,q_right,q_left,action,n_right,n_left\n0,0.5,,0.5,left,0,1\n"
    assert json.loads(json.dumps(run.replay(1).as_json())) == {
        "episode": 1,
        "rewards": [0, 1],
        "reward": 1,
        "steps": [{"state": [0], "action": "left"}] * 2,
        "updates": [{"t": 0, "G": 0.5, "W": 1, "before": None, "after": 0.5}],
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rules": "sab"}, "rules does not apply to the loop task"),
        ({"starts": "13,2,1"}, "starts does not apply to the loop task"),
        ({"source": "gymnasium"}, "source on loop must be one of builtin"),
        ({"policy": "stick-20"}, "not a policy of loop. Use left or random"),
        ({"policy": dict(zip(mcviz.STATES, mcviz.solve().q, strict=True))}, "another task's"),
    ],
)
def test_what_belongs_to_blackjack_is_refused(options, message):
    with pytest.raises(mcviz.InputError, match=message):
        train("prediction", 1, **options)


def test_its_runs_and_tables_are_not_read_as_blackjacks(tmp_path):
    with pytest.raises(mcviz.InputError, match="run of the loop task"):
        mcviz.check(train("on-policy", 10))
    train("on-policy", 10).to_csv(tmp_path / "loop.csv")
    with pytest.raises(mcviz.InputError, match="a table of the loop task, and only Blackjack's"):
        train("prediction", 1, policy=tmp_path / "loop.csv")


def test_a_comparison_has_one_task():
    comparison = mcviz.compare("td-prediction", 1000, 2, task="loop", gamma=0.9)
    assert comparison.entries[1].errors[1, -1] == pytest.approx(
        train("td0", 1000, gamma=0.9, seed=1).score.error
    )
    with pytest.raises(mcviz.InputError, match="share one task; these have loop and blackjack"):
        mcviz.compare(["td0 task=loop", "td0"])
