"""Taking a note about each episode while training, for searches and figures."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Ints, Records
from mcviz.engine.agent import Agent
from mcviz.engine.jit import kernel, record_type


class Mark(IntEnum):
    """What can be noticed about an episode of any task, as bits. A task's own traits take those from 16."""

    VISITS_STATE = 1
    CHANGES_POLICY = 2
    EXPLORES = 4
    REVISITS = 8


class Note:
    marks: int
    v: float
    """The watched state's V after the episode."""
    ratio: float
    """The episode's whole importance ratio."""


class Watch(NamedTuple):
    state: int
    notes: Records
    """One for each episode."""
    last_met: Ints
    """For each state, the last note's row in which it came up."""


def make_watch(state: int, episodes: int, states: int) -> Watch:
    notes = np.zeros(episodes, record_type(Note))
    notes["ratio"] = 1
    return Watch(state, notes, np.full(states, -1))


NO_WATCH = make_watch(0, 0, 0)


@kernel
def note_choice(watch: Watch, row: int, agent: Agent, state: int, action: int, chance: float) -> None:
    note: Note = watch.notes[row]
    note.ratio *= agent.pi[state, action] / chance
    # Without branches, which a search would keep mispredicting.
    note.marks |= Mark.EXPLORES.value if agent.pi[state, action] == 0 else 0
    note.marks |= Mark.VISITS_STATE.value if state == watch.state else 0
    note.marks |= Mark.REVISITS.value if watch.last_met[state] == row else 0
    watch.last_met[state] = row


@kernel
def ignore_choice(watch: Watch, row: int, agent: Agent, state: int, action: int, chance: float) -> None:
    """In ``note_choice``'s place when nobody is watching."""


@kernel
def note_end(watch: Watch, row: int, agent: Agent, traits: int) -> None:
    note: Note = watch.notes[row]
    note.marks |= traits | (Mark.CHANGES_POLICY.value if agent.changed[0] else 0)
    note.v = agent.V[watch.state].value
