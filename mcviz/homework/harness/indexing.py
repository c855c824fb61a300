"""The ways in which programs index a table by state and action.

``check`` has only a finished table to go on. Here the hands are known, so the indexing is the one under which
the table has changed just where they were played.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations, product
from math import nan, prod

import numpy as np

from mcviz.common.arrays import Floats, Ints
from mcviz.homework.audit.transcript import Sighting
from mcviz.homework.harness.addresses import Addressed
from mcviz.tasks.blackjack.states import DEALER_CARDS, STATE_COUNT, SUMS, USABLE_ACES

_SUM, _DEALER, _ACE, _ACTION = "sum", "dealer", "ace", "action"
_FLATTENED_SIZES = [(32, 11, 2), (22, 11, 2), (32, 10, 2), (22, 10, 2), (18, 10, 2), (10, 10, 2)]


@dataclass(frozen=True, eq=False)
class Indexing:
    columns: tuple[int, ...]
    addresses: Ints
    """[part of the address, state, column]"""
    words: str
    is_plain: bool
    """Whether it is simply the observation, and then the action."""

    @property
    def has_ace(self) -> bool:
        return _ACE in self.words

    @property
    def oddities(self) -> int:
        """How many of its choices few programs make."""
        is_action_inside = f"{_ACTION}," in self.words
        return is_action_inside + sum(words in self.words for words in ("not ace", "with A", "one number"))

    def read(self, numbers: Floats) -> Floats:
        """[state, column]"""
        values = np.full(self.addresses.shape[1:], nan)
        if numbers.ndim == len(self.addresses):
            inside = ((self.addresses >= 0) & (self.addresses < np.reshape(numbers.shape, (-1, 1, 1)))).all(0)
            values[inside] = numbers[tuple(self.addresses[:, inside])]
        return values

    def sighting(self, numbers: Floats) -> Sighting:
        places = product(range(STATE_COUNT), self.columns)
        return dict(zip(places, self.read(numbers).ravel().tolist(), strict=True))


def indexings(table: Addressed, columns: tuple[int, ...]) -> Iterator[Indexing]:
    """All that its shape allows, the plainest first."""
    shape, action = table.numbers.shape, (_ACTION,) * (len(columns) > 1)
    if not table.is_array and len(shape) == 3 + len(action) and shape[0] > 12 and shape[1] < 10:
        yield by_observation(columns)  # From one start, it has met only one of the dealer's cards.
    # A Q without the ace has the shape of a V. Only its keys can tell them apart.
    may_lack_ace = not action or (isinstance(table.route[0], tuple) and len(table.route[0]) == 2)
    for roles in ((_SUM, _DEALER, _ACE, *action), (_SUM, _DEALER, *action))[: 1 + may_lack_ace]:
        if len(roles) == len(shape):
            for order in permutations(roles):
                for parts in product(*(_parts(*each, table) for each in zip(order, shape, strict=True))):
                    yield _indexing(columns, parts, order == roles)
    if len(shape) == 1 + len(action) and shape[1:] in ((), (2,)):
        yield from _flattened(table, columns)


def by_observation(columns: tuple[int, ...]) -> Indexing:
    shape = (32, 11, 2, 2) if len(columns) > 1 else (32, 11, 2)
    return next(indexings(Addressed(np.zeros(shape), (0,), is_array=False), columns))


def _indexing(columns: tuple[int, ...], parts: tuple[tuple[str, Ints], ...], is_in_order: bool) -> Indexing:
    words = ", ".join(name for name, _ in parts)
    addresses = np.array([np.broadcast_to(part, (STATE_COUNT, len(columns))) for _, part in parts])
    return Indexing(columns, addresses, f"[{words}]", is_in_order and words.startswith("sum, dealer, ace"))


def _parts(role: str, size: int, table: Addressed) -> list[tuple[str, Ints]]:
    """What an axis of that size may be indexed by, in that role."""
    sums, cards, aces = SUMS[:, None], DEALER_CARDS[:, None], USABLE_ACES[:, None]
    if role == _ACTION:
        return [(_ACTION, np.arange(2))] * (size <= 2)
    if role == _ACE:
        return [(_ACE, aces), ("not ace", 1 - aces)][: 1 + table.is_array] * (size <= 2)
    if role == _SUM:
        lowest = [22 - size] if size < 22 else [0, 32 - size][: 1 + (table.is_array and 26 < size < 32)]
        return [(f"sum − {each}" if each else _SUM, sums - each) for each in lowest] * (10 <= size <= 40)
    ace_high = np.where(cards == 1, 11, cards)
    if size == 10:
        return [("dealer − 1", cards - 1), ("dealer − 2 with A last", ace_high - 2)]
    others = [("dealer − 1", cards - 1)] * table.is_array + [("dealer with A as 11", ace_high)] * (size > 11)
    return [(_DEALER, cards), *others] * (11 <= size <= 14)


def _flattened(table: Addressed, columns: tuple[int, ...]) -> Iterator[Indexing]:
    """With one number for each state."""
    rows = len(table.numbers)
    action = [(_ACTION, np.arange(2))] * (len(columns) > 1)
    if rows == STATE_COUNT:
        index = ("mcviz.INDEX[sum, dealer, ace]", np.arange(STATE_COUNT)[:, None])
        yield _indexing(columns, (index, *action), False)
    for sizes in _FLATTENED_SIZES:
        if prod(sizes) == rows or (not table.is_array and rows < prod(sizes)):
            for order in permutations(zip((_SUM, _DEALER, _ACE), sizes, strict=True)):
                for parts in product(*(_parts(*each, table) for each in order)):
                    number = np.zeros((STATE_COUNT, 1), int)
                    for (_, size), (_, part) in zip(order, parts, strict=True):
                        number = np.where((part < 0) | (number < 0), -1, number * size + part)
                    name = f"({', '.join(name for name, _ in parts)}) as one number"
                    yield _indexing(columns, ((name, number), *action), False)
