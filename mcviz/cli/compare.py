"""``mcviz compare``"""

from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.options import Csv
from mcviz.cli.output import progress_bar, report, require_outputs
from mcviz.cli.pictures import Dark, picture_kind, picture_writer
from mcviz.core.comparison import DEFAULT_EPISODES, DEFAULT_LOSS, DEFAULT_SEEDS, PRESETS
from mcviz.core.comparison_plots import curves_figure, describe, summary_table
from mcviz.core.outputs import Kind
from mcviz.core.parallel import pool_for
from mcviz.core.plots import Grid


def compare(
    setups: Annotated[
        list[str],
        typer.Argument(
            metavar="SETUP...",
            help="Two to six, such as 'on-policy epsilon=0.2' exploring-starts; "
            f"or one of {', '.join(PRESETS)}.",
        ),
    ],
    episodes: Annotated[str, typer.Option(metavar="N", help="The length of each run.")] = str(
        DEFAULT_EPISODES
    ),
    seeds: Annotated[int, typer.Option(metavar="N", help="How many seeds.")] = DEFAULT_SEEDS,
    seed: Annotated[int, typer.Option(metavar="S", help="The first seed.")] = 0,
    loss: Annotated[
        float, typer.Option(metavar="L", help="Count the episodes to within this of optimal.")
    ] = DEFAULT_LOSS,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="All cores by default.")
    ] = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="Draw the curves: .png, .svg or .pdf.")
    ] = None,
    csv: Csv = None,
    dark: Dark = False,
) -> None:
    """Train several set-ups on the same deals, over many seeds."""
    chosen = setups[0] if len(setups) == 1 else setups
    checked = api.setups_from(chosen)
    require_outputs((out, picture_kind(out)), (csv, Kind.COMPARISON), inputs=api.files_in(chosen))
    write_picture = picture_writer(out, dark)
    with (
        progress_bar("Comparing", 1) as progress,
        pool_for(checked, workers) as pool,
    ):
        comparison = api.compare(
            chosen, episodes, seeds, seed=seed, loss=loss, executor=pool, progress=progress
        )
    write_picture(curves_figure(comparison))
    report(f"{describe(comparison)}\n\n{_as_text(summary_table(comparison))}", csv, comparison.csv)


def _as_text(table: Grid) -> str:
    lines = [table.header, *table.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
