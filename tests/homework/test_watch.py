"""``watch`` with no window: the wrapper, and its verdicts."""

import copy
import random
from collections import UserDict, defaultdict

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import mcviz
from mcviz.homework.watched import logbook
from mcviz.homework.watched.auditor import Auditor
from tests.homework.loops import Learner, blackjack, loop_of, watched
from tests.homework.programs import MISTAKES, MONTE_CARLO, TD, Program, _Run


def test_it_changes_no_card_random_number_or_table():
    def outcome(is_watched):
        np.random.seed(0)
        program = Program("on-policy", start="random")
        loop = loop_of(program, 1500) if is_watched else _Run(program, blackjack(), 1500)
        loop.go()
        if is_watched:
            assert loop.env.verdict
        table = {state: row.tolist() for state, row in loop.table.data.items()}
        return list(table.items()), random.random(), np.random.random(), loop.env.reset()

    assert outcome(True) == outcome(False)


def test_it_adds_no_entry_to_a_table_of_any_class():
    class Table(UserDict):
        def __missing__(self, state):
            return self.data.setdefault(state, [0.0, 0.0])

    learner = Learner(Table())
    learner.play(300)
    assert learner.env.verdict
    assert set(learner.Q) == {state for state, _ in learner.N}


@pytest.mark.filterwarnings("ignore:.*different from the unwrapped")
def test_it_passes_check_env_and_then_still_judges():
    learner = Learner()
    check_env(learner.env, skip_render_check=True)
    assert isinstance(learner.env, gymnasium.Wrapper)
    assert copy.deepcopy(learner.env).reset(seed=1) == blackjack().reset(seed=1)
    with pytest.raises(gymnasium.error.ResetNeeded):
        mcviz.watch(gymnasium.make("Blackjack-v1"), {}, window=False).step(0)


STYLES = [
    Program("prediction", learns_v=True, table="array", gamma=0.9),
    Program("exploring-starts", sets_cards=True, table="compact", number=np.float32),
    Program("on-policy", table="pairs", start="random", alpha=0.1, schedule="linear"),
    Program("off-policy-prediction", learns_v=True, arithmetic="sums"),
    Program("off-policy-control", ties="random", arithmetic="sums"),
    Program("off-policy-control", soft_behaviour=True, table="nested"),
    Program("td0", learns_v=True, alpha=0.1, start=1.0),
    Program("sarsa", alpha=0.01, gamma=0.9, start="random"),
    Program("q-learning", table="array"),
]


@pytest.mark.parametrize("program", STYLES, ids=lambda program: f"{program.method} {program.table}")
def test_a_right_loop_passes_on_every_hand(program):
    env = watched(program, 6000)
    verdict, run = env.verdict, env.run
    assert verdict.passed, str(verdict)
    assert "Over 6,000 hands" in verdict.summary
    assert {run.replay(k).as_json()["check"] for k in [*range(1, 40), *range(5980, 6001)]} == {"right"}


@pytest.mark.parametrize("hands", [12, 45, 200, 400])
def test_nor_is_it_accused_while_its_starting_values_are_unseen(hands):
    for seed, method in enumerate(["td0", "sarsa", "exploring-starts"]):
        program = Program(method, start="random", alpha=0.01, gamma=0.9, learns_v=method == "td0")
        assert watched(program, hands, seed).verdict.passed is not False


def test_a_known_mistake_is_named_within_a_few_hands():
    assert watched(Program("on-policy", "counts-start-at-one"), 15).verdict.findings == [
        "counts-start-at-one"
    ]


def test_those_styles_cover_every_method():
    assert {program.method for program in STYLES} == {*MONTE_CARLO, *TD}


@pytest.mark.parametrize(
    "mistake",
    [
        "next-state-credited",
        "counts-shared",
        "nothing-learned",
        "no-early-exit",
        "ratio-inverted",
        "argmin",
        "other-policy",
        "bootstraps-past-the-end",
        "q-learning-for-sarsa",
        "epsilon-inverted",
    ],
)
def test_a_mistake_is_named(mistake):
    method = MISTAKES[mistake][-1]
    options = {"epsilon": 0.1} if mistake == "epsilon-inverted" else {}
    verdict = watched(Program(method, mistake, learns_v=method == "td0"), 2500, **options).verdict
    assert (verdict.passed, verdict.findings) == (False, [mistake])


@pytest.mark.parametrize("hand", [7, 2500, 6100, 7000])
@pytest.mark.parametrize("method", ["on-policy", "off-policy-control", "sarsa"])
def test_the_first_wrong_update_is_found_wherever_it_is(method, hand):
    env = watched(Program(method, skew_in=hand, alpha=0.1 if method == "sarsa" else None), 7000, gamma=1)
    wrong = env.verdict.first_wrong
    assert wrong["episode"] == hand
    shown = env.run.replay(hand).as_json()
    (cell,) = (each for each in shown["yours"] if each["after"] == wrong["got"] != each["right"])
    assert (shown["check"], tuple(cell["state"])) == ("wrong", wrong["state"])
    assert cell["right"] == pytest.approx(wrong["expected"])
    assert env.run.replay(hand - 1).as_json()["check"] == "right"


def test_a_missing_ratio_does_not_pass_for_a_discount():
    program = Program("off-policy-prediction", "ratio-left-out", ordinary=True, soft_behaviour=True)
    assert "a missing ratio would give the same" in watched(program, 1000).verdict.summary
    assert mcviz.verify(program, program.method, 1000, **program.options).findings == ["ratio-left-out"]


def test_a_late_mistake_is_named_too():
    learner = Learner()
    learner.play(5000)
    learner.play(1000, step=lambda state, action: 1 / (learner.N[state, 0] + learner.N[state, 1]))
    assert learner.env.verdict.findings == ["counts-shared"]
    assert 5000 < learner.env.verdict.first_wrong["episode"] < 5020


def test_a_write_to_a_cell_that_no_hand_touches_is_seen_with_the_whole_table():
    learner = Learner(np.zeros((32, 11, 2, 2)))
    learner.play(4500)
    learner.Q[4, 1, 0, 1] = 0.5
    learner.play(1200, avoiding=(4, 1, 0))
    wrong = learner.env.verdict.first_wrong
    assert (wrong["episode"], wrong["state"], wrong["got"]) == (5000, (4, 1, 0), 0.5)
    assert "by the end of hand 5,000" in learner.env.verdict.summary


def test_hands_that_measure_the_policy_are_passed_over():
    learner = Learner()
    learner.play(100, learns=False)
    for _ in range(4):
        learner.play(1500)
        learner.play(700, learns=False)
    learner.play(500)
    learner.play(5, learns=False)
    verdict = learner.env.verdict
    assert verdict.passed, str(verdict)
    assert "taken to measure the policy" in verdict.notes[-1]
    assert learner.env.run.replay(2000).as_json()["check"] == "idle"


@pytest.mark.parametrize("hands", [1, 3])
def test_so_is_a_trial_hand_before_the_loop(hands):
    learner = Learner()
    learner.play(hands, learns=False)
    learner.play(600)
    assert learner.env.verdict.passed


def test_an_unknown_mistake_is_not_blamed_on_a_right_update():
    learner = Learner()
    learner.play(900, step=lambda *_: 1 / len(learner.hands))
    assert learner.env.verdict.first_wrong["episode"] == 2
    learner = Learner()
    learner.play(900, step=lambda *pair: 0.05 if pair == learner.hands[-1][2][-1] else random.random())
    assert "α = 0.05" in learner.env.verdict.notes[0]
    assert len(learner.hands[learner.env.verdict.first_wrong["episode"] - 1][2]) > 1


def test_a_table_of_integers_and_a_seed_for_every_hand_are_named():
    learner = Learner(np.zeros((32, 11, 2, 2), int))
    learner.play(3000)
    assert learner.env.verdict.findings == ["whole-numbers-only"]
    env = mcviz.watch(blackjack(), {}, "prediction", window=False)
    for _ in range(200):
        env.reset(seed=42)
        env.step(0)
    assert env.verdict.findings == ["same-cards"]


def test_a_hand_that_is_skipped_among_the_others_is_wrong():
    learner = Learner()
    learner.play(1000)
    learner.play(3, learns=False)
    learner.play(1000)
    assert 1000 < learner.env.verdict.first_wrong["episode"] <= 1003


def test_asking_or_closing_between_a_hand_and_its_update_changes_no_verdict():
    learner = Learner()
    learner.play(400)
    learner.play(30, before_update=lambda: learner.env.close())
    learner.play(5, before_update=lambda: learner.verdicts.append(learner.env.verdict.passed))
    assert [*learner.verdicts, learner.env.verdict.passed] == [True] * 6
    assert np.array_equal(np.nan_to_num(learner.env.run.q), learner.as_array())


def test_ctrl_c_while_the_table_is_being_read_loses_nothing():
    class Table(UserDict):
        reads_left = -1

        def __missing__(self, state):
            return self.data.setdefault(state, [0.0, 0.0])

        def __contains__(self, state):  # Only mcviz asks this.
            self.reads_left -= 1
            if self.reads_left == 0:
                raise KeyboardInterrupt
            return state in self.data

    learner = Learner(Table())
    learner.play(300)
    for reads in range(1, 40):
        learner.Q.reads_left = reads
        with pytest.raises(KeyboardInterrupt):
            learner.play(100)
    assert (learner.env.verdict.passed, learner.env.run.episodes) == (True, len(learner.hands))


@pytest.mark.parametrize("table", ["rows", "pairs", "nested", "array", "compact"])
def test_a_table_is_read_within_a_few_hands_and_rightly_however_soon_it_is_asked(table):
    loop = loop_of(Program("on-policy", table=table), 1)
    for _ in range(25):
        loop.go()
        assert loop.env.verdict.passed is None
    assert loop.env._logbook.evidence().tape.episodes == 25
    loop.episodes = 300
    loop.go()
    assert loop.env.verdict.passed


def test_a_verdict_that_keeps_up_with_the_loop_ends_as_one_made_afterwards():
    loop = loop_of(Program("off-policy-control", soft_behaviour=True, ties="random"), 0)
    brief = loop.env._auditor._brief
    live = Auditor(brief)
    for loop.episodes in (20, 15, 15, 100, 400, 1500, 3000, 500):
        loop.go()
        assert live.review(loop.env._logbook.evidence())[1].verdict.passed is not False
    loop.env.close()
    kept_up, afterwards = (each.review(loop.env._logbook.evidence())[1] for each in (live, Auditor(brief)))
    assert kept_up.verdict.passed
    assert kept_up.verdict == afterwards.verdict
    assert kept_up.workings.tobytes() == afterwards.workings.tobytes()


def test_a_slowly_falling_epsilon_is_judged_over_the_whole_loop():
    assert watched(Program("on-policy", schedule="very slow"), 5000).verdict.passed is None
    assert watched(Program("on-policy", schedule="very slow"), 25_000).verdict.passed
    assert watched(Program("on-policy", "epsilon-inverted"), 25_000).verdict.findings == ["epsilon-inverted"]


def test_a_discount_that_shows_only_late_is_still_inferred():
    learner = Learner(epsilon=None)
    learner.play(4500, policy=lambda state: int(state[0] == 21 and not state[2]), gamma=0.9)
    learner.play(500, gamma=0.9)
    assert "Inferred: γ = 0.9; α = 1/N, the plain average." in learner.env.verdict.notes


def warm_start():
    earlier = Learner()
    earlier.play(3000)
    learner = Learner(earlier.Q)
    learner.N = earlier.N
    learner.play(1000)
    return learner.env


def new_step_size():
    learner = Learner()
    learner.play(4500, step=lambda *_: 0.1)
    learner.play(500, step=lambda *_: 0.01)
    return learner.env


def stops_learning():
    learner = Learner()
    learner.play(500)
    learner.play(2000, learns=False)
    return learner.env


def new_table():
    V = {}
    env = mcviz.watch(blackjack(), V, "prediction", window=False)
    for _ in range(300):
        env.reset()
        env.step(0)
    V = {}
    return env


def words_for_keys():
    class Table(dict):
        def __getitem__(self, state):
            return self.setdefault(str(state), [0.0, 0.0])

    learner = Learner(Table())
    learner.play(1000)
    assert not np.isnan(learner.env.run.q).all()
    return learner.env


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Learner().env, "No hand has been played"),
        (lambda: watched(Program("on-policy"), 100), "it takes 200 hands"),
        (lambda: watched(Program("on-policy"), 300, named=False), "those of the optimal policy"),
        (lambda: watched(Program("on-policy", arithmetic="hidden"), 900), "not updated after each hand"),
        (lambda: watched(Program("on-policy", arithmetic="hidden", table="array"), 900), "not updated after"),
        (stops_learning, "learned nothing from most"),
        (new_table, "a new table in V"),
        (warm_start, "had already learned"),
        (new_step_size, "changes at hand 4,501"),
        (words_for_keys, "keys are not numbers"),
    ],
)
def test_where_it_cannot_tell_it_says_why(make, reason):
    verdict = make().verdict
    assert verdict.passed is None
    assert reason in verdict.summary


def test_without_a_method_state_values_stand_beside_those_of_the_policy_played():
    program = Program("prediction", "other-policy", learns_v=True)
    run = watched(program, 2000, named=False).run
    assert np.array_equal(run.target.v, mcviz.solve(policy="stick-18").v)
    assert np.isnan(run.q).all()


def test_the_rules_are_the_environments():
    env = mcviz.watch(blackjack(sab=False, natural=True), {}, window=False)
    assert env.run.target.expected_return == mcviz.solve(rules="natural").expected_return


def test_a_table_that_cannot_be_read_does_not_stop_the_loop(caplog):
    learner = Learner(watched_table={"a": object()})
    learner.play(300)
    assert "cannot read the table" in learner.env.verdict.summary
    assert "cannot read the table" in caplog.text


def test_numbers_that_are_not_finite_are_wrong_and_can_be_shown():
    learner = Learner()
    learner.play(300)
    with np.errstate(all="ignore"):
        learner.play(300, step=lambda *_: np.inf)
    assert learner.env.verdict.first_wrong["episode"] in (301, 302)
    assert np.isfinite(learner.env.run.score.error)


def test_a_recording_ends_at_its_limit(monkeypatch, caplog):
    monkeypatch.setattr(logbook, "MOST_RECORDED", 450)
    learner = Learner()
    learner.play(600)
    assert (learner.env.run.episodes, learner.env.verdict.passed) == (450, True)
    assert caplog.text.count("its limit") == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"env": gymnasium.make("FrozenLake-v1")}, "gymnasium.make\\('Blackjack-v1'\\)"),
        ({"env": defaultdict(float)}, "and then your table"),
        (
            {"env": gymnasium.wrappers.FlattenObservation(gymnasium.make("Blackjack-v1"))},
            "Watch the plain one",
        ),
        ({"table": "on-policy"}, "the dict or array that your loop updates"),
        ({"method": "monte-carlo"}, "is not a method"),
        ({"rules": "natural"}, "has sab rules"),
        ({"seed": 1}, "seed does not apply"),
        ({"method": None, "alpha": 0.1}, "Without a method"),
    ],
)
def test_bad_arguments_name_the_cause(change, message):
    with pytest.raises(mcviz.InputError, match=message):
        mcviz.watch(**{"env": blackjack(), "table": {}, "method": "on-policy", "window": False} | change)
