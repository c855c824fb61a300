"""On-policy Monte Carlo control with an epsilon-greedy policy."""

import random
from collections import Counter, defaultdict, namedtuple
from itertools import product

import numpy as np

from tests.homework.unseen.case import labellers

Step = namedtuple("Step", "state action reward")


def steps(env, act):
    state, _ = env.reset()
    over = False
    while not over:
        action = int(act(state))
        successor, reward, terminated, truncated, _ = env.step(action)
        yield Step(state, action, reward)
        state, over = successor, terminated or truncated


def with_returns(episode, gamma=1.0):
    G = 0.0
    for state, action, reward in reversed(list(episode)):
        G = gamma * G + reward
        yield state, action, G


def eps_greedy(row, eps):
    return random.randrange(2) if random.random() < eps else int(np.argmax(row))


def soft_table(env, episodes, epsilon=0.1, gamma=1.0):
    pi = defaultdict(lambda: [0.5, 0.5])
    Q, returns = defaultdict(lambda: {0: 0.0, 1: 0.0}), defaultdict(list)
    for _ in range(episodes):
        episode = list(steps(env, lambda s: random.choices([0, 1], pi[s])[0]))
        G = 0
        for t in reversed(range(len(episode))):
            s, a, r = episode[t]
            G = gamma * G + r
            if (s, a) not in [earlier[:2] for earlier in episode[:t]]:
                returns[s, a].append(G)
                Q[s][a] = np.mean(returns[s, a])
                best = random.choice([b for b in Q[s] if Q[s][b] == max(Q[s].values())])
                pi[s] = [epsilon / 2 + (1 - epsilon) * (b == best) for b in (0, 1)]
    return pi, Q


def old_gym_closure(env, num_episodes, discount_factor=1.0, epsilon=0.1):
    Q = defaultdict(lambda: np.zeros(env.action_space.n))
    sums, counts = defaultdict(float), defaultdict(float)

    def probabilities(observation):
        p = np.full(env.nA, epsilon / env.nA)
        p[Q[observation].argmax()] += 1 - epsilon
        return p

    for _ in range(num_episodes):
        pairs, rewards, state, done = [], [], env.reset(), False
        while not done:
            action = np.random.choice(env.nA, p=probabilities(state))
            pairs.append((state, action))
            state, reward, done, _info = env.step(action)
            rewards.append(reward)
        for s, a in set(pairs):
            tail = rewards[pairs.index((s, a)) :]
            sums[s, a] += sum(discount_factor**i * r for i, r in enumerate(tail))
            counts[s, a] += 1
            Q[s][a] = sums[s, a] / counts[s, a]
    return Q, probabilities


def decaying_constant_step(env, episodes, alpha=0.03, eps_min=0.05):
    Q, eps = defaultdict(lambda: np.zeros(2)), 1.0
    for _ in range(episodes):
        eps = max(eps * 0.998, eps_min)
        for s, a, G in with_returns(steps(env, lambda s, eps=eps: eps_greedy(Q[s], eps))):
            Q[s][a] += alpha * (G - Q[s][a])
    return {s: int(row.argmax()) for s, row in Q.items()}, Q


def per_state_schedule(env, episodes):
    Q = np.zeros((22, 11, 2, 2), dtype=np.float32)
    N = np.zeros((22, 11, 2, 2), dtype=np.float32)
    for _ in range(episodes):
        for s, a, G in with_returns(steps(env, lambda s: eps_greedy(Q[s], 2 / (4 + N[s].sum())))):
            N[s][a] += 1
            Q[s][a] += (G - Q[s][a]) / N[s][a]
    return Q, N


class Agent:
    def __init__(self, env, explore, discount):
        self.env, self.explore, self.discount = env, explore, discount
        self.rng = np.random.default_rng()
        self.q = defaultdict(lambda: self.rng.normal(0, 0.01, 2))
        self.n = Counter()

    def act(self, state):
        row = self.q[state]
        return self.env.action_space.sample() if self.rng.random() < self.explore else row.argmax()

    def run(self, games):
        self.env.reset(seed=2024)
        for _ in range(games):
            for s, a, g in with_returns(steps(self.env, self.act), self.discount):
                self.n[s, a] += 1
                self.q[s][a] += (g - self.q[s][a]) / self.n[s, a]
        return self


def polynomial_decay(env, episodes):
    q, n = {}, {}
    for k in range(1, episodes + 1):

        def act(s, k=k):
            return eps_greedy([q.get((s, 0), 0), q.get((s, 1), 0)], k**-0.25)

        for s, a, g in with_returns(steps(env, act)):
            n[s, a] = n.get((s, a), 0) + 1
            old = q.get((s, a), 0)
            q[s, a] = old + (g - old) / n[s, a]
    return n, q


def optimistic(env, episodes, epsilon=0.2, alpha=0.1):
    Q = np.ones((32, 11, 2, 2))

    def act(s):
        greedy = int(Q[s][1] >= Q[s][0])
        return 1 - greedy if random.random() < epsilon / 2 else greedy

    for _ in range(episodes):
        for s, a, G in with_returns(steps(env, act)):
            Q[s][a] += alpha * (G - Q[s][a])
    return Q


def average_into(Q, N, episode):
    for s, a, G in with_returns(episode):
        N[s, a] += 1
        Q[s][a] += (G - Q[s][a]) / N[s, a]


def inverted_test(env, episodes, epsilon=0.1):
    Q, N = defaultdict(lambda: np.zeros(2)), Counter()

    def act(s):
        if np.random.rand() > epsilon:
            return env.action_space.sample()
        return np.argmax(Q[s])

    for _ in range(episodes):
        average_into(Q, N, steps(env, act))
    return Q


def argmin(env, episodes, epsilon=0.1):
    Q, N = np.zeros((22, 11, 2, 2)), Counter()

    def act(s):
        p = np.full(2, epsilon / 2)
        p[np.argmin(Q[s])] += 1 - epsilon
        return np.random.choice(2, p=p)

    for _ in range(episodes):
        average_into(Q, N, steps(env, act))
    return Q


def never_improves(env, episodes, epsilon=0.1):
    Q, N, policy = defaultdict(lambda: [0.0, 0.0]), Counter(), {}

    def act(s):
        greedy = policy.get(s, int(s[0] < 20))
        return random.randrange(2) if random.random() < epsilon else greedy

    for _ in range(episodes):
        average_into(Q, N, steps(env, act))
    for s in Q:
        policy[s] = int(np.argmax(Q[s]))
    return Q, policy


def never_explores(env, episodes, epsilon=0.1):
    Q, N = defaultdict(lambda: np.zeros(2)), Counter()

    def act(s):
        action = np.argmax(Q[s])
        if np.random.rand() < epsilon:
            action = (action + np.random.randint(0, 1)) % 2
        return action

    for _ in range(episodes):
        average_into(Q, N, steps(env, act))
    return Q


def both_actions(env, episodes):
    Q, N = np.zeros((22, 11, 2, 2)), np.zeros((22, 11, 2, 2))
    for _ in range(episodes):
        for s, _a, G in with_returns(steps(env, lambda s: eps_greedy(Q[s], 0.15))):
            N[s] += 1
            Q[s] += (G - Q[s]) / N[s]
    return Q


def counts_reset(env, episodes):
    Q = defaultdict(lambda: [0.0, 0.0])
    for _ in range(episodes):
        N = Counter()
        average_into(Q, N, steps(env, lambda s: eps_greedy(Q[s], 0.1)))
    return Q


def missing_brackets(env, episodes):
    Q, N = defaultdict(lambda: np.zeros(2)), Counter()
    for _ in range(episodes):
        for s, a, G in with_returns(steps(env, lambda s: eps_greedy(Q[s], 0.1))):
            N[s, a] += 1
            Q[s][a] += G - Q[s][a] / N[s, a]
    return Q


def aliased_ace(env, episodes):
    Q, N = {}, Counter()
    for total, showing in product(range(4, 22), range(1, 11)):
        Q[total, showing, False] = Q[total, showing, True] = [0.0, 0.0]
    for _ in range(episodes):
        average_into(Q, N, steps(env, lambda s: eps_greedy(Q[s], 0.1)))
    return Q


def explores_twice_as_often(env, episodes, epsilon=0.2):
    Q, N = defaultdict(lambda: np.zeros(2)), Counter()

    def act(s):
        p = np.full(2, epsilon)
        p[Q[s].argmax()] = 1 - p[0]
        return np.random.choice(2, p=p)

    for _ in range(episodes):
        average_into(Q, N, steps(env, act))
    return Q


right, wrong = labellers("on-policy")
CASES = [
    right("soft-table", soft_table, "A table of probabilities, uniform at first, before a nested dict."),
    right(
        "old-gym-closure", old_gym_closure, "Old Gym; tails summed; Q beside a policy function.", epsilon=0.1
    ),
    right(
        "decaying-constant-step", decaying_constant_step, "Epsilon decays from 1 to 0.05; a constant step."
    ),
    right(
        "per-state-schedule", per_state_schedule, "Epsilon falls with a state's visits; float32 Q and counts."
    ),
    right(
        "agent",
        lambda env, n: Agent(env, 0.25, 0.8).run(n).q,
        "A class; random starting values; one seeded reset before play.",
    ),
    right("polynomial-decay", polynomial_decay, "Polynomial decay; flat dicts, the counts first."),
    right(
        "optimistic", optimistic, "Values start at 1; the other action has epsilon/2.", epsilon=0.2, alpha=0.1
    ),
    wrong("inverted-test", inverted_test, "The epsilon test is inverted."),
    wrong("argmin", argmin, "The worst action is favoured."),
    wrong("never-improves", never_improves, "The policy is improved only after the last episode."),
    wrong("never-explores", never_explores, "randint(0, 1) is always 0, so it never explores."),
    wrong("both-actions", both_actions, "The action index is missing, so both actions are updated."),
    wrong("counts-reset", counts_reset, "The counts are reset each episode."),
    wrong("missing-brackets", missing_brackets, "Q += G - Q / N, without brackets.", listed=False),
    wrong("aliased-ace", aliased_ace, "Soft and hard hands share one list of values.", listed=False),
    wrong(
        "explores-twice-as-often",
        explores_twice_as_often,
        "The other action has epsilon, not epsilon/2.",
        listed=False,
        epsilon=0.2,
    ),
]
