"""Dicts, lists and arrays, nested in any way, as they are held in memory or come from JSON and .npz."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import nan
from typing import TypeGuard

import numpy as np
from numpy.typing import NDArray

from mcviz.common.errors import InputError
from mcviz.homework.formats.columns import columns_grid
from mcviz.homework.formats.grid import (
    MOST_CELLS,
    TOO_MANY_CELLS,
    Grid,
    Holding,
    Key,
    NoEntries,
    NoTable,
    Position,
    array_grid,
    entries_grid,
)
from mcviz.homework.formats.labels import (
    FALLBACKS,
    checked_entry,
    code_of,
    key_of,
    meaning_of,
    parts_of,
    words_of,
)
from mcviz.homework.formats.text import text_grid

_DEEPEST = 6
_LONGEST_AXIS = 40
_MOST_PARTS = 8
_ENDS = {"none", "null", "terminal", "bust", "end", "done"}
"""Keys for the end of a hand, which is no state."""
_MEMBER_KINDS = {
    "q": Holding.Q,
    "value": None,
    "v": Holding.V,
    "chance": Holding.POLICY,
    "action": Holding.POLICY,
    None: None,
}
"""What a named member may be, in order of preference."""


def object_grid(source: object, depth: int = 0) -> Grid:
    if depth > _DEEPEST:
        raise InputError("it is nested too deeply to be a table")
    if hasattr(source, "to_csv") and hasattr(source, "iloc"):  # From pandas.
        return text_grid(source.to_csv())
    if (
        hasattr(source, "__dict__")
        and not isinstance(source, Mapping | Sequence)
        and not hasattr(source, "__array__")
    ):
        source = vars(source)  # An agent that holds its table.
    if isinstance(source, Mapping):
        source = {name: member for name, member in source.items() if str(name).lower() not in _ENDS}
        if _is_record(next(iter(source.values()), None)) and all(str(name).isdecimal() for name in source):
            return _sequence_grid(list(source.values()))  # Rows under their numbers, from pandas.
        if _member_names(source):
            return _members_grid(source, depth)
        return _nested_grid(source, "a dict")
    if not isinstance(source, list | tuple):
        if not hasattr(source, "__array__"):
            raise NoTable(f"a table is a dict, an array or a file, and this is a {type(source).__name__}")
        source = np.asarray(source)
        if source.size > MOST_CELLS:
            raise NoTable(TOO_MANY_CELLS)
        if source.size < 2:
            raise InputError("it holds no entries" if not source.size else "it holds a single entry")
        if source.dtype.names:
            return _rows_grid([source.dtype.names, *source.ravel().tolist()])
    elif 2 <= len(source) <= _MOST_PARTS and (isinstance(source, tuple) or not isinstance(source[0], list)):
        return _likeliest_part(source, depth)
    return _sequence_grid(source)


def _member_names(source: Mapping[object, object]) -> list[str]:
    """The keys that are no part of a state. Q is a queen only among the other cards."""
    names = [name for name in source if isinstance(name, str)]
    return [name for name in names if key_of(name) is None or (name.lower() == "q" and len(source) < 10)]


def _sequence_grid(items: Sequence[object] | NDArray[np.generic]) -> Grid:
    first = items[0] if len(items) else None
    if _is_record(first):
        records = [record for record in items if isinstance(record, Mapping)]
        return _rows_grid([list(first), *([record.get(name) for name in first] for record in records)])
    if len(items) > _LONGEST_AXIS and _is_sequence(first) and _is_row(first):
        return _rows_grid([row for row in items if _is_sequence(row)])
    if isinstance(items, np.ndarray) and items.dtype.kind in "biuf":
        with np.errstate(all="ignore"):
            return array_grid(items.astype(np.float64))
    return _nested_grid(items, "nested lists")


def _is_record(item: object) -> TypeGuard[Mapping[object, object]]:
    return isinstance(item, Mapping) and bool({"sum", "state"} & {meaning_of(str(name)) for name in item})


def _is_sequence(item: object) -> TypeGuard[Sequence[object]]:
    """An array counts as one."""
    return isinstance(item, (list, tuple)) or (isinstance(item, np.ndarray) and item.ndim > 0)


def _is_row(item: Sequence[object]) -> bool:
    """A state followed by its values, rather than the values alone."""
    return len(item) > 3 or any(_is_sequence(part) for part in item)


def _rows_grid(rows: Sequence[Sequence[object]]) -> Grid:
    if sum(map(len, rows)) > MOST_CELLS:
        raise NoTable(TOO_MANY_CELLS)
    return columns_grid([(line, list(map(_printed, row))) for line, row in enumerate(rows, 1)])


def _printed(cell: object) -> str:
    """A named tuple may print itself in any way."""
    return str(tuple(cell) if isinstance(cell, tuple) else cell)


def _members_grid(source: Mapping[object, object], depth: int) -> Grid:
    """Named parts, such as Q beside its counts and some settings; or the columns of a table."""
    members = {
        str(name): member
        for name, member in source.items()
        if isinstance(member, Mapping) or (_is_sequence(member) and len(member) > 1)
    }
    stray = _member_names(source)[0]
    if not members or len(members) > _LONGEST_AXIS:
        raise NoTable(f"its key '{stray[:40]}' is not a state such as (13, 2, True)")
    if {"sum", "dealer"} <= set(map(meaning_of, members)):
        columns = [list(part.values()) if isinstance(part, Mapping) else part for part in members.values()]
        if len(set(map(len, columns))) == 1:
            return _rows_grid([list(members), *zip(*columns, strict=True)])
    halves = {name: member for name, member in members.items() if key_of(name) and not _counts(name, member)}
    if len(halves) == 2:
        return _nested_grid(halves, f"the pair {' and '.join(halves)}")
    if len(source) == 1 and meaning_of(stray) not in (*_MEMBER_KINDS, "counts"):
        return object_grid(members[stray], depth + 1)
    counts = [member for name, member in members.items() if _counts(name, member)]
    for meaning, kind in _MEMBER_KINDS.items():
        names = [
            name
            for name, member in members.items()
            if not _counts(name, member)
            and meaning == (None if meaning_of(name) == "state" else meaning_of(name))
        ]
        if len(names) > 1:
            names = [name for name in names if _table_in(members[name], depth)]
        if len(names) > 1 and meaning is None:
            return _likeliest_part([members[name] for name in names], depth)
        if len(names) > 1:
            raise InputError(f"it holds several tables ({', '.join(names)[:80]}). Save one alone, as Q")
        if names:
            grid = object_grid(_keyed(members[names[0]], members), depth + 1)
            grid = replace(grid, form=f"'{names[0][:40]}', {grid.form}", kind=grid.kind or kind)
            return _with_counts(grid, counts[0], depth) if counts else grid
    raise NoTable(f"none of its parts ({', '.join(members)[:80]}) is a table of values or a policy")


def _keyed(table: object, members: Mapping[str, object]) -> object:
    """Under its states, where a list of them was saved beside it."""
    for name, states in members.items():
        are_states = bool(words_of(name) & {"states", "keys"})
        if are_states and _is_sequence(states) and _is_sequence(table) and len(states) == len(table):
            return dict(zip(map(str, states), table, strict=True))
    return table


def _table_in(part: object, depth: int) -> Grid | None:
    if depth > 1:  # Each level of trying would double the work.
        return None
    with suppress(InputError):
        grid = object_grid(part, depth + 1)
        return grid if len(grid.axes) > 1 or grid.cells.size == 280 else None
    return None


def _likeliest_part(parts: Sequence[object], depth: int) -> Grid:
    """Of parts without names, such as ``(policy, Q)``. Only values are ever negative."""
    grids = [grid for part in parts if (grid := _table_in(part, depth))]
    values = [grid for grid in grids if (grid.cells < 0).any()]
    candidates = values if values and values[0].cells.ndim != 2 else grids
    are_halves = len(candidates) > 1 and len({grid.cells.ndim for grid in candidates}) == 1
    if not candidates or (are_halves and len(parts) == 2 and candidates[0].cells.ndim < 4):
        return _nested_grid(parts, "a pair of tables")
    if len(values) > 1 and are_halves:
        raise InputError(f"it holds {len(values)} tables of values. Save one alone")
    best = max(candidates, key=lambda grid: grid.cells.ndim)
    return replace(best, form=f"one of {len(parts)} parts, {best.form}")


def _counts(name: str, member: object) -> bool:
    if meaning_of(name) is None and isinstance(member, np.ndarray) and member.dtype.kind in "iuf":
        return bool(member.size and (member >= 0).all() and member.max() > 2)
    return meaning_of(name) == "counts"


def _with_counts(grid: Grid, member: object, depth: int) -> Grid:
    try:
        counts = object_grid(member, depth + 1)
    except InputError:
        return grid  # Such as a count for each episode: the table stands without it.
    return replace(grid, extras={"counts": counts.cells}) if counts.axes == grid.axes else grid


def _nested_grid(source: object, form: str) -> Grid:
    leaves: list[tuple[Key, float | str]] = []
    _gather(leaves, source, (), 0)
    # A blank may stand for a whole state, or a whole row of them.
    entries = [leaf for leaf in leaves if leaf[1] == leaf[1]]
    if not entries:
        raise NoEntries("it holds no entries")
    return entries_grid(entries, form)


def _gather(leaves: list[tuple[Key, float | str]], item: object, key: Key, depth: int) -> None:
    if depth > _DEEPEST:
        raise InputError("it is nested too deeply to be a table")
    if len(leaves) > MOST_CELLS:
        raise NoTable(TOO_MANY_CELLS)
    if isinstance(item, float):
        leaves.append((key, item))
    elif _is_sequence(item) and len(item):
        for place, inner in zip(_positions(len(item)), item, strict=True):
            _gather(leaves, inner, key + place, depth + 1)
    elif isinstance(item, Mapping) and item:
        for name, inner in item.items():
            _gather(leaves, inner, key + _key(name), depth + 1)
    elif isinstance(item, Mapping) or _is_sequence(item):
        leaves.append((key, nan))  # So that it counts towards the limit on cells.
    elif isinstance(item, int | np.integer | np.floating | np.bool_):
        leaves.append((key, nan if isinstance(item, int) and abs(item) > 1e30 else float(item)))
    elif isinstance(item, str) and item.startswith(("[", "array(")):
        _gather(leaves, [part for part in parts_of(item) if not part.startswith("float")], key, depth + 1)
    else:
        leaves.append((key, checked_entry(str(item).strip(), key)))


@lru_cache(maxsize=64)
def _positions(length: int) -> list[Key]:
    """What each item of a list adds to a key."""
    if length > MOST_CELLS:
        raise NoTable(TOO_MANY_CELLS)
    return [(Position(place),) for place in range(length)] if length > 1 else [()]


def _key(name: object) -> Key:
    if isinstance(name, tuple):
        return tuple(label for part in name for label in _key(part))
    key = key_of(str(name))
    if key is None and code_of(str(name)) in (*FALLBACKS, "split"):
        raise InputError(f"it has a third action, '{str(name)[:40]}', and this game has only hit and stick")
    if key is None:
        raise InputError(f"its key '{str(name)[:40]}' is not a state such as (13, 2, True)")
    return key
