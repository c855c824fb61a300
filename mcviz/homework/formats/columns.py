"""Tables with a row for each state (wide) or for each state and action (long), with or without a header."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from math import isfinite, nan
from typing import NamedTuple

from mcviz.common.errors import InputError
from mcviz.homework.formats.grid import Grid, Holding, NoTable, Position, Values, are_words, labelled_grid
from mcviz.homework.formats.labels import (
    Label,
    action_in,
    checked_entry,
    entry_of,
    key_of,
    label_of,
    meaning_of,
    number_of,
    parts_of,
    softness_in,
)

Rows = list[tuple[int, list[str]]]
"""Line numbers and cells."""

_STATE_ROLES = ("sum", "dealer", "ace")
_FLAG_LETTERS = {"t": "soft", "s": "soft", "h": "hard"}
_OPPOSITES: dict[Label, Label] = {0: 1, 1: 0, "hard": "soft", "soft": "hard"}
_NO_TABLE = (
    "no table was found in it. Expected columns such as player_sum, dealer_card, usable_ace, q_stick "
    "and q_hit, or a chart of H and S under the dealer's cards"
)


class _Column(NamedTuple):
    name: str
    meaning: str | None
    cells: Sequence[str]


def columns_grid(rows: Rows) -> Grid:
    header, body = _header_and_body(rows)
    width = max(len(cells) for _, cells in body)
    padded = [cells + [""] * (width - len(cells)) for _, cells in body]
    if len(header) == width - 1 and _is_row_number([cells[0] for cells in padded]):
        header = ["", *header]  # R gives its row names no heading.
    columns = [
        part
        for name, cells in zip(header + [""] * width, zip(*padded, strict=True), strict=False)
        if (any(cells) or action_in(name)) and not _is_row_number(cells)
        for part in _unpacked(name, cells)
    ]
    key_columns = _key_columns(columns)
    labels = [_labels(column, body) for column in key_columns]
    roles = [
        column.meaning if column.meaning in (*_STATE_ROLES, "action") else None for column in key_columns
    ]
    rest = [column for column in columns if not any(column is key for key in key_columns)]
    return _values_grid(labels, roles, rest)


def _header_and_body(rows: Rows) -> tuple[list[str], Rows]:
    """Titles, comments, repeated headers and totals fall away: a row of data holds a state."""
    body = [row for row in rows if _is_data(row[1])]
    if not body:
        raise NoTable(_NO_TABLE)
    width = Counter(len(cells) for _, cells in body).most_common(1)[0][0]
    above = [cells for line, cells in rows if line < body[0][0] and len(cells) >= width - 1]
    header = max(reversed(above), key=_known_names, default=[])
    return header, body


def _known_names(cells: list[str]) -> int:
    return sum(bool(meaning_of(name) or action_in(name)) for name in cells)


def _is_data(cells: list[str]) -> bool:
    if len(cells) > 3 and _is_state(*cells[:3]):
        return True
    parts = [part for cell in cells[:20] for part in parts_of(cell)[:4] or ("",)]
    if len(parts) > 3 and None not in map(label_of, parts[:3]) and any(map(isfinite, map(number_of, parts))):
        return True
    labels = [label_of(part) for part in parts]
    numeric = [isfinite(number_of(part)) for part in parts]
    prose = any(
        part and label is None and not number
        for part, label, number in zip(parts, labels, numeric, strict=True)
    )
    # A state may lie anywhere in a row without prose, and otherwise must open it.
    state_like = sum(label is not None for label in (labels[:3] if prose else labels)) >= 2
    return state_like and any(number_of(part) > 1 and number_of(part).is_integer() for part in parts)


@lru_cache(maxsize=4096)
def _is_state(*cells: str) -> bool:
    """The usual case, which is quick to tell."""
    return None not in map(label_of, cells) and cells[0].isdecimal()


def _is_row_number(cells: Sequence[str]) -> bool:
    """No part of a state has so many different values."""
    return len(cells) > 40 and all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)


def _unpacked(name: str, cells: Sequence[str]) -> list[_Column]:
    """A column of printed tuples, lists or hands such as ``soft 18`` becomes several."""
    is_flag = softness_in(cells[0]) and {cell.lower() for cell in cells} == {"hard", "soft"}
    meaning = "ace" if is_flag else meaning_of(name)
    if len(key_of(cells[0]) or ()) == 2 and softness_in(cells[0]):
        halves = [sorted(parts_of(cell)) for cell in cells]
        if set(map(len, halves)) == {2}:
            return list(map(_Column, (name, name), ("sum", "ace"), zip(*halves, strict=True)))
    # One number in round brackets is an accountant's negative, not a tuple.
    if cells[0].startswith(("[", "array(")) or len(parts_of(cells[0])) > 2 - cells[0].startswith("("):
        parts = [parts_of(cell) for cell in cells]
        if len(set(map(len, parts))) == 1:
            return [
                _Column("", None if meaning in _STATE_ROLES else meaning, part)
                for part in zip(*parts, strict=True)
            ]
    return [_Column(name, meaning, cells)]


def _key_columns(columns: list[_Column]) -> list[_Column]:
    """The columns named as parts of the state, and then as many others as it takes to tell the rows apart."""
    keys = [column for column in columns if column.meaning == "state"]
    for role in _STATE_ROLES:
        keys += [column for column in columns if column.meaning == role][:1]
    # Beside a Q for each action, an action is the state's choice, even if a table is given twice over.
    is_wide = {action_in(column.name) for column in columns if column.meaning == "q"} >= {"stick", "hit"}
    others = [
        column
        for column in columns[:-1] + [last for last in columns[-1:] if last.meaning == "action"]
        if column.meaning in ((None,) if is_wide else (None, "action"))
        and not action_in(column.name)
        and None not in map(label_of, column.cells)
    ]
    for column in others:
        distinct = len(set(zip(*(key.cells for key in keys), strict=True)))
        # A few rows given twice are no reason to take a column of values for a key.
        if len(keys) < 2 or (distinct < 0.9 * len(column.cells) and len(keys) < 4):
            keys.append(column)
    if len(keys) < 2:
        raise NoTable(_NO_TABLE)
    return [column for column in columns if any(column is key for key in keys)]


def _labels(column: _Column, body: Rows) -> list[Label]:
    labels: dict[str, Label] = {}
    negated = column.meaning == "ace" and softness_in(column.name) == "hard"
    for cell in dict.fromkeys(column.cells):
        label = (column.meaning == "ace" and _FLAG_LETTERS.get(cell.lower())) or label_of(cell)
        if label is None:
            line = body[column.cells.index(cell)][0]
            raise InputError(f"line {line} has '{cell[:40]}' for {column.name[:40] or 'part of the state'}")
        # In a column such as is_hard, a yes means no usable ace.
        labels[cell] = _OPPOSITES.get(label, label) if negated and not softness_in(cell) else label
    return [labels[cell] for cell in column.cells]


def _values_grid(labels: list[list[Label]], roles: list[str | None], columns: list[_Column]) -> Grid:
    def having(*meanings: str | None) -> list[_Column]:
        return [column for meaning in meanings for column in columns if column.meaning == meaning]

    def twice(*actions: Label) -> list[list[Label]]:
        return [*(column * 2 for column in labels), [action for action in actions for _ in labels[0]]]

    by_state = "action" not in roles and len(roles) < 4
    if having("v") and having("q") and not any(any(column.cells) for column in having("q")):
        columns = having("v")  # From a method that learns V alone.
    pairs = {("q",): Holding.Q, ("q", "value", None): None, ("chance", "action"): Holding.POLICY}
    for meanings, kind in pairs.items() if by_state else ():
        if pair := _action_pair(having(*meanings)):
            values = [value for column in pair.values() for value in _values(column, labels)]
            extras = _beside(pair, _action_pair(having("counts")), having("v")[:1] + having("action")[:1])
            return labelled_grid(
                twice(*pair), values, "a row for each state", [*roles, "action"], kind, extras
            )
    # With a row for each state, a lone Q beside the action is only that action's value.
    named = (having("action") if by_state else []) or having("q", "chance", "action", "v", "value")
    choices = named[:1] or having(None)
    if len(choices) != 1:
        raise InputError(
            f"it has {len(choices) or 'no'} columns that could hold the values. "
            "Name them q_stick and q_hit, v, or action"
        )
    column, form = choices[0], "a row for each entry"
    values = _values(column, labels)
    if (action := action_in(column.name)) and column.meaning in ("chance", "action", None):
        # The chance of one named action says as much as the pair.
        chances = [value if isinstance(value, float) else nan for value in values]
        both = twice(action, "stick" if action == "hit" else "hit")
        return labelled_grid(
            both, chances + [1 - p for p in chances], form, [*roles, "action"], Holding.POLICY
        )
    kind = {"v": Holding.V, "chance": Holding.POLICY, "action": Holding.POLICY}.get(column.meaning or "")
    extras = {meaning: _values(other) for meaning in ("counts", "v") for other in having(meaning)[:1]}
    return labelled_grid(labels, values, form, roles, kind, extras)


def _values(column: _Column, labels: list[list[Label]] | None = None) -> list[float | str]:
    """Given the labels that say where, text that is neither an entry nor a blank is refused."""
    with suppress(ValueError):
        return list(map(float, column.cells))
    if labels:
        return list(map(checked_entry, column.cells, zip(*labels, strict=True)))
    return list(map(entry_of, column.cells))


def _beside(
    pair: dict[Label, _Column], counts: dict[Label, _Column], by_state: list[_Column]
) -> dict[str, Values]:
    """The further columns that can be read beside the pair without guessing at its actions."""
    extras = {str(column.meaning): _values(column) * 2 for column in by_state if "hit" in pair}
    if counts.keys() == pair.keys():
        extras["counts"] = [count for action in pair for count in _values(counts[action])]
    return {name: values for name, values in extras.items() if are_words(values) == (name == "action")}


def _action_pair(columns: list[_Column]) -> dict[Label, _Column]:
    """The two columns that hold a number for each action: by name, or else by place."""
    named: dict[Label, _Column] = {
        action: column for column in reversed(columns) if (action := action_in(column.name))
    }
    if named:
        return named if len(named) == 2 else {}
    alike = [column for column in columns if column.meaning == columns[0].meaning]
    if len(alike) != 2 or alike[0].meaning == "action":
        return {}
    return {Position(place): column for place, column in enumerate(alike)}
