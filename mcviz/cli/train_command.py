"""``mcviz train`` and ``mcviz resume``"""

import sys
from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.flags import Csv, Layout, RunFile, with_options
from mcviz.cli.printing import progress_bar, report, require_outputs
from mcviz.common.counts import parse_count
from mcviz.common.errors import InputError
from mcviz.common.files import shell_line
from mcviz.common.stopping import Stopped
from mcviz.methods import METHODS
from mcviz.runs.history import History
from mcviz.runs.run import Run
from mcviz.runs.setup import OPTIONS
from mcviz.runs.storage import shelf
from mcviz.runs.storage.outputs import Kind, same_file
from mcviz.runs.storage.runfile import SUFFIX
from mcviz.runs.storage.table_csv import table_csv
from mcviz.teaching.summaries import run_summary

Out = Annotated[
    str | None, typer.Option(metavar="RUN", help="Save the run as *.mcviz, also if it is stopped early.")
]


@with_options(*OPTIONS)
def train(
    method: Annotated[str, typer.Argument(metavar="METHOD", help=", ".join(METHODS))],
    episodes: Annotated[str, typer.Option(metavar="N", help="Such as 500k, 10M, 1B or 1e6.")] = str(
        api.DEFAULT_EPISODES
    ),
    out: Out = None,
    csv: Csv = None,
    layout: Layout = None,
    **options: str | None,
) -> None:
    """Train a method, and summarise it against the exact answer."""
    setup, total = api.setup_from(method, layout, **options), parse_count(episodes)
    _require_run_name(out)
    require_outputs((out, Kind.RUN), (csv, Kind.TABLE), inputs=api.policy_files(options))
    _train_and_report(Run(History.begin(setup)), total, out, csv)


def resume(
    file: RunFile,
    episodes: Annotated[
        str, typer.Option(metavar="TOTAL", help="The count to reach, with those already saved.")
    ],
    out: Out = None,
    csv: Csv = None,
) -> None:
    """Continue a saved run. The result is the same as if it had never stopped."""
    if out is None and csv is None:
        raise InputError("The result would be lost. Give --out (which may be RUN itself), --csv, or both.")
    total, run = parse_count(episodes), api.load(file)
    if total < run.episodes:
        raise InputError(
            f"{file} already has {run.episodes:,} episodes. --episodes is the total, not {total:,} more."
        )
    run.history.require_room(total)
    _require_run_name(out, resumed=file)
    require_outputs((csv, Kind.TABLE), inputs=[file])
    require_outputs((out, Kind.RUN), (csv, Kind.TABLE))
    _train_and_report(run, total, out, csv)


def _require_run_name(out: str | None, resumed: str | None = None) -> None:
    if out is not None and not out.lower().endswith(SUFFIX) and not (resumed and same_file(out, resumed)):
        raise InputError(
            f"--out names a run file, which ends in {SUFFIX}; not '{out}'. For a table, use --csv."
        )


def _train_and_report(run: Run, total: int, out: str | None, csv: str | None) -> None:
    if out:
        shelf.run_to_displace(out, run.setup, total)  # Any refusal comes before the training.
    with progress_bar(run.setup.method.title, total, run.episodes) as progress:
        try:
            run.advance(total - run.episodes, progress)
        except Stopped:
            kept = _keep_unfinished(run, total, out, csv)
            print(f"Interrupted after {run.episodes:,} episodes. {kept}", file=sys.stderr)
            raise
        if out:
            _save(run, out)
    saved = f"\n\nSaved as {out}." if out else ""
    report(run_summary(run) + saved, csv, lambda: table_csv(run.setup.task, run.estimates))


def _save(run: Run, out: str) -> None:
    try:
        displaced = shelf.save_run(run.history, out)
    except InputError as error:
        # It could be written when training began. The training is worth more than its place.
        try:
            place = shelf.shelve(run.history)
        except InputError:
            raise error from None
        raise InputError(
            f"{error} The run is under Earlier runs instead, as {shell_line(str(place))}"
        ) from error
    if displaced:
        print(displaced.news, file=sys.stderr)


def _keep_unfinished(run: Run, total: int, out: str | None, csv: str | None) -> str:
    """Returns how to go on."""
    if out:
        _save(run, out)
        where, path = "Saved", f"./{out}" if out.startswith("-") else out
        outputs = ["--out", path]
    else:
        try:
            where, path = "It is under Earlier runs", str(shelf.shelve(run.history))
        except InputError as error:
            return f"It could not be kept. {error}"
        outputs = [] if csv else ["--out", f"run{SUFFIX}"]
    if csv:
        outputs += ["--csv", csv]
    return (
        f"{where}; continue with: {shell_line('mcviz', 'resume', path, '--episodes', str(total), *outputs)}"
    )
