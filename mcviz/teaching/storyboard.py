"""An episode cut into frames: its moments and decisions, with each line of the update where it happened."""

from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import zip_longest

from mcviz.common.wording import plain, sentence, signed, without_estimate
from mcviz.engine.tables import V_COLUMN
from mcviz.runs.replay import Decision, Playthrough, Replay
from mcviz.tasks.story import Moment
from mcviz.teaching.narration import Remark, name_of, narrate
from mcviz.teaching.reckoning import first_difference


@dataclass(frozen=True)
class Frame:
    moment: Moment
    decided: int = 0
    answered: int = 0
    """The actions chosen so far, and those whose outcome is known."""
    learned: int = 0
    """The events of the update so far."""
    remark: Remark | None = None
    state: int | None = None
    action: int | None = None
    """What is under discussion."""
    is_reckoning: bool = False
    """A recorded episode ends with what their own table did."""


def storyboard(shown: Playthrough) -> list[Frame]:
    remarks = remarks_by_beat(shown)
    opening, *outcomes = shown.played.moments()
    frames = [Frame(moment, state=moment.state) for moment in opening]

    def add_remarks() -> None:
        for remark in remarks[frames[-1].decided + frames[-1].answered]:
            step = shown.decisions[remark.event.t]
            frames.append(
                replace(
                    frames[-1], learned=remark.learned, remark=remark, state=step.state, action=step.action
                )
            )

    for t, (decision, outcome) in enumerate(zip(shown.decisions, outcomes, strict=True)):
        learned = frames[-1].learned
        moment = replace(frames[-1].moment, caption=why(shown, decision), detail=known_then(shown, decision))
        frames.append(Frame(moment, t + 1, t, learned, None, decision.state, decision.action))
        add_remarks()
        frames += [Frame(moment, t + 1, t + 1, frames[-1].learned, state=moment.state) for moment in outcome]
        add_remarks()
    if isinstance(shown, Replay) and shown.actual:
        wrong = first_difference(shown)
        state, column = wrong.place if wrong else (None, V_COLUMN)
        action = None if column == V_COLUMN else column
        frames.append(replace(frames[-1], remark=None, state=state, action=action, is_reckoning=True))
    return frames


def remarks_by_beat(shown: Playthrough) -> dict[int, list[Remark]]:
    """Beat 2t + 1 comes after the choice at step t, and 2t + 2 after its outcome."""
    remarks = defaultdict(list)
    for remark in narrate(shown) if isinstance(shown, Replay) else []:
        remarks[remark.event.beat].append(remark)
    return remarks


def why(shown: Playthrough, decision: Decision) -> str:
    """A decision's reason, as in ``Hit: exploring (chance 0.05)``."""
    chance = "" if decision.chance == 1 else f" (chance {plain(decision.chance, 3)})"
    return f"{sentence(shown.task.actions[decision.action])}: {decision.reason}{chance}"


def known_then(shown: Playthrough, decision: Decision) -> str:
    if not decision.q:
        return f"V {'has no estimate yet' if decision.v is None else signed(decision.v)}"
    values = [signed(q) for q in decision.q]
    for action, (q, initial) in enumerate(zip_longest(decision.q, decision.counted_as)):
        if q is None:
            lacking = without_estimate(shown.weighted)
            values[action] = f"{plain(initial, 3)} ({lacking})" if initial else lacking
    return "   ".join(f"{name_of(shown.task, action)} {value}" for action, value in enumerate(values))
