"""Off-policy prediction of stick-20 from a 50/50 behaviour."""

import random
from collections import Counter, defaultdict

import numpy as np

from tests.homework.unseen.case import labellers


def target(state):
    return 1 if state[0] < 20 else 0


def pi(action, state):
    return float(action == target(state))


def random_hand(env):
    hand, done = [], False
    state, _ = env.reset()
    while not done:
        action = random.choice((0, 1))
        landed, reward, done, _, _ = env.step(action)
        hand.append((state, action, reward))
        state = landed
    return hand


def weighted_q(env, episodes, gamma=1.0):
    Q, C = defaultdict(lambda: np.zeros(2)), defaultdict(lambda: np.zeros(2))
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(random_hand(env)):
            G = gamma * G + r
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            W *= pi(a, s) / 0.5
            if W == 0:
                break
    return Q


def weighted_v(env, episodes):
    top, bottom = np.zeros((22, 11, 2)), np.zeros((22, 11, 2))
    for _ in range(episodes):
        G, rho = 0.0, 1.0
        for s, a, r in reversed(random_hand(env)):
            G += r
            rho *= 2 * pi(a, s)
            top[s] += rho * G
            bottom[s] += rho
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom > 0)


def ordinary_v(env, episodes):
    scaled = defaultdict(list)
    for _ in range(episodes):
        hand = random_hand(env)
        for t, (state, _a, _r) in enumerate(hand):
            rho = np.prod([pi(a, s) / 0.5 for s, a, _r in hand[t:]])
            scaled[state].append(rho * sum(step[2] for step in hand[t:]))
    return {state: np.mean(xs) for state, xs in scaled.items()}


def ordinary_q(env, episodes, gamma=0.9):
    Q, N = np.zeros((32, 11, 2, 2), np.float32), np.zeros((32, 11, 2, 2), int)
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in random_hand(env)[::-1]:
            G = r + gamma * G
            N[s][a] += 1
            Q[s][a] += (W * G - Q[s][a]) / N[s][a]
            W = W * pi(a, s) / 0.5
    return Q, N


def old_gym(env, num_episodes, behaviour):
    V, C = defaultdict(float), defaultdict(float)
    for _ in range(num_episodes):
        stack, state, done = [], env.reset(), False
        while not done:
            action = np.random.choice(env.nA, p=behaviour)
            new_state, reward, done, _info = env.step(action)
            stack.append((state, action, reward, behaviour[action]))
            state = new_state
        G, W = 0, 1
        while stack and stack[-1][1] == target(stack[-1][0]):
            s, _a, r, b = stack.pop()
            G, W = G + r, W / b
            C[s] += W
            V[s] += (G - V[s]) * W / C[s]
    return C, V


class Estimator:
    def __init__(self):
        self.samples = defaultdict(lambda: defaultdict(list))

    def feed(self, hands):
        for hand in hands:
            g, w = 0, 1
            for s, a, r in reversed(hand):
                g += r
                self.samples[s][a].append((g, w))
                if a != target(s):
                    break
                w *= 2
        return self

    def table(self):
        return {
            s: {a: sum(g * w for g, w in xs) / sum(w for _, w in xs) for a, xs in row.items()}
            for s, row in self.samples.items()
        }


def ratio_inverted(env, episodes):
    V, C = defaultdict(float), defaultdict(float)
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(random_hand(env)):
            if pi(a, s) == 0:
                break
            G += r
            W *= 0.5 / pi(a, s)
            C[s] += W
            V[s] += W / C[s] * (G - V[s])
    return V


def ratio_left_out(env, episodes):
    total, n = Counter(), Counter()
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(random_hand(env)):
            G += r
            W *= pi(a, s) / 0.5
            total[s] += G
            n[s] += 1
    return {s: total[s] / n[s] for s in n}


def counts_visits(env, episodes):
    Q, C = np.zeros((22, 11, 2, 2)), np.zeros((22, 11, 2, 2))
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(random_hand(env)):
            G += r
            C[s][a] += 1
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            if a != target(s):
                break
            W *= 2
    return Q


def v_ratio_starts_late(env, episodes):
    scaled = defaultdict(list)
    for _ in range(episodes):
        hand = random_hand(env)
        for t in range(len(hand)):
            rho = np.prod([2 * pi(a, s) for s, a, _r in hand[t + 1 :]])
            scaled[hand[t][0]].append(rho * hand[-1][2])
    return {s: sum(xs) / len(xs) for s, xs in scaled.items()}


def ordinary_drops_zeros(env, episodes):
    V, N = np.zeros((32, 11, 2)), np.zeros((32, 11, 2))
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(random_hand(env)):
            G += r
            W *= pi(a, s) / 0.5
            if W == 0:
                break
            N[s] += 1
            V[s] += (W * G - V[s]) / N[s]
    return V


def whole_episode_ratio(env, episodes):
    top, bottom = Counter(), Counter()
    for _ in range(episodes):
        hand = random_hand(env)
        ratios = [pi(a, s) / 0.5 for s, a, _r in hand]
        for t, (s, _a, _r) in enumerate(hand):
            rho = np.prod(ratios)
            top[s] += rho * sum(step[2] for step in hand[t:])
            bottom[s] += rho
    return {s: top[s] / bottom[s] for s in bottom if bottom[s] > 0}


right, wrong = labellers("off-policy-prediction")
CASES = [
    right("weighted-q", weighted_q, "The book's incremental weighted Q."),
    right("weighted-v", weighted_v, "Weighted V as a ratio of two arrays.", sampling="weighted"),
    right("ordinary-v", ordinary_v, "Ordinary V from lists, with a forward loop.", sampling="ordinary"),
    right(
        "ordinary-q",
        ordinary_q,
        "Ordinary discounted Q in float32, beside counts.",
        sampling="ordinary",
        gamma=0.9,
    ),
    right("old-gym", lambda env, n: old_gym(env, n, [0.5, 0.5]), "Old Gym; weighted V after its weights."),
    right(
        "estimator",
        lambda env, n: Estimator().feed(random_hand(env) for _ in range(n)).table(),
        "A class fed by a generator; weighted Q as a sparse nested dict.",
    ),
    wrong("ratio-inverted", ratio_inverted, "The ratio is b / pi."),
    wrong("ratio-left-out", ratio_left_out, "The ratio is computed and never used.", sampling="ordinary"),
    wrong("counts-visits", counts_visits, "C counts visits instead of weights.", sampling="weighted"),
    wrong(
        "v-ratio-starts-late",
        v_ratio_starts_late,
        "The ratio for V leaves out step t.",
        listed=False,
        sampling="ordinary",
    ),
    wrong(
        "ordinary-drops-zeros",
        ordinary_drops_zeros,
        "Ordinary sampling does not count visits of weight 0.",
        listed=False,
        sampling="ordinary",
    ),
    wrong(
        "whole-episode-ratio",
        whole_episode_ratio,
        "Every state is weighted by the whole episode's ratio.",
        listed=False,
    ),
]
