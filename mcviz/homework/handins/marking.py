"""Grading a class's tables on all cores, and telling them from the stray files among them."""

import gc
import os
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

from mcviz.common.errors import InputError
from mcviz.common.files import csv_text, one_cell, printable
from mcviz.common.parallel import process_pool, worker_count
from mcviz.homework.diagnosis.correct_runs import CorrectRuns
from mcviz.homework.formats.grid import NoTable
from mcviz.homework.grader import grade
from mcviz.homework.handins.table_feedback import PagePart, part_of, unread_part
from mcviz.homework.handins.table_files import Student, TableFile
from mcviz.homework.submission import read_table
from mcviz.runs.storage.outputs import GRADE_COLUMNS

_WORTH_A_POOL = 200
"""Files. Starting the other processes takes as long as grading a hundred."""
_BATCH = 50
_COUNTED = ("wrong_cells", "missing_states")


@dataclass(frozen=True)
class Scheme:
    """How every table is to be graded."""

    layout: str | None
    rules: str | None
    gamma: str | None
    runs: CorrectRuns | None
    with_pages: bool
    in_full: bool
    as_json: bool


class GradeRow(NamedTuple):
    file: TableFile
    result: dict[str, object]
    """As ``--json`` prints it."""
    text: str
    page_part: PagePart | None
    may_be_stray: bool


def mark_class(
    students: list[Student], scheme: Scheme, workers: int | None
) -> Generator[list[GradeRow], None, None]:
    """Each student's rows, in order. A stray file gets none."""
    files = [file for student in students for file in student.files]
    # The other processes inherit this. Threads of numpy's own would only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    pool = process_pool(workers) if len(files) >= _WORTH_A_POOL and worker_count(workers) > 1 else None
    batches = [files[start : start + _BATCH] for start in range(0, len(files), _BATCH)]
    try:
        rows: Iterator[GradeRow] = (
            chain.from_iterable(pool.map(partial(_mark_batch, scheme), batches))
            if pool
            else map(partial(_mark, scheme), files)
        )
        for student in students:
            yield _without_strays(student, [next(rows) for _ in student.files])
    finally:
        if pool:
            pool.shutdown(cancel_futures=True)


def grades_of(rows: list[GradeRow]) -> str:
    return csv_text(GRADE_COLUMNS, [[_cell(row.result, name) for name in GRADE_COLUMNS] for row in rows])


def _mark_batch(scheme: Scheme, files: list[TableFile]) -> list[GradeRow]:
    """In another process."""
    gc.set_threshold(100_000)  # Reading makes many short lists and no cycles.
    return [_mark(scheme, file) for file in files]


def _mark(scheme: Scheme, file: TableFile) -> GradeRow:
    try:
        if file.problem:
            raise InputError(file.problem)
        report = grade(read_table(file.path, scheme.layout), scheme.rules, scheme.gamma, scheme.runs)
    except InputError as error:
        may_be_stray = isinstance(error, NoTable) or not (file.is_named_as_data or file.problem)
        return _unread(file, printable(str(error)), may_be_stray)
    result = report.as_json() | {"file": file.name}
    if not scheme.as_json:  # The grades only count these, and they are slow to send between processes.
        result |= {name: len(cells) for name in _COUNTED if isinstance(cells := result[name], list)}
    text = str(report) if scheme.in_full else f"{file.name}: {report.summary}\n  {report.layout}"
    part = part_of(file.own_name, report) if scheme.with_pages else None
    return GradeRow(file, result, text, part, may_be_stray=not report.table.reading)


def _unread(file: TableFile, cause: str, may_be_stray: bool) -> GradeRow:
    result: dict[str, object] = {"file": file.name, "error": cause}
    return GradeRow(file, result, cause, unread_part(file.own_name, cause), may_be_stray)


def _without_strays(student: Student, rows: list[GradeRow]) -> list[GradeRow]:
    if not student.is_certain:
        return [row for row in rows if not row.may_be_stray and "error" not in row.result]
    tables = [row for row in rows if not row.may_be_stray]
    likeliest = max(rows, key=lambda row: ("error" not in row.result, row.file.is_named_as_data))
    if tables or "error" not in likeliest.result or student.name == likeliest.file.own_name:
        return tables or [likeliest]
    return [_unread(likeliest.file, f"No table was handed in. {likeliest.text}", True)]


def _cell(result: dict[str, object], column: str) -> object:
    value = result.get(column)
    if isinstance(value, list):
        return len(value) if column in _COUNTED else " ".join(value)
    if isinstance(value, bool):
        return str(value).lower()
    return one_cell(value) if isinstance(value, str) else value
