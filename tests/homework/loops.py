"""The model-written programs, run as scripts under ``watch``."""

import random
from dataclasses import replace

import gymnasium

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
