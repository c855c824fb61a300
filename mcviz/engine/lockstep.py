"""The fast loop, for every method whose updates can wait for the end of the episode.

Played one by one, episodes spend most of their time on mispredicted branches. So a block of them is played
ahead in lockstep, which needs no branch, and then learned from one at a time, in order. Once an update
changes the behaviour in a state, the later episodes that met it are played afresh. The result is exactly that
of playing and learning in turn.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcviz.common.arrays import Floats, Records
from mcviz.engine.agent import END, LONGEST_EPISODE, STEP, Agent, Learn, Steps, Timing
from mcviz.engine.behaviour import Behaviour, choose, epsilon_at
from mcviz.engine.chance import Keys, Word, word_for
from mcviz.engine.game import Dynamics
from mcviz.engine.jit import Compiled, Index, kernel, record_type
from mcviz.engine.parts import note_first_visits, state_bit
from mcviz.engine.watching import Watch, note_choice, note_end

_LANES = 128


class Lane:
    """An episode in progress."""

    word: Word
    """For its next choice of an action."""
    state: Index
    length: Index


class Block(NamedTuple):
    """Room for the episodes that are played ahead."""

    words: NDArray[np.uint64]
    """[main, side or actions; lane]"""
    epsilons: Floats
    lanes: Records
    seats: Records
    playing: NDArray[np.uint32]
    steps: Records
    """[lane, t]"""


def make_block(seat: type, room: int) -> Block:
    return Block(
        np.zeros((3, _LANES), Word),
        np.zeros(_LANES),
        np.zeros(_LANES, record_type(Lane)),
        np.zeros(_LANES, record_type(seat)),
        np.zeros(_LANES, np.uint32),
        np.zeros((_LANES, room), STEP),
    )


@kernel
def draw_words(keys: Keys, behaviour: Behaviour, first: int, count: int, block: Block) -> None:
    for i in range(count):
        block.words[0, i] = word_for(keys.main, first + i)
        block.words[1, i] = word_for(keys.side, first + i)
        block.words[2, i] = word_for(keys.actions, first + i)
    for i in range(count):
        block.epsilons[i] = epsilon_at(behaviour.first_epsilon, behaviour.decay_rate, first + i)


@kernel
def play_ahead(
    begin: Callable[..., int],
    respond: Callable[..., tuple[float, int]],
    rules: object,
    behaviour: Behaviour,
    block: Block,
    first: int,
    count: int,
) -> bool:
    """Play these lanes to the end. Returns False if an episode needs more room than the block has."""
    for n in range(count):
        i = np.uint32(first + n)
        block.lanes[i].state = begin(rules, block.seats[i], block.words[0, i], block.words[1, i])
        block.lanes[i].word = block.words[2, i]
        block.playing[n] = i
    for t in range(block.steps.shape[1]):
        for n in range(count):
            i = block.playing[n]
            lane, step = block.lanes[i], block.steps[i, t]
            step.state = lane.state
            step.action, step.chance, lane.word = choose(
                behaviour, block.epsilons[i], lane.state, t, lane.word
            )
        still_playing = np.uint64(0)
        for n in range(count):
            i = block.playing[n]
            lane, step = block.lanes[i], block.steps[i, t]
            step.reward, next_state = respond(rules, block.seats[i], t, step.state, step.action)
            lane.state, lane.length = next_state, t + 1
            block.playing[still_playing] = i
            still_playing += np.uint64(next_state != END)
        count = int(np.int64(still_playing))
        if count == 0:
            return True
    return bool(block.steps.shape[1] == LONGEST_EPISODE)


@kernel
def visits_any(episode: Steps, state_bits: Word) -> bool:
    visited = Word(0)
    for t in range(len(episode)):
        visited |= state_bit(episode[t].state)
    return bool(visited & state_bits)


@kernel
def learn_afterwards(learn: Learn, agent: Agent, episode: Steps) -> None:
    note_first_visits(agent, episode)
    learn(agent, episode)


def updates_can_wait(agent: Agent) -> bool:
    """Where no state comes twice, an update cannot change the rest of its episode, and none is cut off."""
    return not agent.revisits and len(agent.pi) <= LONGEST_EPISODE


@kernel
def learn_step_by_step(learn: Learn, agent: Agent, episode: Steps) -> None:
    last = len(episode) - 1
    for t in range(last):
        step, following = episode[t], episode[t + 1]
        learn(agent, step.state, step.action, step.reward, following.state, following.action)
    learn(agent, episode[last].state, episode[last].action, episode[last].reward, END, 0)


@cache
def lockstep_loop(
    dynamics: Dynamics, learn: Learn, timing: Timing, watching: bool
) -> Callable[[object, Block, Agent, Keys, int, int, int, Watch], int]:
    """Gives a function that trains until ``total`` episodes are done, or one needs more room."""
    begin, respond, traits = dynamics
    go_through = learn_afterwards if timing is Timing.AFTER_EPISODE else learn_step_by_step

    def train(
        rules: object, block: Block, agent: Agent, keys: Keys, first: int, done: int, total: int, watch: Watch
    ) -> int:
        behaviour = agent.behaviour
        while done < total:
            count = min(len(block.lanes), total - done)
            draw_words(keys, behaviour, first + done, count, block)
            if not play_ahead(begin, respond, rules, behaviour, block, 0, count):
                return done
            agent.changed[0] = 0
            for i in range(count):
                lane, steps = block.lanes[i], block.steps[i]
                changed = agent.changed[0]
                is_outdated = changed != 0 and behaviour.learns and visits_any(steps[: lane.length], changed)
                if is_outdated and not play_ahead(begin, respond, rules, behaviour, block, i, 1):
                    return done
                episode = steps[: lane.length]
                if watching:
                    agent.changed[0] = 0  # The note is about this episode alone.
                    for step in episode:
                        note_choice(watch, done, agent, step.state, step.action, step.chance)
                go_through(learn, agent, episode)
                if watching:
                    note_end(watch, done, agent, traits(rules, block.seats[i], episode[-1].action))
                    agent.changed[0] |= changed
                done += 1
        return done

    return Compiled(train, *dynamics, learn)
