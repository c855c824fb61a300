"""What a class has handed in: the code in its folders and zips, and whoever has none."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

from mcviz.common.errors import InputError
from mcviz.common.files import as_path, printable
from mcviz.homework.handins.sources import LARGEST, passages
from mcviz.runs.storage.outputs import Kind, kind_in

_ZIP = ".zip"
MOST_FILES = 20_000
MOST_UNPACKED = 1024 * 2**20
DEEPEST_ZIP = 3
_IMPORTED = re.compile(r"(?m)^\s*(?:from|import)\s+\.*(\w+)")


class HandIn(NamedTuple):
    name: str
    """Its path, going on into any zip."""
    own_name: str
    """The part of that below the folder or zip that was given."""
    path: Path
    problem: str = ""
    """Why there is nothing to run."""


@dataclass
class Classroom:
    function_names: set[str]
    scratch: Path
    """Zips are unpacked in here."""
    passed_over: list[str] = field(default_factory=list)
    """Files that are not code, and lie beside the hand-ins."""
    _files: int = 0
    _unpacked: int = 0
    _folders: set[str] = field(default_factory=set)
    _damaged: dict[Path, str] = field(default_factory=dict)

    def collect(self, paths: list[str]) -> list[HandIn]:
        """One that holds nothing to run gets its row too, as in ``class/*``, unless all are like that."""
        found = []
        for given in dict.fromkeys(paths):
            try:
                found += self._at(given)
            except _Unreadable as error:
                path = as_path(given)
                found.append(HandIn(printable(given), printable(path.name), path, str(error)))
        if all(each.problem for each in found):
            raise InputError(found[0].problem)
        return found

    def _at(self, given: str) -> list[HandIn]:
        path, name = as_path(given), printable(given)
        if not os.path.exists(path):  # noqa: PTH110 (this never raises)
            raise InputError(f"There is no file or folder {name}.")
        if not path.is_dir() and path.suffix.lower() != _ZIP:
            if path.suffix.lower() not in LARGEST:
                raise _Unreadable(
                    f"{name} is not a .py file, a notebook, a folder or a zip. For a table, use check."
                )
            return [HandIn(name, printable(path.name), path)]
        try:
            found = list(self._in_folder(path if path.is_dir() else self._unpack(path), "", 1, is_top=True))
        except InputError as error:
            raise type(error)(f"Cannot read {name}: {error}") from error
        if all(each.problem for each in found):
            raise _Unreadable(f"There is no .py file or notebook in {name}.")
        return [each._replace(name=str(Path(name, each.own_name))) for each in found]

    def _in_folder(
        self, folder: Path, name: str, zips: int, is_top: bool, is_library: bool = False
    ) -> Iterator[HandIn]:
        """``is_top`` holds down to the folder in which the class's work lies side by side."""
        entries = self._entries(folder)
        code = {
            entry: _text_of(entry)
            for entry in entries
            if entry.suffix.lower() in LARGEST and not entry.is_dir()
        }
        imported = {module for text in code.values() for module in _IMPORTED.findall(text)}
        owners = {_owner(entry) for entry in entries if entry in code or _may_hold_code(entry)}
        for entry in entries:
            own_name = f"{name}{printable(entry.name)}"
            is_helper = is_library or entry.stem in imported
            if entry in self._damaged:
                yield HandIn(own_name, own_name, entry, self._damaged[entry])
            elif entry in code:
                if not is_helper or any(
                    re.search(rf"def\s+{each}\b", code[entry]) for each in self.function_names
                ):
                    yield HandIn(own_name, own_name, entry)
            elif entry.is_dir() or entry.suffix.lower() == _ZIP:
                wraps_class = is_top and not code and sum(map(_may_hold_code, entries)) == 1
                yield from self._in_part(entry, own_name, zips, is_top, wraps_class, is_helper)
            elif is_top and _owner(entry) not in {"", *owners}:
                owners.add(_owner(entry))
                yield HandIn(own_name, own_name, entry, "Its owner handed in no .py file or notebook.")
            elif is_top and kind_in(entry) not in (Kind.VERDICTS, Kind.FEEDBACK):
                self.passed_over.append(own_name)

    def _in_part(
        self, entry: Path, name: str, zips: int, is_a_student: bool, is_top: bool, is_library: bool
    ) -> list[HandIn]:
        try:
            if not entry.is_dir() and zips == DEEPEST_ZIP:
                raise _Unreadable(f"it lies inside {DEEPEST_ZIP} zips.")
            folder = entry if entry.is_dir() else self._unpack(entry)
            found = list(self._in_folder(folder, f"{name}/", zips + (folder != entry), is_top, is_library))
        except _Unreadable as error:
            return [HandIn(name, name, entry, f"It cannot be read: {error}")]
        if found or not is_a_student or is_library or _holds_only_feedback(folder):
            return found
        return [HandIn(name, name, entry, "It holds no .py file or notebook.")]

    def _entries(self, folder: Path) -> list[Path]:
        """Without hidden ones, and without a virtual environment's."""
        try:
            entries = sorted(folder.iterdir())
        except OSError as error:
            raise _Unreadable(f"{error.strerror}.") from error
        if os.path.realpath(folder) in self._folders:
            raise _Unreadable("it is a folder that has been read already, under another name.")
        self._folders.add(os.path.realpath(folder))
        if folder / "pyvenv.cfg" in entries:
            return []
        self._count(len(entries))
        return [entry for entry in entries if not entry.name.startswith((".", "__"))]

    def _count(self, files: int) -> None:
        self._files += files
        if self._files > MOST_FILES:
            raise InputError(f"it holds more than {MOST_FILES:,} files.")

    def _unpack(self, path: Path) -> Path:
        """Only code and zips are unpacked. Other files are left empty."""
        folder = self.scratch / str(len(list(self.scratch.iterdir())))
        folder.mkdir()
        try:
            archive = zipfile.ZipFile(path)
        except Exception as error:  # zipfile raises a dozen kinds of error on a damaged file.
            raise _Unreadable("it is not a zip file, or it is damaged.") from error
        with archive:
            members = archive.infolist()
            wanted = {each for each in members if Path(each.filename).suffix.lower() in (*LARGEST, _ZIP)}
            size = sum(each.file_size for each in wanted)
            if len(members) > MOST_FILES or self._unpacked + size > MOST_UNPACKED:
                raise _Unreadable(
                    f"it holds over {MOST_FILES:,} files, or {MOST_UNPACKED // 2**20:,} MB of code."
                )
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
            raise _Unreadable(f"{member.filename!r:.80} cannot be unpacked: {error.strerror}.") from error
        if is_wanted:
            try:
                with archive.open(member) as packed, target.open("wb") as file:
                    file.writelines(iter(lambda: packed.read(2**20), b""))
            except Exception:
                self._damaged[target] = "It cannot be unpacked: it is damaged, or needs a password."


class _Unreadable(InputError):
    """One student's folder or zip is; the others can still be verified."""


def _owner(entry: Path) -> str:
    """Canvas and Moodle put a class's files side by side, each after its student's name and number."""
    match = re.match(r"(.+?_\d+)_(\d+_|assignsubmission_)", entry.name)
    return match[1] if match else ""


def _may_hold_code(entry: Path) -> bool:
    return entry.is_dir() or entry.suffix.lower() == _ZIP


def _text_of(path: Path) -> str:
    with suppress(InputError):  # That is its verdict, later on.
        return "\n".join(passage.text for passage in passages(path))
    return ""


def _holds_only_feedback(folder: Path) -> bool:
    kinds = {kind_in(entry) for entry in folder.iterdir()}
    return kinds == {Kind.FEEDBACK} or (folder / "pyvenv.cfg").exists()
