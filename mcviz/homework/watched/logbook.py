"""Writing down a loop's hands, and how its table stood after each."""

import logging
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from itertools import chain
from math import isfinite

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand, Turn
from mcviz.homework.harness.addresses import Addressed
from mcviz.homework.harness.live_table import WHOLE_LOOK_EVERY
from mcviz.homework.watched.evidence import Brief, LoopEvidence
from mcviz.homework.watched.peephole import (
    Changes,
    Peephole,
    glance_at,
    is_borne_out,
    likeliest_reading,
    plain_reading,
)
from mcviz.runs.recorded.tape import CARD, CHANGE, MOST_RECORDED, MOVE, START, Spool, Tape

Moves = list[float]
"""A state, an action and a reward, and then the next three."""
Entry = tuple[Moves, Sequence[int], Changes]
"""A hand, its cards, and what was then seen. One with no moves adds to what was seen after the last."""

_WHOLE_LOOK_EVERY = 10 * WHOLE_LOOK_EVERY
_HANDS_THAT_SHOW_AN_INDEXING = 200
_FEWEST_TO_SHOW_AN_INDEXING = 50
_HANDS_TO_TRY_AT = (6, 12, 24, 48)
_MOST_USES_IN_A_ROW = 100
_NOT_YET_READ = "Too few hands have been played to tell how the table is indexed."
_UNREADABLE = (
    "mcviz cannot read the table that watch was given. Give it Q[state][action] (or in prediction, "
    "V[state]), as a dict or an array indexed by the observation."
)
_ONLY_AS_A_WHOLE = (
    "The table's keys are not numbers, so it can be read only now and then, and single updates cannot be "
    "checked. Index it by the observation, or use mcviz.verify."
)


class Logbook:
    """Their loop writes in it. Any thread may ask it for the evidence so far."""

    def __init__(self, table: object, brief: Brief) -> None:
        self.left_out, self.replaced = 0, ""
        self._repeated_seed: int | None = None
        self._seeds: deque[int] = deque(maxlen=_MOST_USES_IN_A_ROW)
        self._table, self._brief, self._hands = table, brief, 0
        self._peephole: Peephole | None = None
        self._obstacle, self._is_over = "", False
        self._last_hand: tuple[Moves, Sequence[int]] | None = None
        self._unread: list[tuple[Moves, Sequence[int], Addressed | None]] = []
        """Entries that wait until it is clear how the table is indexed."""
        self._played: list[PlayedHand] = []
        self._entries: list[Entry] = []
        self._spool, self._packing = Spool(), threading.Lock()

    def note_seed(self, seed: int) -> None:
        self._seeds.append(seed)
        if self._seeds.count(seed) == _MOST_USES_IN_A_ROW:
            self._repeated_seed = seed

    def end_hand(self, moves: Moves, cards: Sequence[int]) -> None:
        self._last_hand = moves, cards

    def begin_hand(self) -> None:
        """As a hand's first step is taken, the last hand has surely been learned from."""
        hand, peephole, number = self._last_hand, self._peephole, self._hands + 1
        self._is_over = False
        if hand and peephole and WHOLE_LOOK_EVERY < number < MOST_RECORDED and number % _WHOLE_LOOK_EVERY:
            changes = peephole.look_at(hand[0][::3])  # type: ignore[arg-type]
            # Only now is the hand given up, so that a Ctrl-C in the look loses nothing.
            self._last_hand, self._hands = None, number
            self._entries.append((hand[0], hand[1], changes))
        else:
            self._look_at_all()

    def end_loop(self, in_mid_hand: bool) -> None:
        """It may yet go on."""
        if not in_mid_hand:
            self._look_at_all()
        if self._unread:
            self._settle_indexing(is_last_chance=len(self._played) >= _FEWEST_TO_SHOW_AN_INDEXING)
        self._is_over = True

    def evidence(self) -> LoopEvidence:
        is_over = self._is_over  # Read first, so that it cannot run ahead of the tape.
        with self._packing:
            if entries := list(self._entries):
                self._spool.extend(_packed(entries, self._spool.tape))
                del self._entries[: len(entries)]
            reading = self._peephole.reading if self._peephole else None
            return LoopEvidence(
                self._spool.tape,
                reading,
                _NOT_YET_READ if self._played and is_over else self._obstacle,
                self.left_out,
                is_over,
                self._repeated_seed,
                self.replaced,
            )

    def _look_at_all(self) -> None:
        if self._hands == MOST_RECORDED:
            return
        hand, is_empty = (
            self._last_hand,
            isinstance(self._table, Mapping) and not (self._table or self._unread),
        )
        moves, cards = hand or ([], ())
        if self._peephole or self._obstacle or is_empty:
            changes = self._peephole.look_at_all() if self._peephole else []
            self._last_hand, self._hands = None, self._hands + (hand is not None)
            self._entries.append((moves, cards, changes))
        else:
            glance = glance_at(self._table)
            self._last_hand, self._hands = None, self._hands + (hand is not None)
            self._unread.append((moves, cards, glance))
            self._played += [_played_hand(self._hands, moves)] if hand else []
            self._settle_indexing(is_last_chance=len(self._played) >= _HANDS_THAT_SHOW_AN_INDEXING)
        if len(self._entries) >= WHOLE_LOOK_EVERY:
            self.evidence()  # It packs them.
        if self._hands == MOST_RECORDED:
            _warn(f"mcviz has recorded {MOST_RECORDED:,} hands, its limit, and leaves out any more.")

    def _settle_indexing(self, is_last_chance: bool) -> None:
        answers, glance = self._brief.answers, self._unread[-1][2]
        if not self._played:
            return
        reading = glance and plain_reading(glance, answers, self._played[-1])
        if glance and not reading and (is_last_chance or len(self._played) in _HANDS_TO_TRY_AT):
            reading = likeliest_reading(self._table, answers, self._played)
            if not (
                is_last_chance
                or (reading and is_borne_out(reading, self._unread[0][2], glance, self._played))
            ):
                return
        if glance and reading:
            self._peephole = Peephole(self._table, reading, glance)
            self._obstacle = "" if self._peephole.sees_single_cells else _ONLY_AS_A_WHOLE
        elif is_last_chance:
            self._obstacle = _UNREADABLE
            _warn(_UNREADABLE)
        else:
            return
        for moves, cards, glance in self._unread:
            self._entries.append((moves, cards, self._peephole.changes_in(glance) if self._peephole else []))
        self._unread, self._played = [], []


def _warn(message: str) -> None:
    logging.getLogger("mcviz").warning(message)


def _played_hand(number: int, moves: Moves) -> PlayedHand:
    rows = zip(moves[::3], moves[1::3], moves[2::3], strict=True)
    return PlayedHand(number, [Turn(int(s), int(a), r if isfinite(r) else 0.0, OUTSIDE) for s, a, r in rows])


def _packed(entries: list[Entry], before: Tape) -> Tape:
    """As the piece of tape that follows."""
    all_moves, all_cards, all_changes = zip(*entries, strict=True)
    starts = np.empty(len(entries), START)
    flat: dict[str, Floats] = {}
    for part, lists, width in (("moves", all_moves, 3), ("cards", all_cards, 1), ("changes", all_changes, 2)):
        lengths = np.fromiter(map(len, lists), int, len(lists)) // width
        starts[part] = len(getattr(before, part)) + lengths.cumsum() - lengths
        flat[part] = np.fromiter(chain.from_iterable(lists), float).reshape(-1, width).T
    moves, changes = np.empty(flat["moves"].shape[1], MOVE), np.empty(flat["changes"].shape[1], CHANGE)
    moves["state"], moves["action"], moves["reward"] = flat["moves"]
    changes["place"], changes["value"] = flat["changes"]
    is_hand = np.fromiter(map(bool, all_moves), bool, len(entries))
    return Tape(starts[is_hand], moves, flat["cards"][0].clip(0, 255).astype(CARD), changes)
