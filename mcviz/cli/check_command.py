"""``mcviz check``"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.class_output import harmless, mention, pages_in
from mcviz.cli.flags import Csv, Layout, with_options
from mcviz.cli.printing import is_standard_output, progress_bar, require_outputs, write_csv
from mcviz.common.errors import InputError
from mcviz.homework.diagnosis.correct_runs import CorrectRuns, Expectation, train_correct_runs
from mcviz.homework.diagnosis.likeness import why_not_compared
from mcviz.homework.handins.marking import GradeRow, Scheme, grades_of, mark_class
from mcviz.homework.handins.table_feedback import table_page
from mcviz.homework.handins.table_files import Student, TableClass
from mcviz.homework.layout.override import parse_layout
from mcviz.runs.storage.outputs import Kind, write_output
from mcviz.runs.validation import number_from, task_from


@with_options("rules", "gamma")
def check(
    paths: Annotated[
        list[str], typer.Argument(metavar="PATH...", help="Tables, or folders or zips of them.")
    ],
    expect: Annotated[
        str | None,
        typer.Option(metavar="SETUP", help="The assignment, such as 'on-policy epsilon=0.1'."),
    ] = None,
    episodes: Annotated[
        str | None, typer.Option(metavar="N", help="The assignment's length, such as 100k.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each file.")] = False,
    csv: Csv = None,
    feedback: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Write a page there for each student.")
    ] = None,
    layout: Layout = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="Tables at a time.  [usually: all cores]")
    ] = None,
    **options: str | None,
) -> None:
    """Grade Q-tables, state values or policies exactly, and say what they show.

    With --expect and --episodes, each is also held against correct runs of the assignment.

    \b
    mcviz check q.pkl
    mcviz check class.zip --expect "on-policy epsilon=0.1" --episodes 100k --csv grades.csv --feedback pages
    """
    # A wrong option is one error, not one for each file.
    task_from(rules=options["rules"])
    number_from("gamma", options["gamma"])
    parse_layout(layout)
    expectation = api.expectation_from(expect, episodes, **options)
    if as_json and is_standard_output(csv):
        raise InputError("--json and --csv - would share standard output. Give --csv a file.")
    marked: list[tuple[Student, list[GradeRow]]] = []
    unprinted: OSError | None = None
    with tempfile.TemporaryDirectory(prefix="mcviz-") as scratch:
        tables = TableClass(Path(scratch))
        students = tables.collect(paths)
        files = [file for student in students for file in student.files]
        require_outputs((csv, Kind.GRADES), inputs=[*paths, *(file.path for file in files)])
        if feedback is not None:
            pages_in(feedback, [])
        scheme = Scheme(
            layout,
            options["rules"],
            options["gamma"],
            _trained(expectation),
            with_pages=feedback is not None,
            in_full=len(files) == 1,
            as_json=as_json,
        )
        with closing(mark_class(students, scheme, workers)) as marking:
            for student, own_rows in zip(students, marking, strict=True):
                marked.append((student, own_rows))
                try:
                    _print(own_rows, as_json, is_quiet=is_standard_output(csv), is_alone=len(files) == 1)
                except OSError as error:
                    unprinted = error  # A reader such as head has gone, and the grades may still be wanted.
                    if csv is None and feedback is None:
                        raise
    rows = [row for _, own_rows in marked for row in own_rows]
    graded = {row.file for row in rows}
    strays = [*tables.passed_over, *(file.own_name for file in files if file not in graded)]
    mention("Not tables, so not checked", strays)
    if not rows:
        raise InputError(f"There are no tables in {', '.join(paths)}.")
    if csv is not None:
        write_csv(csv, grades_of(rows))
    if feedback is not None:
        _write_pages(feedback, expectation.describe() if expectation else "", marked)
    if unprinted:
        raise unprinted
    unread = sum("error" in row.result for row in rows)
    bugs = sum(bool(row.result.get("bug")) for row in rows)
    if len(rows) > 1:
        print(f"{len(rows):,} in all: {bugs:,} with a probable bug, {unread:,} not read.", file=sys.stderr)
    if unread:
        raise typer.Exit(1)


def _trained(expectation: Expectation | None) -> CorrectRuns | None:
    if not expectation:
        return None
    with progress_bar("Training correct runs", 1) as progress:
        runs = train_correct_runs(expectation, progress)
    if reason := why_not_compared(runs):
        print(f"No table is compared with correct runs, because {reason}.", file=sys.stderr)
    return runs


def _print(rows: list[GradeRow], as_json: bool, is_quiet: bool, is_alone: bool) -> None:
    for row in rows:
        if "error" in row.result:
            print(harmless(f"{'Error' if is_alone else row.file.name}: {row.text}"), file=sys.stderr)
        if as_json:
            print(json.dumps(row.result))
        elif not (is_quiet or "error" in row.result):
            print(harmless(row.text))


def _write_pages(folder: str, assignment: str, marked: list[tuple[Student, list[GradeRow]]]) -> None:
    pages: list[tuple[str, list[GradeRow]]] = []
    for student, own_rows in marked:
        # Two tables of one kind in a plain folder may be two people's, who must not see each other's.
        kinds = [
            row.result.get("kind") for row in own_rows if "kind" in row.result or row.file.is_named_as_data
        ]
        if not student.is_one_person and len(kinds) > 1 and (len(set(kinds)) < len(kinds) or None in kinds):
            pages += [(row.file.own_name, [row]) for row in own_rows]
        elif own_rows:
            pages.append((student.name, own_rows))
    for path, (_, own_rows) in zip(pages_in(folder, [name for name, _ in pages]), pages, strict=True):
        page = table_page(assignment, [row.page_part for row in own_rows if row.page_part])
        write_output(path, page.encode(errors="replace"))
