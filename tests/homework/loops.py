"""The model-written programs, run as scripts under ``watch``."""

import random
from collections import defaultdict
from dataclasses import replace

import gymnasium
import numpy as np

import mcviz
from tests.homework.programs import _Run


def blackjack(seed=0, **rules):
    random.seed(seed)
    env = gymnasium.make("Blackjack-v1", **rules)
    env.reset(seed=seed)
    return env


def loop_of(program, episodes, seed=0, named=True, **options):
    """Not yet begun. It has ``env``, ``table.data`` and ``go``."""
    loop = _Run(replace(program, old_gym=False), blackjack(seed), episodes)
    method, options = (program.method, program.options | options) if named else (None, options)
    loop.env = mcviz.watch(loop.env, loop.table.data, method, **{"window": False} | options)
    return loop


def watched(program, episodes, seed=0, **options):
    loop = loop_of(program, episodes, seed, **options)
    loop.go()
    return loop.env


class Learner:
    """On-policy control that can be played a stretch at a time."""

    def __init__(self, Q=None, watched_table=None, epsilon=0.2, **options):
        self.Q = defaultdict(lambda: np.zeros(2)) if Q is None else Q
        self.N, self.verdicts, self.hands = defaultdict(int), [], []
        table = self.Q if watched_table is None else watched_table
        self.env = mcviz.watch(
            blackjack(), table, "on-policy", epsilon=epsilon, **{"window": False} | options
        )

    def play(self, hands, learns=True, step=None, policy=None, gamma=1, avoiding=None, before_update=None):
        for _ in range(hands):
            state, steps, done = self.env.reset()[0], [], False
            while state == avoiding:
                state = self.env.reset()[0]
            while not done:
                explores = learns and random.random() < 0.2
                action = random.randrange(2) if explores else int(np.argmax(self.Q[state]))
                steps.append((state, policy(state) if policy else action))
                state, G, done, _, _ = self.env.step(steps[-1][1])
            self.hands.append((list(self.env.unwrapped.player), list(self.env.unwrapped.dealer), steps, G))
            if before_update:
                before_update()
            for s, a in reversed(steps if learns else []):
                self.N[s, a] += 1
                self.Q[s][a] += (step(s, a) if step else 1 / self.N[s, a]) * (G - self.Q[s][a])
                G *= gamma

    def as_array(self):
        return np.array([self.Q.get(state, (0, 0)) for state in mcviz.STATES])
