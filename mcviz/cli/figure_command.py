"""``mcviz figure``"""

from typing import Annotated

import typer

from mcviz.cli.drawing import Dark, picture_kind, picture_writer
from mcviz.cli.flags import Csv, with_options
from mcviz.cli.printing import progress_bar, report, require_outputs
from mcviz.common.counts import parse_count
from mcviz.common.errors import InputError
from mcviz.runs.storage.outputs import Kind
from mcviz.runs.validation import number_from
from mcviz.teaching.book import FIGURES, compute_figure


@with_options("seed")
def figure(
    name: Annotated[str, typer.Argument(metavar="NAME", help=", ".join(FIGURES))],
    out: Annotated[str | None, typer.Option(metavar="FILE", help="The picture: .png, .svg or .pdf.")] = None,
    csv: Csv = None,
    episodes: Annotated[
        str | None, typer.Option(metavar="N", help="The length of each run, if not the usual.")
    ] = None,
    dark: Dark = False,
    **options: str | None,
) -> None:
    """Compute one of the book's figures. Needs no display."""
    stages = compute_figure(
        name, int(number_from("seed", options["seed"])), parse_count(episodes) if episodes else None
    )
    if out is None and csv is None:
        raise InputError("Give --out for the picture, --csv for the numbers, or both.")
    require_outputs((out, picture_kind(out)), (csv, Kind.FIGURE))
    write_picture = picture_writer(out, dark)
    with progress_bar(f"Figure {name}", 1) as progress:
        for stage in stages:
            progress(stage.done)
    write_picture(stage)
    assert stage.csv
    report(stage.caption, csv, stage.csv)
