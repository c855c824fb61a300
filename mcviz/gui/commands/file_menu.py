"""The File menu."""

from collections.abc import Callable
from functools import partial

from mcviz.gui.commands.base import PANEL_TITLES, Command, Entries, Host, Submenu, has_panel
from mcviz.teaching.figures.animations import episode_shots, learning_shots
from mcviz.teaching.subject import PanelName


def file_menu(window: Host) -> Entries:
    model, documents = window.session.model, window.session.documents
    titles = PANEL_TITLES | {PanelName.FIGURE: "Figure", PanelName.COMPARISON: "Comparison"}
    ready: dict[PanelName, Callable[[], object]] = {
        name: partial(has_panel, model, name) for name in PANEL_TITLES
    }
    ready[PanelName.FIGURE] = lambda: model.results.figure
    ready[PanelName.COMPARISON] = lambda: model.results.comparison
    tip = "Save as PNG, SVG, PDF or CSV."
    exports = [
        Command(f"export {name}", f"{title}…", partial(window.export, name), tip=tip, enabled=ready[name])
        for name, title in titles.items()
    ]
    copies: Entries = [
        Command(f"copy {name}", title, partial(window.copy, name), enabled=ready[name])
        for name, title in titles.items()
    ]
    animations = [
        Command(
            "learning gif",
            "The run's learning as a GIF…",
            lambda: window.animate(learning_shots(model.learning, model.viewpoint.view), "learning"),
            enabled=model.has_past,
        ),
        Command(
            "hand gif",
            "This episode as a GIF…",
            lambda: window.animate(episode_shots(model.subject, model.playhead.reel), "episode"),
            enabled=lambda: model.playhead.shown,
        ),
    ]
    return [
        Command("open", "&Open a run or a table…", window.open_file, "Ctrl+O"),
        Submenu("Recent files", "&Recent files", []),
        Submenu("Earlier runs", "Ear&lier runs", []),
        Command("save", "&Save the run…", window.save_run, "Ctrl+S", enabled=model.has_past),
        Command(
            "close table",
            "Close the &table or recording",
            documents.close,
            "Ctrl+W",
            tip="Go back to mcviz's own run.",
            enabled=lambda: model.visitor or model.run.setup.is_recorded,
        ),
        None,
        Submenu("Export", "&Export", [*exports, None, *animations]),
        Submenu("Copy", "&Copy as a picture", copies),
        None,
        Command("quit", "&Quit", window.close, "Ctrl+Q"),
    ]
