"""What a transcript shows of how its table began, and of its step size."""

from collections import Counter
from collections.abc import Iterator
from math import isfinite, isnan, nan

from mcviz.engine.tables import V_COLUMN
from mcviz.homework.audit.transcript import OUTSIDE, Transcript
from mcviz.tasks.blackjack.states import HIT, IN_BOOK

BOOKS_LOWEST_SUM = 12
_ENOUGH_TO_SHOW = 10


def possible_starts(transcript: Transcript) -> list[float]:
    """The starting values worth trying: one number for all cells, or NaN for unknown ones, or both."""
    final = transcript.final
    if len(values := set(filter(isfinite, final.values()))) == 1:
        return list(values)
    unplayed = {
        (state, column): value
        for (state, column), value in final.items()
        if not transcript.visits[state, column]
        # One that equals the other action's may have been written along with it.
        and not (
            column != V_COLUMN and transcript.visits[state, 1 - column] and value == final[state, 1 - column]
        )
    }
    untouched = list(filter(isfinite, [*(unplayed | transcript.opening).values(), *transcript.fresh]))
    value, count = Counter(untouched or [0.0]).most_common(1)[0]
    if len(untouched) >= _ENOUGH_TO_SHOW and count in (1, len(untouched)):
        return [nan if count == 1 else value]
    return [value if 3 * count > len(untouched) > 2 else 0.0, nan]


def starts_vary(transcript: Transcript) -> bool:
    """Whether the cells with few samples hold too many different values for one starting value."""
    rare = [
        value
        for place, value in transcript.final.items()
        if isfinite(value) and transcript.visits[place] <= 2
    ]
    return len(rare) >= 4 and len(set(rare)) > 0.8 * len(rare)


def possible_lowest_sums(transcript: Transcript) -> list[int]:
    """It may leave out the sums below 12, as the book does."""
    low = {value for (state, _), value in transcript.final.items() if not IN_BOOK[state] and not isnan(value)}
    actions = actions_below_12(transcript)
    # Random starting values would hide that nothing was learned there.
    may_skip = len(low) <= 2 or (actions == {HIT} and starts_vary(transcript))
    return [0, BOOKS_LOWEST_SUM] if actions and may_skip else [0]


def actions_below_12(transcript: Transcript) -> set[int]:
    turns = (turn for hand in transcript.hands for turn in hand.turns)
    return {turn.action for turn in turns if turn.state != OUTSIDE and not IN_BOOK[turn.state]}


def last_steps(transcript: Transcript) -> Iterator[tuple[tuple[int, int], int, float]]:
    """Each hand's last update has just the reward for its target, so it shows its place, visit and step."""
    seen, visits = dict(transcript.opening), Counter[tuple[int, int]]()
    for hand in transcript.hands:
        visits.update(map(transcript.place_of, hand.turns))
        last = hand.turns[-1]
        place = transcript.place_of(last)
        if place in hand.then and abs(error := last.reward - seen.get(place, last.reward)) > 0.1:
            yield place, visits[place], (hand.then[place] - seen[place]) / error
        seen |= hand.then


def constant_step(transcript: Transcript) -> float | None:
    """The step size of most of those updates, if they share one."""
    steps = Counter(float(f"{step:.4g}") for _, _, step in last_steps(transcript))
    return next(
        (step for step, count in steps.most_common(1) if 2 * count > steps.total() and 0 < step < 1), None
    )
