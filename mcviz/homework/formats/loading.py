"""Telling a file's format from its content, and opening it without running anything in it."""

import io
import json
import pickletools
import unicodedata
import warnings
import zipfile
from math import prod
from pathlib import Path

import numpy as np
from charset_normalizer import from_bytes

from mcviz.common.errors import InputError
from mcviz.homework.formats.grid import TOO_MANY_CELLS, Grid
from mcviz.homework.formats.objects import object_grid
from mcviz.homework.formats.text import text_grid

LARGEST_FILE = 2 * 2**20
_TOO_LARGE = f"over {LARGEST_FILE // 2**20} MB, far more than a table of 280 states needs"
_NPY, _ZIP = b"\x93NUMPY", b"PK"
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")
_PICKLE = (
    "it holds a pickle, which mcviz never loads because a pickle can run any code. "
    "In the Python program that has the table Q, run: import mcviz; print(mcviz.check(Q))"
)


def file_grid(path: Path) -> Grid:
    content = _content(path)
    if path.suffix.lower() in (".py", ".ipynb"):
        raise InputError("it is a program, not a table, and only the command mcviz verify runs one")
    if _is_pickle(content) or path.suffix.lower() in (".pkl", ".pickle"):
        raise InputError(_PICKLE)
    if content.startswith((_NPY, _ZIP + b"\x03", _ZIP + b"\x05")):
        return object_grid(_arrays(content))
    decoded = from_bytes(content).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError("it is not a table. mcviz reads CSV, JSON, .npy, .npz and its own saved runs")
    text = unicodedata.normalize("NFKC", str(decoded).lstrip("\ufeff"))
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("{", "["))
    return object_grid(_json(text)) if is_json else text_grid(text)


def _is_pickle(content: bytes) -> bool:
    """Protocols 0 and 1 have no mark, so their opcodes are listed, which runs nothing."""
    if not content.endswith(b"."):
        return content.startswith(_PICKLE_STARTS)
    try:
        with warnings.catch_warnings(action="ignore"):
            return max(place or 0 for _, _, place in pickletools.genops(content)) == len(content) - 1
    except ValueError:
        return False


def _content(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("it is a folder" if path.is_dir() else "it is not an ordinary file")
        if not 0 < size <= LARGEST_FILE:
            raise InputError(f"it is {_TOO_LARGE}" if size else "it is empty")
        return path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror or str(error)) from error


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except RecursionError as error:
        raise InputError("it is nested too deeply to be a table") from error
    except ValueError as error:
        raise InputError(
            f"it is not valid JSON ({error}). Save a dict with: "
            'json.dump({str(k): np.asarray(v).tolist() for k, v in Q.items()}, open("q.json", "w"))'
        ) from error


def _arrays(content: bytes) -> object:
    try:
        with warnings.catch_warnings(action="ignore"):
            return _array(content) if content.startswith(_NPY) else _archive(content)
    except InputError:
        raise
    except Exception as error:  # numpy and zipfile raise a dozen kinds of error on a damaged file.
        cause = _PICKLE if "allow_pickle=False" in str(error) else "it is damaged or cut short"
        raise InputError(cause) from error


def _array(content: bytes) -> object:
    array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    # Entries of no size, or an axis of none, let a few bytes claim any shape.
    if prod(filter(None, array.shape)) > LARGEST_FILE:
        raise InputError(TOO_MANY_CELLS)
    return array


def _archive(content: bytes) -> dict[str, object]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        if any(member.filename.endswith(".pkl") for member in members):
            raise InputError(_PICKLE)
        if any(member.filename.startswith("xl/") for member in members):
            raise InputError("it is an Excel workbook. Save the sheet as CSV")
        packings = {member.compress_type for member in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
        if packings or not members or not all(member.filename.endswith(".npy") for member in members):
            raise InputError("it is a zip file, but not a .npz. Unpack it and check the folder")
        if sum(member.file_size for member in members) > LARGEST_FILE:
            raise InputError(f"unpacked, it is {_TOO_LARGE}")
        arrays = {}
        for member in members:
            with archive.open(member) as packed:  # Bounded, in case the stated size is false.
                arrays[member.filename.removesuffix(".npy")] = _array(packed.read(LARGEST_FILE))
        return arrays
