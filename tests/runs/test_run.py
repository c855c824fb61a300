"""Reproducing, rewinding, replaying and searching a run."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mcviz
from mcviz.engine.showing import Act
from mcviz.engine.watching import Mark
from mcviz.methods import METHODS
from mcviz.runs.history import MOST_CHECKPOINTS, History
from mcviz.runs.replay import replay_next
from mcviz.runs.search import find_episode, traits_in, why_never
from mcviz.runs.validation import make_setup
from mcviz.tasks.base import Source
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.rules import BUSTS, NATURAL, hand_of, payout
from mcviz.tasks.blackjack.states import INDEX
from mcviz.teaching.narration import narrate, pseudocode

SETUPS = [
    *((method, {}) for method in METHODS),
    ("on-policy", {"alpha": 0.3, "decay": 50, "gamma": 0.9, "epsilon": 0.5}),
    ("off-policy-prediction", {"sampling": "ordinary", "behaviour": "epsilon-greedy", "starts": "13,2,1"}),
    ("off-policy-control", {"behaviour": "epsilon-greedy", "rules": "natural"}),
    ("sarsa", {"initial": "random", "alpha": 0.2, "gamma": 0.9}),
]


def as_bytes(history):
    return [(snapshot.episodes, snapshot.tables.tobytes()) for snapshot in history.checkpoints]


@given(st.sampled_from(SETUPS), st.lists(st.integers(1, 3000), min_size=2, max_size=6))
def test_chunking_changes_nothing(setup, chunks):
    method, options = setup
    run = mcviz.train(method, chunks[0], **options)
    for chunk in chunks[1:]:
        run.advance(chunk)
    assert as_bytes(run.history) == as_bytes(mcviz.train(method, sum(chunks), **options).history)


def test_seeds_differ():
    first, second = (mcviz.train("on-policy", 100, seed=seed) for seed in (0, 1))
    assert as_bytes(first.history) != as_bytes(second.history)


@pytest.mark.parametrize("source", ["builtin", "gymnasium"])
@pytest.mark.parametrize(("method", "options"), SETUPS)
def test_replaying_each_episode_gives_the_trained_tables(method, options, source):
    history = mcviz.train(method, 400, source=source, **options).history
    snapshot = history.at(0)
    for episode in range(1, 401):
        replay = replay_next(history.setup, snapshot)
        snapshot = replay.after
        player, dealer = hand_of(replay.played.player_cards), hand_of(replay.played.dealer_cards)
        assert replay.played.reward == payout(history.setup.rules, player, dealer)
        assert len(replay.played.dealer_cards) == 2 if player.bust else dealer.dealer_stands
        if episode % 50 == 0:
            assert snapshot.tables.tobytes() == history.at(episode).tables.tobytes()


@pytest.mark.parametrize(("method", "options"), SETUPS)
def test_replay_deep_in_a_run(method, options):
    history = mcviz.train(method, "3M", **options).history
    before = as_bytes(history)
    assert history.replay(2_345_678).after.tables.tobytes() == history.at(2_345_678).tables.tobytes()
    assert as_bytes(history) == before


def test_episodes_beyond_four_billion():
    start = History.begin(make_setup("on-policy"))
    late = History(start.setup, (*start.checkpoints, replace(start.latest, episodes=2**32)))
    *_, history = late.continued(2**32 + 20)
    assert history.replay(2**32 + 20).after.tables.tobytes() == history.latest.tables.tobytes()
    assert history.latest.tables.tobytes() != mcviz.train("on-policy", 20).history.latest.tables.tobytes()


def test_checkpoints_stay_capped_and_evenly_spaced(monkeypatch):
    monkeypatch.setitem(Blackjack.batches, Source.BUILTIN, 64)
    history = mcviz.train("on-policy", 1_000_003).history
    episodes = [snapshot.episodes for snapshot in history.checkpoints]
    assert len(episodes) <= MOST_CHECKPOINTS
    assert np.diff(episodes).max() <= 1_000_003 / 120
    assert as_bytes(mcviz.train("on-policy", 61_440).advance(938_563).history) == as_bytes(history)


def test_an_interrupted_run_stays_whole():
    def interrupt(episodes):
        if episodes > 1000:
            raise KeyboardInterrupt

    run = mcviz.train("on-policy", 1)
    with pytest.raises(KeyboardInterrupt):
        run.advance("1M", interrupt)
    run.advance(5000 - run.episodes)
    assert as_bytes(run.history) == as_bytes(mcviz.train("on-policy", 5000).history)


@pytest.mark.parametrize(
    ("method", "reasons"),
    [
        ("prediction", {"as the policy says"}),
        ("exploring-starts", {"forced start", "greedy"}),
        ("on-policy", {"greedy", "exploring"}),
        ("off-policy-control", {"behaviour policy"}),
    ],
)
def test_decisions_say_why(method, reasons):
    run = mcviz.train(method, 100)
    assert {decision.reason for k in range(1, 101) for decision in run.replay(k).decisions} == reasons


@pytest.mark.parametrize(("method", "options"), SETUPS)
def test_every_line_inside_the_loop_is_narrated(method, options):
    run = mcviz.train(method, 60, **options)
    lit = {remark.line for k in range(1, 61) for remark in narrate(run.replay(k))}
    assert lit == {n for n, line in enumerate(pseudocode(run.setup)) if set(line.acts) - {Act.PLAY}}


@pytest.mark.parametrize("source", ["builtin", "gymnasium"])
@pytest.mark.parametrize("method", ["on-policy", "sarsa"])
def test_search_finds_what_replays_show(method, source):
    history, state = mcviz.train(method, 600, source=source, epsilon=0.2).history, INDEX[20, 10, 0]
    replays = [history.replay(1)]
    while len(replays) < 600:
        replays.append(replay_next(history.setup, replays[-1].after))
    tests = {
        Mark.VISITS_STATE: lambda hand: any(decision.state == state for decision in hand.decisions),
        Mark.CHANGES_POLICY: lambda hand: (hand.before.tables.pi != hand.after.tables.pi).any(),
        Mark.EXPLORES: lambda hand: any(decision.reason == "exploring" for decision in hand.decisions),
        BUSTS: lambda hand: hand_of(hand.played.player_cards).bust,
        NATURAL: lambda hand: sorted(hand.played.player_cards[:2]) == [1, 10],
    }
    for mark, test in tests.items():
        expected = [hand.episode for hand in replays if test(hand)]
        for origin in (0, 1, expected[2], 317, expected[-1], 600):
            later = find_episode(history, mark, origin, state=state)
            earlier = find_episode(history, mark, origin, state=state, backwards=True)
            assert later == min((k for k in expected if k > origin), default=None)
            assert earlier == max((k for k in expected if k < origin), default=None)


@pytest.mark.parametrize(("method", "options"), [*SETUPS, ("exploring-starts", {"starts": "dealt"})])
def test_a_search_is_refused_exactly_when_it_would_find_nothing(method, options):
    history = History.begin(make_setup(method, **options)).trained(2000)
    for trait in traits_in(history.setup.task)[1:]:
        assert bool(why_never(history.setup, trait)) == (find_episode(history, trait.bit, 0) is None), trait
