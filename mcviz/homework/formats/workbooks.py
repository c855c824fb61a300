"""Excel workbooks."""

import io
from itertools import islice

from mcviz.homework.formats.columns import Rows
from mcviz.homework.formats.grid import MOST_CELLS, TOO_MANY_CELLS, NoTable

_MOST_SHEETS = 10
_MOST_ROWS = 2**20


def sheets_of(content: bytes) -> dict[str, Rows]:
    """By name. A formula gives the value that was saved with it."""
    import openpyxl  # It is slow to load.

    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets: dict[str, Rows] = {}
    cells = 0
    for sheet in workbook.worksheets[:_MOST_SHEETS]:
        sheet.reset_dimensions()  # The stated size is often wrong.
        sheets[sheet.title] = []
        for line, row in enumerate(islice(sheet.values, _MOST_ROWS), 1):
            if row.count(None) < len(row):
                sheets[sheet.title].append((line, ["" if cell is None else str(cell) for cell in row]))
                cells += len(row)
            if (
                cells > 2 * MOST_CELLS
                or len(row) * len(sheets[sheet.title]) > 10 * MOST_CELLS
                or len(row) > 1000
            ):
                raise NoTable(TOO_MANY_CELLS)
    return {name: _padded(rows) for name, rows in sheets.items()}


def _padded(rows: Rows) -> Rows:
    width = max((len(cells) for _, cells in rows), default=0)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]
