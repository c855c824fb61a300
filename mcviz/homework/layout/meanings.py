"""For each part of a state, and for the action: the ways in which an axis could stand for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mcviz.homework.formats.grid import Axis
from mcviz.homework.formats.labels import Label
from mcviz.tasks.blackjack.states import DEALER_CARDS, SUMS, USABLE_ACES

Places = NDArray[np.intp]
ABSENT = -(10**9)
"""The place of something that the axis lacks. It keeps any sum of places negative."""

_BACKWARDS, _ODD, _MISTAKE = 4.5, 2.0, 4.0


@dataclass(frozen=True, eq=False)
class Meaning:
    places: Places
    """Where along the axis each state lies; for the action, where stick and hit lie."""
    setting: tuple[str, str] | None = None
    """The name and value in an override that ask for this; None where the file's names settle it."""
    words: str = ""
    surprise: float = 0.0
    """How unusual a habit this is, in the units of a log-likelihood."""
    mistaken: bool = False
    """Judge the fit as if the file's two names were swapped, so that the swap cannot pass for a layout."""
    sums: tuple[Label, ...] = ()
    """For the axis of sums, the sum at each place."""


def sum_meanings(axis: Axis, asked: dict[str, str]) -> list[Meaning]:
    size = len(axis.labels)
    numbers = [label for label in axis.labels if isinstance(label, int)]
    if len(numbers) < size:
        return []
    if axis.keyed and 0 not in numbers and (min(numbers) > 1 or max(numbers) > 11):
        as_written = Meaning(places_of(axis.labels, SUMS), words="sums as written", sums=axis.labels)
        return [as_written] if max(numbers) > 11 else []
    if not 9 <= size <= 40:
        return []
    ranges = {(first, first + size - 1): _ODD for first in (1, 2, 4, 11, 12) if 21 <= first + size - 1 <= 33}
    ranges |= {(0, size - 1): 0.0} if size > 21 else {(min(22 - size, 12), min(21, 11 + size)): 0.0}
    ranges |= {
        (last, first): _BACKWARDS + surprise for (first, last), surprise in ranges.items() if last == 21
    }
    return [
        Meaning(
            places_of(_run(first, last)[:size], SUMS),
            ("sums", f"{first}..{last}"),
            f"sums {first} to {last}",
            surprise,
            sums=tuple(_run(first, last)[:size]),
        )
        for (first, last), surprise in _asked_range(asked.get("sums"), ranges).items()
    ]


def dealer_meanings(axis: Axis, asked: dict[str, str]) -> list[Meaning]:
    size = len(axis.labels)
    if not set(axis.labels) <= {*range(14), "A"}:
        return []
    if axis.keyed and 0 not in axis.labels:
        ace = next(label for label in ("A", 1, 11, None) if label in axis.labels or label is None)
        places = _card_places(axis.labels, ace or 1)
        return [Meaning(places, words=f"the dealer's ace as {ace or 1}")]
    if size < 10:
        return []
    ranges = {(1, 10): 0.0, (2, 11): 1.0, (10, 1): _BACKWARDS, (11, 2): _BACKWARDS}
    if size > 10:
        ranges = {(0, 10): 0.0, (1, 10): _ODD, (1, 11): _ODD, (2, 11): _ODD} | (
            {(0, 11): 0.0} if size > 11 else {}
        )
    meanings = []
    for (first, last), surprise in _asked_range(asked.get("dealer"), ranges).items():
        ace = 11 if 11 in (first, last) else 1
        places = _card_places(_run(first, last)[:size], ace)
        words = f"dealer cards {first} to {last} with the ace as {ace}"
        meanings.append(Meaning(places, ("dealer", f"{first}..{last}"), words, surprise))
    return meanings


def ace_meanings(axis: Axis, asked: dict[str, str]) -> list[Meaning]:
    if axis.labels == ("hard", "soft") or (axis.labels == (0, 1) and axis.keyed and "soft" not in asked):
        return _believed(Meaning(USABLE_ACES, words="the usable ace as written"))
    return _either_way(axis, USABLE_ACES, "soft", asked, "a usable ace is {}")


def action_meanings(axis: Axis, asked: dict[str, str]) -> list[Meaning]:
    if axis.labels == ("stick", "hit"):
        return _believed(Meaning(np.arange(2), words="actions as named"))
    if axis.labels == ("hard", "soft"):  # False and True.
        ways = action_meanings(axis._replace(labels=(0, 1)), asked)
        return [replace(way, surprise=way.surprise + _MISTAKE) for way in ways]
    return _either_way(axis, np.arange(2), "hit", asked, "action {} is hit")


ROLES: dict[str, Callable[[Axis, dict[str, str]], list[Meaning]]] = {
    "sum": sum_meanings,
    "dealer": dealer_meanings,
    "ace": ace_meanings,
    "action": action_meanings,
}


@lru_cache(maxsize=1024)
def meanings_of(axis: Axis, role: str, asked: frozenset[tuple[str, str]]) -> list[Meaning]:
    """The same objects each time, so that a class's tables of one shape share what is worked out for them."""
    return ROLES[role](axis, dict(asked))


def _believed(meaning: Meaning) -> list[Meaning]:
    return [meaning, replace(meaning, surprise=_MISTAKE, mistaken=True)]


def _either_way(axis: Axis, places: Places, name: str, asked: dict[str, str], words: str) -> list[Meaning]:
    if axis.labels != (0, 1):
        return []
    ways = [Meaning(places if n else 1 - places, (name, str(n)), words.format(n), 1.0 - n) for n in (0, 1)]
    return _believed(ways[int(asked[name])]) if name in asked else ways


def _asked_range(asked: str | None, usual: dict[tuple[int, int], float]) -> dict[tuple[int, int], float]:
    if asked is None:
        return usual
    first, last = map(int, asked.split(".."))
    return {(first, last): 0.0}


def _run(first: int, last: int) -> range:
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def places_of(labels: Sequence[Label], wanted: Places) -> Places:
    return np.array([labels.index(label) if label in labels else ABSENT for label in range(40)])[wanted]


def _card_places(labels: Sequence[Label], ace: Label) -> Places:
    return places_of([1 if label == ace else 0 if label == 1 else label for label in labels], DEALER_CARDS)
