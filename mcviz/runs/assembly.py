"""From a set-up, the engine's parts put together."""

from typing import cast

import numpy as np

from mcviz.engine.agent import PLAIN_AVERAGE, ActionValues, Agent, StateValues
from mcviz.engine.behaviour import Behaviour
from mcviz.engine.chance import keys_for
from mcviz.engine.learner import Learner
from mcviz.engine.tables import Tables
from mcviz.runs.setup import Setup, Visit
from mcviz.tasks.story import Episode


def agent_for(setup: Setup, tables: Tables) -> Agent:
    """It learns in its own copy of the tables."""
    method, (states, actions) = setup.method, setup.task.shape
    tables, own = tables.copy(), setup.own_behaviour()
    behaviour = Behaviour(
        policy=tables.pi if own is None else own.copy(),
        actions=tuple(range(actions)),
        first_epsilon=setup.epsilon or 0.0,
        decay_rate=setup.decay_rate,
        random_first_action=method.exploring_starts,
        learns=own is None and method.controls,
    )
    return Agent(
        Q=cast(ActionValues, tables.Q),
        V=cast(StateValues, tables.V),
        pi=tables.pi,
        behaviour=behaviour,
        gamma=setup.gamma,
        alpha=setup.alpha or PLAIN_AVERAGE,
        every_visit=setup.visit is Visit.EVERY,
        weighted=setup.weighted,
        tie_break=setup.first_policy().argmax(axis=1).astype(np.uint32),
        revisits=setup.task.revisits,
        first_seen=np.zeros((states, actions + 1), int),
        changed=np.zeros(1, np.uint64),
    )


def learner_for(setup: Setup, tables: Tables) -> Learner[Episode]:
    keys = keys_for(setup.seed)
    game = setup.task.game(setup.source, setup.beginnings, keys)
    return Learner(game, keys, agent_for(setup, tables), setup.method.learn, setup.method.timing)
