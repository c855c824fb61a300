"""Parts of a tape, in the form that the audit takes."""

from collections.abc import Iterator
from itertools import product
from math import isfinite

import numpy as np

from mcviz.common.arrays import Bools, Floats
from mcviz.engine.tables import V_COLUMN
from mcviz.homework.audit.assignment import Q_COLUMNS
from mcviz.homework.audit.retracing.shadow import Choice
from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand, Sighting, Transcript, Turn, precision_of
from mcviz.runs.recorded.tape import Tape
from mcviz.tasks.blackjack.hands import recorded_deal
from mcviz.tasks.blackjack.states import ACTION_NAMES, HIT, STATE_COUNT, STICK

SHAPE = STATE_COUNT, len(ACTION_NAMES)
_SAMPLED_STRETCHES, _HANDS_IN_A_STRETCH = 48, 500


def place_at(number: int) -> tuple[int, int]:
    """From a place on the tape."""
    state, column = divmod(number, SHAPE[1] + 1)
    return state, V_COLUMN if column == SHAPE[1] else column


def played_hand(tape: Tape, number: int, columns: tuple[int, ...], values: Floats) -> PlayedHand:
    """``values`` are the table before that hand, and are brought up to date."""
    steps, cards = tape.episode(number)
    deal, last = recorded_deal(steps, cards, 0), steps[-1]
    observed = [*(step.state for step in steps[1:]), last.state if last.action == STICK else OUTSIDE]
    turns = [Turn(s, a, r, following) for (s, a, r, _), following in zip(steps, observed, strict=True)]
    places = list(product([turn.state for turn in turns], columns))
    for place, value in tape.changes[tape.rows("changes", number - 1, number)].tolist():
        places.append(place_at(place))
        values[places[-1]] = value
    then = {place: values.item(place) for place in places}
    return PlayedHand(number, turns, deal.player_cards, deal.dealer_cards, then)


def sighting_of(values: Floats, columns: tuple[int, ...]) -> Sighting:
    return {place: values.item(place) for place in product(range(STATE_COUNT), columns)}


def transcript_of(tape: Tape, numbers: list[int], columns: tuple[int, ...], still: Bools) -> Transcript:
    """Of those hands. In any that lie between them, the table must have stayed as it was."""
    values = tape.values_after(numbers[0] - 1, SHAPE)
    opening = {place: value for place, value in sighting_of(values, columns).items() if isfinite(value)}
    hands = [played_hand(tape, number, columns, values) for number in numbers]
    for hand in hands:
        hand.may_be_idle = bool(still[hand.number - 1])
    final = sighting_of(values, columns)
    return Transcript(hands, columns, final, precision_of(final), opening, watched=True)


def sampled_choices(tape: Tape, still: Bools) -> Iterator[Choice]:
    """From stretches spread evenly over the hands, each beside the action that their table then favoured."""
    learned_from = np.flatnonzero(~still) + 1
    for part in np.array_split(learned_from, _SAMPLED_STRETCHES):
        if len(part):
            values = tape.values_after(int(part[0]) - 1, SHAPE)
        for number in part[:_HANDS_IN_A_STRETCH].tolist():
            before = values.copy()
            hand = played_hand(tape, number, Q_COLUMNS, values)
            for t, (state, action, _, _) in enumerate(hand.turns):
                stick, hit = before[state, :V_COLUMN].tolist()
                # An action that has not been tried may be passed over, or preferred.
                greedy = favoured_action(stick, hit) if stick and hit else None
                yield Choice(hand, t, state, action, greedy, (stick, hit))


def favoured_action(stick: float, hit: float) -> int | None:
    """None unless one value is clearly the larger."""
    if abs(hit - stick) > 1e-4:
        return HIT if hit > stick else STICK
    return None
