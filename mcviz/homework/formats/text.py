"""Text and sheets, split into cells and handed to the reader that suits them."""

import csv
import re
from contextlib import suppress
from itertools import compress, takewhile, zip_longest

import numpy as np

from mcviz.common.errors import InputError
from mcviz.homework.formats.columns import Rows, columns_grid
from mcviz.homework.formats.grid import MOST_CELLS, TOO_MANY_CELLS, Grid, NoTable, array_grid
from mcviz.homework.formats.labels import number_of
from mcviz.homework.formats.printed import printed_rows
from mcviz.homework.formats.strategy_charts import chart_grid

_WORD = re.compile(r"\w")


def text_grid(text: str) -> Grid:
    rows = _tidied(_split(text))
    if chart := chart_grid(rows):
        return chart
    return _plain_grid(printed_rows(text) or rows)


def sheets_grid(sheets: dict[str, Rows]) -> Grid:
    """A chart may have a sheet for each kind of hand. Any other table is on one sheet."""
    tidy = {name: _tidied(rows) for name, rows in sheets.items() if rows}
    if chart := chart_grid([row for name, rows in tidy.items() for row in [(0, [name]), *rows]]):
        return chart
    grids = {}
    for name, rows in tidy.items():
        with suppress(NoTable):
            grids[name] = _plain_grid(_unmerged(rows))
    if len(grids) > 1:
        raise InputError(f"it has several sheets of numbers ({', '.join(grids)[:80]}). Save one alone")
    return next(iter(grids.values())) if grids else columns_grid([])


def _split(text: str) -> Rows:
    lines = text.splitlines()
    filled = [line for line in lines if line.strip()]
    if not filled:
        raise InputError("it is empty")
    # The comma comes last because it may be a decimal comma.
    separator = next(
        (mark for mark in ";\t|," if mark in text and 2 * sum(mark in line for line in filled) > len(filled)),
        " ",
    )
    reader = csv.reader((line.lstrip(" ") for line in lines), delimiter=separator, skipinitialspace=True)
    try:
        return [(reader.line_num, cells) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV ({error})") from error


def _tidied(rows: Rows) -> Rows:
    """The rows that hold anything, without the columns that hold nothing."""
    rows = [(line, list(map(str.strip, cells))) for line, cells in rows if _WORD.search("".join(cells))]
    width = max((len(cells) for _, cells in rows), default=0)
    if width * len(rows) > 50 * MOST_CELLS:
        raise NoTable(TOO_MANY_CELLS)
    used = list(map(any, zip_longest(*(cells for _, cells in rows))))
    if not all(used):
        rows = [(line, list(compress(cells, used))) for line, cells in rows]
    if sum(len(cells) for _, cells in rows) > MOST_CELLS:
        raise NoTable(TOO_MANY_CELLS)
    if 0 < len(rows) < 10 and min(len(cells) for _, cells in rows) > 100:  # A column for each state.
        return list(enumerate(map(list, zip(*(cells for _, cells in rows), strict=False)), 1))
    return rows


def _unmerged(rows: Rows) -> Rows:
    """pandas merges an index's equal cells, and only the first then holds the value."""
    filled: Rows = []
    for line, cells in rows:
        blanks = len(list(takewhile(lambda cell: not cell, cells))) if filled else 0
        filled.append((line, (filled[-1][1][:blanks] if blanks else []) + cells[blanks:]))
    return filled


def _plain_grid(rows: Rows) -> Grid:
    is_even = len({len(cells) for _, cells in rows}) == 1
    if is_even and all(
        abs(number_of(cell)) <= 1.5 for _, cells in rows for cell in cells
    ):  # From np.savetxt.
        return array_grid(np.array([[number_of(cell) for cell in cells] for _, cells in rows]))
    return columns_grid(rows)
