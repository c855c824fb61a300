"""The one form that every kind of table is brought to: a block of numbers with labelled axes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from math import prod
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.errors import InputError
from mcviz.homework.formats.labels import Label

MOST_CELLS = 20_000
TOO_MANY_CELLS = f"it has over {MOST_CELLS:,} cells, and Blackjack has only 280 states"
INFINITE = 1e15
"""Stands for infinity, and leaves room to square and add."""

Key = tuple[Label, ...]
Values = Sequence[float | str]
_AS_NUMBER: dict[float | str, float] = {"stick": 0.0, "hit": 1.0}
Entries = Sequence[tuple[Key, float | str]]


class NoTable(InputError):
    """It is something else altogether, rather than a table with a fault."""


class NoEntries(InputError):
    """It is a table to which nothing was ever added."""


class Holding(StrEnum):
    """What a table holds."""

    Q = "q"
    V = "v"
    POLICY = "policy"

    def __repr__(self) -> str:
        return repr(self.value)


class Position(int):
    """A place in a list, as opposed to a key that someone chose."""


class Axis(NamedTuple):
    labels: tuple[Label, ...]
    keyed: bool = False
    role: str | None = None
    """``sum``, ``dealer``, ``ace`` or ``action``, where the file names it."""


@dataclass(frozen=True, eq=False)
class Grid:
    axes: tuple[Axis, ...]
    cells: Floats
    """NaN where there is no entry."""
    form: str
    """What it was, in words."""
    kind: Holding | None = None
    """Where the file says."""
    names_choices: bool = False
    """The cells were the words hit and stick, and are now 1 and 0."""
    extras: dict[str, Floats] = field(default_factory=dict)
    """Any ``counts``, ``v`` and ``action`` (1 for hit) that came with the cells, shaped like them."""


def array_grid(cells: Floats) -> Grid:
    axes = tuple(Axis(tuple(range(size))) for size in cells.shape if size != 1)
    return Grid(axes, _bounded(cells.squeeze()), f"a {'×'.join(map(str, cells.shape))} array")


def entries_grid(entries: Entries, form: str, roles: Sequence[str | None] = ()) -> Grid:
    keys, values = zip(*entries, strict=True)
    if len(set(map(len, keys))) > 1:
        raise InputError("its entries do not all have the same shape")
    return labelled_grid(list(zip(*keys, strict=True)), values, form, roles)


def labelled_grid(
    labels: Sequence[Sequence[Label]],
    values: Values,
    form: str,
    roles: Sequence[str | None] = (),
    kind: Holding | None = None,
    extras: dict[str, Values] | None = None,
) -> Grid:
    """``labels`` has a column for each axis. It and the extras run alongside the values."""
    axes = tuple(map(_axis, labels, roles or [None] * len(labels)))
    shape = [len(axis.labels) for axis in axes]
    if prod(shape) > MOST_CELLS:
        raise NoTable(TOO_MANY_CELLS)
    places = np.zeros(len(values), np.intp)
    for axis, column in zip(axes, labels, strict=True):
        # In an axis of two words, a stray 0 or 1 stands for the word in that place.
        place_of = {0: 0, 1: 1} | {label: place for place, label in enumerate(axis.labels)}
        places = places * len(axis.labels) + np.fromiter(map(place_of.__getitem__, column), np.intp)

    def filled(values: Values) -> Floats:
        cells, numbers = np.full(shape, np.nan), np.fromiter(map(_AS_NUMBER.get, values, values), float)
        known = np.flatnonzero(~np.isnan(numbers))
        cells.flat[places[known]] = numbers[known]
        if clashes := known[cells.flat[places[known]] != numbers[known]].tolist():
            key = ", ".join(str(column[clashes[0]]) for column in labels)
            raise InputError(f"it gives two different entries for ({key})")
        return _bounded(cells)

    names_choices = are_words(values)
    cells, beside = filled(values), {name: filled(extra) for name, extra in (extras or {}).items()}
    return Grid(axes, cells, form, Holding.POLICY if names_choices else kind, names_choices, beside)


def are_words(values: Values) -> bool:
    return str in map(type, values)


def _axis(column: Sequence[Label], role: str | None) -> Axis:
    labels = set(column)
    keyed = not all(isinstance(label, Position) for label in column)
    for words in (("hard", "soft"), ("stick", "hit")):
        if labels & set(words) and labels <= {*words, 0, 1}:
            return Axis(words, keyed, role)
    numbers = [label for label in labels if isinstance(label, int)]
    if len(numbers) == len(labels) and (labels == {1} or (min(numbers) == 0 and max(numbers) < 40)):
        return Axis(tuple(range(max(1, *numbers) + 1)), keyed, role)
    return Axis(tuple(sorted(labels, key=lambda label: (isinstance(label, str), label))), keyed, role)


def _bounded(cells: Floats) -> Floats:
    return np.clip(cells, -INFINITE, INFINITE)
