"""Delimited text, split into cells and handed to the reader that suits it."""

import csv
import io
import re

import numpy as np

from mcviz.common.errors import InputError
from mcviz.homework.formats.columns import Rows, columns_grid
from mcviz.homework.formats.grid import MOST_CELLS, TOO_MANY_CELLS, Grid, array_grid
from mcviz.homework.formats.labels import number_of
from mcviz.homework.formats.strategy_charts import chart_grid


def text_grid(text: str) -> Grid:
    rows = _rows(text)
    if not rows:
        raise InputError("it is empty")
    if sum(len(cells) for _, cells in rows) > MOST_CELLS:
        raise InputError(TOO_MANY_CELLS)
    if len(rows) < 10 and min(len(cells) for _, cells in rows) > 100:  # A column for each state.
        rows = list(enumerate(map(list, zip(*(cells for _, cells in rows), strict=False)), 1))
    return chart_grid(rows) or _bare_grid(rows) or columns_grid(rows)


def _rows(text: str) -> Rows:
    """The rows that hold anything, without the columns that hold nothing."""
    lines = [line for line in text.splitlines() if line.strip()]
    # The comma comes last because it may be a decimal comma.
    separator = next((mark for mark in ";\t|," if 2 * sum(mark in line for line in lines) > len(lines)), None)
    if separator is None:
        separator, text = " ", re.sub(r"(?m)^ +", "", text)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV ({error})") from error
    used = {place for _, cells in rows for place, cell in enumerate(cells) if cell}
    return [
        (line, [cell for place, cell in enumerate(cells) if place in used])
        for line, cells in rows
        if re.search(r"\w", "".join(cells))
    ]


def _bare_grid(rows: Rows) -> Grid | None:
    """Numbers without labels, as ``np.savetxt`` writes them."""
    is_even = len({len(cells) for _, cells in rows}) == 1
    if not (is_even and all(abs(number_of(cell)) <= 1.5 for _, cells in rows for cell in cells)):
        return None
    return array_grid(np.array([[number_of(cell) for cell in cells] for _, cells in rows]))
