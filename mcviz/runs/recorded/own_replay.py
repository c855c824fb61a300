"""A recorded episode laid open: the method's sums from their table as it stood, and what their table did."""

from dataclasses import replace
from math import isclose, isnan

import numpy as np

from mcviz.common.arrays import Floats, Records
from mcviz.engine.agent import Step
from mcviz.engine.recording import Change, Event, Recorder
from mcviz.engine.showing import Act
from mcviz.engine.tables import V_COLUMN, Snapshot, starting_tables
from mcviz.engine.tracing import Place
from mcviz.runs.assembly import agent_for
from mcviz.runs.recorded.assessment import Assessment
from mcviz.runs.recorded.own_setup import OwnSetup
from mcviz.runs.recorded.tape import Tape
from mcviz.runs.replay import Actual, Decision, Grade, Outcome, Reason, Replay, estimate_in
from mcviz.tasks.story import Episode


def episode_on(tape: Tape, setup: OwnSetup, number: int) -> Episode:
    return setup.task.retell(*tape.episode(number), setup.seed + number)


def own_replay(
    setup: OwnSetup,
    tape: Tape,
    assessment: Assessment,
    snapshots: tuple[Snapshot, Snapshot],
    values: tuple[Floats, Floats],
) -> Replay:
    """The last two hold the moments before and after the episode."""
    before, after = snapshots
    number, played = after.episodes, episode_on(tape, setup, after.episodes)
    steps, events = list(played.steps), []
    grade = Grade(assessment.grades[number - 1]) if number <= len(assessment.grades) else Grade.UNCHECKED
    if grade is not Grade.UNCHECKED:
        workings = assessment.workings[tape.rows("moves", number - 1, number)]
        steps = [step._replace(chance=b) for step, b in zip(steps, workings["chance"].tolist(), strict=True)]
        if (workings["tally"] >= 0).all() and (workings["chance"] > 0).all():
            skipped = sum(assessment.skips_unscored and not setup.task.scored[step.state] for step in steps)
            events = _events(setup, steps, skipped, workings, before, values[0])
        elif grade is Grade.RIGHT:
            grade = Grade.UNCHECKED
    outcomes = _outcomes(setup, steps, events, grade, *values)
    decisions = [_decision(setup, before, step) for step in steps]
    actual = Actual(grade, outcomes)
    return Replay(setup.task, played, decisions, setup.weighted, setup, before, after, events, actual)


def _place_of(setup: OwnSetup, step: Step) -> Place:
    return Place(step.state, step.action if setup.has_q else V_COLUMN)


def _decision(setup: OwnSetup, before: Snapshot, step: Step) -> Decision:
    cells, reason = before.tables.Q[step.state], Reason.OWN
    values = cells["value"].tolist()
    if setup.method.controls and len(set(values)) > 1:
        reason = Reason.GREEDY if values[step.action] == max(values) else Reason.NOT_GREEDY
    q = tuple(map(estimate_in, cells)) if setup.has_q else ()
    chance = step.chance if step.chance > 0 else 1.0
    return Decision(step.state, step.action, reason, chance, q, estimate_in(before.tables.V[step.state]))


def _events(
    setup: OwnSetup, steps: list[Step], skipped: int, workings: Records, before: Snapshot, values: Floats
) -> list[Event]:
    """Those about the kind of table that they keep. The first steps may be ``skipped``."""
    tables = starting_tables(np.where(np.isfinite(values), values, setup.first_values()), before.tables.pi)
    tables.Q["N"], tables.V["N"] = before.tables.Q["N"], before.tables.V["N"]
    for step, tally in zip(steps, workings["tally"].tolist(), strict=True):
        cell = tables.Q[step.state, step.action] if setup.has_q else tables.V[step.state]
        cell["N"], cell["C"] = (tally > 0, tally) if setup.weighted else (tally, 0)
    agent = agent_for(setup, tables)
    # The tie goes to the first action, as in np.argmax.
    recorder = Recorder(agent._replace(tie_break=np.zeros_like(agent.tie_break)))
    recorder.learn_from(setup.method.learn, setup.method.timing, steps[skipped:])
    others = (Act.UPDATE_V, Act.TEST_STATE) if setup.has_q else (Act.UPDATE_Q, Act.TEST_PAIR)
    return [
        replace(event, t=event.t + skipped, beat=event.beat + 2 * skipped)
        for event in recorder.events
        if event.act not in others
    ]


def _outcomes(
    setup: OwnSetup, steps: list[Step], events: list[Event], grade: Grade, before: Floats, after: Floats
) -> list[Outcome]:
    """For the estimates that were played, and any other that changed."""
    played = {_place_of(setup, step): t for t, step in enumerate(steps)}
    initial = setup.first_values()
    # A dict makes entries that it only reads, and may give them random values.
    has_changed = (before != after) & ~np.isnan(before)
    if grade is Grade.WRONG:
        has_changed |= np.isnan(before) & ~np.isnan(after) & (after != initial)
    changed = [
        Place(state, V_COLUMN if column == before.shape[1] - 1 else column)
        for state, column in np.argwhere(has_changed).tolist()
    ]
    learned = {event.place: float(event.value) for event in events if isinstance(event, Change)}
    outcomes = []
    for place in dict.fromkeys([*played, *changed]):
        was, now = float(before[place]), float(after[place])
        counted_as, counts_as = (float(initial[place]) if isnan(each) else each for each in (was, now))
        right = (
            None if grade in (Grade.UNCHECKED, Grade.IDLE) and not events else learned.get(place, counted_as)
        )
        differs = right is not None and not isclose(right, counts_as, rel_tol=5e-6, abs_tol=2e-7)
        outcomes.append(Outcome(place, played.get(place), was, now, right, differs))
    return outcomes
