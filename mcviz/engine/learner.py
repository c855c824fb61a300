"""One agent learning on one game: by the fastest loop that suits them, or slowly and on the record."""

from collections.abc import Callable
from functools import cache
from typing import Generic, NamedTuple

import numpy as np

from mcviz.engine.agent import LONGEST_EPISODE, STEP, Agent, Learn, Step, Steps, Timing
from mcviz.engine.chance import Keys, word_for
from mcviz.engine.game import Game, Told
from mcviz.engine.jit import Compiled
from mcviz.engine.lockstep import learn_afterwards, lockstep_loop, make_block, updates_can_wait
from mcviz.engine.recording import Event, Recorder
from mcviz.engine.stepwise import OnChoice, episode_player, stepwise_loop
from mcviz.engine.tables import Cell, Tables
from mcviz.engine.tracing import Traced, with_traced_numbers
from mcviz.engine.watching import NO_WATCH, Watch, ignore_choice, note_choice, note_end

_FIRST_ROOM = 11


class Knowledge(NamedTuple):
    """What the agent knew as it chose an action."""

    q: tuple[Cell, ...]
    v: Cell
    on_target: bool
    """Whether its target policy might have chosen the same."""


class Learner(Generic[Told]):
    """Not for two threads at once."""

    def __init__(self, game: Game[Told], keys: Keys, agent: Agent, learn: Learn, timing: Timing) -> None:
        self._game, self._keys, self._agent, self._learn, self._timing = game, keys, agent, learn, timing
        self._block = make_block(game.seat, _FIRST_ROOM)

    @property
    def tables(self) -> Tables:
        return self._agent.tables

    def train(self, episodes: range, watch: Watch = NO_WATCH) -> None:
        """Play each of these episodes and learn from it."""
        if not self._game.compiled:
            self._train_in_python(episodes, watch)
        elif self._timing is Timing.AFTER_EPISODE or updates_can_wait(self._agent):
            self._train_in_lockstep(episodes, watch)
        else:
            self._train_stepwise(episodes, watch)

    @np.errstate(over="ignore")  # The random words are meant to wrap around.
    def record(self, number: int) -> tuple[Told, list[Knowledge], list[Event]]:
        """Play one episode and learn from it, with the method uncompiled, and say what happened."""
        recorder, choices = Recorder(self._agent), []

        def on_choice(watch: Watch, row: int, agent: Agent, s: int, a: int, b: float) -> None:
            q = tuple(cell.copy() for cell in self.tables.Q[s])
            choices.append(Knowledge(q, self.tables.V[s].copy(), agent.pi[s, a] > 0))
            recorder.beat += 1

        def after_step(t: int, step: Step, next_s: int, next_a: int) -> None:
            recorder.beat += 1
            if self._timing is not Timing.AFTER_EPISODE:
                recorder.t = t
                self._learn(recorder.agent, step.state, step.action, Traced(step.reward), next_s, next_a)

        with recorder.listening():
            steps = self._play(self._game.seat(), number, on_choice, after_step)
            if self._timing is Timing.AFTER_EPISODE:
                learn_afterwards(self._learn, recorder.agent, with_traced_numbers(steps))
        words = word_for(self._keys.main, number), word_for(self._keys.side, number)
        return self._game.recall(steps, *words), choices, recorder.events

    def _train_in_lockstep(self, episodes: range, watch: Watch) -> None:
        game, done, total = self._game, 0, len(episodes)
        train = lockstep_loop(game.dynamics, self._learn, self._timing, watch is not NO_WATCH)
        while done < total:
            done = train(game.rules, self._block, self._agent, self._keys, episodes.start, done, total, watch)
            if done < total:  # An episode has run out of room, and is played again with more.
                room = min(2 * self._block.steps.shape[1] + 1, LONGEST_EPISODE)
                self._block = make_block(game.seat, room)

    def _train_stepwise(self, episodes: range, watch: Watch) -> None:
        game, seats = self._game, self._block.seats
        train = stepwise_loop(game.dynamics, self._learn, self._timing, watch is not NO_WATCH)
        train(game.rules, seats, self._agent, self._keys, episodes.start, len(episodes), watch)

    @np.errstate(over="ignore")
    def _train_in_python(self, episodes: range, watch: Watch) -> None:
        """The game is Python's, but the method is still compiled."""
        game, agent, seat = self._game, self._agent, self._game.seat()
        learn = compiled_method(self._learn, self._timing)

        def after_step(t: int, step: Step, next_s: int, next_a: int) -> None:
            if self._timing is not Timing.AFTER_EPISODE:
                learn(agent, step.state, step.action, step.reward, next_s, next_a)

        for row, number in enumerate(episodes):
            agent.changed[0] = 0
            on_choice = ignore_choice if watch is NO_WATCH else note_choice
            steps = self._play(seat, number, on_choice, after_step, watch, row)
            if self._timing is Timing.AFTER_EPISODE:
                learn(agent, np.array(steps, STEP))
            if watch is not NO_WATCH:
                note_end(watch, row, agent, game.dynamics.traits(game.rules, seat, steps[-1].action))

    def _play(
        self,
        seat: object,
        number: int,
        on_choice: OnChoice,
        after_step: Callable[[int, Step, int, int], None],
        watch: Watch = NO_WATCH,
        row: int = 0,
    ) -> list[Step]:
        """Run the stepwise loop as Python, and keep the steps."""
        chances: list[float] = []
        steps: list[Step] = []

        def chosen(watch: Watch, row: int, agent: Agent, s: int, a: int, b: float) -> None:
            chances.append(float(b))
            on_choice(watch, row, agent, s, a, b)

        def answered(agent: Agent, s: int, a: int, r: float, next_s: int, next_a: int) -> None:
            steps.append(Step(int(s), int(a), float(r), chances[len(steps)]))
            after_step(len(steps) - 1, steps[-1], int(next_s), int(next_a))

        play = episode_player(self._game.dynamics, self._timing, chosen, answered)
        play(self._game.rules, seat, self._agent, self._keys, number, watch, row)
        return steps


@cache
def compiled_method(learn: Learn, timing: Timing) -> Learn:
    """For episodes that were played in Python."""

    def from_episode(agent: Agent, episode: Steps) -> None:
        learn_afterwards(learn, agent, episode)

    def from_step(agent: Agent, s: int, a: int, r: float, next_s: int, next_a: int) -> None:
        learn(agent, s, a, r, next_s, next_a)

    if timing is Timing.AFTER_EPISODE:
        return Compiled(from_episode, learn)
    return Compiled(from_step, learn)
