"""Off-policy Monte Carlo control by weighted importance sampling, from a 50/50 behaviour."""

import random
from collections import defaultdict

import numpy as np

from tests.homework.unseen.case import labellers

SHAPE = (22, 11, 2, 2)


def behave(env, seed=None):
    obs, _ = env.reset(seed=seed)
    episode = []
    while True:
        move = int(np.random.rand() < 0.5)
        new_obs, payoff, terminated, truncated, _ = env.step(move)
        episode.append((obs, move, payoff))
        obs = new_obs
        if terminated or truncated:
            return episode


def table():
    return defaultdict(lambda: np.zeros(2))


def textbook(env, episodes, gamma=1.0):
    Q, C, pi = table(), table(), {}
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for S, A, R in reversed(behave(env)):
            G = gamma * G + R
            C[S][A] += W
            Q[S][A] += (W / C[S][A]) * (G - Q[S][A])
            pi[S] = int(np.argmax(Q[S]))
            if pi[S] != A:
                break
            W /= 0.5
    return Q, pi


def sums_over_weights(env, episodes):
    top, bottom, Q = np.zeros(SHAPE), np.zeros(SHAPE), np.zeros(SHAPE)
    for i in range(episodes):
        g, w = 0, 1
        for s, a, r in behave(env, seed=5 if i == 0 else None)[::-1]:
            g += r
            top[s][a] += w * g
            bottom[s][a] += w
            Q[s][a] = top[s][a] / bottom[s][a]
            if Q[s].argmax() != a:
                break
            w *= 2
    return Q.argmax(axis=3), Q


def weight_first(env, episodes):
    Q, C = table(), table()
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            G, W = G + r, W / 0.5
            C[s][a] += W
            Q[s][a] += W * (G - Q[s][a]) / C[s][a]
            if a != np.argmax(Q[s]):
                break
    return Q


def random_values(env, episodes):
    Q, C = np.random.default_rng().standard_normal(SHAPE), np.zeros(SHAPE)
    for _ in range(episodes):
        episode = behave(env)
        t, G, W = len(episode) - 1, 0.0, 1.0
        while t >= 0 and W > 0:
            s, a, r = episode[t]
            G += r
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            W *= (Q[s].argmax() == a) / 0.5
            t -= 1
    return C, Q


def old_gym(env, num_episodes, discount_factor=0.95):
    Q = defaultdict(lambda: np.zeros(env.nA, dtype=np.float32))
    C = defaultdict(lambda: np.zeros(env.nA, dtype=np.float32))
    for _ in range(num_episodes):
        memory, state, done = [], env.reset(), False
        while not done:
            action = env.action_space.sample()
            state2, reward, done, _info = env.step(action)
            memory.insert(0, (state, action, reward))
            state = state2
        G, W = 0.0, 1.0
        for s, a, r in memory:
            G = discount_factor * G + r
            C[s][a] += W
            Q[s][a] += W / C[s][a] * (G - Q[s][a])
            if a != Q[s].argmax():
                break
            W *= env.nA
    return Q, lambda s: int(Q[s].argmax())


class Learner:
    def __init__(self, on_tie):
        self.on_tie = on_tie
        self.q, self.c = defaultdict(float), defaultdict(float)

    def greedy(self, s):
        gap = self.q[s, 1] - self.q[s, 0]
        return self.on_tie() if gap == 0 else int(gap > 0)

    def learn(self, env, games):
        for _ in range(games):
            g, w = 0.0, 1.0
            for s, a, r in reversed(behave(env)):
                g += r
                self.c[s, a] += w
                self.q[s, a] += w / self.c[s, a] * (g - self.q[s, a])
                if self.greedy(s) != a:
                    break
                w += w
        return self.q


def any_best_action(env, episodes):
    Q = defaultdict(lambda: {0: 0.0, 1: 0.0})
    seen, used = defaultdict(list), []
    for _ in range(episodes):
        G, k = 0, 0
        for s, a, r in reversed(behave(env)):
            G += r
            seen[s, a].append((G, 2**k))
            Q[s][a] = sum(g * w for g, w in seen[s, a]) / sum(w for _g, w in seen[s, a])
            k += 1
            if Q[s][a] < max(Q[s].values()):
                break
        used.append(k)
    return {"steps_used": used}, Q


def update(Q, C, s, a, G, W):
    C[s][a] += W
    Q[s][a] += W / C[s][a] * (G - Q[s][a])


def no_exit(env, episodes):
    Q, C, pi = table(), table(), {}
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            G += r
            update(Q, C, s, a, G, W)
            pi[s] = Q[s].argmax()
            W /= 0.5
    return Q, pi


def exit_first(env, episodes):
    Q, C = np.zeros(SHAPE), np.zeros(SHAPE)
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            if a != Q[s].argmax():
                break
            G += r
            update(Q, C, s, a, G, W)
            W *= 2
    return Q


def exit_inverted(env, episodes, gamma=1.0):
    Q, C = table(), table()
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in behave(env)[::-1]:
            G = gamma * G + r
            update(Q, C, s, a, G, W)
            if a == np.argmax(Q[s]):
                break
            W = W / 0.5
    return Q


def ratio_inverted(env, episodes):
    Q, C, b = np.zeros(SHAPE), np.zeros(SHAPE), [0.5, 0.5]
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            G += r
            update(Q, C, s, a, G, W)
            if a != np.argmax(Q[s]):
                break
            W *= b[a]
    return Q.argmax(-1), Q


def ratio_left_out(env, episodes, gamma=0.9):
    Q, C = table(), table()
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            G = r + gamma * G
            update(Q, C, s, a, G, W)
            if a != np.argmax(Q[s]):
                break
    return dict(Q)


def counts_visits(env, episodes):
    Q, C = defaultdict(lambda: {0: 0.0, 1: 0.0}), defaultdict(int)
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            G += r
            C[s, a] += 1
            Q[s][a] += W / C[s, a] * (G - Q[s][a])
            if a != max(Q[s], key=Q[s].get):
                break
            W *= 2
    return Q


def target_never_improves(env, episodes):
    Q, C = np.zeros(SHAPE), np.zeros(SHAPE)
    target = Q.argmax(axis=-1)
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            G += r
            update(Q, C, s, a, G, W)
            if a != target[s]:
                break
            W *= 2
    return Q


def continues(env, episodes):
    Q, C = table(), table()
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            G += r
            update(Q, C, s, a, G, W)
            if a != Q[s].argmax():
                continue
            W /= 0.5
    return Q


def weight_added(env, episodes):
    Q, C = table(), table()
    for _ in range(episodes):
        G, W = 0.0, 1.0
        for s, a, r in reversed(behave(env)):
            G += r
            update(Q, C, s, a, G, W)
            if a != Q[s].argmax():
                break
            W += 1 / 0.5
    return Q, C


right, wrong = labellers("off-policy-control")
CASES = [
    right("textbook", textbook, "The book's loop; Q beside its policy."),
    right(
        "sums-over-weights",
        sums_over_weights,
        "Sums over weights, which meet near ties; the first reset is seeded.",
    ),
    right("weight-first", weight_first, "W is multiplied before the update, which cancels under 50/50."),
    right("random-values", random_values, "Random starting values decide the exit; C comes first."),
    right("old-gym", old_gym, "Old Gym, float32 and an unstated discount."),
    right(
        "learner",
        lambda env, n: Learner(lambda: random.getrandbits(1)).learn(env, n),
        "A class with a flat dict; ties broken at random.",
    ),
    right("any-best-action", any_best_action, "Lists of weighted returns; a tie goes to the action played."),
    wrong("no-exit", no_exit, "There is no early exit."),
    wrong("exit-first", exit_first, "The exit comes before the update."),
    wrong("exit-inverted", exit_inverted, "It leaves on the greedy action."),
    wrong("ratio-inverted", ratio_inverted, "W is multiplied by b."),
    wrong("ratio-left-out", ratio_left_out, "W stays at 1.", gamma=0.9),
    wrong("counts-visits", counts_visits, "C counts visits instead of weights."),
    wrong(
        "target-never-improves", target_never_improves, "The target is computed once, from the empty table."
    ),
    wrong("continues", continues, "continue stands where break should.", listed=False),
    wrong("weight-added", weight_added, "The ratio is added to W.", listed=False),
]
