"""A wrong update, told as a tutor would: the hand, the method's own sums, and both numbers."""

from collections.abc import Iterator
from math import isfinite, isnan
from typing import NamedTuple

import numpy as np

from mcviz.common.wording import paid, plain
from mcviz.engine.agent import Step, Timing
from mcviz.engine.recording import Change, Recorder
from mcviz.engine.showing import Act
from mcviz.engine.tables import V_COLUMN, Snapshot, Tables, starting_tables
from mcviz.homework.audit.retracing.shadow import Discrepancy, Shadow
from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand
from mcviz.runs.assembly import agent_for
from mcviz.runs.recorded.verdict import Exhibit, FirstWrong
from mcviz.runs.replay import Decision, Reason, Replay
from mcviz.tasks.blackjack.hands import Deal
from mcviz.tasks.blackjack.states import ACTION_NAMES, STATES
from mcviz.teaching.narration import lines_of, name_of, narrate

_ABOUT_THE_EXIT = (Act.IMPROVE, Act.TEST_GREEDY)


class WrongUpdate(NamedTuple):
    record: FirstWrong
    summary: str
    exhibits: list[Exhibit]


def earliest(shadow: Shadow) -> Discrepancy | None:
    """The first that the method would come to. One in the final table is put at its state's last hand."""
    hands, place_of = shadow.transcript.hands, shadow.transcript.place_of
    last_visit = {turn.state: hand for hand in hands for turn in hand.turns}
    last_play = {place_of(turn): hand for hand in hands for turn in hand.turns}
    placed = [
        each._replace(hand=each.hand or last_play.get(each.place) or last_visit.get(each.place[0], hands[-1]))
        for each in shadow.tally.wrong
    ]

    def order(each: Discrepancy) -> tuple[int, int]:
        assert each.hand
        places = [place_of(turn) for turn in each.hand.turns]
        if shadow.method.timing is Timing.AFTER_EPISODE:
            places.reverse()
        return each.hand.number, places.index(each.place) if each.place in places else len(places)

    return min(placed, key=order, default=None)


def hand_exhibit(hand: PlayedHand) -> Exhibit:
    deal = Deal([Step(*turn[:3], 1.0) for turn in hand.turns], hand.player_cards, hand.dealer_cards, 0)
    turns = [
        f"t = {t}: {ACTION_NAMES[turn.action]} on {STATES[turn.state]}, reward {paid(turn.reward)}"
        for t, turn in enumerate(hand.turns)
        if turn.state != OUTSIDE
    ]
    return Exhibit(f"Hand {hand.number:,}", [*deal.overview(), *turns, f"{deal.outcome}."])


def tell(shadow: Shadow, wrong: Discrepancy, is_first: bool) -> WrongUpdate:
    """Unless ``is_first``, the value may have gone wrong in an earlier hand."""
    hand, (state, column), got = wrong
    assert hand
    replay = _replay(Shadow(shadow.assignment, shadow.account, shadow.transcript), hand)
    before, expected = (
        float(moment.tables.cells[state, column]["value"]) for moment in (replay.before, replay.after)
    )
    if isnan(got) and not replay.before.tables.cells[state, column]["N"]:
        theirs, got = "no entry", before
    else:
        theirs = _to_tell_apart(got, expected)[0]
    name, right = f"{name_of(replay.task, column)} on {STATES[state]}", _to_tell_apart(got, expected)[1]
    lead = "The first wrong update is in" if is_first else "A value is wrong by the end of"
    summary = (
        f"{lead} hand {hand.number:,}: for {name} your table has {theirs}, where it should have {right}."
    )
    lines = list(_working(replay, (state, column)))
    record = FirstWrong(
        episode=hand.number,
        state=(STATES[state].player_sum, STATES[state].dealer_card, STATES[state].usable_ace),
        action=None if column == V_COLUMN else column,
        expected=expected,
        got=got if isfinite(got) else None,
    )
    working = Exhibit(
        "What the method makes of it", [*lines, f"So {name} should be {right}; yours: {theirs}."]
    )
    return WrongUpdate(record, summary, [hand_exhibit(hand), working])


def _to_tell_apart(got: float, expected: float) -> tuple[str, str]:
    if not isfinite(got):
        return str(got), plain(expected)
    digits = next((digits for digits in range(4, 12) if plain(got, digits) != plain(expected, digits)), 12)
    return plain(got, digits), plain(expected, digits)


def _working(replay: Replay, place: tuple[int, int]) -> Iterator[str]:
    """The replay's own words, as far as that estimate."""
    passed_over = [Act.TEST_PAIR, Act.TEST_STATE, Act.UPDATE_Q if place[1] == V_COLUMN else Act.UPDATE_V]
    if not (replay.setup.method.importance_sampling and replay.setup.method.controls):
        passed_over += _ABOUT_THE_EXIT
    for remark in narrate(replay):
        event = remark.event
        if event.act not in passed_over:
            text = remark.text.replace("; a tie goes to the starting policy", ", a tie")
            yield from lines_of(remark._replace(text=text))
        if isinstance(event, Change) and event.place == place:
            return
    if any(decision.state == place[0] for decision in replay.decisions):
        yield f"The method leaves {name_of(replay.task, place[1])} on {STATES[place[0]]} as it was."
    else:
        yield f"This hand never came to {STATES[place[0]]}, so the method changes nothing there."


def _replay(shadow: Shadow, hand: PlayedHand) -> Replay:
    """Of the real method on that hand, from the table as it then stood."""
    with np.errstate(all="ignore"):
        next(each for each in shadow.hand_by_hand() if each is hand)
    setup = shadow.account.as_setup(shadow.assignment.setup)
    turns = [turn for turn in shadow.turns_of(hand) if turn.state != OUTSIDE]
    steps = [Step(*turn[:3], shadow.chances_of(turn, hand.number)[0]) for turn in turns]
    before = _tables_of(shadow)
    recorder = Recorder(agent_for(setup, before))
    recorder.learn_from(shadow.method.learn, shadow.method.timing, steps)
    decisions = [Decision(step.state, step.action, Reason.POLICY, step.chance, ()) for step in steps]
    return Replay(
        setup.task,
        Deal(steps, hand.player_cards, hand.dealer_cards, 0),
        decisions,
        setup.weighted,
        setup,
        Snapshot(hand.number - 1, before),
        Snapshot(hand.number, recorder.tables),
        recorder.events,
    )


def _tables_of(shadow: Shadow) -> Tables:
    states, actions = shadow.assignment.setup.task.shape
    start = np.nan_to_num(shadow.account.start)
    tables = starting_tables(np.full((states, actions + 1), start), shadow.assignment.target)
    for (state, column), beliefs in shadow.beliefs.items():
        if state != OUTSIDE:
            cell = tables.V[state] if column == V_COLUMN else tables.Q[state, column]
            cell["value"], cell["N"], cell["C"] = np.nan_to_num(beliefs[0][:3])
    if shadow.method.controls:
        tables.pi[:] = np.eye(actions)[tables.Q["value"].argmax(axis=1)]
    return tables
