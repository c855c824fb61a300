"""Episodes played outside any run: by a class, or by an imported table."""

import random
from math import isnan

from mcviz.common.arrays import Floats
from mcviz.runs.replay import Decision, Playthrough, Reason
from mcviz.tasks.base import Task
from mcviz.tasks.values import Estimates


def new_playthrough(
    task: Task, known: Estimates, luck: random.Random, state: int | None = None
) -> Playthrough:
    assert task.practice
    return Playthrough(task, task.practice.begin(luck, state), [], known.weighted)


def decide(
    shown: Playthrough,
    action: int,
    reason: Reason,
    known: Estimates,
    luck: random.Random,
    chance: float = 1.0,
) -> Playthrough:
    practice, state = shown.task.practice, shown.played.waiting_in
    assert practice
    assert state is not None
    q = tuple(None if isnan(value) else value for value in known.q[state].tolist())
    decisions = [*shown.decisions, Decision(state, action, reason, chance, q)]
    return Playthrough(
        shown.task, practice.take(shown.played, action, chance, luck), decisions, known.weighted
    )


def played_by(policy: Floats, task: Task, known: Estimates, luck: random.Random) -> Playthrough:
    shown = new_playthrough(task, known, luck)
    while (state := shown.played.waiting_in) is not None:
        (action,) = luck.choices(range(len(task.actions)), policy[state].tolist())
        shown = decide(shown, action, Reason.TABLE, known, luck, float(policy[state, action]))
    return shown
