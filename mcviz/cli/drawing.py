"""Drawing from the command line: the one place where a command other than the window loads Qt."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from mcviz.common.errors import InputError
from mcviz.common.plots import PICTURE_SUFFIXES, Figure
from mcviz.runs.storage.outputs import Kind

Dark = Annotated[bool, typer.Option("--dark", help="Draw in the dark theme.")]


def picture_kind(path: str | None) -> Kind:
    suffix = ".png" if path is None else Path(path).suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise InputError(f"--out must end in {', '.join(PICTURE_SUFFIXES)}; not '{path}'.")
    return Kind[suffix[1:].upper()]


def picture_writer(path: str | None, dark: bool) -> Callable[[Figure], None]:
    """Checks now, before the work, that the picture can be drawn."""
    if path is None:
        return lambda figure: None
    from mcviz.render.application import application

    application(offscreen=True)
    from mcviz.render.export import export_figure
    from mcviz.render.look import plain_look

    return lambda figure: export_figure(figure, plain_look(dark), path)
