"""Monte Carlo control with exploring starts."""

import random
from collections import Counter, defaultdict
from itertools import product

import numpy as np

from tests.homework.unseen.case import labellers

STATES = [
    *product(range(4, 22), range(1, 11), [0]),
    *product(range(12, 22), range(1, 11), [1]),
]


def cards_for(total, ace):
    if ace:
        return [1, 5, 5] if total == 21 else [1, total - 11]
    if total == 21:
        return [10, 9, 2]
    return [10, total - 10] if total >= 12 else [2, total - 2]


def rollout(env, state, action, choose):
    steps = []
    while True:
        after, reward, terminated, truncated, _ = env.step(int(action))
        steps.append((state, int(action), reward))
        if terminated or truncated:
            return steps
        state, action = after, choose(after)


def dealt(env, choose):
    state, _ = env.reset()
    return rollout(env, state, random.randint(0, 1), choose)


def first_policy():
    return {s: int(s[0] < 20) for s in STATES}


def random_first_action(env, episodes):
    pi = first_policy()
    Q = {s: {0: 0.0, 1: 0.0} for s in STATES}
    returns = defaultdict(list)
    for _ in range(episodes):
        G = 0
        for s, a, r in reversed(dealt(env, pi.get)):
            G += r
            returns[s, a].append(G)
            Q[s][a] = sum(returns[s, a]) / len(returns[s, a])
            pi[s] = max(Q[s], key=Q[s].get)
    return pi, Q


def cards_set(env, episodes, gamma=1.0):
    rng = np.random.default_rng()
    Q, N = np.zeros((22, 11, 2, 2)), np.zeros((22, 11, 2, 2))
    policy = np.ones((22, 11, 2), dtype=int)
    policy[20:] = 0
    for _ in range(episodes):
        env.reset()
        total, showing, ace = start = STATES[rng.integers(len(STATES))]
        env.unwrapped.player = cards_for(total, ace)
        env.unwrapped.dealer = [showing, min(int(rng.integers(1, 14)), 10)]
        G = 0.0
        for s, a, r in reversed(rollout(env, start, rng.integers(2), lambda s: policy[s])):
            G = gamma * G + r
            N[s][a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s][a]
            policy[s] = Q[s].argmax()
    return Q, policy


def book_starts(env, n_games):
    q, n = defaultdict(float), Counter()

    def best(s):
        if q[s, 0] == q[s, 1]:
            return random.choice([0, 1])
        return int(q[s, 1] > q[s, 0])

    for _ in range(n_games):
        env.reset()
        game = env.unwrapped
        game.player = cards_for(random.randint(12, 21), random.random() < 0.5)
        game.dealer[0] = random.randint(1, 10)
        steps = rollout(env, game._get_obs(), env.action_space.sample(), best)
        for t, (s, a, _r) in enumerate(steps):
            n[s, a] += 1
            q[s, a] += (sum(step[2] for step in steps[t:]) - q[s, a]) / n[s, a]
    return dict(q)


def random_values(env, episodes):
    Q = np.random.uniform(-0.1, 0.1, size=(32, 11, 2, 2))
    N = np.zeros_like(Q, dtype=int)
    for _ in range(episodes):
        G = 0.0
        for s, a, r in dealt(env, lambda s: np.argmax(Q[s]))[::-1]:
            G += r
            N[s][a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s][a]
    return N, Q, Q.argmax(axis=-1)


def old_gym(env, num_episodes, discount_factor=0.9):
    Q = defaultdict(lambda: np.zeros(env.nA))
    total, count = Counter(), Counter()
    for _ in range(num_episodes):
        state, done, log = env.reset(), False, []
        while not done:
            action = np.argmax(Q[state]) if log else np.random.randint(env.nA)
            new_state, reward, done, _info = env.step(action)
            log.append((state, action, reward))
            state = new_state
        G = 0
        for s, a, r in reversed(log):
            G = r + discount_factor * G
            total[s, a] += G
            count[s, a] += 1
            Q[s][a] = total[s, a] / count[s, a]
    return Q


class Player:
    def __init__(self, step_size):
        self.step_size = step_size
        self.q = defaultdict(lambda: [0.0, 0.0])

    def act(self, s):
        stick, hit = self.q[s]
        return 1 if hit >= stick else 0

    def train(self, env, games):
        winnings = []
        for _ in range(games):
            g = 0.0
            for s, a, r in reversed(dealt(env, self.act)):
                g += r
                self.q[s][a] += self.step_size * (g - self.q[s][a])
            winnings.append(g)
        return winnings, self.q


def shared_counts(env, episodes):
    Q, N = defaultdict(lambda: np.zeros(2)), Counter()
    for _ in range(episodes):
        G = 0
        for s, a, r in reversed(dealt(env, lambda s: Q[s].argmax())):
            G += r
            N[s] += 1
            Q[s][a] += (G - Q[s][a]) / N[s]
    return Q


def last_state_only(env, episodes):
    pi, Q, N = first_policy(), {s: [0.0, 0.0] for s in STATES}, Counter()
    for _ in range(episodes):
        G = 0
        for s, a, r in reversed(dealt(env, pi.get)):
            G += r
            N[s, a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s, a]
            pi[s] = int(np.argmax(Q[s]))
            break
    return Q, pi


def overwritten(env, episodes):
    Q, returns = np.zeros((22, 11, 2, 2)), defaultdict(list)
    for _ in range(episodes):
        G = 0
        for s, a, r in reversed(dealt(env, lambda s: Q[s].argmax())):
            G += r
            returns[s, a].append(G)
            Q[s][a] = np.mean(G)
    return Q


def discounted_reward(env, episodes, gamma=0.9):
    pi, N = first_policy(), Counter()
    Q = {s: {0: 0.0, 1: 0.0} for s in STATES}
    for _ in range(episodes):
        G = 0
        for s, a, r in reversed(dealt(env, pi.get)):
            G = G + gamma * r
            N[s, a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s, a]
            pi[s] = max(Q[s], key=Q[s].get)
    return pi, Q


def stale_start(env, episodes):
    Q, N = defaultdict(lambda: np.zeros(2)), Counter()
    for _ in range(episodes):
        obs, _info = env.reset()
        total, showing, ace = random.choice(STATES)
        env.unwrapped.player = cards_for(total, ace)
        env.unwrapped.dealer[0] = showing
        G = 0
        for s, a, r in reversed(rollout(env, obs, random.randrange(2), lambda s: Q[s].argmax())):
            G += r
            N[s, a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s, a]
    return Q


def no_random_action(env, episodes):
    pi, Q, N = first_policy(), np.zeros((22, 11, 2, 2)), np.zeros((22, 11, 2, 2))
    for _ in range(episodes):
        env.reset()
        start = random.choice(STATES)
        env.unwrapped.player = cards_for(start[0], start[2])
        env.unwrapped.dealer[0] = start[1]
        G = 0
        for s, a, r in reversed(rollout(env, start, pi[start], pi.get)):
            G += r
            N[s][a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s][a]
            pi[s] = Q[s].argmax()
    return Q


def logs_policy_action(env, episodes):
    pi, Q, N = first_policy(), {s: np.zeros(2) for s in STATES}, Counter()
    for _ in range(episodes):
        state, done, log = env.reset()[0], False, []
        while not done:
            action = pi[state] if log else env.action_space.sample()
            after, reward, done, _truncated, _info = env.step(action)
            log.append((state, pi[state], reward))
            state = after
        G = 0
        for s, a, r in reversed(log):
            G += r
            N[s, a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s, a]
            pi[s] = int(Q[s].argmax())
    return Q, pi


right, wrong = labellers("exploring-starts")
CASES = [
    right("random-first-action", random_first_action, "An ordinary deal; a nested dict after its policy."),
    right("cards-set", cards_set, "Cards set for all 280 states; arrays; an unseeded generator."),
    right("book-starts", book_starts, "Cards set for sums from 12; random ties; Q keyed by (state, action)."),
    right("random-values", random_values, "Random starting values; Q between counts and a policy."),
    right("old-gym", old_gym, "Old Gym with env.nA, sums over counts, discounted.", gamma=0.9),
    right(
        "player",
        lambda env, n: Player(0.05).train(env, n),
        "A class; an unstated constant step; ties hit; winnings first.",
    ),
    wrong("shared-counts", shared_counts, "Both actions share one count."),
    wrong("last-state-only", last_state_only, "A stray break: only the last state is updated."),
    wrong("overwritten", overwritten, "The last return overwrites the mean."),
    wrong(
        "discounted-reward",
        discounted_reward,
        "The discount is applied to the reward instead of G.",
        gamma=0.9,
    ),
    wrong(
        "stale-start", stale_start, "The dealt state is credited after the cards were replaced.", listed=False
    ),
    wrong(
        "no-random-action",
        no_random_action,
        "The first state is random, but its action is greedy.",
        listed=False,
    ),
    wrong(
        "logs-policy-action",
        logs_policy_action,
        "The policy's action is credited for the random first one.",
        listed=False,
    ),
]
