"""Telling a file's format from its content, and opening it without running anything in it."""

import io
import json
import re
import unicodedata
import warnings
import zipfile
from math import prod
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from mcviz.common.errors import InputError
from mcviz.homework.formats.grid import TOO_MANY_CELLS, Grid, NoTable
from mcviz.homework.formats.objects import object_grid
from mcviz.homework.formats.pickles import unpickled
from mcviz.homework.formats.printed import printed_object
from mcviz.homework.formats.text import sheets_grid, text_grid
from mcviz.homework.formats.workbooks import sheets_of

LARGEST_FILE = 2 * 2**20
TOO_LARGE = (
    f"over {LARGEST_FILE // 2**20} MB, far more than a table needs. Save the table alone, with mcviz.save"
)
_NPY, _ZIPS = b"\x93NUMPY", (b"PK\x03", b"PK\x05")
_PICKLE_ENDINGS = (".pkl", ".pickle")
_PICKLE = re.compile(rb"\x80[\x02-\x05]|\(*([dl]p0\n|[}\]]q\0|c[\w.]+\n\w+\n)(?s:.*)\.\Z")
"""Protocols 0 and 1 have no mark, and begin with a dict, a list or a name."""


def file_grid(path: Path) -> Grid:
    content, suffix = _content(path), path.suffix.lower()
    if suffix in (".py", ".ipynb"):
        raise NoTable("it is a program, not a table, and only the command mcviz verify runs one")
    if suffix in (".xls", ".ods", ".numbers") and b"\0" in content[:64]:
        raise InputError(f"it is a {suffix} workbook. Save it as .xlsx or CSV")
    if content.startswith((_NPY, *_ZIPS)):
        return _binary_grid(content)
    if _PICKLE.match(content) or (suffix in _PICKLE_ENDINGS and content.endswith(b".")):
        return object_grid(unpickled(content))
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if decoded is None or "\0" in str(decoded):
        raise NoTable("it is not a table. mcviz reads text, JSON, .xlsx, .npy, .npz, pickles and saved runs")
    text = unicodedata.normalize("NFKC", str(decoded).lstrip("\ufeff")).replace("−", "-")
    shown = _shown_object(text)
    return text_grid(text) if shown is None else object_grid(shown)


def _content(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("it is a folder" if path.is_dir() else "it is not an ordinary file")
        if not 0 < size <= LARGEST_FILE:
            # A long log is no table, but a pickle may hold one beside its log.
            refusal = InputError if not size or path.suffix.lower() in _PICKLE_ENDINGS else NoTable
            raise refusal(f"it is {TOO_LARGE}" if size else "it is empty")
        return path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error


def _shown_object(text: str) -> object:
    """From JSON or a printed dict; None for text that has rows."""
    try:
        return json.loads(text)
    except RecursionError as error:
        raise InputError("it is nested too deeply to be a table") from error
    except ValueError as error:
        shown = printed_object(text)
        if shown is None and re.match(r"\s*(\[\s*[\[{]|(defaultdict\([^{]*)?\{)", text):
            raise InputError(f"it is not a whole printed dict, nor valid JSON ({error})") from error
        return shown


def _binary_grid(content: bytes) -> Grid:
    try:
        with warnings.catch_warnings(action="ignore"):
            members = {} if content.startswith(_NPY) else _members(content)
            sheets = sheets_of(content) if "xl/workbook.xml" in members else None
            arrays = _arrays(content, members) if sheets is None else None
    except InputError:
        raise
    except Exception as error:  # numpy, zipfile and openpyxl raise a dozen kinds of error on a damaged file.
        raise InputError("it is damaged or cut short") from error
    return object_grid(arrays) if sheets is None else sheets_grid(sheets)


def _members(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise NoTable("it is a zip file, but not a .npz or .xlsx")
        if sum(member.file_size for member in members) > LARGEST_FILE:
            raise InputError(f"unpacked, it is {TOO_LARGE}")
        # Bounded, in case the stated size is false.
        return {member.filename: archive.open(member).read(member.file_size) for member in members}


def _arrays(content: bytes, members: dict[str, bytes]) -> object:
    if content.startswith(_NPY):
        return _array(content)
    if not members or not all(name.endswith(".npy") for name in members):
        raise NoTable("it is a zip file, but not a .npz or .xlsx")
    return {name.removesuffix(".npy"): _array(member) for name, member in members.items()}


def _array(content: bytes) -> object:
    end_of_header = content.index(b"\n", 10) + 1
    if b"'descr': '|O'" in content[:end_of_header]:  # As np.save writes a dict.
        return unpickled(content[end_of_header:])
    array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    # Entries of no size, or an axis of none, let a few bytes claim any shape.
    if prod(filter(None, array.shape)) > LARGEST_FILE:
        raise NoTable(TOO_MANY_CELLS)
    return array
