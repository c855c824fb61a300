"""What an output may replace: an earlier output of its own kind, and nothing else."""

import os
import re
from collections.abc import Callable
from enum import Enum

from mcviz.common.errors import InputError
from mcviz.common.files import PathLike, as_path, is_stream, require_writable, write_whole
from mcviz.runs.storage.table_csv import history_header, table_header
from mcviz.tasks import TASKS
from mcviz.tasks.base import Task

GRADE_COLUMNS = (
    *("file", "kind", "expected_return", "optimal_return", "wrong_cells", "missing_states"),
    *("best_fit", "value_error", "findings", "verdict", "layout", "error", "bug"),
)
VERDICT_COLUMNS = (
    *("file", "passed", "verdict", "findings"),
    *("episode", "state", "action", "expected", "got"),
    *("summary", "cause", "notes"),
)


class Kind(Enum):
    RUN = "a saved run"
    TABLE = "a table that mcviz wrote"
    GRADES = "grades that mcviz wrote"
    VERDICTS = "verdicts that mcviz wrote"
    FEEDBACK = "a page of feedback"
    COMPARISON = "a comparison's numbers"
    FIGURE = "a figure's numbers"
    CURVES = "a run's curves"
    STATE = "a state's history"
    UPDATE = "an episode's update"
    PNG = "a PNG picture"
    SVG = "an SVG drawing"
    PDF = "a PDF"
    GIF = "a GIF"


def _header(columns: bytes) -> bytes:
    """The whole first line, so that a sheet to which someone has added a column is not taken for ours."""
    return rb"(\xef\xbb\xbf)?(%s)\r?\n" % columns


def _any_tasks(columns: Callable[[Task, bool], list[str]]) -> bytes:
    headers = [",".join(columns(task, way)) for task in TASKS.values() for way in (False, True)]
    return _header("|".join(map(re.escape, headers)).encode())


_BEGINNINGS = {
    Kind.RUN: rb"PK\x03\x04(?s:.){26}(run\.json|tables\.bin)",
    Kind.TABLE: _any_tasks(table_header)
    + b"|"
    + _header(b"player_sum,dealer_card,usable_ace,(q_stick,q_hit|v|p_hit)"),
    Kind.GRADES: _header(",".join(GRADE_COLUMNS[:-1]).encode() + b"(,bug)?"),
    Kind.VERDICTS: _header(",".join(VERDICT_COLUMNS).encode()),
    Kind.FEEDBACK: rb'<!doctype html>\s*<html lang="en" data-written-by="mcviz">',
    Kind.COMPARISON: _header(b"setup,seed,episodes,error,expected_return"),
    Kind.FIGURE: _header(
        rb"player_sum,dealer_card,usable_ace((,v_after_\d+)+|,hit,hit_exact,v),v_exact"
        rb"|episodes(,ordinary,weighted|(,run_\d+)+|,first_visit,every_visit)"
    ),
    Kind.CURVES: _header(b"episodes,error,visited,matching,expected_return(,played_return)?"),
    Kind.STATE: _any_tasks(history_header),
    Kind.UPDATE: _header(b"t,G,W,before,after"),
    Kind.PNG: rb"\x89PNG",
    Kind.SVG: rb"(<\?xml[^>]*>\s*)?<svg",
    Kind.PDF: b"%PDF",
    Kind.GIF: b"GIF8",
}
_ENOUGH_TO_TELL = 512


def kind_of(content: bytes) -> Kind | None:
    return next((kind for kind, beginning in _BEGINNINGS.items() if re.match(beginning, content)), None)


def beginning_of(path: PathLike) -> bytes | None:
    """Enough of a file to tell its kind. Empty where there is nothing to lose; None if it is unreadable."""
    file = as_path(path)
    try:
        if not os.path.isfile(file):  # noqa: PTH113 (this never raises)
            return b""
        with file.open("rb") as content:
            return content.read(_ENOUGH_TO_TELL)
    except OSError:
        return None


def kind_in(path: PathLike) -> Kind | None:
    return kind_of(beginning_of(path) or b"")


def task_of_table(path: PathLike) -> Task | None:
    """Whose table that file holds, if mcviz wrote it."""
    beginning = beginning_of(path) or b""
    headers = {task: ",".join(table_header(task, counted=False)).encode() for task in TASKS.values()}
    return next((task for task, header in headers.items() if beginning.startswith(header)), None)


def require_output(path: PathLike, kind: Kind) -> None:
    """Refuse now what ``write_output`` would refuse after the work is done."""
    require_writable(path)
    _require_kind(path, kind)


def same_file(first: PathLike, second: PathLike) -> bool:
    """By whatever names: through links, with ~, or in another letter case where that makes no difference."""
    one, other = as_path(first), as_path(second)
    try:
        return one.samefile(other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def write_output(path: PathLike, content: bytes) -> None:
    kind = kind_of(content)
    assert kind, "every output's beginning must be listed above"
    _require_kind(path, kind)
    write_whole(path, content)


def _require_kind(path: PathLike, kind: Kind) -> None:
    if is_stream(path) or (beginning := beginning_of(path)) == b"":
        return
    if beginning is None:
        raise InputError(
            f"Cannot write {path}: it cannot be read, so there is no telling what would be lost."
        )
    if (found := kind_of(beginning)) is not kind:
        what = f"{found.value}, not {kind.value}" if found else f"something other than {kind.value}"
        raise InputError(
            f"Will not overwrite {path}: it holds {what}. Choose another name, or delete that file first."
        )
