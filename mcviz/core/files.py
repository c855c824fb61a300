"""Writing files so that a failure never harms what was there."""

import csv
import io
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from math import isnan
from pathlib import Path

from mcviz.core.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def _draft_for(path: PathLike) -> Iterator[tuple[Path, Path]]:
    """A new empty file beside the target, and the target with links followed."""
    try:
        target = Path(os.path.realpath(Path(path).expanduser()))
        if target.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder.")
        if not target.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {target.parent}.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
        draft = target.with_name(f".mcviz-{secrets.token_hex(6)}.tmp")
        draft.touch(exist_ok=False)
        try:
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _is_stream(path: PathLike) -> bool:
    """A device or a pipe, such as /dev/null, must be written to and never replaced."""
    return os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))  # noqa: PTH110, PTH112, PTH113 (these never raise)


def require_writable(path: PathLike) -> None:
    """Refuse now a path that ``write_whole`` would refuse after the work is done."""
    if not _is_stream(path):
        with _draft_for(path):
            pass


def write_whole(path: PathLike, content: bytes) -> None:
    """Replace the file only once the new one is complete and on the disk."""
    if _is_stream(path):
        Path(path).write_bytes(content)
        return
    with _draft_for(path) as (draft, target):
        if target.exists():
            shutil.copymode(target, draft)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats keep their full precision, NaN and None are empty, and no text can become a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(_csv_cell, row) for row in (header, *rows)])
    return text.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, float):
        return "" if isnan(value) else repr(float(value))
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value
