"""A command: its menu entry, key and icon, what it does, and when it can."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from mcviz.gui.session import Session
from mcviz.gui.window_model import Model
from mcviz.teaching.figures.animations import Shots
from mcviz.teaching.subject import PanelName


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    keys: str = ""
    icon: str = ""
    tip: str = ""
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    changes_to: Callable[[], tuple[str, str] | None] = lambda: None
    """Another text and icon, while it would do the opposite."""
    offered: Callable[[], object] = lambda: True
    """What does not apply to the task is hidden."""


@dataclass(frozen=True)
class Submenu:
    name: str
    text: str
    entries: "Entries"


Entries = list[Command | Submenu | None]
"""None is a separator."""

PANEL_TITLES = {
    PanelName.SURFACES: "Values",
    PanelName.MAPS: "Maps",
    PanelName.CURVES: "Curves",
    PanelName.EPISODE: "Episode",
    PanelName.UPDATE: "The update",
    PanelName.INSPECTOR: "Selected state",
}


class Host(Protocol):
    """What the commands need of the window, beyond its session."""

    session: Session

    def open_file(self) -> None: ...
    def save_run(self) -> None: ...
    def export(self, name: PanelName) -> None: ...
    def copy(self, name: PanelName) -> None: ...
    def animate(self, shots: Shots, name: str) -> None: ...
    def enlarge(self, name: PanelName) -> None: ...
    def focus_episode(self) -> None: ...
    def show_finds(self) -> None: ...
    def show_about(self) -> None: ...
    def accept_offer(self) -> None: ...
    def escape(self) -> None: ...
    def toggle_presenting(self) -> None: ...
    def toggle_theme(self) -> None: ...
    def reset_layout(self) -> None: ...
    def close(self) -> bool: ...


def has_panel(model: Model, name: PanelName) -> bool:
    return name in model.subject.panels(presenting=False)
