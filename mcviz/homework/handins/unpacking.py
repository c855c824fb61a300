"""Listing a class's folders and unpacking its zips, within limits."""

import os
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from mcviz.common.errors import InputError
from mcviz.runs.storage.outputs import Kind, kind_in

ZIP = ".zip"
MOST_FILES = 20_000
MOST_UNPACKED = 1024 * 2**20
DEEPEST_ZIP = 3
_PLATFORM_NAME = re.compile(
    r"(.+?_\d+)_(?:\d+_|assignsubmission_|(?:text|link)\.html)|(.+?)_attempt_\d{4}-\d\d-\d\d"
)


class Unreadable(InputError):
    """One student's folder or zip is; the others can still be read."""


@dataclass
class Unpacker:
    scratch: Path
    """Zips are unpacked in here."""
    is_wanted: Callable[[Path, int], bool]
    """Going by a member's name and size. Any other, unless it is a zip, is left empty."""
    damaged: dict[Path, str] = field(default_factory=dict)
    left_out: set[Path] = field(default_factory=set)
    _files: int = 0
    _zips: int = 0
    _unpacked: int = 0
    _folders: set[str] = field(default_factory=set)

    def folder_of(self, entry: Path, zips: int) -> Path:
        """Itself, or where it has been unpacked. It lies inside that many zips."""
        if is_folder(entry):
            return entry
        if zips >= DEEPEST_ZIP:
            raise Unreadable(f"it lies inside {DEEPEST_ZIP} zips.")
        return self._unpack(entry)

    def entries(self, folder: Path) -> list[Path]:
        """Without hidden ones, and without a virtual environment's."""
        try:
            entries = sorted(folder.iterdir())
        except OSError as error:
            raise Unreadable(f"{error.strerror}.") from error
        if self._folders and folder.is_symlink() and os.path.realpath(folder) in self._folders:
            raise Unreadable("it is a link to a folder that is read under another name.")
        own = [entry for entry in entries if is_folder(entry) and not entry.is_symlink()]
        self._folders.update(map(os.path.realpath, [folder, *own]))
        if folder / "pyvenv.cfg" in entries:
            return []
        self._files += len(entries)
        if self._files > MOST_FILES:
            raise InputError(f"it holds more than {MOST_FILES:,} files.")
        return [entry for entry in entries if not entry.name.startswith((".", "__", "~$"))]

    def _unpack(self, path: Path) -> Path:
        self._zips += 1
        folder = self.scratch / str(self._zips)
        folder.mkdir()
        try:
            archive = zipfile.ZipFile(path)
        except Exception as error:  # zipfile raises a dozen kinds of error on a damaged file.
            raise Unreadable("it is not a zip file, or it is damaged.") from error
        with archive:
            members = archive.infolist()
            wanted = {
                each
                for each in members
                if each.filename.lower().endswith(ZIP) or self.is_wanted(Path(each.filename), each.file_size)
            }
            size = sum(each.file_size for each in wanted)
            if len(members) > MOST_FILES or self._unpacked + size > MOST_UNPACKED:
                raise Unreadable(f"it holds over {MOST_FILES:,} files, or {MOST_UNPACKED // 2**20:,} MB.")
            self._unpacked += size
            for member in members:
                self._extract(archive, member, folder, member in wanted)
        return folder

    def _extract(
        self, archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path, is_wanted: bool
    ) -> None:
        parts = [re.sub(r'[\0-\x1f<>:"|?*]', "_", part) for part in re.split(r"[/\\]", member.filename)]
        target = folder.joinpath(*(part for part in parts if part.strip(".")))
        try:
            (target if member.is_dir() else target.parent).mkdir(parents=True, exist_ok=True)
            if member.is_dir():
                return
            # Two members can have one name, at least where letter case does not count.
            names = (target.with_stem(f"{target.stem} ({n})") if n > 1 else target for n in count(1))
            target = next(name for name in names if not name.exists())
            target.touch()
        except OSError as error:
            raise Unreadable(f"{member.filename!r:.80} cannot be unpacked: {error.strerror}.") from error
        if not is_wanted:
            self.left_out.add(target)
            return
        try:
            with archive.open(member) as packed, target.open("wb") as file:
                file.writelines(iter(lambda: packed.read(2**20), b""))
        except Exception:
            self.damaged[target] = "It cannot be unpacked: it is damaged, or needs a password."


def is_folder(entry: Path) -> bool:
    return os.path.isdir(entry)  # noqa: PTH112 (this never raises)


def holds_files(entry: Path) -> bool:
    return entry.suffix.lower() == ZIP or is_folder(entry)


def owner_of(entry: Path) -> str:
    """Canvas, Moodle and Blackboard put a class's files side by side, each after its student's name."""
    match = _PLATFORM_NAME.match(entry.name)
    return (match[1] or match[2]) if match else ""


def is_no_students(folder: Path) -> bool:
    """Earlier feedback, or a virtual environment."""
    entries = list(folder.iterdir())
    return folder / "pyvenv.cfg" in entries or set(map(kind_in, entries)) == {Kind.FEEDBACK}
