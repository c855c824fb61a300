"""Any nest of dicts, lists and arrays as one array of numbers, addressed by the numbers in its keys."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple, dataclass, is_dataclass
from enum import Enum
from itertools import islice
from math import nan, prod
from numbers import Real

import numpy as np

from mcviz.common.arrays import Floats

Route = tuple[object, ...]
"""The keys and indices that lead to one number."""
_MOST_NUMBERS = 20_000
_DEEPEST = 5
_LONGEST_AXIS = 40
_WORDS = {"false": 0, "true": 1, "stick": 0, "stand": 0, "hit": 1}


@dataclass(frozen=True, eq=False)
class Addressed:
    numbers: Floats
    """NaN where there is no entry."""
    route: Route
    """One of them, which shows how they all are nested."""
    is_array: bool
    """Otherwise its keys are labels, which mean what they say."""


def addressed(table: object) -> Addressed | None:
    """None if it is nothing of the kind."""
    if _is_numeric_array(table):
        array = np.asarray(table, float)
        return Addressed(array, ((0,) * array.ndim,), True) if 0 < array.size <= _MOST_NUMBERS else None
    try:
        leaves = list(islice(_leaves(table, ()), _MOST_NUMBERS + 1))
    except (TypeError, ValueError, OverflowError):
        return None
    found = [(address, route, number) for route, number in leaves if (address := _address(route))]
    if not found or len(leaves) > _MOST_NUMBERS:
        return None
    parts = Counter(len(address) for address, _, _ in found).most_common(1)[0][0]
    addresses, routes, numbers = zip(*(each for each in found if len(each[0]) == parts), strict=True)
    shape = [max(part) + 1 for part in zip(*addresses, strict=True)]
    if prod(shape) > _MOST_NUMBERS:
        return None
    array = np.full(shape, nan)
    array[tuple(np.array(addresses).T)] = numbers
    return Addressed(array, routes[0], not isinstance(table, Mapping))


def route_to(address: Iterator[int], like: Route) -> Route:
    """Nested as another route is."""
    return tuple(route_to(address, part) if isinstance(part, tuple) else next(address, None) for part in like)


def number_at(table: object, route: Route) -> float:
    """NaN where there is none. A defaultdict gains no entry by this."""
    try:
        for key in route:
            if isinstance(table, Mapping) and key not in table:
                return nan
            table = table[key]  # type: ignore[index]
        return float(table)  # type: ignore[arg-type]
    except (TypeError, ValueError, LookupError, OverflowError):
        return nan


def fresh_values(table: object) -> tuple[float, ...]:
    """Ten new entries' numbers, if it is a defaultdict."""
    numbers: list[float] = []
    with suppress(Exception):  # The factory is their code.
        for _ in range(10):
            entry = table
            while isinstance(entry, defaultdict) and entry.default_factory:
                entry = entry.default_factory()
            numbers += [number for _, number in _leaves(entry, ())] if entry is not table else []
    return tuple(numbers)


def _is_numeric_array(item: object) -> bool:
    return isinstance(item, np.ndarray) and item.ndim > 0 and item.dtype.kind in "biuf"


def _leaves(item: object, route: Route) -> Iterator[tuple[Route, float]]:
    if len(route) > _DEEPEST:
        raise ValueError
    if isinstance(item, Mapping):
        for key, inner in list(item.items()):
            yield from _leaves(inner, (*route, key))
    elif isinstance(item, list | tuple) or (isinstance(item, np.ndarray) and item.ndim):
        if len(item) > (_LONGEST_AXIS if route else _MOST_NUMBERS // 10):
            raise ValueError  # Such as a list of returns.
        for index, inner in enumerate(item):
            yield from _leaves(inner, (*route, index))
    elif item is None or isinstance(item, Real | np.ndarray | np.bool_):
        yield route, nan if item is None else float(item)
    else:
        raise TypeError


def _address(key: object) -> tuple[int, ...]:
    """Empty for a key that is no part of a state, such as None for the end."""
    if is_dataclass(key) and not isinstance(key, type):
        key = astuple(key)
    if isinstance(key, Enum):
        key = key.value
    if isinstance(key, tuple):
        parts = [_address(part) for part in key]
        return sum(parts, ()) if all(parts) else ()
    if isinstance(key, str):
        words = re.findall(r"(?<![a-z\d])(?:\d{1,4}|true|false|stick|stand|hit)(?![a-z\d])", key.lower())
        return tuple(_WORDS[word] if word in _WORDS else int(word) for word in words)
    if isinstance(key, int | float | np.integer | np.bool_) and 0 <= key < _MOST_NUMBERS and key == int(key):
        return (int(key),)
    return ()
