"""Icons: the application's own, and Material Design ones for the controls."""

from functools import cache

import qtawesome
from PySide6.QtGui import QIcon

from mcviz.common.resources import RESOURCES


@cache
def icon(name: str, colour: str) -> QIcon:
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=colour))


def application_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))
