"""A homework-sized Monte Carlo agent on real Gymnasium, with bugs that can be planted in it."""

import random
from collections import defaultdict

import gymnasium

BUGS = {
    "actions-swapped": "actions-swapped",
    "ace-swapped": "ace-swapped",
    "ace-dropped": "ace-ignored",
    "ace-always-false": "ace-ignored",
    "returns-summed": "out-of-range",
    "reward-counted-twice": "out-of-range",
    "rewards-negated": "rewards-negated",
    "return-not-carried": "return-not-carried",
    "draws-lose": "draws-miscounted",
    "never-explores": "too-little-exploration",
}
"""Each fault that can be planted, and the finding that it should get."""


def train(
    lengths, seed=0, bug=None, epsilon=0.1, alpha=None, gamma=1.0, stick_on=None, start=0.0, natural=False
):
    """Yields the Q-table, as ``{state: {"stick": q, "hit": q}}``, after each of these numbers of episodes."""
    env = gymnasium.make("Blackjack-v1", sab=not natural, natural=natural).unwrapped
    env.reset(seed=seed)
    chance = random.Random(seed)
    q, counts = defaultdict(lambda: [start, start]), defaultdict(int)

    def choose(state):
        if stick_on:
            return int(state[0] < stick_on)
        if bug != "never-explores" and chance.random() < epsilon:
            return chance.randrange(2)
        return int(q[state][1] > q[state][0])

    for episode in range(1, max(lengths) + 1):
        steps, done, (observation, _) = [], False, env.reset()
        while not done:
            state = _state(observation, bug)
            action = choose(state)
            observation, reward, done, _, _ = env.step(action)
            steps.append((state, action, _reward(reward, done, bug)))
        total = 0.0
        for state, action, reward in reversed(steps):
            total = reward if bug == "return-not-carried" else gamma * total + reward
            counts[state, action] += 1
            step = (total - q[state][action]) * (alpha or 1 / counts[state, action])
            q[state][action] += total if bug == "returns-summed" else step
        if episode in lengths:
            names = ("hit", "stick") if bug == "actions-swapped" else ("stick", "hit")
            yield {state: dict(zip(names, values, strict=True)) for state, values in q.items()}


def _state(observation, bug):
    total, dealer, ace = observation
    flag = {"ace-swapped": (not ace,), "ace-dropped": (), "ace-always-false": (False,)}.get(bug, (bool(ace),))
    return (total, dealer, *flag)


def _reward(reward, done, bug):
    if bug == "draws-lose" and done and reward == 0:
        return -1.0
    return reward * {"rewards-negated": -1, "reward-counted-twice": 2}.get(bug, 1)
