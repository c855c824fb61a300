"""The Run menu."""

from functools import partial
from typing import TYPE_CHECKING

from mcviz.gui.commands.command import Command, Menu
from mcviz.gui.pace import FULL_SPEED

if TYPE_CHECKING:
    from mcviz.gui.window import Window


def run_menu(window: "Window") -> Menu:
    model, session, has_run = window.model, window.session, window.model.has_run

    def valid() -> bool:
        return model.setup_is_valid

    def behind() -> bool:
        return has_run() and (model.position < model.history.episodes or model.practising)

    return [
        Command(
            "train",
            "&Train",
            session.train_or_pause,
            "Space",
            "play",
            "Train, or pause.",
            enabled=lambda: valid() or model.training,
            changes_to=lambda: ("&Pause", "pause") if model.training else None,
        ),
        Command(
            "step", "&Step one episode", session.step, "N", "debug-step-over", "Play one more episode.", valid
        ),
        Command(
            "reset",
            "&Reset",
            session.documents.reset,
            "Ctrl+R",
            "restart",
            "Start again. The run is kept under File.",
            has_run,
        ),
        Command(
            "full speed",
            "&Full speed",
            session.toggle_full_speed,
            "F",
            "fast-forward",
            "Train at full speed.",
            valid,
            checked=lambda: model.pace == FULL_SPEED,
        ),
        None,
        Command(
            "rewind",
            "Re&wind the timeline",
            partial(session.navigation.nudge, -2),
            "Alt+Left",
            enabled=has_run,
        ),
        Command("wind on", "Wind it &on", partial(session.navigation.nudge, 2), "Alt+Right", enabled=has_run),
        Command(
            "sweep", "Play the run from its &beginning", session.navigation.sweep, "Home", enabled=has_run
        ),
        Command(
            "latest",
            "Go to the &latest episode",
            session.training.follow,
            "End",
            "page-last",
            "Go to the latest episode.",
            behind,
        ),
    ]
