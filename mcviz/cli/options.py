"""Options that several commands share."""

from typing import Annotated

import typer

Gamma = Annotated[float, typer.Option(metavar="G", help="The discount, from 0 to 1.")]
Rules = Annotated[str, typer.Option(metavar="R", help="sab, plain or natural.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same result.")]
Csv = Annotated[
    str | None, typer.Option(metavar="FILE", help="Write the numbers as CSV; - for standard output.")
]
RunFile = Annotated[str, typer.Argument(metavar="RUN", help="A saved run, *.mcviz.")]
