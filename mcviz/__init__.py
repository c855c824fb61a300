"""Monte Carlo reinforcement learning on Blackjack, beside the exact answer. See docs/commands.md."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mcviz.api import (
        INDEX,
        STATES,
        InputError,
        Run,
        check,
        compare,
        load,
        save,
        solve,
        train,
        verify,
        watch,
    )
    from mcviz.notebook.picture import Illustration

__all__ = [
    "INDEX",
    "STATES",
    "InputError",
    "Run",
    "check",
    "compare",
    "load",
    "plot",
    "save",
    "show",
    "solve",
    "train",
    "verify",
    "watch",
]


def show(
    subject: object, rules: str | None = None, gamma: float | None = None, layout: str | None = None
) -> None:
    """Open the window on a run, a report or a table, until it is closed. Options are those of ``check``."""
    from mcviz.gui.launch import show_subject

    show_subject(subject, rules, gamma, layout)


def plot(
    subject: object,
    view: str = "policy",
    *,
    at: int | float | str | None = None,
    exact: bool = False,
    dark: bool = False,
    caption: str | None = None,
    rules: str | None = None,
    gamma: float | str | None = None,
    layout: str | None = None,
) -> "Illustration":
    """Draw a run or a table as the window would, for a notebook or to ``save``. It needs no display.

    The views are v, q, policy, error, visits and curves. ``at`` rewinds a run to that many episodes, and
    ``exact`` lays the exact values over v and q. The last three options are those of ``check``.
    """
    from mcviz.notebook.drawable import figure_of
    from mcviz.notebook.picture import Illustration

    figure = figure_of(
        subject, view, at=at, exact=exact, caption=caption, rules=rules, gamma=gamma, layout=layout
    )
    return Illustration(figure, dark)


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command line can catch a Ctrl-C during its slow imports.
    if name not in __all__:
        raise AttributeError(f"module 'mcviz' has no attribute '{name}'")
    from mcviz import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
