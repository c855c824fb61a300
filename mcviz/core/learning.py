"""Learning from whole episodes: the agent, and the backward pass that every source calls."""

from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from mcviz.core.behaviour import Behaviour
from mcviz.core.chance import Word
from mcviz.core.jit import Compiled, kernel
from mcviz.core.methods import Learning, Update, discounted, pass_ends, probability
from mcviz.core.setup import Setup
from mcviz.core.states import HIT
from mcviz.core.tables import Records, Tables, V


class Agent(NamedTuple):
    """Everything that the kernels need to act and to learn."""

    tables: Tables
    behaviour: Behaviour
    how: Learning


def make_agent(setup: Setup, tables: Tables) -> Agent:
    """An agent that learns in its own copy of the tables."""
    tables = tables.copy()
    own = setup.own_behaviour()
    behaviour = Behaviour(
        tables.policy if own is None else own.copy(),
        setup.epsilon or 0.0,
        setup.decay_rate,
        setup.kind.exploring_starts,
        own is None and setup.kind.controls,
    )
    how = Learning(
        setup.gamma,
        setup.alpha or 0.0,
        setup.visit == "every",
        setup.sampling != "ordinary",
        setup.first_policy().copy(),
    )
    return Agent(tables, behaviour, how)


class Mark(IntEnum):
    """What can be noticed about an episode, as bits."""

    VISITS_STATE = 1
    CHANGES_POLICY = 2
    EXPLORES = 4
    BUSTS = 8
    NATURAL = 16


NOTE = np.dtype([("marks", "i8"), ("v", "f8"), ("ratio", "f8")])
"""About one episode: its marks, the watched state's V after it, and its whole importance ratio."""


class Watch(NamedTuple):
    """Asks a source to write one note for each episode."""

    state: int
    notes: Records


NO_WATCH = Watch(0, np.zeros(0, NOTE))


@kernel
def state_bit(state: int) -> Word:
    """One of 64 bits, so that a word can stand for a set of states. Several states share each bit."""
    return Word(1) << (Word(state) & Word(63))


@kernel
def backward_pass(
    update: Update, agent: Agent, episode: Records, T: int, natural: bool, watch: Watch, row: int
) -> Word:
    """Learn from one finished episode of T steps. Returns the bits of the states whose policy changed."""
    policy = agent.tables.policy
    G, W, changed = 0.0, 1.0, Word(0)
    t: Any = np.uint64(T)  # Unsigned, which spares numba a test for negative indices.
    while True:
        t -= np.uint64(1)
        s = episode[t]["state"]
        choice = policy[s]
        G = discounted(agent.how, episode, t, G)
        W = update(agent.tables, agent.how, episode, t, G, W)
        changed |= state_bit(s) * Word(policy[s] != choice)
        if pass_ends(agent.how, t, W):
            return changed


@kernel
def watched_pass(
    update: Update, agent: Agent, episode: Records, T: int, natural: bool, watch: Watch, row: int
) -> Word:
    """The same, and write a note about the episode into that row of the watch."""
    marks = Mark.NATURAL.value * natural | Mark.BUSTS.value * (episode[T - 1]["action"] == HIT)
    ratio = 1.0
    for t in range(T):
        target_chance = probability(agent.tables.policy[episode[t]["state"]], episode[t]["action"])
        ratio *= target_chance / episode[t]["chance"]
        marks |= Mark.EXPLORES.value * (target_chance == 0)
        marks |= Mark.VISITS_STATE.value * (episode[t]["state"] == watch.state)
    changed = backward_pass(update, agent, episode, T, natural, watch, row)
    note = watch.notes[row]
    note["marks"] = marks | Mark.CHANGES_POLICY.value * (changed != 0)
    note["v"], note["ratio"] = agent.tables.cells[V, watch.state]["mean"], ratio
    return changed


@cache
def learner(update: Update, watching: bool) -> Compiled:
    """Learns from one episode that was played in Python."""
    learn = watched_pass if watching else backward_pass

    def learn_one(agent: Agent, episode: Records, T: int, natural: bool, watch: Watch, row: int) -> None:
        learn(update, agent, episode, T, natural, watch, row)

    return Compiled(learn_one, update, learn)
