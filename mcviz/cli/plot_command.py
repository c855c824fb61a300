"""``mcviz plot``"""

from typing import Annotated

import typer

from mcviz.cli.drawing import Dark, picture_kind, picture_writer
from mcviz.cli.flags import Layout, with_options
from mcviz.cli.printing import require_outputs
from mcviz.notebook.drawable import VIEWS, figure_of


@with_options(rules="For a table: the rules that it was learned under.", gamma="For a table: its discount.")
def plot(
    file: Annotated[str, typer.Argument(metavar="RUN_OR_TABLE", help="A saved run, or a student's table.")],
    out: Annotated[str, typer.Option(metavar="FILE", help="The picture: .png, .svg or .pdf.")],
    view: Annotated[str, typer.Option("--view", metavar="VIEW", help=", ".join(VIEWS))] = "policy",
    at: Annotated[
        str | None, typer.Option(metavar="N", help="Draw a run as it was after N episodes.")
    ] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Lay the exact values over v and q.")] = False,
    caption: Annotated[str | None, typer.Option(metavar="TEXT", help="In place of the usual one.")] = None,
    dark: Dark = False,
    layout: Layout = None,
    **options: str | None,
) -> None:
    """Draw a run or a table as the window would. Needs no display."""
    require_outputs((out, picture_kind(out)), inputs=[file])
    figure = figure_of(file, view, at=at, exact=exact, caption=caption, layout=layout, **options)
    picture_writer(out, dark)(figure)
