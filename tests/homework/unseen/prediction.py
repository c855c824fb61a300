"""Monte Carlo prediction of a fixed policy."""

from collections import Counter, defaultdict

import numpy as np

from tests.homework.unseen.case import labellers


def stick_on_20(obs):
    return 0 if obs[0] >= 20 else 1


def play(env, policy, seed=None):
    trajectory = []
    obs, _ = env.reset(seed=seed)
    while True:
        action = policy(obs)
        following, reward, terminated, truncated, _ = env.step(action)
        trajectory.append((obs, action, reward))
        if terminated or truncated:
            return trajectory
        obs = following


def lists_of_returns(env, num_episodes):
    returns = defaultdict(list)
    for _ in range(num_episodes):
        episode = play(env, stick_on_20)
        states = [step[0] for step in episode]
        G = 0
        for t in range(len(episode) - 1, -1, -1):
            G += episode[t][2]
            if states[t] not in states[:t]:
                returns[states[t]].append(G)
    return {s: np.mean(gs) for s, gs in returns.items()}


def old_gym_tails(policy, env, num_episodes, discount_factor=1.0):
    total, seen, V = defaultdict(float), defaultdict(float), defaultdict(float)
    for _ in range(num_episodes):
        states, rewards = [], []
        state = env.reset()
        for _step in range(100):
            states.append(state)
            state, reward, done, _info = env.step(policy(state))
            rewards.append(reward)
            if done:
                break
        for s in set(states):
            tail = rewards[states.index(s) :]
            total[s] += sum(r * discount_factor**k for k, r in enumerate(tail))
            seen[s] += 1.0
            V[s] = total[s] / seen[s]
    return V


def single_precision(env, n):
    values = np.zeros((32, 11, 2), dtype=np.float32)
    visits = np.zeros((32, 11, 2), dtype=np.int64)
    for i in range(n):
        ret = np.float32(0)
        for (player, dealer, ace), _, r in play(env, stick_on_20, seed=1000 + i)[::-1]:
            ret += np.float32(r)
            cell = player, dealer, int(ace)
            visits[cell] += 1
            values[cell] += (ret - values[cell]) / np.float32(visits[cell])
    return visits, values


def dealer_rule(env, episodes, gamma=0.9):
    V, N = {}, Counter()
    for _ in range(episodes):
        G = 0.0
        for s, _a, r in reversed(play(env, lambda obs: int(obs[0] < 17))):
            G = r + gamma * G
            N[s] += 1
            V[s] = V.get(s, 0.0) + (G - V.get(s, 0.0)) / N[s]
    return V


def action_values(env, episodes, policy=stick_on_20, gamma=1.0):
    sums = defaultdict(lambda: np.zeros(env.action_space.n))
    N = defaultdict(lambda: np.zeros(env.action_space.n))
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    for _ in range(episodes):
        states, actions, rewards = zip(*play(env, policy), strict=True)
        powers = gamma ** np.arange(len(rewards))
        for i, (s, a) in enumerate(zip(states, actions, strict=True)):
            sums[s][a] += np.dot(rewards[i:], powers[: len(rewards) - i])
            N[s][a] += 1
            Q[s][a] = sums[s][a] / N[s][a]
    return Q


class Evaluator:
    def __init__(self, env, decay):
        self.env, self.decay = env, decay
        self.table, self.n, self.lengths = defaultdict(float), Counter(), []

    def hands(self, how_many):
        for _ in range(how_many):
            yield play(self.env, stick_on_20)

    def fit(self, how_many):
        for hand in self.hands(how_many):
            self.lengths.append(len(hand))
            g = 0.0
            while hand:
                s, _, r = hand.pop()
                g = self.decay * g + r
                self.n[s] += 1
                self.table[s] = (self.table[s] * (self.n[s] - 1) + g) / self.n[s]
        return self.table, {"episode_lengths": self.lengths}


def constant_step(env, episodes, alpha=0.02):
    V = defaultdict(float)
    for _ in range(episodes):
        G = 0.0
        for s, _a, r in reversed(play(env, stick_on_20)):
            G += r
            V[s] = (1 - alpha) * V[s] + alpha * G
    return dict(V)


def book_grid(env, episodes):
    won, played = np.zeros((10, 10, 2)), np.zeros((10, 10, 2))
    for _ in range(episodes):
        hand = play(env, stick_on_20)
        for t, ((total, showing, ace), _a, _r) in enumerate(hand):
            if total >= 12:
                won[total - 12, showing - 1, int(ace)] += sum(step[2] for step in hand[t:])
                played[total - 12, showing - 1, int(ace)] += 1
    return won / np.maximum(played, 1)


def next_state(env, episodes):
    returns = defaultdict(list)
    for _ in range(episodes):
        obs, _info = env.reset()
        history, done = [], False
        while not done:
            obs, reward, done, _truncated, _info = env.step(stick_on_20(obs))
            history.append((obs, reward))
        G = 0
        for s, r in reversed(history):
            G += r
            returns[s].append(G)
    return {s: sum(g) / len(g) for s, g in returns.items()}


def counts_from_one(env, episodes):
    total = np.zeros((22, 11, 2))
    count = np.ones((22, 11, 2))
    for _ in range(episodes):
        G = 0.0
        for (p, d, ace), _a, r in reversed(play(env, stick_on_20)):
            G += r
            total[p, d, int(ace)] += G
            count[p, d, int(ace)] += 1
    return total / np.maximum(count, 1)


def first_state_only(env, episodes):
    V, N = defaultdict(float), defaultdict(int)
    for _ in range(episodes):
        G = 0.0
        for state, _a, reward in reversed(play(env, stick_on_20)):  # noqa: B007
            G += reward
        N[state] += 1
        V[state] += (G - V[state]) / N[state]
    return V, N


def summed_forwards(env, episodes, gamma=1.0):
    returns = {}
    for _ in range(episodes):
        G = 0
        for s, _a, r in play(env, stick_on_20):
            G = gamma * G + r
            returns.setdefault(s, []).append(G)
    return {s: float(np.mean(returns[s])) for s in returns}


def visit_test_includes_t(env, episodes):
    V, N = np.zeros((32, 11, 2)), np.zeros((32, 11, 2))
    for _ in range(episodes):
        episode = play(env, stick_on_20)
        cells = [(s[0], s[1], int(s[2])) for s, _a, _r in episode]
        G = 0
        for t in reversed(range(len(episode))):
            G += episode[t][2]
            if cells[t] not in cells[: t + 1]:
                N[cells[t]] += 1
                V[cells[t]] += (G - V[cells[t]]) / N[cells[t]]
    return V


def hits_on_20(env, episodes):
    return old_gym_tails(lambda s: 0 if s[0] > 20 else 1, env, episodes)


def hits_soft_17(env, episodes):
    def strategy(obs):
        return int(obs[0] < 17 or (obs[0] == 17 and obs[2]))

    sums, counts = Counter(), Counter()
    for _ in range(episodes):
        hand = play(env, strategy)
        for i, step in enumerate(hand):
            sums[step[0]] += sum(later[2] for later in hand[i:])
            counts[step[0]] += 1
    return {s: sums[s] / counts[s] for s in counts}


def same_seed(env, episodes):
    V, N = defaultdict(float), Counter()
    for _ in range(episodes):
        G = 0.0
        for s, _a, r in reversed(play(env, stick_on_20, seed=42)):
            G += r
            N[s] += 1
            V[s] += (G - V[s]) / N[s]
    return V


def draws_lose(env, episodes):
    outcomes = defaultdict(list)
    for _ in range(episodes):
        hand = play(env, stick_on_20)
        result = 1 if hand[-1][2] > 0 else -1
        for s, _a, _r in hand:
            outcomes[s].append(result)
    return {s: np.average(results) for s, results in outcomes.items()}


def divided_by_episode(env, episodes):
    V, visits = defaultdict(float), Counter()
    for k in range(1, episodes + 1):
        G = 0.0
        for s, _a, r in reversed(play(env, stick_on_20)):
            G += r
            visits[s] += 1
            V[s] += (G - V[s]) / k
    return V, visits


right, wrong = labellers("prediction")
CASES = [
    right("lists-of-returns", lists_of_returns, "First-visit means of lists of returns."),
    right(
        "old-gym-tails",
        lambda env, n: old_gym_tails(stick_on_20, env, n),
        "Old Gym, sums over counts, each tail summed, behind a lambda.",
    ),
    right(
        "single-precision", single_precision, "A float32 array after its counts; a new seed for each reset."
    ),
    right("dealer-rule", dealer_rule, "Discounted values of stick-17.", policy="stick-17", gamma=0.9),
    right("action-values", action_values, "Q as a dict of arrays; policy and gamma have defaults."),
    right(
        "evaluator",
        lambda env, n: Evaluator(env, 0.95).fit(n),
        "A class with a generator, an unstated discount, and statistics.",
    ),
    right("constant-step", constant_step, "A constant step size.", alpha=0.02),
    right(
        "book-grid", book_grid, "Only the book's 200 states, indexed from sum 12 and the ace.", listed=False
    ),
    wrong("next-state", next_state, "The next state is credited."),
    wrong("counts-from-one", counts_from_one, "Counts start at 1."),
    wrong(
        "first-state-only", first_state_only, "The update is outside the loop: only the first state learns."
    ),
    wrong("summed-forwards", summed_forwards, "G is summed forwards."),
    wrong(
        "visit-test-includes-t",
        visit_test_includes_t,
        "The first-visit test includes t, so nothing is learned.",
    ),
    wrong("hits-on-20", hits_on_20, "It sticks on 21 only."),
    wrong("hits-soft-17", hits_soft_17, "It hits soft 17, where the named policy sticks.", policy="stick-17"),
    wrong("same-seed", same_seed, "Every reset has the same seed, so one hand is replayed.", listed=False),
    wrong("draws-lose", draws_lose, "A draw is scored as a loss.", listed=False),
    wrong(
        "divided-by-episode",
        divided_by_episode,
        "The mean divides by the episode number, not the visits.",
        listed=False,
    ),
]
