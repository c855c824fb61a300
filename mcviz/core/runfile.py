"""``*.mcviz`` files: a zip of the set-up as JSON and the checkpoints as plain floats. See docs/formats.md."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

import msgspec
import numpy as np

from mcviz.core.counts import MAX_EPISODES
from mcviz.core.errors import InputError
from mcviz.core.files import PathLike, as_path
from mcviz.core.history import MOST_CHECKPOINTS, History
from mcviz.core.outputs import Kind, kind_in
from mcviz.core.setup import Setup, make_setup
from mcviz.core.states import STATE_COUNT, Floats
from mcviz.core.tables import CELL, Snapshot, Tables

SUFFIX = ".mcviz"
VERSION = 1
_FORMAT = "mcviz run"
_HEADER, _TABLES = "run.json", "tables.bin"
_CELL_FLOATS = 3 * STATE_COUNT * CELL.itemsize // 8
_FLOATS = _CELL_FLOATS + STATE_COUNT
_LARGEST_HEADER = 2**18
_LARGEST_FILE = 32 * 2**20
_LARGEST_NUMBER = 1e150  # Its square is still finite.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OverflowError)


class _Stamp(msgspec.Struct):
    format: str
    version: int


class _Header(_Stamp):
    setup: Setup
    checkpoints: list[int]


def encode(history: History) -> bytes:
    header = _Header(_FORMAT, VERSION, history.setup, [snapshot.episodes for snapshot in history.checkpoints])
    rows = np.frombuffer(b"".join(snapshot.tables.tobytes() for snapshot in history.checkpoints), np.uint8)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        # Transposed, each byte lies beside the same byte of the next checkpoint, which compresses far better.
        members = {
            _HEADER: msgspec.json.encode(header),
            _TABLES: rows.reshape(len(header.checkpoints), -1).T.tobytes(),
        }
        for name, member in members.items():
            # The default date makes equal runs equal files.
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, compresslevel=1)
    return content.getvalue()


def is_run_file(path: PathLike) -> bool:
    """By its content, whatever its name. The name counts only where that says nothing, as after damage."""
    kind = kind_in(path)
    return kind is Kind.RUN if kind else as_path(path).suffix.lower() == SUFFIX


def load_history(path: PathLike) -> History:
    with _opened(path) as (header, archive):
        count = len(header.checkpoints)
        transposed = np.frombuffer(_read(archive, _TABLES, count * _FLOATS * 8), np.uint8)
        return _history(header, np.ascontiguousarray(transposed.reshape(_FLOATS * 8, count).T).view("<f8"))


def extent_of(path: PathLike) -> tuple[Setup, int]:
    """A saved run's set-up and episodes, without the cost of its tables."""
    with _opened(path) as (header, _):
        return header.setup, header.checkpoints[-1]


@contextmanager
def _opened(path: PathLike) -> Iterator[tuple[_Header, zipfile.ZipFile]]:
    """Whatever goes wrong while it is open is reported under the file's name."""
    file = as_path(path)
    try:
        size = file.stat().st_size
        if not file.is_file():
            raise InputError("it is not a file")
        if not 0 < size <= _LARGEST_FILE:
            raise InputError("it is far larger than any saved run" if size else "it is empty")
        content = file.read_bytes()
        if not content.startswith(b"PK"):
            raise InputError("it is not a saved mcviz run")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if _HEADER not in archive.namelist():
                raise InputError("it is a zip file, but not a saved mcviz run")
            yield _read_header(_read(archive, _HEADER, _LARGEST_HEADER)), archive
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror or error}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path}: {str(error).rstrip('.')}.") from error
    except _DAMAGE as error:
        raise InputError(f"Cannot open {path}: the file is damaged or cut short ({error}).") from error


def _history(header: _Header, rows: Floats) -> History:
    count = len(header.checkpoints)
    rows.flags.writeable = False
    cells, policies = rows[:, :_CELL_FLOATS].view(CELL).reshape(count, 3, -1), rows[:, _CELL_FLOATS:]
    sound = (
        (abs(rows) < _LARGEST_NUMBER).all()
        and ((policies >= 0) & (policies <= 1)).all()
        and all((cells[field] >= 0).all() for field in ("count", "weight", "weight_squared"))
        and (cells["count"] % 1 == 0).all()
        and (cells["count"] <= np.array(header.checkpoints)[:, None, None]).all()
    )
    if not sound:
        raise InputError("its tables hold impossible numbers")
    tables = map(Tables, cells, policies)
    return History(header.setup, tuple(map(Snapshot, header.checkpoints, tables)))


def _read(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is packed in an unknown way")
    with archive.open(name) as member:
        content = member.read(limit + 1)
    if len(content) > limit:
        raise ValueError(f"{name} is too long")
    return content


def _read_header(text: bytes) -> _Header:
    stamp = msgspec.json.decode(text, type=_Stamp)
    if stamp.format != _FORMAT:
        raise InputError("it is not a saved mcviz run")
    if stamp.version > VERSION:
        raise InputError(
            f"a newer mcviz saved it, in format version {stamp.version}, and this one reads up to "
            f"version {VERSION}. Upgrade mcviz to open it"
        )
    header = msgspec.json.decode(text, type=_Header)
    header.setup = make_setup(header.setup.method, **header.setup.options)
    episodes = header.checkpoints
    in_order = episodes[:1] == [0] and all(earlier < later for earlier, later in pairwise(episodes))
    if stamp.version < 1 or not in_order or len(episodes) > MOST_CHECKPOINTS or episodes[-1] > MAX_EPISODES:
        raise ValueError("its version or its list of checkpoints is impossible")
    return header
