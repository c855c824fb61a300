"""Stretches of hands through which a table stays as it is, as when a policy is being measured."""

from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Bools, Ints
from mcviz.runs.recorded.tape import Pile, Tape

SHORTEST_REST = 20
"""Hands. In a shorter stretch, a table that should have changed is wrong."""
_EDGE = 200
"""A few hands at either end of a rest may have been learned from, and have happened to change nothing."""
_SHORTEST_SPELL = 8
"""Of learning, on average."""
_MOST_NEW_ENTRIES = 30
_AT_ONCE = 2**15


class Stillness(NamedTuple):
    """For each hand."""

    still: Bools
    """It is in such a stretch, or after the last change of all."""
    skipped: Bools
    """It is so deep in one that it was surely not learned from."""
    settled: int
    """Later hands may yet turn out to begin a rest, or to have changed the table."""
    is_sporadic: bool
    """Whether it changes only a few hands at a time, between rests."""
    lead: int
    """The hands before its first change."""

    def with_first_rest(self) -> "Stillness":
        return self._replace(still=self.still | (np.arange(len(self.still)) < self.lead))

    def without_rests(self) -> "Stillness":
        never = np.zeros_like(self.still)
        return Stillness(never, never, len(never) - 1, False, 0)


class Movement:
    """Keeps up with a growing tape."""

    def __init__(self) -> None:
        self._moved: Pile[np.bool_] = Pile(np.dtype(np.bool_))
        self._has_entry = np.zeros(2**16, np.bool_)

    def stillness(self, tape: Tape) -> Stillness:
        if not len(self._moved.rows):
            self._has_entry[tape.changes["place"][: tape.end_of("changes", 0)]] = True
        while (done := len(self._moved.rows)) < tape.episodes - 1:
            self._moved.extend(_moved(tape, done, min(done + _AT_ONCE, tape.episodes - 1), self._has_entry))
        moved = np.concatenate([self._moved.rows, _moved(tape, done, tape.episodes, self._has_entry.copy())])
        edges = _edges_of(~moved)
        still, skipped = np.zeros((2, tape.episodes), np.bool_)
        is_rest = (edges[:, 1] - edges[:, 0] >= SHORTEST_REST) | (edges[:, 1] == tape.episodes)
        for start, end in edges[is_rest].tolist():
            still[start:end], skipped[start + _EDGE : max(end - _EDGE, 0)] = True, True
        # More may yet be seen of the last hand, so the stretch before it is not settled either.
        ending = edges[edges[:, 1] >= tape.episodes - 1]
        settled = int(ending[:, 0].min(initial=max(tape.episodes - 1, 0)))
        is_sporadic = bool(0 < (~still).sum() < _SHORTEST_SPELL * is_rest.sum()) and still.sum() > 100
        return Stillness(still, skipped, settled, bool(is_sporadic), int(moved.argmax()) if len(moved) else 0)


def stretches_in(flags: Bools, first: int) -> list[list[int]]:
    """The start and the end of each run of true flags, counted from ``first``."""
    stretches: list[list[int]] = (first + _edges_of(flags)).tolist()
    return stretches


def _edges_of(flags: Bools) -> Ints:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _moved(tape: Tape, after: int, last: int, has_entry: Bools) -> Bools:
    """A few new entries are no move, since a dict makes those as it is read. ``has_entry`` is updated."""
    rows = tape.rows("changes", after, last)
    places = tape.changes["place"][rows]
    new_places, firsts = np.unique(places, return_index=True)
    is_move = np.ones(len(places), np.bool_)
    is_move[firsts], has_entry[new_places] = has_entry[new_places], True
    bounds = np.append(tape.starts["changes"][after:last], rows.stop) - rows.start
    moves = np.diff(np.concatenate([[0], is_move.cumsum()])[bounds])
    return np.asarray((moves > 0) | (np.diff(bounds) > _MOST_NEW_ENTRIES))
