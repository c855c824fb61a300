"""The text of a Python file or a notebook."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec
from charset_normalizer import from_bytes

from mcviz.common.errors import InputError

SCRIPT, NOTEBOOK = ".py", ".ipynb"
LARGEST = {SCRIPT: 2**20, NOTEBOOK: 50 * 2**20}
"""In bytes. A notebook holds its pictures too."""
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%+[a-zA-Z]|![a-zA-Z.]|pip3? install ).*$")
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")


class Passage(NamedTuple):
    """A file, or one cell of a notebook."""

    name: str
    text: str


class _NotebookCell(msgspec.Struct):
    cell_type: str
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_NotebookCell]


def passages(path: Path) -> list[Passage]:
    text = _text(path)
    if path.suffix.lower() == SCRIPT:
        return [Passage(path.name, text)]
    try:
        cells = msgspec.json.decode(text.encode(errors="replace"), type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"It is not a Jupyter notebook, or it is damaged: {error}.") from error
    sources = ["".join(cell.source) for cell in cells if cell.cell_type == "code"]
    return [
        Passage(f"code cell {number} of {path.name}", source)
        for number, source in enumerate(sources, 1)
        if not source.lstrip().startswith("%%") or source.lstrip().startswith(_PYTHON_CELL_MAGICS)
    ]


def without_magics(text: str) -> str:
    """With ``pass`` for each of IPython's own lines, so that the others keep their numbers."""
    return _MAGIC.sub(r"\1pass", re.sub(r"(?m)^([ \t]*)%time (?=\w)", r"\1", text))


def _text(path: Path) -> str:
    largest = LARGEST[path.suffix.lower()]
    try:
        if not path.is_file():
            raise InputError("It is not an ordinary file, or it is a link that leads nowhere.")
        if path.stat().st_size > largest:
            raise InputError(f"It is over {largest // 2**20} MB, the most that such a file may have.")
        decoded = from_bytes(
            path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
        ).best()
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}.") from error
    if decoded is None or "\0" in str(decoded):
        raise InputError("It is not text. Save it as UTF-8.")
    return re.sub("\r\n?", "\n", str(decoded).lstrip("\ufeff"))
