"""What a watched loop did, packed tightly: its episodes, and each change that was seen in its table."""

import mmap
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mcviz.common.arrays import Floats, Records
from mcviz.engine.agent import Step

MOST_RECORDED = 10_000_000
"""Episodes."""
START = np.dtype([("moves", "<u4"), ("cards", "<u4"), ("changes", "<u4")])
MOVE = np.dtype([("state", "<u2"), ("action", "u1"), ("reward", "<f4")])
CARD = np.dtype("u1")
CHANGE = np.dtype([("place", "<u2"), ("value", "<f8")])
"""A place counts through [state; each action's Q, then V]. NaN stands for no entry."""

Row = TypeVar("Row", bound=np.generic)


class Tape(NamedTuple):
    """It only ever grows. The changes before the first episode's are the table as it began."""

    starts: Records
    """For each episode, where its rows begin in the other three."""
    moves: Records
    cards: NDArray[np.uint8]
    """Whatever the task needs, beside the moves, to tell an episode."""
    changes: Records

    @property
    def episodes(self) -> int:
        return len(self.starts)

    def end_of(self, part: str, episodes: int) -> int:
        """How many rows that part had after that many episodes."""
        return int(self.starts[part][episodes]) if episodes < self.episodes else len(getattr(self, part))

    def rows(self, part: str, after: int, last: int) -> slice:
        """Those of the episodes after one, up to another."""
        return slice(self.end_of(part, after), self.end_of(part, last))

    def episode(self, number: int) -> tuple[list[Step], list[int]]:
        """Its steps, whose chances are not on the tape, and its cards."""
        moves = self.moves[self.rows("moves", number - 1, number)].tolist()
        cards: list[int] = self.cards[self.rows("cards", number - 1, number)].tolist()
        return [Step(s, a, r, 1.0) for s, a, r in moves], cards

    def values_after(self, episodes: int, shape: tuple[int, int]) -> Floats:
        """The table, as [state; each action's Q, then V], for a task of that shape."""
        blank = np.full((shape[0], shape[1] + 1), np.nan)
        return with_changes(blank, self.changes[: self.end_of("changes", episodes)])


def with_changes(values: Floats, changes: Records) -> Floats:
    """Of several changes to one place, the last stands."""
    changed = values.copy()
    changed.put(changes["place"], changes["value"])
    return changed


class Pile(Generic[Row]):
    """An array that grows at its end. Views of it that were handed out stay as they are."""

    def __init__(self, kind: np.dtype[Row]) -> None:
        self._room, self._length = np.empty(0, kind), 0

    @property
    def rows(self) -> NDArray[Row]:
        return self._room[: self._length]

    def extend(self, rows: NDArray[Row]) -> None:
        length = self._length + len(rows)
        if length > len(self._room):
            # Straight from the system, which gives memory only as it is used, and takes the old room back.
            # The heap would keep every outgrown one.
            pages = mmap.mmap(-1, 2 * length * self._room.itemsize, access=mmap.ACCESS_COPY)
            room = np.frombuffer(pages, self._room.dtype)
            room[: self._length].view(np.uint8)[:] = self.rows.view(np.uint8)  # Quicker than by records.
            self._room = room
        self._room[self._length : length] = rows
        self._length = length


class Spool:
    """Winds pieces of tape into one. One thread may add to it while others read ``tape``."""

    def __init__(self) -> None:
        self._piles = Pile(START), Pile(MOVE), Pile(CARD), Pile(CHANGE)
        self.extend(Tape(np.empty(0, START), np.empty(0, MOVE), np.empty(0, CARD), np.empty(0, CHANGE)))

    def extend(self, piece: Tape) -> None:
        starts, moves, cards, changes = self._piles
        starts.extend(piece.starts)
        moves.extend(piece.moves)
        cards.extend(piece.cards)
        changes.extend(piece.changes)
        self.tape = Tape(starts.rows, moves.rows, cards.rows, changes.rows)


def piece_after(earlier: Tape, later: Tape) -> Tape:
    """What has been added in between."""
    return Tape._make(new[len(old) :] for old, new in zip(earlier, later, strict=True))
