"""What a class has handed in as tables: each student's files, from folders and zips."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mcviz.common.errors import InputError
from mcviz.common.files import as_path, printable
from mcviz.homework.formats.labels import words_of
from mcviz.homework.formats.loading import LARGEST_FILE, TOO_LARGE
from mcviz.homework.handins.unpacking import Unpacker, Unreadable, holds_files, is_no_students, owner_of
from mcviz.runs.storage.outputs import GRADE_COLUMNS, Kind, beginning_of, kind_of
from mcviz.runs.storage.runfile import SUFFIX

MOST_FILES_EACH = 1000
_DEEPEST_FOLDER = 30
_NOT_TABLES = {".py", ".pyc", ".ipynb", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".html", ".docx"}
_DATA = {".csv", ".tsv", ".json", ".npy", ".npz", ".pkl", ".pickle", ".p", ".xlsx", ".xls", SUFFIX}
_PAPERWORK = {
    *("notes", "note", "requirements", "license", "instructions", "rubric", "comments", "index"),
    *("roster", "grades", "gradebook", "metadata", "manifest", "thumbs", "desktop", "log"),
}


class TableFile(NamedTuple):
    name: str
    """Its path, going on into any zip."""
    own_name: str
    """The part of that below the folder or zip that was given."""
    path: Path
    problem: str = ""
    """Why there is nothing to read."""

    @property
    def is_named_as_data(self) -> bool:
        return self.path.suffix.lower() in _DATA


class Student(NamedTuple):
    name: str
    files: list[TableFile]
    is_certain: bool = True
    """Otherwise it is a loose file, which is a stray unless it turns out to be a table."""
    is_one_person: bool = True
    """A plain subfolder, such as "late", may hold the work of several."""


@dataclass
class TableClass:
    scratch: Path
    passed_over: list[str] = field(default_factory=list)
    """Files that cannot be tables, and lie beside the students' work."""

    def __post_init__(self) -> None:
        self._unpacker = Unpacker(self.scratch, _is_wanted)

    def collect(self, paths: list[str]) -> list[Student]:
        """A path that holds no table gets its row too, as in ``class/*``, unless all are like that."""
        students, refusals = [], []
        for given in paths:
            path, name = as_path(given), printable(given)
            whole = TableFile(name, printable(path.name), path)
            is_many = holds_files(path) and os.path.lexists(path)
            try:
                students += self._in_class(whole) if is_many else [Student(whole.own_name, [whole])]
            except Unreadable as error:
                refusals.append(str(error))
                students.append(Student(whole.own_name, [whole._replace(problem=str(error))]))
        if len(refusals) == len(paths):
            raise InputError(refusals[0])
        return students

    def _in_class(self, whole: TableFile) -> list[Student]:
        try:
            folder = self._unpacker.folder_of(whole.path, 0)
            top = whole._replace(own_name="", path=folder)
            students = list(self._students(top, self._unpacker.entries(folder), int(folder != whole.path)))
        except InputError as error:
            raise type(error)(f"Cannot read {whole.name}: {error}") from error
        if not students:
            raise Unreadable(f"There are no tables in {whole.name}.")
        return students

    def _students(self, folder: TableFile, entries: list[Path], zips: int) -> Iterator[Student]:
        """In a folder where the work of several lies side by side."""
        owners = {entry: owner_of(entry) for entry in entries}
        loose = {entry for entry in entries if not (owners[entry] or holds_files(entry))}
        unowned = {entry for entry in loose if _may_be_table(entry)}
        is_platforms, is_flat = any(owners.values()), 2 * len(unowned) > len(entries) - len(loose)
        by_owner: dict[str, list[TableFile]] = {}
        for entry in entries:
            item = _within(folder, entry)
            if owners[entry]:
                by_owner.setdefault(owners[entry], []).append(item)
            elif entry in unowned:
                is_paperwork = is_platforms or bool(words_of(entry.stem) & _PAPERWORK)
                is_certain = not is_paperwork and (is_flat or item.is_named_as_data or not entry.suffix)
                yield Student(item.own_name, [self._checked(item)], is_certain)
            elif entry not in loose:
                yield from self._in_part(item, zips, is_alone=len(entries) - len(loose) == 1 and not unowned)
            elif not _is_ours(entry):
                self.passed_over.append(item.own_name)
        for owner, items in by_owner.items():
            yield Student(
                owner, self._own_files(items[0], (each for item in items for each in self._files(item, zips)))
            )

    def _in_part(self, item: TableFile, zips: int, is_alone: bool) -> Iterator[Student]:
        """A student's folder or zip, or one that holds more of the class."""
        try:
            inner, entries, zips = self._opened(item, zips)
        except Unreadable as error:
            yield Student(item.own_name, [item._replace(problem=f"It cannot be read: {error}")])
            return
        if is_no_students(inner.path):
            return
        is_section = any(map(owner_of, entries)) or (len(entries) > 2 and all(map(holds_files, entries)))
        if (is_alone or is_section) and entries:
            yield from self._students(inner, entries, zips)
        else:
            files = (each for entry in entries for each in self._files(_within(inner, entry), zips))
            yield Student(item.own_name, self._own_files(item, files), is_one_person=False)

    def _own_files(self, item: TableFile, files: Iterator[TableFile]) -> list[TableFile]:
        found = list(islice(files, MOST_FILES_EACH + 1))
        if len(found) > MOST_FILES_EACH:
            return [
                item._replace(problem=f"It holds more than {MOST_FILES_EACH:,} files that may be tables.")
            ]
        return found or [item._replace(problem="No table was handed in. For code, use mcviz verify.")]

    def _files(self, item: TableFile, zips: int) -> Iterator[TableFile]:
        if not holds_files(item.path):
            if _may_be_table(item.path):
                yield self._checked(item)
            return
        try:
            inner, entries, zips = self._opened(item, zips)
        except Unreadable as error:
            yield item._replace(problem=f"It cannot be read: {error}")
            return
        for entry in entries:
            yield from self._files(_within(inner, entry), zips)

    def _opened(self, item: TableFile, zips: int) -> tuple[TableFile, list[Path], int]:
        if item.own_name.count("/") > _DEEPEST_FOLDER:
            raise Unreadable(f"it lies inside {_DEEPEST_FOLDER} folders.")
        folder = self._unpacker.folder_of(item.path, zips)
        return item._replace(path=folder), self._unpacker.entries(folder), zips + (folder != item.path)

    def _checked(self, item: TableFile) -> TableFile:
        if item.path in self._unpacker.left_out:
            return item._replace(problem=f"It is {TOO_LARGE}.")
        if os.path.islink(item.path) and not os.path.exists(item.path):  # noqa: PTH110, PTH114 (these never raise)
            return item._replace(problem="It is a link to something that is not there.")
        return item._replace(problem=self._unpacker.damaged.get(item.path, ""))


def _within(folder: TableFile, entry: Path) -> TableFile:
    name = printable(entry.name)
    return TableFile(str(Path(folder.name, name)), f"{folder.own_name}/{name}".lstrip("/"), entry)


def _is_wanted(name: Path, size: int) -> bool:
    return name.suffix.lower() == SUFFIX or (name.suffix.lower() not in _NOT_TABLES and size <= LARGEST_FILE)


def _may_be_table(file: Path) -> bool:
    return not (file.suffix.lower() in _NOT_TABLES or file.stem.lower() == "readme" or _is_ours(file))


def _is_ours(file: Path) -> bool:
    """Earlier grades, also once a marker has added columns; or feedback."""
    beginning = beginning_of(file) or b""
    return ",".join(GRADE_COLUMNS[:-1]).encode() in beginning or kind_of(beginning) in (
        Kind.VERDICTS,
        Kind.FEEDBACK,
    )
