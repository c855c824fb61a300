"""The plain loop: choose, see what happens, and perhaps learn, one step at a time.

It is compiled where an update can change the rest of its episode. Gymnasium and the replay run it as Python.
"""

from collections.abc import Callable
from functools import cache

from mcviz.common.arrays import Records
from mcviz.engine.agent import END, LONGEST_EPISODE, Agent, Learn, Timing
from mcviz.engine.behaviour import choose, epsilon_at
from mcviz.engine.chance import Keys, word_for
from mcviz.engine.game import Dynamics
from mcviz.engine.jit import Compiled, kernel
from mcviz.engine.watching import Watch, ignore_choice, note_choice, note_end

OnChoice = Callable[[Watch, int, Agent, int, int, float], None]
"""(watch, row, agent, state, action, its chance)"""
Play = Callable[[object, object, Agent, Keys, int, Watch, int], int]


def episode_player(dynamics: Dynamics, timing: Timing, on_choice: OnChoice, on_step: Learn) -> Play:
    """Gives a function that plays one episode, and returns its last action."""
    begin, respond, _ = dynamics
    chooses_first = timing is Timing.AFTER_NEXT_CHOICE

    def play(
        rules: object, seat: object, agent: Agent, keys: Keys, number: int, watch: Watch, row: int
    ) -> int:
        behaviour = agent.behaviour
        epsilon = epsilon_at(behaviour.first_epsilon, behaviour.decay_rate, number)
        t, s = 0, begin(rules, seat, word_for(keys.main, number), word_for(keys.side, number))
        a, b, word = choose(behaviour, epsilon, s, t, word_for(keys.actions, number))
        on_choice(watch, row, agent, s, a, b)
        while True:
            r, next_s = respond(rules, seat, t, s, a)
            next_a, is_last = 0, next_s == END or t + 1 == LONGEST_EPISODE
            if not chooses_first:
                on_step(agent, s, a, r, next_s, next_a)
            if next_s != END:
                next_a, b, word = choose(behaviour, epsilon, next_s, t + 1, word)
            if not is_last:
                on_choice(watch, row, agent, next_s, next_a, b)
            if chooses_first:
                on_step(agent, s, a, r, next_s, next_a)
            if is_last:
                return a
            t, s, a = t + 1, next_s, next_a

    return play


@cache
def stepwise_loop(
    dynamics: Dynamics, learn: Learn, timing: Timing, watching: bool
) -> Callable[[object, Records, Agent, Keys, int, int, Watch], None]:
    on_choice, traits = note_choice if watching else ignore_choice, dynamics.traits
    play = kernel(episode_player(dynamics, timing, on_choice, learn))

    def train(
        rules: object, seats: Records, agent: Agent, keys: Keys, first: int, count: int, watch: Watch
    ) -> None:
        for row in range(count):
            agent.changed[0] = 0
            last_action = play(rules, seats[0], agent, keys, first + row, watch, row)
            if watching:
                note_end(watch, row, agent, traits(rules, seats[0], last_action))

    return Compiled(train, *dynamics, learn, on_choice)
