"""Right programs pass, wrong ones fail with their own cause, and the first wrong update is the true one."""

import random
from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import mcviz
from mcviz.homework.audit.actions.odds import odds_against, odds_of_more
from mcviz.homework.audit.explaining.mistakes import MISTAKES as KNOWN
from tests.homework.programs import MISTAKES, MONTE_CARLO, TD, Program, right_program, wrong_program
from tests.homework.unseen import CASES


def verify(program, episodes=1500, **options):
    return mcviz.verify(program, program.method, episodes, **program.options | options)


def play(env, choose):
    state, _ = env.reset()
    done, steps = False, []
    while not done:
        action = choose(state)
        following, reward, done, _, _ = env.step(action)
        steps.append((state, action, reward))
        state = following
    return steps


def stick_20(state):
    return int(state[0] < 20)


def averages(env, episodes, choose=stick_20, gamma=1.0, counts=lambda steps, t: True, log=None):
    V, N = defaultdict(float), defaultdict(int)
    for _ in range(episodes):
        steps, G = play(env, choose), 0.0
        if log is not None:
            log.append(steps)
        for t, (state, _, reward) in reversed(list(enumerate(steps))):
            G = gamma * G + reward
            if counts(steps, t):
                N[state] += 1
                V[state] += (G - V[state]) / N[state]
    return V


@pytest.mark.parametrize("style", range(3))
@pytest.mark.parametrize("method", MONTE_CARLO + TD)
def test_a_right_program_passes_in_any_style(method, style):
    program = replace(
        right_program(method, random.Random(f"{method} {style}")), schedule="linear", seeded=True
    )
    verdict = verify(program, seed=style)
    assert (verdict.passed, verdict.findings, verdict.first_wrong) == (True, [], None), verdict
    step = f"α = {program.alpha:.4g}" if program.alpha else ""
    assert f"γ = {program.gamma:.4g}{'; ' * bool(step)}{step}" in " ".join(verdict.notes)


@pytest.mark.parametrize("arithmetic", ["running", "sums", "hidden"])
@pytest.mark.parametrize("ties", ["last", "random"])
def test_either_outcome_of_a_near_tie_passes(arithmetic, ties):
    assert verify(Program("off-policy-control", arithmetic=arithmetic, ties=ties, number=np.float32))


def test_a_right_table_that_depends_on_unseen_starts_is_not_accused():
    style = {"start": "random", "arithmetic": "hidden", "ties": "random", "soft_behaviour": True}
    program = Program("off-policy-control", gamma=2 / 3, number=np.float32, **style)
    assert verify(program, 1500).passed is None


@pytest.mark.parametrize("schedule", ["one over k", "very slow"])
def test_any_schedule_passes(schedule):
    # The slow one takes a long run to judge, in which an α that was inferred a little off would show.
    assert verify(Program("q-learning", alpha=0.001, start=1.0, number=np.float32, schedule=schedule))


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named(mistake):
    method = random.Random(mistake).choice(MISTAKES[mistake])
    alpha = 0.1 if method in TD and "counts" not in mistake else None
    verdict = verify(Program(method, mistake, gamma=0.9, alpha=alpha, learns_v=method == "td0"), 2500)
    assert (verdict.passed, verdict.findings) == (False, [mistake]), verdict
    is_in_the_actions = mistake in ("other-policy", "epsilon-inverted", "argmin") or "never" in mistake
    assert verdict.first_wrong or is_in_the_actions
    assert verdict.cause in " ".join(str(verdict).split())


@pytest.mark.parametrize("method", MONTE_CARLO + TD)
def test_a_mistake_fails_in_any_style(method):
    luck = random.Random(method)
    mistake = luck.choice([code for code, methods in MISTAKES.items() if method in methods])
    verdict = verify(replace(wrong_program(method, mistake, luck), seeded=True), 2500)
    assert (verdict.passed, verdict.findings) == (False, [mistake]), verdict


def test_a_mistake_that_seldom_changes_the_table_is_named_from_random_values():
    program = Program("sarsa", "next-state-credited", table="nested", start="random", ties="last")
    verdict = verify(program, 4000, seed=3)
    assert verdict.findings == ["next-state-credited"], verdict


@pytest.mark.parametrize("period", [2, 10, 500])
def test_a_copy_taken_now_and_then_is_not_mistaken_for_the_table(period):
    def td0(env, episodes):
        saved, values = None, np.zeros((32, 11, 2))
        for episode in range(1, episodes + 1):
            state, done = env.reset()[0], False
            while not done:
                following, reward, done, _, _ = env.step(int(state[0] < 20))
                values[state] += 0.1 * (reward + (not done) * values[following] - values[state])
                state = following
            if episode % period == 0:
                saved = values.copy()
        return saved

    verdict = mcviz.verify(td0, "td0", 2000)
    assert verdict.passed, verdict


def td0_with_words_for_keys(period, slip_at=None):
    """Its own table cannot be watched, so only the copy is seen."""

    def td0(env, episodes):
        values, states, saved = defaultdict(float), set(), {}
        for episode in range(1, episodes + 1):
            state, done = env.reset()[0], False
            while not done:
                following, reward, done, _, _ = env.step(int(state[0] < 20))
                target = reward + (not done) * values[f"at {following}"] + (episode == slip_at)
                values[f"at {state}"] += 0.1 * (target - values[f"at {state}"])
                states.add(state)
                state = following
            if episode % period == 0 or episode == episodes:
                saved = {each: values[f"at {each}"] for each in states}
        return saved

    return td0


@pytest.mark.parametrize("period", [2, 10, 130])
def test_a_copy_that_lags_is_judged_by_how_it_ends(period):
    assert mcviz.verify(td0_with_words_for_keys(period), "td0", 2000).passed
    wrong = mcviz.verify(td0_with_words_for_keys(period, slip_at=301), "td0", 2000)
    assert wrong.passed is False
    assert wrong.first_wrong["episode"] == 301


def test_the_docs_list_every_known_mistake(pytestconfig):
    page = (pytestconfig.rootpath / "docs/verifying.md").read_text(encoding="utf-8")
    assert [mistake.code for mistake in KNOWN if f"`{mistake.code}`" not in page] == []


@pytest.mark.parametrize(
    "style",
    [
        {"method": "on-policy"},
        {"method": "prediction", "arithmetic": "hidden", "learns_v": True},
        {"method": "sarsa", "alpha": 0.5, "start": "random", "table": "compact"},
        {"method": "off-policy-control", "seeded": False, "table": "pairs"},
    ],
)
def test_a_late_slip_is_placed_in_its_own_hand_and_its_cause_is_not_guessed(style):
    verdict = verify(Program(**style, skew_in=437), 600)
    assert (verdict.passed, verdict.findings, verdict.first_wrong["episode"]) == (False, ["unexplained"], 437)
    assert 0 < verdict.first_wrong["got"] - verdict.first_wrong["expected"] < 0.0101
    assert verdict.summary.startswith("The first wrong update is in hand 437")


def test_an_unknown_mistake_in_td_is_not_excused_by_a_step_of_one_over_n():
    case = next(each for each in CASES if each.name == "sarsa/old-action-in-target")
    verdict = mcviz.verify(case.function, case.method, 600)
    assert (verdict.passed, verdict.findings) == (False, ["unexplained"])


def test_a_table_made_only_at_the_end_is_traced_to_the_first_wrong_hand():
    log = []

    def draws_lose(env, episodes):
        hands, returns = [play(env, stick_20) for _ in range(episodes)], defaultdict(list)
        log.append(hands)
        for state, G in ((state, steps[-1][2]) for steps in hands for state, _, _ in steps):
            returns[state].append(G or -1)
        V = {state: np.mean(each) for state, each in returns.items()}
        return V  # noqa: RET504 (a variable could be taken for the live table)

    verdict = mcviz.verify(draws_lose, "prediction", 500)
    assert verdict.first_wrong["episode"] == 1 + [steps[-1][2] for steps in log[0]].index(0)


def test_a_change_to_a_state_outside_the_hand_is_blamed_on_that_hand():
    def spills(env, episodes):
        log = []
        V = averages(env, episodes, log=log)
        if episodes > 1:
            V[log[0][0][0]] += 0.5
        return dict(V)

    verdict = mcviz.verify(spills, "prediction", 300)
    assert verdict.summary.startswith("The first wrong update is in hand 2:")
    assert "This hand never came to" in str(verdict)


@pytest.mark.parametrize(
    "style",
    [
        {"method": "on-policy", "start": "random"},
        {"method": "prediction", "start": 1.0, "table": "compact", "learns_v": True},
    ],
)
def test_learning_nothing_is_named_whatever_the_table_began_as(style):
    assert verify(Program(**style, mistake="nothing-learned"), 4000).findings == ["nothing-learned"]


def test_a_table_of_integers_is_named():
    def truncates(env, episodes):
        V, N = np.zeros((2, 32, 11, 2), int)
        for _ in range(episodes):
            steps = play(env, stick_20)
            for state, _, _ in steps:
                N[state] += 1
                V[state] += (steps[-1][2] - V[state]) / N[state]
        return V

    assert mcviz.verify(truncates, "prediction", 500).findings == ["whole-numbers-only"]


def test_the_first_wrong_update_is_told_with_the_hand_and_the_sum():
    runs = []

    def drops_draws(env, episodes):
        runs.append([])
        return averages(env, episodes, counts=lambda steps, t: steps[-1][2] != 0, log=runs[-1])

    verdict = mcviz.verify(drops_draws, "prediction", 1000)
    returns = defaultdict(list)
    for number, steps in enumerate(runs[0], 1):  # noqa: B007
        for state, _, _ in steps:
            returns[state].append(steps[-1][2])
        theirs = {state: np.mean([G for G in returns[state] if G] or [0]) for state, _, _ in reversed(steps)}
        if wrong := [state for state in theirs if theirs[state] != np.mean(returns[state])]:
            break
    state, count = wrong[0], len(returns[wrong[0]])
    assert verdict.first_wrong == {
        "episode": number,
        "state": state,
        "action": None,
        "expected": pytest.approx(np.mean(returns[state])),
        "got": pytest.approx(theirs[state]),
    }
    assert f"Hand {number}\n  Player" in str(verdict)
    assert f"N = {count}.\n    V = " in str(verdict)
    assert f" + 1/{count} × (" in str(verdict)


@pytest.mark.parametrize(
    ("style", "options", "finding"),
    [
        ({"method": "prediction", "gamma": 0.9}, {"gamma": 1}, "other-discount"),
        ({"method": "td0", "gamma": 0.2, "learns_v": True}, {}, "other-discount"),
        ({"method": "sarsa", "alpha": 0.2}, {"alpha": 0.1}, "other-step-size"),
        ({"method": "on-policy", "alpha": 0.2}, {"alpha": "1/N"}, "other-step-size"),
        ({"method": "on-policy", "alpha": 1}, {}, "last-return-only"),
        ({"method": "on-policy", "schedule": "half"}, {"epsilon": 0.1}, "other-epsilon"),
        ({"method": "off-policy-prediction", "ordinary": True}, {"sampling": "weighted"}, "other-sampling"),
        ({"method": "off-policy-control"}, {"behaviour": "epsilon-greedy", "epsilon": 0.2}, "other-epsilon"),
        ({"method": "exploring-starts"}, {"starts": "uniform"}, "other-starts"),
        ({"method": "prediction"}, {"policy": "random"}, "other-policy"),
        # These numbers are also those of a right program with γ = 0.5.
        (
            {"method": "off-policy-prediction", "ordinary": True, "mistake": "ratio-left-out"},
            {},
            "ratio-left-out",
        ),
        (
            {"method": "prediction", "arithmetic": "running", "mistake": "both-actions-updated"},
            {},
            "both-actions-updated",
        ),
    ],
)
def test_options_are_enforced_and_do_not_hide_mistakes(style, options, finding):
    assert verify(Program(**style), **options).findings == [finding]


@pytest.mark.parametrize(
    ("style", "options"),
    [
        ({"method": "prediction", "gamma": 0.0}, {"gamma": 0}),
        ({"method": "on-policy", "alpha": 1}, {"alpha": 1}),
        ({"method": "on-policy", "mistake": "never-explores"}, {"epsilon": 0}),
        ({"method": "on-policy", "mistake": "epsilon-inverted"}, {"epsilon": 0.9}),
        ({"method": "prediction", "mistake": "other-policy"}, {"policy": lambda state: state[0] < 18}),
        ({"method": "off-policy-prediction", "ordinary": True, "gamma": 0.5}, {}),
        ({"method": "td0", "learns_v": True}, {"starts": "13,2,1", "rules": "natural"}),
    ],
)
def test_what_is_odd_passes_once_it_is_meant(style, options):
    assert verify(Program(**style), **options).passed is True


def test_parameters_are_bound_by_their_usual_names():
    def course_style(policy, env, num_episodes, discount_factor=1.0):
        return averages(env, num_episodes, policy, discount_factor)

    def wants_chances(env, n, target_policy):
        return averages(env, n, lambda state: np.argmax(target_policy[state]))

    assert mcviz.verify(course_style, "prediction", 300, policy="stick-17", gamma=0.8)
    assert mcviz.verify(wants_chances, "prediction", 300)
    kept = mcviz.verify(partial(averages, gamma=0.5), "prediction", 300, gamma=0.8)
    assert kept.findings == ["other-discount"]


def test_with_both_v_and_q_returned_both_must_be_right():
    def both(env, episodes, skew):
        log, Q, N = [], defaultdict(float), defaultdict(int)
        V = averages(env, episodes, log=log)
        for state, action, G in (
            (state, action, steps[-1][2]) for steps in log for state, action, _ in steps
        ):
            N[state, action] += 1
            Q[state, action] += (G - Q[state, action]) / (N[state, action] + skew)
        return V, N, Q

    assert mcviz.verify(partial(both, skew=0), "prediction", 300)
    assert mcviz.verify(partial(both, skew=1), "prediction", 300).findings == ["counts-start-at-one"]


def test_a_pass_does_not_vouch_for_the_policy_beside_the_table():
    alone, paired = (verify(Program("sarsa", result=each), 500) for each in ("alone", "before the policy"))
    assert ["Only the table was checked" in str(each) for each in (alone, paired)] == [False, True]


def test_a_function_that_needs_ten_thousand_episodes_gets_them():
    def reports_progress(env, episodes):
        print(1 % (episodes // 10_000))
        return averages(env, episodes)

    assert mcviz.verify(reports_progress, "prediction").summary.startswith("Over 10,000 hands")


def test_the_books_own_form_passes():
    def from_12(env, episodes):
        V = averages(env, episodes, counts=lambda steps, t: steps[t][0][0] >= 12)
        halves = [
            [[V[total, card, ace] for card in range(1, 11)] for total in range(12, 22)] for ace in (1, 0)
        ]
        return tuple(np.array(halves))

    verdict = mcviz.verify(from_12, "prediction", 1000)
    assert verdict.passed
    assert "learns nothing on sums below 12" in str(verdict)


@pytest.mark.parametrize(
    ("counts", "note"),
    [
        (lambda steps, t: steps[t][0] not in [each[0] for each in steps[:t]], None),
        (lambda steps, t: True, "it counts every visit."),
        (lambda steps, t: steps[t][0] not in [each[0] for each in steps[t + 1 :]], "counts the last visit"),
    ],
)
def test_what_blackjack_hides_is_a_note(counts, note):
    verdict = mcviz.verify(partial(averages, counts=counts), "prediction", 300)
    scripted = [each for each in verdict.notes if "scripted" in each]
    assert verdict.passed
    assert [note in each for each in scripted] == ([True] if note else [])


def test_a_mistake_that_only_a_discount_shows_is_a_note():
    def misplaced(env, episodes, gamma=1.0):
        return Program("prediction", "discount-misplaced", gamma)(env, episodes)

    verdict = mcviz.verify(misplaced, "prediction", 300)
    assert verdict.passed
    assert "wrong when gamma is 0.9. γ is applied to the wrong term" in " ".join(verdict.notes)


def test_the_share_test_keeps_to_its_odds():
    draws = np.random.default_rng(0).random((2000, 500))
    for odds in (odds_against, odds_of_more):
        assert np.mean([odds(row < 0.05, 0.05) > 50 for row in draws]) <= 1 / 50
    assert odds_against(draws[:8].ravel() < 0.1, 0.05) > 1e8
    assert odds_of_more(draws[:8].ravel() < 0.01, 0.05) < 1


@pytest.mark.parametrize("method", ["td0", "sarsa"])
def test_a_short_run_from_unseen_starting_values_is_not_accused(method):
    program = Program(method, start="random", alpha=0.1, gamma=0.9, learns_v=method == "td0")
    assert [mcviz.verify(program, method, 400, seed=seed).passed for seed in range(3)].count(False) == 0
