"""Writing files so that a failure never harms what was there."""

import csv
import io
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from math import isnan
from pathlib import Path

from mcviz.common.errors import InputError

PathLike = str | os.PathLike[str]
STDOUT, STDERR = 1, 2


def as_path(path: PathLike) -> Path:
    """With ~ expanded. Whatever cannot name a file is refused."""
    with suppress(TypeError, UnicodeError):
        if (name := os.fsencode(path)) and b"\0" not in name:
            return Path(os.path.expanduser(os.fsdecode(path)))  # noqa: PTH111 (Path's raises on ~nobody)
    raise InputError(f"A file's path is needed, not {path!r:.80}.")


def printable(text: str) -> str:
    """A file's name need not be valid Unicode, but whatever is saved or shown must be."""
    return text.encode(errors="replace").decode()


def shell_line(*words: str) -> str:
    """Quoted, so that it can be pasted into this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def descriptor_of(path: PathLike) -> int | None:
    """The open stream that a name such as /dev/stdout stands for, even if that leads to an ordinary file."""
    file = as_path(path)
    if numbered := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d{1,4})", str(file)):
        return int(numbered[1])
    for descriptor in (STDOUT, STDERR):
        with suppress(OSError):
            # On Windows, all devices and pipes have the number 0.
            if file.stat().st_ino and os.path.samestat(file.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def is_stream(path: PathLike) -> bool:
    """A device, a pipe or one of our own streams must be written to, and never replaced."""
    file = as_path(path)
    special = os.path.exists(file) and not (os.path.isfile(file) or os.path.isdir(file))  # noqa: PTH110, PTH112, PTH113 (these never raise)
    return special or descriptor_of(file) is not None


def require_writable(path: PathLike) -> None:
    """Refuse now a path that ``write_whole`` would refuse after the work is done."""
    if not is_stream(path):
        with _naming_failures(path), _draft_for(path):
            pass


def write_whole(path: PathLike, content: bytes) -> None:
    """Replace the file only once the new one is complete and on the disk."""
    with _naming_failures(path):
        if is_stream(path):
            _write_stream(path, content)
            return
        with _draft_for(path) as (draft, target):
            if target.exists():
                shutil.copymode(target, draft)
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)


def _write_stream(path: PathLike, content: bytes) -> None:
    descriptor = descriptor_of(path)
    if descriptor is None:
        as_path(path).write_bytes(content)
        return
    if sys.stdout:
        sys.stdout.flush()
    with os.fdopen(descriptor, "wb", closefd=False) as stream:
        stream.write(content)


@contextmanager
def _naming_failures(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _draft_for(path: PathLike) -> Iterator[tuple[Path, Path]]:
    """A new empty file beside the target, and the target with links followed."""
    target = Path(os.path.realpath(as_path(path)))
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


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Floats keep their full precision, NaN and None are empty, and no text can become a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([map(_csv_cell, row) for row in (header, *rows)])
    return text.getvalue()


def one_cell(text: str) -> str:
    """Some spreadsheets would start a new cell, and so a formula, in the middle of someone's text."""
    return re.sub(r"[\r\t]|;(?=\s*[-=+@])", "?", text)


def _csv_cell(value: object) -> object:
    if isinstance(value, float):
        return "" if isnan(value) else repr(float(value))
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value
