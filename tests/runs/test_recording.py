"""A watched loop as a run: it shows their own hands and numbers, and saves like any other."""

import io
import json
import random
import zipfile
from contextlib import suppress

import numpy as np
import pytest

import mcviz
from mcviz.runs.search import find_episode, traits_in
from mcviz.runs.storage import shelf
from mcviz.teaching.storyboard import storyboard
from tests.helpers import run_mcviz
from tests.homework.loops import Learner, watched
from tests.homework.programs import Program


@pytest.fixture(scope="module")
def learner():
    learner = Learner()
    learner.tables = {}
    for total in (1, 2, 57, 1234, 5000):
        learner.play(total - len(learner.hands))
        learner.tables[total] = learner.as_array()
    return learner


def test_a_saved_recording_has_every_hand_and_the_table_after_it(learner, tmp_path):
    learner.env.save(tmp_path / "mine.mcviz")
    run = mcviz.load(tmp_path / "mine.mcviz")
    assert run.history.assessment.verdict == learner.env.verdict
    for total, table in learner.tables.items():
        assert np.array_equal(np.nan_to_num(run.at(total).q), table)
    for number in range(1, 5001, 23):
        shown, (player, dealer, steps, reward) = run.replay(number).as_json(), learner.hands[number - 1]
        assert (shown["player_cards"], shown["dealer_cards"], shown["reward"]) == (player, dealer, reward)
        assert [(tuple(step["state"]), step["action"] == "hit") for step in shown["steps"]] == steps
        assert [each["after"] for each in shown["yours"]] == pytest.approx(
            [each["after"] for each in shown["updates"]][::-1]
        )
    assert run.estimates.counts[mcviz.INDEX[20, 10, 0], 0] == learner.N[(20, 10, 0), 0]


def test_it_never_invents_a_hand(learner, tmp_path):
    run = learner.env.run
    with pytest.raises(mcviz.InputError, match="only the 5,000 hands that it played"):
        run.advance(1)
    with pytest.raises(mcviz.InputError, match="no episode 5,001"):
        run.replay(5001)
    run.save(path := tmp_path / "mine.mcviz")
    result = run_mcviz("resume", path, "--episodes", "6000", "--out", path)
    assert (result.returncode, "cannot train it further" in result.stderr) == (2, True)


def test_find_goes_through_their_hands(learner):
    run, state = learner.env.run, (18, 9, 1)
    bits = {trait.name: trait.bit for trait in traits_in(run.setup.task)}

    def found(name):
        return find_episode(run.history, bits[name], 1234, state=mcviz.INDEX[state])

    def first(test):
        return next(number for number, hand in enumerate(learner.hands, 1) if number > 1234 and test(*hand))

    assert found("BUSTS") == first(lambda player, dealer, steps, G: steps[-1][1] == 1)
    assert found("NATURAL") == first(lambda player, dealer, steps, G: sorted(player[:2]) == [1, 10])
    assert found("VISITS_STATE") == first(lambda player, dealer, steps, G: state in dict(steps))
    changed = found("CHANGES_POLICY")
    assert (run.at(changed).policy != run.at(changed - 1).policy).any()
    assert (run.at(changed - 1).policy == run.at(1234).policy).all()
    assert "not the greedy action" in [each.reason for each in run.replay(found("EXPLORES")).decisions]


@pytest.mark.parametrize("method", ["sarsa", "q-learning"])
def test_a_td_replay_has_its_updates_between_the_cards(method):
    run = watched(Program(method, alpha=0.1), 300).run
    replay = next(each for each in map(run.replay, range(1, 300)) if len(each.decisions) == 2)
    first = next(frame for frame in storyboard(replay) if frame.remark)
    assert (first.decided, first.answered) == ((2, 1) if method == "sarsa" else (1, 1))


def test_another_recording_of_the_same_length_is_not_overwritten(tmp_path):
    path = tmp_path / "mine.mcviz"
    first, second = (watched(Program("on-policy"), 300, seed) for seed in (1, 2))
    first.save(path)
    first.save(path)
    assert shelf.shelved_runs() == []
    second.save(path)
    assert np.array_equal(mcviz.load(shelf.shelved_runs()[0]).q, first.run.q, equal_nan=True)


def test_the_commands_take_it(tmp_path):
    env = watched(Program("on-policy", "counts-start-at-one"), 3000)
    env.save(path := tmp_path / "mine.mcviz")
    wrong = env.verdict.first_wrong
    text = run_mcviz("replay", path, "--episode", wrong["episode"]).stdout
    assert "The method's update" in text
    assert f"but your table has {wrong['got']:+.3f}".replace("-", "−") in text
    assert json.loads(run_mcviz("check", path, "--json").stdout)["kind"] == "q"


def test_a_hand_takes_under_100_bytes_with_its_check(learner):
    history = learner.env.run.history
    used = sum(
        array.nbytes for array in (*history.tape, history.assessment.grades, history.assessment.workings)
    )
    assert used < 100 * history.episodes
    unasked = Learner()
    unasked.play(3500)
    assert len(unasked.env._logbook._entries) < 1100  # Until they are packed, hands take far more.


def test_a_damaged_recording_is_refused_or_still_replays(tmp_path):
    watched(Program("off-policy-control"), 250).save(path := tmp_path / "mine.mcviz")
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    luck, refused = random.Random(0), 0
    for _ in range(150):
        name = luck.choice(list(members))
        damaged = bytearray(members[name][: luck.choice([None, None, None, luck.randrange(300)])])
        for _ in range(luck.choice([1, 5, 50]) * bool(damaged)):
            damaged[luck.randrange(len(damaged))] = luck.choice([0, 1, 127, 255, luck.randrange(256)])
        with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
            for each, bytes_in_it in (members | {name: damaged}).items():
                archive.writestr(each, bytes(bytes_in_it))
        path.write_bytes(content.getvalue())
        try:
            run = mcviz.load(path)
        except mcviz.InputError:
            refused += 1
            continue
        for number in range(1, 251, 9):
            with suppress(mcviz.InputError):
                assert storyboard(run.replay(number))
    assert 30 < refused < 140
