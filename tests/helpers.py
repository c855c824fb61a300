"""Small builders that several test files use."""

import subprocess
import sys

import numpy as np

from mcviz.engine.agent import END, STEP, Timing
from mcviz.engine.learner import compiled_method
from mcviz.runs.assembly import agent_for
from mcviz.runs.history import History
from mcviz.runs.policies import custom_policy
from mcviz.runs.validation import make_setup
from mcviz.tasks.blackjack.states import INDEX, both_ways


def learned_from(episodes, method, **options):
    """The tables after compiled updates on episodes given as lists of (state, action, b, reward).

    The states are Blackjack's, but may come up again and pay anything.
    """
    setup = make_setup(method, **options)
    agent = agent_for(setup, History.begin(setup).latest.tables)._replace(revisits=True)
    learn = compiled_method(setup.method.learn, setup.method.timing)
    for episode in episodes:
        steps = [(INDEX[state], action, float(reward), chance) for state, action, chance, reward in episode]
        if setup.method.timing is Timing.AFTER_EPISODE:
            learn(agent, np.array(steps, STEP))
        else:
            for step, following in zip(steps, [*steps[1:], (END, 0)], strict=True):
                learn(agent, *step[:3], *following[:2])
    return agent.tables


def custom(name, hit):
    return custom_policy(name, both_ways(np.array(hit)))


def run_mcviz(*arguments, **options):
    command = [sys.executable, "-m", "mcviz", *map(str, arguments)]
    usual = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.run(command, timeout=120, check=False, **usual | options)
