"""An update in words. Every sum in it is one that the method itself worked out, as it was recorded."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from mcviz.common.wording import RESIDUE, digits_to_tell, plain, signed, without_estimate
from mcviz.engine.agent import Timing
from mcviz.engine.recording import Change, Event, Improvement
from mcviz.engine.showing import Act
from mcviz.engine.tables import V_COLUMN
from mcviz.engine.tracing import MAX, Traced, sources_of
from mcviz.methods.base import Line, Variant
from mcviz.runs.replay import Replay
from mcviz.runs.setup import Setup, Visit
from mcviz.tasks.base import Task

_BINDING = {"+": 1, "−": 1, "×": 2, "/": 3, MAX: 4, "": 4}


class Remark(NamedTuple):
    """What one line of pseudocode did."""

    line: int
    event: Event
    learned: int
    """How many of the replay's events have happened by then."""
    text: str
    notable: bool
    """A change of policy, a visit skipped, a zero ratio or an early exit."""


class Said(NamedTuple):
    text: str
    notable: bool = False


def pseudocode(setup: Setup) -> list[Line]:
    """The method's lines that apply under these options."""
    applies = {
        None: True,
        Variant.FIRST_VISIT: setup.visit is Visit.FIRST,
        Variant.AVERAGE: not setup.alpha,
        Variant.CONSTANT_STEP: bool(setup.alpha),
        Variant.WEIGHTED: setup.weighted,
        Variant.ORDINARY: not setup.weighted,
    }
    return [
        Line(line.text.format(episode=setup.task.episode_word), *line.acts, in_loop=line.in_loop)
        for line in setup.method.pseudocode
        if applies[line.only]
    ]


def narrate(replay: Replay) -> list[Remark]:
    line_of = {act: number for number, line in enumerate(pseudocode(replay.setup)) for act in line.acts}
    first_pair = None
    remarks = []
    for learned, event in enumerate(replay.events, 1):
        if event.act is Act.TEST_PAIR:
            first_pair = event.value
        elif event.act is Act.TEST_STATE and event.value == first_pair:
            continue  # It says no more than the test before it.
        if said := _NARRATORS[event.act](replay, event):
            remarks.append(Remark(line_of[event.act], event, learned, *said))
    return remarks


def update_heading(replay: Replay) -> str:
    whose = "The method's update" if replay.actual else "The update"
    is_backwards = replay.setup.method.timing is Timing.AFTER_EPISODE
    return f"{whose}, from the last step back:" if is_backwards else f"{whose} after each step:"


def update_lines(replay: Replay) -> Iterator[str]:
    return chain.from_iterable(map(lines_of, narrate(replay)))


def lines_of(remark: Remark) -> list[str]:
    """Indented, unless one opens a step."""
    first, *rest = remark.text.splitlines()
    opens_step = remark.event.act in (Act.RETURN, Act.ONE_STEP_RETURN)
    return [first if opens_step else f"  {first}", *(f"  {line}" for line in rest)]


def symbols(setup: Setup) -> str:
    """What the pseudocode's letters stand for."""
    if setup.method.bootstraps:
        return "G stands in for the return: one reward, and an estimate of the rest. The end is worth 0."
    if not setup.method.importance_sampling:
        return "G is the return from a step on, N counts the returns, and π is the policy."
    tally = "C its running sum" if setup.weighted else "N the count"
    return f"G is the return, W its weight, {tally}; π is the target policy and b the behaviour."


def working(number: float) -> str:
    """The sum that gave a number, as in ``0.5 + 1/3 × (1 − 0.5)``."""
    if not isinstance(number, Traced) or not number.operands:
        return plain(number)
    if number.symbol == MAX:
        return f"max({', '.join(map(working, number.operands))})"
    left, right = number.operands
    binding = _BINDING[number.symbol]
    bracket_left = _binding(left) < binding
    is_bare_negative = right <= -RESIDUE and not (isinstance(right, Traced) and right.operands)
    bracket_right = _binding(right) <= binding or is_bare_negative
    first = f"({working(left)})" if bracket_left else working(left)
    second = f"({working(right)})" if bracket_right else working(right)
    return f"{first}/{second}" if number.symbol == "/" else f"{first} {number.symbol} {second}"


def name_of(task: Task, column: int) -> str:
    return "V" if column == V_COLUMN else f"Q({task.actions[column]})"


def _binding(number: float) -> int:
    return _BINDING[number.symbol if isinstance(number, Traced) else ""]


def _sum(name: str, number: float) -> str:
    return f"{name} = {working(number)} = {plain(number)}"


def _step(replay: Replay, event: Event) -> str:
    step = replay.decisions[event.t]
    return f"t = {event.t}: {replay.task.actions[step.action]} {replay.task.where(step.state)}"


def _return(replay: Replay, event: Event) -> Said:
    return Said(f"{_step(replay, event)}. {_sum('G', event.value)}")


def _one_step_return(replay: Replay, event: Event) -> Said:
    task, sources = replay.task, sources_of(event.value)
    rest = f"ended the {task.episode_word}, so nothing is to come"
    if sources:
        which = f"{name_of(task, sources[0].column)} stands" if len(sources) == 1 else "estimates stand"
        rest = f"led to {task.states[sources[0].state]}, whose {which} for the rest"
    if sources and replay.setup.method.timing is Timing.AFTER_NEXT_CHOICE:
        rest += ", as that action was chosen next"
    return Said(f"{_step(replay, event)} {rest}.\n{_sum('G', event.value)}")


def _first_pair(replay: Replay, event: Event) -> Said:
    task, step = replay.task, replay.decisions[event.t]
    does = f"{task.verbs[step.action]} {task.where(step.state)}"
    if event.value:
        return Said(f"A first visit: no earlier step {does}, so the return counts.")
    return Said(f"Not a first visit: an earlier step also {does}, so this return is skipped.", True)


def _first_state(replay: Replay, event: Event) -> Said:
    where = replay.task.where(replay.decisions[event.t].state)
    return Said(f"The action is new, but an earlier step was also {where}, so V skips this return.", True)


def _change(replay: Replay, event: Event) -> Said:
    assert isinstance(event, Change)
    text = _sum(name_of(replay.task, event.place.column), event.value)
    moved = float(event.after.value - event.before.value)
    # Late in a run a step is too small to show in four digits.
    if plain(event.after.value) == plain(event.before.value) and abs(moved) >= RESIDUE:
        text += f", a move of {signed(moved, 12).rstrip('0')}"
    if event.weight_sum is not None:
        return Said(f"{_sum('C', event.weight_sum)}.\n{text}")
    return Said(text if replay.setup.alpha else f"N = {event.after.N:,.0f}.\n{text}")


def _improvement(replay: Replay, event: Event) -> Said:
    assert isinstance(event, Improvement)
    task, values = replay.task, [float(cell.value) for cell in event.cells]
    digits, lacking = digits_to_tell(*values), without_estimate(replay.weighted)
    shown = [
        signed(cell.value, digits) if cell.N else f"{plain(cell.value, digits)} ({lacking})"
        for cell in event.cells
    ]
    text = ", ".join(f"{name_of(task, action)} {value}" for action, value in enumerate(shown))
    *_, second, highest = sorted(values)
    if highest == second:
        text += "; a tie goes to the starting policy"
    elif highest - second < RESIDUE:
        text += "; the computer's rounding breaks this tie"
    verb = task.verbs[event.greedy]
    if event.greedy != event.was_greedy:
        return Said(f"The policy changes: it now {verb} {task.where(event.state)}. {text}.", True)
    return Said(f"{text}: the policy still {verb}.")


def _ratio(replay: Replay, event: Event) -> Said:
    step, text = replay.decisions[event.t], _sum("W", event.value)
    if replay.setup.method.controls:
        why = f"π takes this action with probability 1, and b took it with probability {plain(step.chance)}"
        return Said(f"{text}: {why}.")
    if replay.before.tables.pi[step.state, step.action] > 0:
        return Said(text)
    counted = "" if replay.weighted else " Ordinary sampling still counts the visits, as 0."
    return Said(f"{text}: the target never {replay.task.verbs[step.action]} here.{counted}", True)


def _zero(replay: Replay, event: Event) -> Said | None:
    text = f"W is 0, so nothing more of this {replay.task.episode_word} has any weight: stop."
    return Said(text, True) if event.value else None


def _is_greedy(replay: Replay, event: Event) -> Said:
    taken = f"The action taken, {replay.task.actions[replay.decisions[event.t].action]},"
    verdict = f"{taken} is the greedy one" if event.value else f"{taken} is not the greedy one"
    if not event.t:
        return Said(f"{verdict}. No earlier step is left.")
    if event.value:
        return Said(f"{verdict}, so the pass goes on.")
    return Said(f"{verdict}, so the pass ends: earlier steps would have no weight.", True)


_NARRATORS: dict[Act, Callable[[Replay, Event], Said | None]] = {
    Act.RETURN: _return,
    Act.ONE_STEP_RETURN: _one_step_return,
    Act.TEST_PAIR: _first_pair,
    Act.TEST_STATE: _first_state,
    Act.UPDATE_Q: _change,
    Act.UPDATE_V: _change,
    Act.IMPROVE: _improvement,
    Act.RATIO: _ratio,
    Act.TEST_ZERO: _zero,
    Act.TEST_GREEDY: _is_greedy,
}
