"""``mcviz compare``"""

from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.drawing import Dark, picture_kind, picture_writer
from mcviz.cli.flags import Csv, Layout, with_options
from mcviz.cli.printing import in_columns, progress_bar, report, require_outputs
from mcviz.common.counts import parse_count
from mcviz.runs.comparison import (
    DEFAULT_EPISODES,
    DEFAULT_LOSS,
    DEFAULT_SEEDS,
    PRESETS,
    pool_for,
    run_comparison,
    seeds_from,
)
from mcviz.runs.setup import OPTIONS
from mcviz.runs.storage.outputs import Kind
from mcviz.teaching.figures.compared import caution, describe, race_figure, summary_table


@with_options(*(name for name, option in OPTIONS.items() if option.common and name != "seed"))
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
    seed: Annotated[int, typer.Option(metavar="S", help="The first seed.")] = 0,
    layout: Layout = None,
    **shared: str | None,
) -> None:
    """Train several set-ups on the same seeds. An option given here goes to each set-up that lacks it."""
    chosen = setups[0] if len(setups) == 1 else setups
    checked = api.setups_from(chosen, {**shared, "layout": layout})
    require_outputs((out, picture_kind(out)), (csv, Kind.COMPARISON), inputs=api.files_in(chosen))
    write_picture = picture_writer(out, dark)
    with (
        progress_bar("Comparing", 1) as progress,
        pool_for(checked, workers) as pool,
    ):
        comparison = run_comparison(
            checked, seeds_from(seed, seeds), parse_count(episodes), loss, pool, progress
        )
    write_picture(race_figure(comparison))
    table = summary_table(comparison)
    parts = describe(comparison), in_columns([table.header, *table.rows]), caution(comparison)
    report("\n\n".join(filter(None, parts)), csv, comparison.csv)
