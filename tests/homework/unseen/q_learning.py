"""Q-learning with an epsilon-greedy behaviour."""

import random
from collections import Counter, defaultdict

import numpy as np

from tests.homework.unseen.case import labellers


def explore(q_row, eps):
    if np.random.uniform() < eps:
        return np.random.randint(2)
    return int(np.argmax(q_row))


def experience(env, episodes, act):
    for _ in range(episodes):
        obs, _info = env.reset()
        finished = False
        while not finished:
            action = act(obs)
            next_obs, reward, terminated, truncated, _info = env.step(action)
            finished = terminated or truncated
            yield obs, action, reward, next_obs, terminated
            obs = next_obs


class TabularAgent:
    def __init__(self, env, learning_rate, discount):
        self.env, self.learning_rate, self.discount = env, learning_rate, discount
        self.q_values = defaultdict(lambda: np.zeros(env.action_space.n))
        self.eps, self.td_errors = 1.0, []

    def act(self, obs):
        return explore(self.q_values[obs], self.eps)

    def train(self, games):
        for s, a, r, s2, over in experience(self.env, games, self.act):
            error = r + self.discount * (not over) * self.q_values[s2].max() - self.q_values[s][a]
            self.q_values[s][a] += self.learning_rate * error
            self.td_errors.append(error)
            if over:
                self.eps = max(0.1, self.eps - 1 / 1500)
        return self.q_values, self.td_errors


def array_table(env, episodes, alpha=0.1, gamma=1.0, epsilon=0.2):
    Q = np.zeros((*(space.n for space in env.observation_space), env.action_space.n))
    for i in range(episodes):
        (p, d, u), _info = env.reset(seed=i)
        done = False
        while not done:
            a = explore(Q[p, d, u], epsilon)
            (p2, d2, u2), r, done, _truncated, _info = env.step(a)
            y = r if done else r + gamma * Q[p2, d2, u2].max()
            Q[p, d, u, a] += alpha * (y - Q[p, d, u, a])
            p, d, u = p2, d2, u2
    return Q


def flat_dict(env, episodes):
    q, n = defaultdict(float), Counter()

    def act(s):
        moves = random.sample([0, 1], 2)
        return moves[0] if random.random() < 0.1 else max(moves, key=lambda a: q[s, a])

    for s, a, r, s2, over in experience(env, episodes, act):
        n[s, a] += 1
        q[s, a] += (r + (0 if over else max(q[s2, 0], q[s2, 1])) - q[s, a]) / n[s, a]
    return q, n


def old_gym(env, num_episodes, alpha=0.5, discount_factor=1.0, epsilon=0.1):
    Q = defaultdict(lambda: [random.gauss(0, 0.05) for _ in range(env.nA)])
    for _ in range(num_episodes):
        state, done = env.reset(), False
        while not done:
            action = explore(Q[state], epsilon)
            successor, reward, done, _info = env.step(action)
            if not done:
                reward += discount_factor * max(Q[successor])
            Q[state][action] = (1 - alpha) * Q[state][action] + alpha * reward
            state = successor
    return {s: int(np.argmax(row)) for s, row in Q.items()}, Q


def offset_array(env, episodes, alpha=0.05):
    Q = np.zeros((18, 10, 2, 2), dtype=np.float32)

    def row(s):
        return Q[s[0] - 4, s[1] - 1, int(s[2])]

    for s, a, r, s2, over in experience(env, episodes, lambda s: explore(row(s), 0.1)):
        row(s)[a] += alpha * ((r if over else r + row(s2).max()) - row(s)[a])
    return Q


def really_sarsa(env, episodes, alpha=0.1, epsilon=0.2):
    Q = defaultdict(lambda: np.zeros(2))
    for _ in range(episodes):
        s, done = env.reset()[0], False
        a = explore(Q[s], epsilon)
        while not done:
            s2, r, done, _truncated, _info = env.step(a)
            best_next = explore(Q[s2], epsilon)
            Q[s][a] += alpha * (r + (0 if done else Q[s2][best_next]) - Q[s][a])
            s, a = s2, best_next
    return Q


def alpha_for_gamma(env, episodes, alpha=0.01, gamma=0.95):
    Q = np.zeros((32, 11, 2, 2))
    for s, a, r, s2, over in experience(env, episodes, lambda s: explore(Q[s], 0.1)):
        Q[s][a] += alpha * (r + alpha * (not over) * Q[s2].max() - Q[s][a])
    return Q


def masks_truncation(env, episodes, alpha=0.05, gamma=0.95):
    Q = defaultdict(lambda: np.zeros(2))
    for _ in range(episodes):
        obs, terminated, truncated = env.reset()[0], False, False
        while not (terminated or truncated):
            a = explore(Q[obs], 0.1)
            nxt, r, terminated, truncated, _info = env.step(a)
            Q[obs][a] += alpha * (r + gamma * (not truncated) * Q[nxt].max() - Q[obs][a])
            obs = nxt
    return Q


def argmax_for_max(env, episodes, alpha=0.1):
    Q = defaultdict(lambda: np.zeros(2))
    for s, a, r, s2, over in experience(env, episodes, lambda s: explore(Q[s], 0.1)):
        Q[s][a] += alpha * (r + (0 if over else np.argmax(Q[s2])) - Q[s][a])
    return Q


def discounted_error(env, episodes, alpha=0.1, gamma=0.9):
    Q = np.zeros((32, 11, 2, 2))
    for s, a, r, s2, over in experience(env, episodes, lambda s: explore(Q[s], 0.1)):
        best = 0 if over else Q[s2].max()
        Q[s][a] += alpha * (r + gamma * (best - Q[s][a]))
    return Q


right, wrong = labellers("q-learning")
CASES = [
    right(
        "agent",
        lambda env, n: TabularAgent(env, 0.01, 0.95).train(n),
        "A class; epsilon falls from 1 to 0.1; Q beside its errors.",
    ),
    right(
        "array-table",
        array_table,
        "An array sized from the spaces; a new seed for each reset.",
        alpha=0.1,
        gamma=1.0,
        epsilon=0.2,
    ),
    right("flat-dict", flat_dict, "Steps of 1/N; random ties; Q keyed by (state, action), beside counts."),
    right("old-gym", old_gym, "Old Gym; random starting values, drawn on first use; the policy first."),
    right("offset-array", offset_array, "A float32 array indexed from sum 4 and the ace.", listed=False),
    wrong("really-sarsa", really_sarsa, "The target is Sarsa's."),
    wrong(
        "alpha-for-gamma", alpha_for_gamma, "Alpha stands in gamma's place, which looks like a gamma near 0."
    ),
    wrong(
        "masks-truncation",
        masks_truncation,
        "It masks truncation, not termination, so it bootstraps past the end.",
    ),
    wrong(
        "argmax-for-max",
        argmax_for_max,
        "The target adds the best action's index, not its value.",
        listed=False,
    ),
    wrong(
        "discounted-error",
        discounted_error,
        "A misplaced bracket discounts Q(s, a) too.",
        listed=False,
        gamma=0.9,
    ),
]
