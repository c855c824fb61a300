"""TD(0) prediction of stick-20."""

from collections import Counter, defaultdict

import numpy as np

from tests.homework.unseen.case import labellers


def decide(state):
    return int(state[0] < 20)


def transitions(env, episodes):
    for _ in range(episodes):
        s, done = env.reset()[0], False
        while not done:
            s2, r, terminated, truncated, _info = env.step(decide(s))
            done = terminated or truncated
            yield s, r, s2, done
            s = s2


def plain(env, episodes, alpha=0.05, gamma=1.0):
    V = defaultdict(float)
    for _ in range(episodes):
        state, _info = env.reset()
        while True:
            next_state, reward, terminated, _truncated, _info = env.step(decide(state))
            if terminated:
                V[state] += alpha * (reward - V[state])
                break
            V[state] += alpha * (reward + gamma * V[next_state] - V[state])
            state = next_state
    return V


def one_over_n(env, episodes):
    V, N = np.zeros((32, 11, 2)), np.zeros((32, 11, 2))
    for s, r, s2, done in transitions(env, episodes):
        N[s] += 1
        V[s] += (r + V[s2] * (1 - done) - V[s]) / N[s]
    return V, N


def old_gym(env, num_episodes, policy=decide, alpha=0.1, discount_factor=0.9):
    values = {}
    for _ in range(num_episodes):
        s = env.reset()
        while s is not None:
            obs, r, done, _info = env.step(policy(s))
            s2 = None if done else obs
            goal = r + discount_factor * values.get(s2, 0.0)
            values[s] = (1 - alpha) * values.get(s, 0.0) + alpha * goal
            s = s2
    return values


def random_values(env, episodes, lr):
    V, errors = np.random.rand(32, 11, 2).astype(np.float32), []
    for s, r, s2, done in transitions(env, episodes):
        delta = (r if done else r + V[s2]) - V[s]
        V[s] += lr * delta
        errors.append(float(delta))
    return errors, V


def past_the_end(env, episodes, alpha=0.05, gamma=1.0):
    V = defaultdict(float)
    for s, r, s2, _done in transitions(env, episodes):
        V[s] += alpha * (r + gamma * V[s2] - V[s])
    return V


def never_advances(env, episodes, alpha=0.1):
    V = np.zeros((32, 11, 2))
    for _ in range(episodes):
        state, done = env.reset()[0], False
        while not done:
            new, reward, done, _truncated, _info = env.step(decide(state))
            V[state] += alpha * (reward + (0 if done else V[new]) - V[state])
    return V


def alpha_for_gamma(env, episodes, alpha=0.1, gamma=1.0):
    V = defaultdict(float)
    for s, r, s2, done in transitions(env, episodes):
        future = 0.0 if done else V[s2]
        V[s] += alpha * (r + alpha * future - V[s])
    return dict(V)


def no_baseline(env, episodes, alpha=0.01):
    V = defaultdict(float)
    for s, r, s2, done in transitions(env, episodes):
        V[s] += alpha * (r if done else r + V[s2])
    return V


def counts_next_state(env, episodes):
    V, N = defaultdict(float), Counter()
    for s, r, s2, done in transitions(env, episodes):
        N[s2] += 1
        V[s] += (r + (0 if done else V[s2]) - V[s]) / N[s2]
    return V


right, wrong = labellers("td0")
CASES = [
    right("plain", plain, "A dict, with a separate update for the last step."),
    right("one-over-n", one_over_n, "Steps of 1/N over a generator; arrays."),
    right("old-gym", old_gym, "Old Gym; None is the terminal state.", alpha=0.1, gamma=0.9),
    right(
        "random-values",
        lambda env, n: random_values(env, n, 0.08),
        "Random float32 starting values, after a list of errors.",
    ),
    wrong("past-the-end", past_the_end, "It bootstraps past the end."),
    wrong("never-advances", never_advances, "The state never advances."),
    wrong("alpha-for-gamma", alpha_for_gamma, "Alpha stands in gamma's place.", gamma=1.0),
    wrong("no-baseline", no_baseline, "V(s) is not subtracted from the target.", listed=False),
    wrong(
        "counts-next-state", counts_next_state, "The step size counts visits to the next state.", listed=False
    ),
]
