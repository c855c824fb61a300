"""Reading someone's table while their loop runs, without changing it."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import inf, nan
from typing import Any

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.audit.transcript import PlayedHand
from mcviz.homework.harness.addresses import Addressed, Route, addressed, number_at
from mcviz.homework.harness.indexing import by_observation
from mcviz.homework.harness.live_table import routes_of
from mcviz.homework.harness.returned import Candidate, candidates
from mcviz.tasks.blackjack.states import ACTION_NAMES, STATE_COUNT, STATES

Changes = list[float]
"""A place and its new value, and then the next."""
_NO_ROW = (nan,) * len(ACTION_NAMES)
_PLACES = np.arange(STATE_COUNT * (len(ACTION_NAMES) + 1)).reshape(STATE_COUNT, -1)


class Peephole:
    """It remembers what it has seen, and tells only of changes."""

    def __init__(self, table: object, reading: Candidate, glance: Addressed) -> None:
        self.reading, self._table = reading, table
        self._seen, self._read_one = [nan] * _PLACES.size, _quick_reader(table, glance.route)
        self._routes: list[list[tuple[int, Route]]] = [[] for _ in range(STATE_COUNT)]
        routes = routes_of(reading.indexing, glance.route)
        for (state, column), route in routes.items():
            if route:
                self._routes[state].append((int(_PLACES[state, column]), route))
        # Keys that are words or objects cannot be made from a state's numbers.
        looked_up = [number_at(table, route) if route else nan for route in routes.values()]
        self.sees_single_cells = np.array_equal(looked_up, self._read(glance).ravel(), equal_nan=True)

    def look_at(self, states: Iterable[int]) -> Changes:
        """This runs after every hand of their loop, so it must be quick."""
        changes: Changes = []
        seen, read = self._seen, self._read_one
        try:
            for state in states if self.sees_single_cells else ():
                for place, route in self._routes[state]:
                    try:
                        value = read(route)
                    except (TypeError, ValueError, LookupError, OverflowError):
                        value = nan
                    earlier = seen[place]
                    if value != earlier and (value == value or earlier == earlier):  # Unless both are NaN.
                        seen[place] = value
                        changes += place, value
        except KeyboardInterrupt:
            for untold in changes[::2]:  # The next look must tell of them again.
                seen[int(untold)] = inf
            raise
        return changes

    def look_at_all(self) -> Changes:
        if self.sees_single_cells:
            return self.look_at(range(STATE_COUNT))
        return self.changes_in(glance_at(self._table))

    def changes_in(self, glance: Addressed | None) -> Changes:
        places, values = _PLACES[:, self.reading.indexing.columns], self._read(glance)
        seen = np.array(self._seen)[places]
        is_new = (values != seen) & ~(np.isnan(values) & np.isnan(seen))
        changes: Changes = []
        for place, value in zip(places[is_new].tolist(), values[is_new].tolist(), strict=True):
            self._seen[place] = value
            changes += place, value
        return changes

    def _read(self, glance: Addressed | None) -> Floats:
        return self.reading.indexing.read(glance.numbers if glance else np.zeros(0))


def _quick_reader(table: Any, like: Route) -> Callable[[Any], float]:
    """``number_at``, with short cuts for the usual tables. These may raise where it gives NaN."""
    if isinstance(table, np.ndarray) and table.dtype.kind == "f":
        return lambda route: table.item(route[0])
    if isinstance(table, dict) and len(like) == 1:
        return lambda route: float(table.get(route[0], nan))
    if isinstance(table, dict) and len(like) == 2 and isinstance(table.get(like[0]), list | np.ndarray):
        return lambda route: float(table.get(route[0], _NO_ROW)[route[1]])
    return partial(number_at, table)


def glance_at(table: object) -> Addressed | None:
    """A copy of all its numbers, to be read once its indexing is known."""
    return addressed(table.copy() if isinstance(table, np.ndarray) else table)


def plain_reading(glance: Addressed, answers: list[tuple[int, ...]], hand: PlayedHand) -> Candidate | None:
    """A dict that has this hand's very observations as its keys needs no more evidence."""
    numbers, key = glance.numbers, glance.route[0]
    if glance.is_array or numbers.ndim < 3 or (numbers.shape[1] < 11 and np.isfinite(numbers[:, 0]).any()):
        return None
    # On a low sum or a dealer's ace, other indexings could give the same key.
    telling = [turn.state for turn in hand.turns if STATES[turn.state][0] > 17 and STATES[turn.state][1] > 1]
    lacks_ace = numbers.ndim == 3 and isinstance(key, tuple) and len(key) == 2
    for indexing in map(by_observation, answers):
        if not lacks_ace and np.isfinite(indexing.read(numbers)[telling]).any():
            return Candidate((), indexing, 0.0, holds_values=True, has_losses=True)
    return None


def likeliest_reading(
    table: object, answers: list[tuple[int, ...]], hands: list[PlayedHand]
) -> Candidate | None:
    """The one under which the table has changed just where the hands were played."""
    if isinstance(table, Mapping) and not table:
        return None
    found = [each for columns in answers for each in candidates(table, columns, hands) if not each.path]
    return min(found, key=lambda each: each.rank, default=None)


def is_borne_out(
    reading: Candidate, first: Addressed | None, latest: Addressed, hands: list[PlayedHand]
) -> bool:
    """Whether, read that way, several numbers have changed, and all of them in states that were played."""
    if first is None or first.numbers.shape != latest.numbers.shape:
        return False
    has_changed = np.nan_to_num(first.numbers) != np.nan_to_num(latest.numbers)
    played = list({turn.state for hand in hands for turn in hand.turns})
    return bool(4 <= has_changed.sum() == np.nansum(reading.indexing.read(has_changed * 1.0)[played]))
