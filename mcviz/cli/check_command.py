"""``mcviz check``"""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from mcviz.cli.flags import Csv, Layout, with_options
from mcviz.cli.printing import is_standard_output, require_outputs, write_csv
from mcviz.common.errors import InputError
from mcviz.common.files import as_path, csv_text, one_cell, printable
from mcviz.homework.grader import grade
from mcviz.homework.layout.override import parse_layout
from mcviz.homework.submission import read_table
from mcviz.runs.storage.outputs import Kind, beginning_of, kind_in
from mcviz.runs.validation import number_from, task_from

_COLUMNS = (
    "file",
    "kind",
    "expected_return",
    "optimal_return",
    "wrong_cells",
    "missing_states",
    "best_fit",
    "value_error",
    "findings",
    "verdict",
    "layout",
    "error",
)
_NOT_TABLES = {".py", ".pyc", ".ipynb", ".pdf", ".png", ".jpg", ".jpeg", ".svg", ".html", ".docx"}


@with_options("rules", "gamma")
def check(
    paths: Annotated[
        list[str], typer.Argument(metavar="FILE_OR_FOLDER...", help="Tables, or folders of them.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each file.")] = False,
    csv: Csv = None,
    layout: Layout = None,
    **options: str | None,
) -> None:
    """Grade Q-tables, state values or policies exactly, and say what is probably wrong."""
    # A wrong option is one error, not one for each file.
    rules, gamma = task_from(rules=options["rules"]).rules, number_from("gamma", options["gamma"])
    parse_layout(layout)
    if as_json and is_standard_output(csv):
        raise InputError("--json and --csv - would share standard output. Give --csv a file.")
    files = [file for path in paths for file in _files(path)]
    require_outputs((csv, Kind.GRADES), inputs=files)
    results = []
    unprinted: OSError | None = None
    for file in files:
        try:
            report = grade(read_table(file, layout), rules, gamma)
            result = report.as_json() | {"file": printable(file)}
            text = str(report) if len(files) == 1 else f"{file}: {report.verdict}\n  {report.layout}"
        except InputError as error:
            result, text = {"file": printable(file), "error": printable(str(error))}, ""
            print(f"Error: {error}" if len(files) == 1 else f"{file}: {error}", file=sys.stderr)
        results.append(result)
        try:
            if as_json:
                print(json.dumps(result))
            elif text and not is_standard_output(csv):
                print(text)
        except OSError as error:
            if csv is None:
                raise
            unprinted = error  # A reader such as head has gone, and the grades are still wanted.
    if csv is not None:
        write_csv(csv, csv_text(_COLUMNS, [[_cell(result, name) for name in _COLUMNS] for result in results]))
    if unprinted:
        raise unprinted
    if any("error" in result for result in results):
        raise typer.Exit(1)


def _files(path: str) -> list[str]:
    """The file itself; or what a folder and its subfolders hold, apart from code, pictures and grades."""
    if not os.path.isdir(as_path(path)):  # noqa: PTH112 (this never raises)
        return [path]
    found = []
    for folder, subfolders, names in os.walk(as_path(path)):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__"))]
        found += [Path(folder, name) for name in names if not name.startswith(".")]
    tables = [
        file
        for file in sorted(found)
        if not (file.suffix.lower() in _NOT_TABLES or file.stem.lower() == "readme" or _is_grades(file))
    ]
    if not tables:
        raise InputError(f"There are no tables in {path}.")
    return list(map(str, tables))


def _is_grades(file: Path) -> bool:
    """Also once a marker has added columns."""
    return ",".join(_COLUMNS).encode() in (beginning_of(file) or b"") or kind_in(file) is Kind.VERDICTS


def _cell(result: dict[str, object], column: str) -> object:
    value = result.get(column)
    if isinstance(value, list):
        return " ".join(value) if column == "findings" else len(value)
    return one_cell(value) if isinstance(value, str) else value
