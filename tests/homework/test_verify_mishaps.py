"""Whatever their code does, there is a verdict; and where nothing is settled, it says so."""

import inspect
import random
import sys
import threading
import time
from collections import defaultdict
from dataclasses import dataclass

import gymnasium
import numpy as np
import pytest

import mcviz
from mcviz.homework.harness import trials
from mcviz.homework.harness.recorded_env import RecordedBlackjack
from tests.homework.programs import Program
from tests.homework.test_verify import averages, play, stick_20


def raises(env, episodes):
    for _ in range(episodes):
        {}[play(env, stick_20)[0][0]]  # Here.


def raises_in_a_library(env, episodes):
    np.random.choice(2, p=[0.5, 0.6])  # Here.


def raises_under_old_gym(env, episodes):
    state = env.reset()
    state, _, _, _ = env.step(int(state[0] < 20))
    return state[7]  # Here.


def forgets_the_info(env, episodes):
    state = env.reset()
    action = defaultdict(int)[state]  # Here.
    _, _, _, _, _ = env.step(action)


def exits(env, episodes):
    sys.exit()  # Here.


def plays_no_action(env, episodes):
    env.reset()
    env.step("hit")  # Here.


def never_sees_the_end(env, episodes):
    env.reset()
    while True:
        env.step(0)  # Here.


def spins(env, episodes):
    while True: pass  # Here.  # noqa: E701  # fmt: skip


def sleeps(env, episodes):
    time.sleep(600)  # Here.


def takes_one_step_a_hand(env, episodes):
    for _ in range(episodes):
        env.reset()  # Here.
        env.step(1)


def reseeds(env, episodes):
    for _ in range(episodes):
        env.reset(seed=42)  # Here.
        env.step(0)


def returns_too_soon(env, episodes):
    for _ in range(episodes):
        play(env, stick_20)
        return {}  # Here.
    return None


def returns_nothing(env, episodes):
    averages(env, episodes)  # Here.


@pytest.mark.parametrize(
    ("function", "finding", "words"),
    [
        (raises, "exception", "KeyError"),
        (raises_in_a_library, "exception", "do not sum to 1"),
        (raises_under_old_gym, "exception", "IndexError"),
        (forgets_the_info, "exception", "unhashable"),
        (exits, "exception", "SystemExit"),
        (plays_no_action, "exception", "not 'hit'"),
        (never_sees_the_end, "endless-episode", "had ended"),
        (spins, "endless-episode", "took no step"),
        pytest.param(
            *(sleeps, "endless-episode", "took no step"),
            marks=pytest.mark.skipif(sys.platform == "win32", reason="It takes a signal."),
        ),
        (takes_one_step_a_hand, "unfinished-episode", "before the last had ended"),
        (reseeds, "same-cards", "seed 42"),
        (returns_too_soon, "returns-early", "first hand"),
        (returns_nothing, "no-table", "returned None"),
    ],
)
def test_a_mishap_points_to_their_line(function, finding, words, monkeypatch):
    if function in (spins, sleeps):
        monkeypatch.setattr(trials, "PATIENCE", 0.2)
    lines, first = inspect.getsourcelines(function)
    offset, line = next((offset, line) for offset, line in enumerate(lines) if "# Here." in line)
    verdict = mcviz.verify(function, "prediction", 300)
    assert (verdict.passed, verdict.findings, verdict.first_wrong) == (False, [finding], None)
    assert f"at line {first + offset} of test_verify_mishaps.py" in verdict.summary
    assert words in verdict.summary
    assert line.strip() in str(verdict)


def test_four_values_from_gymnasiums_step_are_explained():
    def half_converted(env, episodes):
        state, _ = env.reset()
        _, _, _, _ = env.step(stick_20(state))

    assert "step gives five values" in mcviz.verify(half_converted, "prediction").cause


def needs_a_module(env, episodes):
    import no_such_plotting  # noqa: F401


def slows_its_steps(env, episodes):
    V = defaultdict(float)
    for k in range(episodes):
        steps = play(env, stick_20)
        for t, (state, _, reward) in enumerate(steps):
            rest = V[steps[t + 1][0]] if t + 1 < len(steps) else 0
            V[state] += 0.5 * 0.999**k * (reward + rest - V[state])
    return V


def measures_as_it_learns(env, episodes):
    return averages(env, 2 * episodes, counts=lambda steps, t: len(steps) % 2)


@pytest.mark.parametrize(
    ("function", "method", "words"),
    [
        (lambda env, n: averages(gymnasium.make("Blackjack-v1"), n), "prediction", "played nothing"),
        (lambda env, n: averages(env, 20), "prediction", "only 20 of the 300"),
        (lambda env, n: {hash(state): v for state, v in averages(env, n).items()}, "prediction", "No table"),
        (averages, "on-policy", r"Return Q[state][action]"),
        (lambda env, n, generate: None, "prediction", "parameter 'generate'"),
        (lambda env: None, "prediction", "no parameter for the episodes"),
        (needs_a_module, "prediction", "module no_such_plotting"),
        (lambda env, n: np.load("no such table.npy"), "prediction", "missing here. FileNotFoundError"),
        (lambda env, n: {s: round(v, 3) for s, v in averages(env, n).items()}, "prediction", "to 3 decimals"),
        (measures_as_it_learns, "prediction", "which of them it learned from"),
        (slows_its_steps, "td0", "step size shrinks"),
        (Program("td0", gamma=0.5, alpha=0.5, learns_v=True), "td0", "α in γ's place"),
    ],
)
def test_it_says_when_it_cannot_tell(function, method, words):
    verdict = mcviz.verify(function, method, 300)
    assert (verdict.passed, verdict.findings, bool(verdict)) == (None, [], False)
    assert words in verdict.summary


def test_hands_that_only_measure_the_policy_afterwards_are_left_out():
    def measured(env, episodes):
        V = averages(env, episodes)
        return V, np.mean([play(env, lambda state: 0)[-1][2] for _ in range(100)])

    assert mcviz.verify(measured, "prediction", 300)


def test_a_table_kept_between_calls_passes_once_and_is_never_accused():
    log = []

    def remembers(env, episodes):
        averages(env, episodes, log=log)
        returns = defaultdict(list)
        for state, G in ((state, steps[-1][2]) for steps in log for state, _, _ in steps):
            returns[state].append(G)
        return {state: np.mean(each) for state, each in returns.items()}

    assert mcviz.verify(remembers, "prediction", 1000)
    again = mcviz.verify(remembers, "prediction", 1000, seed=1)
    assert again.passed is None
    assert "from one call to the next" in again.summary


@dataclass(frozen=True)
class Situation:
    total: int
    dealer: int
    ace: bool


@pytest.mark.parametrize("key", [str, lambda state: Situation(*state), lambda state: mcviz.INDEX[state]])
def test_other_keys_are_read(key):
    assert mcviz.verify(lambda env, n: {key(s): v for s, v in averages(env, n).items()}, "prediction", 1000)


def test_a_table_without_the_ace_or_with_the_exact_answer_fails():
    def with_answer(env, episodes):
        averages(env, episodes)
        return dict(zip(mcviz.STATES, mcviz.solve(policy="stick-20").v, strict=True))

    def without_ace(env, episodes):
        return {state[:2]: value for state, value in averages(env, episodes).items()}

    assert mcviz.verify(without_ace, "prediction", 300).findings == ["ace-ignored"]
    assert mcviz.verify(with_answer, "prediction", 300).passed is False


def test_it_leaves_the_caller_as_it_was(capsys):
    def noisy(env, episodes):
        print("progress", random.random(), np.random.random())
        return averages(env, episodes)

    before = random.getstate(), np.random.get_state()[1].tobytes(), sys.stdin, threading.active_count()
    assert mcviz.verify(noisy, "prediction", 300)
    assert (
        random.getstate(),
        np.random.get_state()[1].tobytes(),
        sys.stdin,
        threading.active_count(),
    ) == before
    assert capsys.readouterr() == ("", "")


def test_the_environment_deals_gymnasiums_own_cards():
    ours, real = (
        RecordedBlackjack("sab", None, 10**6, old_gym=False).as_handed_over(),
        gymnasium.make("Blackjack-v1"),
    )
    assert ours.reset(seed=7) == real.reset(seed=7)
    assert [play(ours, stick_20) for _ in range(200)] == [play(real, stick_20) for _ in range(200)]


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (({}, "prediction"), {}, "your function itself"),
        ((averages, "predicton"), {}, "not a method"),
        ((averages, "prediction"), {"epsilon": 0.1}, "does not apply"),
        ((averages, "prediction"), {"task": "loop"}, "Only code for Blackjack"),
        ((averages, "prediction", "1M"), {}, "from 200 to 100,000"),
        ((averages, "prediction"), {"policy": lambda state: random.randrange(2)}, "chances of both"),
    ],
)
def test_bad_input_is_refused(arguments, options, words):
    with pytest.raises(mcviz.InputError, match=words):
        mcviz.verify(*arguments, **options)
