"""Flags that several commands share. Those of a set-up are made from its declared options."""

import inspect
from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from mcviz.homework.layout.override import LAYOUT_HELP
from mcviz.runs.options import USUAL_SCOPE
from mcviz.runs.setup import OPTIONS

Function = TypeVar("Function", bound=Callable[..., None])

Csv = Annotated[
    str | None, typer.Option(metavar="FILE", help="Write the numbers as CSV; - for standard output.")
]
Layout = Annotated[str | None, typer.Option(metavar="L", help=f"How to read a table. {LAYOUT_HELP}.")]
RunFile = Annotated[str, typer.Argument(metavar="RUN", help="A saved run, *.mcviz.")]


def with_options(*names: str, **helps: str) -> Callable[[Function], Function]:
    """Gives a command these options' flags, which reach its ``**options`` as text, or as None if not given.

    An option named as a keyword gets that help in place of its own.
    """

    def add_flags(command: Function) -> Function:
        signature = inspect.signature(command)
        own = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        flags = [_flag(name, helps.get(name) or _help(name)) for name in (*names, *helps)]
        # typer reads a command's flags from these two.
        vars(command)["__signature__"] = signature.replace(parameters=[*own, *flags])
        command.__annotations__ |= {flag.name: flag.annotation for flag in flags}
        return command

    return add_flags


def _help(name: str) -> str:
    option = OPTIONS[name]
    return f"{option.help} Give {option.domain.hint}.  [usually: {option.default_text(name, USUAL_SCOPE)}]"


def _flag(name: str, help_text: str) -> inspect.Parameter:
    annotation = Annotated[str | None, typer.Option(f"--{name}", metavar=name.upper(), help=help_text)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
