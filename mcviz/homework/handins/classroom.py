"""What a class has handed in: the code in its folders and zips, and whoever has none."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mcviz.common.errors import InputError
from mcviz.common.files import as_path, printable
from mcviz.homework.handins.sources import LARGEST, passages
from mcviz.homework.handins.unpacking import ZIP, Unpacker, Unreadable, holds_files, is_no_students, owner_of
from mcviz.runs.storage.outputs import Kind, kind_in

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

    def __post_init__(self) -> None:
        self._unpacker = Unpacker(self.scratch, lambda name, _: name.suffix.lower() in LARGEST)

    def collect(self, paths: list[str]) -> list[HandIn]:
        """One that holds nothing to run gets its row too, as in ``class/*``, unless all are like that."""
        found = []
        for given in dict.fromkeys(paths):
            try:
                found += self._at(given)
            except Unreadable as error:
                path = as_path(given)
                found.append(HandIn(printable(given), printable(path.name), path, str(error)))
        if all(each.problem for each in found):
            raise InputError(found[0].problem)
        return found

    def _at(self, given: str) -> list[HandIn]:
        path, name = as_path(given), printable(given)
        if not os.path.exists(path):  # noqa: PTH110 (this never raises)
            raise InputError(f"There is no file or folder {name}.")
        if not path.is_dir() and path.suffix.lower() != ZIP:
            if path.suffix.lower() not in LARGEST:
                raise Unreadable(
                    f"{name} is not a .py file, a notebook, a folder or a zip. For a table, use check."
                )
            return [HandIn(name, printable(path.name), path)]
        try:
            found = list(self._in_folder(self._unpacker.folder_of(path, 0), "", 1, is_top=True))
        except InputError as error:
            raise type(error)(f"Cannot read {name}: {error}") from error
        if all(each.problem for each in found):
            raise Unreadable(f"There is no .py file or notebook in {name}.")
        return [each._replace(name=str(Path(name, each.own_name))) for each in found]

    def _in_folder(
        self, folder: Path, name: str, zips: int, is_top: bool, is_library: bool = False
    ) -> Iterator[HandIn]:
        """``is_top`` holds down to the folder in which the class's work lies side by side."""
        entries = self._unpacker.entries(folder)
        code = {
            entry: _text_of(entry)
            for entry in entries
            if entry.suffix.lower() in LARGEST and not entry.is_dir()
        }
        imported = {module for text in code.values() for module in _IMPORTED.findall(text)}
        owners = {owner_of(entry) for entry in entries if entry in code or holds_files(entry)}
        for entry in entries:
            own_name = f"{name}{printable(entry.name)}"
            is_helper = is_library or entry.stem in imported
            if entry in self._unpacker.damaged:
                yield HandIn(own_name, own_name, entry, self._unpacker.damaged[entry])
            elif entry in code:
                if not is_helper or any(
                    re.search(rf"def\s+{each}\b", code[entry]) for each in self.function_names
                ):
                    yield HandIn(own_name, own_name, entry)
            elif holds_files(entry):
                wraps_class = is_top and not code and sum(map(holds_files, entries)) == 1
                yield from self._in_part(entry, own_name, zips, is_top, wraps_class, is_helper)
            elif is_top and owner_of(entry) not in {"", *owners}:
                owners.add(owner_of(entry))
                yield HandIn(own_name, own_name, entry, "Its owner handed in no .py file or notebook.")
            elif is_top and kind_in(entry) not in (Kind.VERDICTS, Kind.FEEDBACK):
                self.passed_over.append(own_name)

    def _in_part(
        self, entry: Path, name: str, zips: int, is_a_student: bool, is_top: bool, is_library: bool
    ) -> list[HandIn]:
        try:
            folder = self._unpacker.folder_of(entry, zips)
            found = list(self._in_folder(folder, f"{name}/", zips + (folder != entry), is_top, is_library))
        except Unreadable as error:
            return [HandIn(name, name, entry, f"It cannot be read: {error}")]
        if found or not is_a_student or is_library or is_no_students(folder):
            return found
        return [HandIn(name, name, entry, "It holds no .py file or notebook.")]


def _text_of(path: Path) -> str:
    with suppress(InputError):  # That is its verdict, later on.
        return "\n".join(passage.text for passage in passages(path))
    return ""
