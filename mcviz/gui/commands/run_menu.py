"""The Run menu."""

from functools import partial

from mcviz.gui.commands.base import Command, Entries, Host
from mcviz.gui.models.pace import Pace


def run_menu(window: Host) -> Entries:
    model, session, has_past = window.session.model, window.session, window.session.model.has_past

    def valid() -> bool:
        return model.run.can_train

    def behind() -> bool:
        return has_past() and (model.position < model.run.history.episodes or model.playhead.practising)

    return [
        Command(
            "train",
            "&Train",
            session.train_or_pause,
            "Space",
            "play",
            "Train, or pause.",
            enabled=lambda: valid() or model.run.training,
            changes_to=lambda: ("&Pause", "pause") if model.run.training else None,
        ),
        Command(
            "step",
            "&Step one episode",
            session.step,
            "N",
            "debug-step-over",
            "Play one more episode.",
            lambda: valid() or model.visitor,
        ),
        Command(
            "reset",
            "&Reset",
            session.documents.reset,
            "Ctrl+R",
            "restart",
            "Start again. The run is kept under File.",
            lambda: has_past() and not model.run.setup.is_recorded,
        ),
        Command(
            "full speed",
            "&Full speed",
            session.toggle_full_speed,
            "F",
            "fast-forward",
            "Train at full speed.",
            valid,
            checked=lambda: model.run.pace is Pace.FULL_SPEED,
        ),
        None,
        Command(
            "rewind",
            "Re&wind the timeline",
            partial(session.navigation.nudge, -2),
            "Alt+Left",
            enabled=has_past,
        ),
        Command(
            "wind on", "Wind it &on", partial(session.navigation.nudge, 2), "Alt+Right", enabled=has_past
        ),
        Command(
            "sweep", "Play the run from its &beginning", session.navigation.sweep, "Home", enabled=has_past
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
