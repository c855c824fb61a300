"""Earlier runs: the folder where a run goes when another takes its place, in the window or in a file."""

import hashlib
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import platformdirs

from mcviz.common.errors import InputError
from mcviz.common.files import PathLike, as_path, is_stream, require_writable, shell_line, write_whole
from mcviz.runs.history import History
from mcviz.runs.setup import Setup
from mcviz.runs.storage.outputs import Kind, kind_in, same_file, write_output
from mcviz.runs.storage.runfile import SUFFIX, encode, extent_of, load_history

MOST_RUNS, MOST_BYTES = 100, 250 * 10**6
NEWEST_KEPT = 10
_LONGEST_LABEL = 150  # In bytes, which is what a file system counts.


def home() -> Path:
    return as_path(os.environ.get("MCVIZ_HOME") or platformdirs.user_data_dir("mcviz", appauthor=False))


def shelved_runs() -> list[Path]:
    """Newest first. A file's name says what it holds."""
    return list(_sizes())


def shelf_label(path: Path) -> str:
    return path.stem.rpartition(" #")[0] or path.stem


def describe_run(history: History) -> str:
    return f"{history.setup.describe()}, {history.episodes:,} episodes"


def place_for(history: History) -> Path:
    words = re.sub(r"[^\w ,.-]+", " ", history.setup.describe())
    encoding = sys.getfilesystemencoding()
    label = words.encode(encoding, "ignore")[:_LONGEST_LABEL].decode(encoding, "ignore")
    digest = hashlib.sha256(
        msgspec.json.encode([history.setup.method.name, history.setup.options, history.episodes])
    ).hexdigest()[:8]
    return home() / "runs" / f"{label}, {history.episodes:,} episodes #{digest}{SUFFIX}"


def shelve(history: History, draft: Path | None = None) -> Path:
    """Keep a run, in place of an earlier draft of it. Any thread may call this."""
    place = _ready(place_for(history))
    write_whole(place, encode(history))
    if draft and draft != place:
        with suppress(OSError):
            draft.unlink()
    _make_room()
    return place


class Displaced(NamedTuple):
    """A run that a save has moved from its file to the shelf."""

    path: PathLike
    history: History
    place: Path

    @property
    def news(self) -> str:
        return (
            f"{self.path} held another run ({describe_run(self.history)}). "
            f"That one is now under Earlier runs, as {shell_line(str(self.place))}"
        )


def save_run(history: History, path: PathLike) -> Displaced | None:
    """Another run in that file goes on the shelf first."""
    earlier = run_to_displace(path, history.setup, history.episodes)
    displaced = Displaced(path, earlier, shelve(earlier)) if earlier else None
    write_output(path, encode(history))
    return displaced


def run_to_displace(path: PathLike, setup: Setup, episodes: int) -> History | None:
    """The run in that file, unless the new one is the same run trained as far or further.

    Refuses one that could not be kept.
    """
    if is_stream(path) or kind_in(path) is not Kind.RUN:
        return None
    try:
        earlier = load_history(path)
        if earlier.setup == setup and earlier.episodes <= episodes:
            return None
        require_writable(_ready(place_for(earlier)))
        if same_file(path, place_for(earlier)):
            raise InputError("This file is where it is kept.")
    except InputError as error:
        raise InputError(
            f"Will not overwrite {path}: it holds another run, which cannot be put under Earlier runs. "
            f"{error} Choose another name, or delete that file first."
        ) from error
    return earlier


def _ready(place: Path) -> Path:
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {place.parent}: {error.strerror}.") from error
    return place


def _sizes() -> dict[Path, int]:
    found = {}
    with suppress(OSError):
        for path in (home() / "runs").glob(f"*{SUFFIX}"):
            with suppress(OSError):  # Another copy of mcviz may have just removed it.
                found[path] = path.stat()
    return {path: found[path].st_size for path in sorted(found, key=lambda path: -found[path].st_mtime_ns)}


def _make_room() -> None:
    """Drop the runs that would be quickest to train again, oldest first; but never the newest few."""
    sizes = _sizes()

    def overfull() -> bool:
        return len(sizes) > MOST_RUNS or sum(sizes.values()) > MOST_BYTES

    if not overfull():
        return
    worth = {}
    for path in reversed(list(sizes)[NEWEST_KEPT:]):
        try:
            setup, episodes = extent_of(path)
            worth[path] = episodes / setup.batch
        except InputError:
            del sizes[path]  # A newer mcviz may have put it there, so it stays.
    for path in sorted(worth, key=worth.__getitem__):
        if overfull():
            del sizes[path]
            with suppress(OSError):
                path.unlink()
