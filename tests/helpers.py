"""Small builders that several test files use."""

import subprocess
import sys

import numpy as np

from mcviz.core.learning import NO_WATCH, learner, make_agent
from mcviz.core.setup import make_setup
from mcviz.core.states import INDEX
from mcviz.core.tables import STEP, blank_tables


def new_agent(setup):
    return make_agent(setup, blank_tables(setup.first_policy()))


def learned_from(episodes, method, **options):
    """The tables after compiled updates on episodes given as lists of (state, action, b, reward)."""
    setup = make_setup(method, **options)
    agent = new_agent(setup)
    for episode in episodes:
        steps = np.array([(INDEX[state], *rest) for state, *rest in episode], STEP)
        learner(setup.kind.update, False)(agent, steps, len(steps), False, NO_WATCH, 0)
    return agent.tables


def run_mcviz(*arguments, **options):
    command = [sys.executable, "-m", "mcviz", *map(str, arguments)]
    usual = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.run(command, timeout=120, check=False, **usual | options)
