"""``*.mcviz`` files: a zip of the set-up as JSON, and the checkpoints or a recording. See docs/formats.md."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

import msgspec
import numpy as np

from mcviz.common.arrays import Floats, make_read_only
from mcviz.common.counts import MAX_EPISODES
from mcviz.common.errors import InputError
from mcviz.common.files import PathLike, as_path
from mcviz.engine.tables import CELL, CELL_FLOATS, Snapshot, Tables
from mcviz.runs.history import MOST_CHECKPOINTS, History
from mcviz.runs.policies import CustomPolicy
from mcviz.runs.recorded.own_history import OwnHistory
from mcviz.runs.recorded.own_setup import OwnSetup, as_own
from mcviz.runs.setup import Setup
from mcviz.runs.storage.migrations import V1_FLOATS, options_from_v1, rows_from_v1
from mcviz.runs.storage.outputs import Kind, kind_in
from mcviz.runs.storage.tapefile import Label, label_of, read_tape, write_tape
from mcviz.runs.validation import make_setup
from mcviz.tasks.base import Task

SUFFIX = ".mcviz"
VERSION = 2
_FORMAT = "mcviz run"
_HEADER, _TABLES = "run.json", "tables.bin"
_PIECE = 2000
_LARGEST_HEADER = 2**18
_LARGEST_FILE = 32 * 2**20
_LARGEST_RECORDING = 2**30
_LARGEST_NUMBER = 1e150  # Its square is still finite.
_IMPOSSIBLE = "its tables hold impossible numbers"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OverflowError)


class _Stamp(msgspec.Struct):
    format: str
    version: int


class _Header(_Stamp, omit_defaults=True):
    setup: dict[str, object]
    checkpoints: list[int]
    recording: Label | None = None


class _StoredSetup(msgspec.Struct):
    setup: dict[str, str | int | float | CustomPolicy]


class _Contents(NamedTuple):
    version: int
    setup: Setup
    checkpoints: list[int]
    recording: Label | None


def encode(history: History) -> bytes:
    setup = {"method": history.setup.method.name} | history.setup.options
    header = _Header(_FORMAT, VERSION, setup, [snapshot.episodes for snapshot in history.checkpoints])
    if isinstance(history, OwnHistory):
        header.checkpoints, header.recording = sorted({0, history.episodes}), label_of(history)
    content = io.BytesIO()
    # Members opened by name get no date, so equal runs make equal files.
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(_HEADER, "w") as member:
            member.write(msgspec.json.encode(header))
        if isinstance(history, OwnHistory):
            write_tape(archive, history)
        else:
            with archive.open(_TABLES, "w") as member:
                member.writelines(_transposed(history))
    return content.getvalue()


def _transposed(history: History) -> Iterator[bytes]:
    """Each byte beside the same byte of the next checkpoint, which compresses far better.

    It comes a piece at a time, so that saving never needs a second copy of the run in memory.
    """
    for arrays in zip(*(snapshot.tables for snapshot in history.checkpoints), strict=True):
        rows = [array.ravel().view(np.uint8) for array in arrays]
        for start in range(0, len(rows[0]), _PIECE):
            yield np.array([row[start : start + _PIECE] for row in rows]).T.tobytes()


def is_run_file(path: PathLike) -> bool:
    """By its content, whatever its name. The name counts only where that says nothing, as after damage."""
    kind = kind_in(path)
    return kind is Kind.RUN if kind else as_path(path).suffix.lower() == SUFFIX


def load_history(path: PathLike) -> History:
    with _opened(path) as (header, archive):
        if header.recording:
            assert isinstance(header.setup, OwnSetup)
            return read_tape(partial(_read, archive), header.setup, header.recording, header.checkpoints[-1])
        count = len(header.checkpoints)
        size = 8 * (V1_FLOATS if header.version == 1 else _ends(header.setup.task)[-1])
        transposed = np.frombuffer(_read(archive, _TABLES, count * size), np.uint8)
        rows = np.ascontiguousarray(transposed.reshape(size, count).T).view("<f8")
        if not (abs(rows) < _LARGEST_NUMBER).all():
            raise InputError(_IMPOSSIBLE)
        return _history(header, rows_from_v1(rows, header.setup.weighted) if header.version == 1 else rows)


def extent_of(path: PathLike) -> tuple[Setup, int]:
    """A saved run's set-up and episodes, without the cost of its tables."""
    with _opened(path) as (header, _):
        return header.setup, header.checkpoints[-1]


@contextmanager
def _opened(path: PathLike) -> Iterator[tuple[_Contents, zipfile.ZipFile]]:
    """Whatever goes wrong while it is open is reported under the file's name."""
    file = as_path(path)
    try:
        size = file.stat().st_size
        if not file.is_file():
            raise InputError("it is not a file")
        if not 0 < size <= (_LARGEST_RECORDING if kind_in(file) is Kind.RUN else _LARGEST_FILE):
            raise InputError("it is far larger than any saved run" if size else "it is empty")
        with file.open("rb") as content:
            if content.read(2) != b"PK":
                raise InputError("it is not a saved mcviz run")
        with zipfile.ZipFile(file) as archive:
            if _HEADER not in archive.namelist():
                raise InputError("it is a zip file, but not a saved mcviz run")
            yield _read_header(_read(archive, _HEADER, _LARGEST_HEADER)), archive
    except OSError as error:
        raise InputError(f"Cannot open {path}: {error.strerror or error}.") from error
    except InputError as error:
        raise InputError(f"Cannot open {path}: {str(error).rstrip('.')}.") from error
    except _DAMAGE as error:
        raise InputError(f"Cannot open {path}: the file is damaged or cut short ({error}).") from error


def _ends(task: Task) -> list[int]:
    """Where Q, V and the policy end among a checkpoint's floats."""
    states, actions = task.shape
    return list(accumulate([states * actions * CELL_FLOATS, states * CELL_FLOATS, states * actions]))


def _history(header: _Contents, rows: Floats) -> History:
    task, count = header.setup.task, len(header.checkpoints)
    make_read_only(rows)
    q_end, v_end, _ = _ends(task)
    cells, policies = rows[:, :v_end].view(CELL), rows[:, v_end:].reshape(count, *task.shape)
    most_samples = np.inf if task.revisits else np.array(header.checkpoints)[:, None]
    sound = (
        ((policies >= 0) & (policies <= 1)).all()
        and (abs(policies.sum(axis=2) - 1) < 1e-9).all()
        and all((cells[field] >= 0).all() for field in ("N", "C", "WW"))
        and (cells["N"] % 1 == 0).all()
        and (cells["N"] <= most_samples).all()
    )
    if not sound:
        raise InputError(_IMPOSSIBLE)
    Q, V = np.hsplit(cells, [q_end // CELL_FLOATS])
    tables = map(Tables, Q.reshape(count, *task.shape), V, policies)
    return History(header.setup, tuple(map(Snapshot, header.checkpoints, tables)))


def _read(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is packed in an unknown way")
    with archive.open(name) as member:
        content = member.read(limit + 1)
    if len(content) > limit:
        raise ValueError(f"{name} is too long")
    return content


def _read_header(text: bytes) -> _Contents:
    stamp = msgspec.json.decode(text, type=_Stamp)
    if stamp.format != _FORMAT:
        raise InputError("it is not a saved mcviz run")
    if stamp.version > VERSION:
        raise InputError(
            f"a newer mcviz saved it, in format version {stamp.version}, and this one reads up to "
            f"version {VERSION}. Upgrade mcviz to open it"
        )
    options = (
        options_from_v1(text) if stamp.version == 1 else msgspec.json.decode(text, type=_StoredSetup).setup
    )
    setup = make_setup(options.pop("method"), **options)
    header = msgspec.json.decode(text, type=_Header)
    episodes, label = header.checkpoints, header.recording
    if label:
        setup = as_own(setup, label.assignment, label.has_q)
    in_order = episodes[:1] == [0] and all(earlier < later for earlier, later in pairwise(episodes))
    if stamp.version < 1 or not in_order or len(episodes) > MOST_CHECKPOINTS or episodes[-1] > MAX_EPISODES:
        raise ValueError("its version or its list of checkpoints is impossible")
    return _Contents(stamp.version, setup, episodes, label)
