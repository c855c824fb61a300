"""The compiled method, run over recorded hands for as long as their table agrees with it.

Nearly every hand ends here. One that does not is left to the ``Shadow``, which knows of ties.
"""

from collections.abc import Callable
from functools import cache
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mcviz.common.arrays import Bools, Floats, Records
from mcviz.engine.agent import Agent, Timing
from mcviz.engine.behaviour import epsilon_at
from mcviz.engine.jit import Compiled, kernel
from mcviz.engine.lockstep import learn_afterwards, learn_step_by_step
from mcviz.engine.tables import Cell
from mcviz.homework.audit.transcript import are_close
from mcviz.methods.base import Method
from mcviz.runs.recorded.tape import Tape
from mcviz.runs.replay import Grade
from mcviz.tasks.blackjack.states import HIT, STICK

_RIGHT, _WRONG = int(Grade.RIGHT), int(Grade.WRONG)


class Desk(NamedTuple):
    """What the check works with, beside the agent."""

    theirs: Floats
    """Their table, as [state; each action's Q, then V]."""
    following: Floats
    """The same, a hand later."""
    episode: Records
    """Room for the steps of one."""
    is_skipped: Bools
    """By state: it learns nothing there."""
    is_certain: Bools
    """By state: its behaviour has no choice there."""
    is_open: Bools
    """By state: the shadow holds several beliefs about it."""
    has_q: bool
    weighs: bool
    typical: float
    floor: float


@kernel
def cell_at(agent: Agent, desk: Desk, state: int, column: int) -> Cell:
    return agent.Q[state, column] if desk.has_q else agent.V[state]


@kernel
def lay_out(agent: Agent, desk: Desk, moves: Records, workings: Records, number: int) -> int:
    """Put the moves that are learned from on the desk, and return how many they are."""
    behaviour, length = agent.behaviour, 0
    epsilon = epsilon_at(behaviour.first_epsilon, behaviour.decay_rate, number)
    for t in range(len(moves)):
        state, action, step = moves[t]["state"], moves[t]["action"], desk.episode[length]
        chance = epsilon / len(behaviour.actions) + (1 - epsilon) * behaviour.policy[state, action]
        step.state, step.action, step.reward = state, action, moves[t]["reward"]
        step.chance = chance if desk.weighs and not desk.is_certain[state] else 1.0
        cell = cell_at(agent, desk, state, action)
        workings[t]["tally"], workings[t]["chance"] = cell.C if agent.weighted else cell.N, step.chance
        length += not desk.is_skipped[state]
    return length


@kernel
def meets_a_tie(agent: Agent, desk: Desk, moves: Records) -> bool:
    """In off-policy control, right programs may then weigh differently, and show it only much later."""
    for move in moves[1:]:
        stick, hit = agent.Q[move["state"], STICK], agent.Q[move["state"], HIT]
        is_unclear = isnan(stick.value - hit.value) or stick.N + hit.N == 0
        if is_unclear or are_close(stick.value, hit.value, 2 * desk.typical, 2 * desk.floor):
            return True
    return False


@kernel
def agrees_at(agent: Agent, desk: Desk, state: int, column: int) -> bool:
    cell, value = cell_at(agent, desk, state, column), desk.following[state, column]
    if isnan(cell.N) or (isnan(value) and cell.N == 0):
        return True
    return are_close(cell.value, value, desk.typical, desk.floor)


@kernel
def take_over(agent: Agent, desk: Desk, state: int, column: int) -> None:
    value = desk.theirs[state, column] = desk.following[state, column]
    if not isnan(value):
        cell_at(agent, desk, state, column).value = value


@cache
def quick_check(
    method: Method,
) -> Callable[[Agent, Desk, Tape, NDArray[np.uint8], Records, int, int, bool], int]:
    """Gives a function that grades the hands after ``done``, and returns how many are then done.

    If ``is_strict``, it stops at a hand that it cannot clear, with ``desk.theirs`` as it was before that.
    """
    learn, minds_ties = method.learn, method.controls and method.importance_sampling
    go_through = learn_afterwards if method.timing is Timing.AFTER_EPISODE else learn_step_by_step

    def check(
        agent: Agent,
        desk: Desk,
        tape: Tape,
        grades: NDArray[np.uint8],
        workings: Records,
        done: int,
        total: int,
        is_strict: bool,
    ) -> int:
        width = desk.theirs.shape[1]
        while done < total:
            start, is_last = tape.starts[done], done + 1 == len(tape.starts)
            moves_end = len(tape.moves) if is_last else tape.starts[done + 1]["moves"]
            changes_end = len(tape.changes) if is_last else tape.starts[done + 1]["changes"]
            moves, changes = (
                tape.moves[start["moves"] : moves_end],
                tape.changes[start["changes"] : changes_end],
            )
            length = lay_out(agent, desk, moves, workings[start["moves"] : moves_end], done + 1)
            for move in moves:
                if is_strict and desk.is_open[move["state"]]:
                    return done
            if minds_ties and is_strict and agent.behaviour.learns and meets_a_tie(agent, desk, moves):
                return done
            if length:
                go_through(learn, agent, desk.episode[:length])  # type: ignore[arg-type]
            if minds_ties and is_strict and meets_a_tie(agent, desk, moves):
                return done
            agrees = True
            for change in changes:
                desk.following[change["place"] // width, change["place"] % width] = change["value"]
            for change in changes:
                agrees &= agrees_at(agent, desk, change["place"] // width, change["place"] % width)
            for move in moves:
                agrees &= agrees_at(agent, desk, move["state"], move["action"] if desk.has_q else width - 1)
            if is_strict and not agrees:
                return done
            for change in changes:
                take_over(agent, desk, change["place"] // width, change["place"] % width)
            for move in moves:
                take_over(agent, desk, move["state"], move["action"] if desk.has_q else width - 1)
            grades[done] = _RIGHT if agrees else _WRONG
            done += 1
        return done

    return Compiled(check, learn, go_through, are_close, lay_out)
