"""The list of commands."""

from typing import Annotated

import typer

from mcviz.cli.check_command import check
from mcviz.cli.compare_command import compare
from mcviz.cli.figure_command import figure
from mcviz.cli.flags import Layout
from mcviz.cli.plot_command import plot
from mcviz.cli.replay_command import replay
from mcviz.cli.solve_command import solve
from mcviz.cli.train_command import resume, train
from mcviz.cli.verify_command import verify
from mcviz.homework.layout.override import parse_layout

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Monte Carlo reinforcement learning on Blackjack. With no command, opens the window."""
    if version:
        from importlib import metadata

        print(f"mcviz {metadata.version('mcviz')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from mcviz.gui.launch import launch

        raise typer.Exit(launch())


@app.command("open")
def open_file(
    file: Annotated[str, typer.Argument(help="A saved run, or a student's table.")], layout: Layout = None
) -> None:
    """Open the window on a saved run or a student's table."""
    from mcviz.gui.launch import launch

    parse_layout(layout)
    raise typer.Exit(launch(file, layout))


for command in (train, resume, solve, replay, plot, figure, compare, check, verify):
    app.command()(command)
