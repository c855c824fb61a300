"""The backward pass in words: which line of pseudocode runs, with its arithmetic filled in."""

import tomllib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from mcviz.core.methods import probability
from mcviz.core.replay import BackwardStep, Change, Replay
from mcviz.core.resources import RESOURCES
from mcviz.core.setup import Setup
from mcviz.core.states import ACTION_NAMES, HIT, STATES, STICK
from mcviz.core.wording import RESIDUE, digits_to_tell, plain, signed, without_estimate


class Line(NamedTuple):
    role: str
    text: str


class Remark(NamedTuple):
    """What one line of pseudocode did at one backward step."""

    line: int
    role: str
    step: int
    """An index into the replay's steps."""
    text: str
    notable: bool
    """A change of policy, a zero ratio or an early exit."""


@cache
def _all_pseudocode() -> dict[str, list[list[str]]]:
    return tomllib.loads((RESOURCES / "pseudocode.toml").read_text(encoding="utf-8"))


def pseudocode(setup: Setup) -> list[Line]:
    settings = {setup.visit, setup.sampling, "alpha" if setup.alpha else "average"}
    return [
        Line(role, text) for role, text, *when in _all_pseudocode()[setup.method] if settings.issuperset(when)
    ]


def narrate(replay: Replay) -> list[Remark]:
    remarks = []
    for index, step in enumerate(replay.steps):
        for number, line in enumerate(pseudocode(replay.setup)):
            if said := _NARRATORS[line.role](replay, step):
                remarks.append(Remark(number, line.role, index, *said))
    return remarks


def symbols(setup: Setup) -> str:
    """What the pseudocode's letters stand for."""
    if not setup.kind.off_policy:
        return "G is the return from a step on, N counts the returns, and π is the policy."
    tally = "N the count" if setup.sampling == "ordinary" else "C its running sum"
    return f"G is the return, W its weight, {tally}; π is the target policy and b the behaviour."


Said = tuple[str, bool] | None


def _term(value: float) -> str:
    return f"({plain(value)})" if value < 0 else plain(value)


def _return(replay: Replay, step: BackwardStep) -> Said:
    later = next((other.G for other in replay.steps if other.t == step.t + 1), 0.0)
    sum_ = f"{plain(replay.setup.gamma)} × {_term(later)} + {_term(step.reward)}"
    return (
        f"t = {step.t}: {ACTION_NAMES[step.action]} on {STATES[step.state]}. G = {sum_} = {plain(step.G)}",
        False,
    )


def _first_visit(replay: Replay, step: BackwardStep) -> Said:
    if step.q is None:
        return f"The hand was on {STATES[step.state]} earlier, so this return is not counted.", True
    return f"A first visit: {STATES[step.state]} comes no earlier in this hand, so the return counts.", False


def _arithmetic(setup: Setup, name: str, change: Change, G: float, W: float) -> str:
    old = change.before or 0.0
    gap = f"({plain(G)} − {_term(old)})"
    if setup.sampling == "ordinary":
        tally, move = (
            f"N = {change.N:,}.\n",
            f"({plain(W)} × {_term(G)} − {_term(old)}) / {change.N:,}",
        )
    elif setup.weighted:
        tally = f"C = {plain(change.C - W)} + {plain(W)} = {plain(change.C)}.\n"
        move = f"{plain(W)}/{plain(change.C)} × {gap}"
    elif setup.alpha:
        tally, move = "", f"{plain(setup.alpha)} × {gap}"
    else:
        tally, move = f"N = {change.N:,}.\n", f"{gap} / {change.N:,}"
    sum_ = f"{tally}{name} = {plain(old)} + {move} = {plain(change.after)}"
    moved = change.after - old
    # Late in a run a step is too small to show in four digits.
    if plain(change.after) == plain(old) and abs(moved) >= RESIDUE:
        return f"{sum_}, a move of {signed(moved, 12).rstrip('0')}"
    return sum_


def _q(replay: Replay, step: BackwardStep) -> Said:
    return step.q and (
        _arithmetic(replay.setup, f"Q({ACTION_NAMES[step.action]})", step.q, step.G, step.W),
        False,
    )


def _v(replay: Replay, step: BackwardStep) -> Said:
    return step.v and (_arithmetic(replay.setup, "V", step.v, step.G, step.next_W), False)


def _improve(replay: Replay, step: BackwardStep) -> Said:
    stick, hit = (step.tables.cells[action, step.state] for action in (STICK, HIT))
    digits, lacking = digits_to_tell(stick["mean"], hit["mean"]), without_estimate(replay.setup.weighted)
    shown = [signed(cell["mean"], digits) if cell["count"] else f"0 ({lacking})" for cell in (stick, hit)]
    values = f"Q(stick) {shown[STICK]}, Q(hit) {shown[HIT]}"
    if stick["mean"] == hit["mean"]:
        values += "; a tie goes to the starting policy"
    elif abs(stick["mean"] - hit["mean"]) < RESIDUE:
        values += "; the computer's rounding breaks this tie"
    greedy = ACTION_NAMES[int(step.policy_after)]
    if step.policy_after != step.policy_before:
        return f"The policy changes: it now {greedy}s on {STATES[step.state]}. {values}.", True
    return f"{values}: the policy still {greedy}s.", False


def _ratio(replay: Replay, step: BackwardStep) -> Said:
    target, drawn = probability(step.policy_after, step.action), replay.decisions[step.t].chance
    text = f"W = {plain(step.W)} × {plain(target)}/{plain(drawn)} = {plain(step.next_W)}"
    if target == 0:
        counted = " Ordinary sampling still counts the visits, as 0." * (replay.setup.sampling == "ordinary")
        return f"{text}: the target never {ACTION_NAMES[step.action]}s here.{counted}", True
    return text, False


def _zero(replay: Replay, step: BackwardStep) -> Said:
    return ("W is 0, so nothing more of this hand has any weight: stop.", True) if step.next_W == 0 else None


def _exit(replay: Replay, step: BackwardStep) -> Said:
    taken = f"The action taken, {ACTION_NAMES[step.action]},"
    if not step.t:
        return f"{taken} is {'not ' * (step.next_W == 0)}the greedy one. No earlier step is left.", False
    if step.next_W == 0:
        return f"{taken} is not the greedy one, so the loop ends: earlier steps would have no weight.", True
    return f"{taken} is the greedy one, so the loop goes on.", False


def _greedy_ratio(replay: Replay, step: BackwardStep) -> Said:
    if step.next_W == 0 or not step.t:
        return None
    chance = plain(replay.decisions[step.t].chance)
    why = f"π takes this action with probability 1, and b took it with probability {chance}"
    return f"W = {plain(step.W)} / {chance} = {plain(step.next_W)}: {why}.", False


_NARRATORS: dict[str, Callable[[Replay, BackwardStep], Said]] = {
    "play": lambda replay, step: None,
    "loop": lambda replay, step: None,
    "return": _return,
    "first": _first_visit,
    "q": _q,
    "v": _v,
    "improve": _improve,
    "ratio": _ratio,
    "zero": _zero,
    "exit": _exit,
    "greedy ratio": _greedy_ratio,
}
