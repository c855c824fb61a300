"""A command: its menu entry, key and icon, what it does, and when it can."""

from collections.abc import Callable
from dataclasses import dataclass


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


Menu = list["Command | tuple[str, Menu] | None"]
"""Commands, submenus, and None for a separator."""

PANELS = {
    "surfaces": "Values",
    "maps": "Maps",
    "curves": "Curves",
    "hand": "Hand",
    "update": "The update",
    "inspector": "Selected state",
}
