"""The compiled training loop, for any game given as two kernels.

Played one by one, episodes spend most of their time on mispredicted branches. So a block of them is played
ahead in lockstep, which needs no branch, and then learned from one at a time, in order. Once an update
changes the behaviour in a state, the later episodes that met it are played afresh. The result is exactly that
of playing and learning in turn.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcviz.core.behaviour import Behaviour, act, epsilon_at
from mcviz.core.chance import Keys, Word, word_for
from mcviz.core.jit import Compiled, kernel
from mcviz.core.learning import NO_WATCH, Agent, Watch, backward_pass, state_bit, watched_pass
from mcviz.core.methods import Update
from mcviz.core.states import Floats
from mcviz.core.tables import STEP, Record, Records

SEAT = np.dtype(
    [
        ("draws", "u8"),
        ("actions", "u8"),
        ("state", "u2"),
        ("natural", "u1"),
        ("dealer", "u1"),
        ("length", "u4"),
    ]
)
"""An episode in progress: the words for its next draws and actions, its state, and what the game hides."""

Begin = Callable[[Any, Word, Word, Record], None]
"""(game, player's word, dealer's word, seat): set the seat up for a new episode."""
Respond = Callable[[Any, Record, int, Record], bool]
"""(game, seat, t, step): carry out the step's action, write its reward, and say whether play goes on."""

_SEATS = 128


class Block(NamedTuple):
    """Room for the episodes that are played ahead."""

    words: NDArray[np.uint64]
    """[player, dealer or actions; seat]"""
    epsilons: Floats
    seats: Records
    playing: NDArray[np.uint32]
    steps: Records
    """[seat, t]"""


def make_block(seats: int, longest: int) -> Block:
    return Block(
        np.zeros((3, seats), Word),
        np.zeros(seats),
        np.zeros(seats, SEAT),
        np.zeros(seats, np.uint32),
        np.zeros((seats, longest), STEP),
    )


@kernel
def draw_words(keys: Keys, behaviour: Behaviour, first: int, count: int, block: Block) -> None:
    for i in range(count):
        block.words[0, i] = word_for(keys.player, first + i)
        block.words[1, i] = word_for(keys.dealer, first + i)
        block.words[2, i] = word_for(keys.actions, first + i)
    for i in range(count):
        block.epsilons[i] = epsilon_at(behaviour.epsilon, behaviour.decay_rate, first + i)


@kernel
def play_seats(
    begin: Begin, respond: Respond, game: Any, behaviour: Behaviour, block: Block, first: int, count: int
) -> bool:
    """Play these seats to the end. Returns False if an episode needs more room than the block has."""
    for n in range(count):
        i = np.uint32(first + n)
        begin(game, block.words[0, i], block.words[1, i], block.seats[i])
        block.seats[i]["actions"] = block.words[2, i]
        block.playing[n] = i
    for t in range(block.steps.shape[1]):
        for n in range(count):
            i = block.playing[n]
            seat = block.seats[i]
            seat["actions"] = act(
                behaviour, block.epsilons[i], seat["state"], t, seat["actions"], block.steps[i, t]
            )
        still_playing = np.uint64(0)
        for n in range(count):
            i = block.playing[n]
            block.seats[i]["length"] = t + 1
            block.playing[still_playing] = i
            still_playing += np.uint64(respond(game, block.seats[i], t, block.steps[i, t]))
        count = int(np.int64(still_playing))
        if count == 0:
            return True
    return False


@kernel
def visits_any(episode: Records, T: int, state_bits: Word) -> bool:
    visited = Word(0)
    for t in range(T):
        visited |= state_bit(episode[t]["state"])
    return bool(visited & state_bits)


@cache
def _trainer(begin: Begin, respond: Respond, update: Update, watching: bool) -> Compiled:
    learn = watched_pass if watching else backward_pass

    def train(
        game: Any, keys: Keys, agent: Agent, first: int, done: int, total: int, block: Block, watch: Watch
    ) -> int:
        while done < total:
            count = min(len(block.seats), total - done)
            draw_words(keys, agent.behaviour, first + done, count, block)
            if not play_seats(begin, respond, game, agent.behaviour, block, 0, count):
                return done
            outdated = Word(0)
            for i in range(count):
                seat = block.seats[i]
                if outdated and visits_any(block.steps[i], seat["length"], outdated):  # noqa: SIM102
                    if not play_seats(begin, respond, game, agent.behaviour, block, i, 1):
                        return done
                changed = learn(
                    update, agent, block.steps[i], seat["length"], seat["natural"] != 0, watch, done
                )
                outdated |= changed * Word(agent.behaviour.learns)
                done += 1
        return done

    return Compiled(train, respond, update, learn)


class FastLoop:
    """Trains on one game. Not for two threads at once."""

    def __init__(
        self, begin: Begin, respond: Respond, game: Any, keys: Keys, update: Update, room: int
    ) -> None:
        self._kernels = begin, respond, update
        self._game, self._keys = game, keys
        self._block = make_block(_SEATS, room)

    def train(self, agent: Agent, episodes: range, watch: Watch = NO_WATCH) -> None:
        train = _trainer(*self._kernels, watch is not NO_WATCH)
        done, total = 0, len(episodes)
        while (
            done := train(self._game, self._keys, agent, episodes.start, done, total, self._block, watch)
        ) < total:
            # No episode is ever cut short: it is played again with more room.
            self._block = make_block(_SEATS, 2 * self._block.steps.shape[1] + 1)
