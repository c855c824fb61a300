"""The File menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from mcviz.gui import dialogs
from mcviz.gui.commands.command import PANELS, Command, Menu
from mcviz.gui.exporter import hand_shots, learning_shots

if TYPE_CHECKING:
    from mcviz.gui.window import Window


def file_menu(window: "Window") -> Menu:
    model, documents = window.model, window.session.documents
    exportable: dict[str, tuple[str, Callable[[], object]]] = {
        name: (title, lambda: True) for name, title in PANELS.items()
    }
    exportable |= {
        "figure": ("Figure", lambda: model.figure),
        "comparison": ("Comparison", lambda: model.comparison),
    }
    exports: Menu = [
        Command(
            f"export {name}",
            f"{title}…",
            partial(window.export, name),
            tip="Save as PNG, SVG, PDF or CSV.",
            enabled=ready,
        )
        for name, (title, ready) in exportable.items()
    ]
    copies: Menu = [
        Command(f"copy {name}", title, partial(window.copy, name), enabled=ready)
        for name, (title, ready) in exportable.items()
    ]
    animations: Menu = [
        Command(
            "learning gif",
            "The run's learning as a GIF…",
            partial(window.animate, learning_shots, "learning"),
            enabled=model.has_run,
        ),
        Command(
            "hand gif",
            "This hand as a GIF…",
            partial(window.animate, hand_shots, "hand"),
            enabled=lambda: model.deal,
        ),
    ]
    return [
        Command(
            "open", "&Open a run or a table…", partial(dialogs.ask_to_open, window, documents.open), "Ctrl+O"
        ),
        ("&Recent files", []),
        ("Ear&lier runs", []),
        Command("save", "&Save the run…", window.save_run, "Ctrl+S", enabled=model.has_run),
        Command(
            "close table",
            "Close the &table",
            documents.close_table,
            "Ctrl+W",
            tip="Go back to the run.",
            enabled=lambda: model.report,
        ),
        None,
        ("&Export", [*exports, None, *animations]),
        ("&Copy as a picture", copies),
        None,
        Command("quit", "&Quit", window.close, "Ctrl+Q"),
    ]
