"""Sarsa with an epsilon-greedy policy."""

import random
from collections import Counter, defaultdict

import numpy as np

from tests.homework.unseen.case import labellers


def pick(values, epsilon):
    if random.random() < epsilon:
        return random.randint(0, 1)
    return 0 if values[0] >= values[1] else 1


def quintuples(env, choose):
    """Yield (s, a, r, s2, a2) for one hand; a2 is None on the last step."""
    s, _ = env.reset()
    a = choose(s)
    while a is not None:
        s2, r, terminated, truncated, _ = env.step(a)
        a2 = None if terminated or truncated else choose(s2)
        yield s, a, r, s2, a2
        s, a = s2, a2


def textbook(env, episodes, alpha=0.1, gamma=1.0, epsilon=0.1):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for _ in range(episodes):
        S, done = env.reset()[0], False
        A = pick(Q[S], epsilon)
        while not done:
            S2, R, done, _truncated, _info = env.step(A)
            A2 = pick(Q[S2], epsilon)
            Q[S][A] += alpha * (R + gamma * Q[S2][A2] * (not done) - Q[S][A])
            S, A = S2, A2
    return Q


def one_over_n(env, episodes):
    Q, N = np.zeros((22, 11, 2, 2)), np.zeros((22, 11, 2, 2), dtype=int)
    for k in range(episodes):
        eps = max(0.05, 1 - k / 1000)
        for s, a, r, s2, a2 in quintuples(env, lambda s, eps=eps: pick(Q[s], eps)):
            N[s][a] += 1
            goal = r if a2 is None else r + Q[s2][a2]
            Q[s][a] += (goal - Q[s][a]) / N[s][a]
    return N, Q


def old_gym(env, num_episodes, discount_factor=0.9, alpha=0.2, epsilon=0.15):
    Q = defaultdict(lambda: np.zeros(env.nA))
    stats = {"lengths": np.zeros(num_episodes), "rewards": np.zeros(num_episodes)}

    def draw(s):
        best = Q[s] == Q[s].max()
        return np.random.choice(env.nA, p=epsilon / env.nA + (1 - epsilon) * best / best.sum())

    for i in range(num_episodes):
        state, done = env.reset(), False
        action = draw(state)
        while not done:
            new_state, reward, done, _info = env.step(action)
            new_action = draw(new_state)
            stats["lengths"][i] += 1
            stats["rewards"][i] += reward
            ahead = 0 if done else Q[new_state][new_action]
            Q[state][action] += alpha * (reward + discount_factor * ahead - Q[state][action])
            state, action = new_state, new_action
    return Q, stats


class SarsaAgent:
    def __init__(self, lr, eps, start):
        self.lr, self.eps = lr, eps
        self.q = defaultdict(lambda: {0: start, 1: start})

    def observe(self, s, a, r, s2, a2):
        future = 0.0 if a2 is None else self.q[s2][a2]
        self.q[s][a] = (1 - self.lr) * self.q[s][a] + self.lr * (r + future)

    def train(self, env, games):
        for _ in range(games):
            for step in quintuples(env, lambda s: pick(self.q[s], self.eps)):
                self.observe(*step)
        return {s: pick(row, 0) for s, row in self.q.items()}, self.q


def random_values(env, episodes, alpha=0.05):
    Q = np.random.default_rng().uniform(-0.5, 0.5, (32, 11, 2, 2)).astype("float32")
    for _ in range(episodes):
        for s, a, r, s2, a2 in quintuples(env, lambda s: pick(Q[s], 0.2)):
            Q[s][a] += alpha * (r + (0 if a2 is None else 0.99 * Q[s2][a2]) - Q[s][a])
    return Q


def takes_the_max(env, episodes, alpha=0.1, epsilon=0.1):
    Q = defaultdict(lambda: [0.0, 0.0])
    for _ in range(episodes):
        for s, a, r, s2, a2 in quintuples(env, lambda s: pick(Q[s], epsilon)):
            future = 0 if a2 is None else max(Q[s2])
            Q[s][a] += alpha * (r + future - Q[s][a])
    return Q


def past_the_end(env, episodes, alpha=0.05, gamma=0.9, epsilon=0.1):
    Q = np.zeros((32, 11, 2, 2))
    for _ in range(episodes):
        s, done = env.reset(), False
        a = pick(Q[s], epsilon)
        while not done:
            s2, r, done, _info = env.step(a)
            a2 = pick(Q[s2], epsilon)
            Q[s][a] += alpha * (r + gamma * Q[s2][a2] - Q[s][a])
            s, a = s2, a2
    return Q


def never_advances(env, episodes, alpha=0.1, epsilon=0.1):
    Q = defaultdict(lambda: np.zeros(2))
    for _ in range(episodes):
        s, done = env.reset()[0], False
        a = pick(Q[s], epsilon)
        while not done:
            s2, r, done, _truncated, _info = env.step(a)
            a2 = pick(Q[s2], epsilon)
            Q[s][a] += alpha * (r + (0 if done else Q[s2][a2]) - Q[s][a])
            a = a2
    return Q


def old_action_in_target(env, episodes):
    Q, N = defaultdict(lambda: {0: 0.0, 1: 0.0}), Counter()
    for _ in range(episodes):
        for s, a, r, s2, a2 in quintuples(env, lambda s: pick(Q[s], 0.1)):
            N[s, a] += 1
            goal = r if a2 is None else r + Q[s2][a]
            Q[s][a] += (goal - Q[s][a]) / N[s, a]
    return Q


def action_never_advances(env, episodes, alpha=0.1, epsilon=0.1):
    Q = np.zeros((32, 11, 2, 2))
    for _ in range(episodes):
        state, done = env.reset()[0], False
        action = pick(Q[state], epsilon)
        while not done:
            after, reward, done, _truncated, _info = env.step(action)
            next_action = pick(Q[after], epsilon)
            goal = reward + (1 - done) * Q[after][next_action]
            Q[state][action] += alpha * (goal - Q[state][action])
            state = after
    return Q


right, wrong = labellers("sarsa")
CASES = [
    right("textbook", textbook, "The book's loop, with the last step masked.", alpha=0.1, epsilon=0.1),
    right("one-over-n", one_over_n, "Steps of 1/N; epsilon falls linearly from 1; the counts come first."),
    right("old-gym", old_gym, "Old Gym; ties share their probability; Q beside statistics."),
    right(
        "agent",
        lambda env, n: SarsaAgent(0.04, 0.1, 0.5).train(env, n),
        "A class; values start at 0.5; a nested dict after its policy.",
    ),
    right("random-values", random_values, "Random float32 starting values and an unstated discount."),
    wrong("takes-the-max", takes_the_max, "The target is Q-learning's."),
    wrong("past-the-end", past_the_end, "It bootstraps past the end, on old Gym."),
    wrong("never-advances", never_advances, "The action advances but the state does not."),
    wrong(
        "old-action-in-target", old_action_in_target, "The target uses Q(s', a), not Q(s', a').", listed=False
    ),
    wrong(
        "action-never-advances",
        action_never_advances,
        "The first action is repeated for the whole hand.",
        listed=False,
    ),
]
