"""A theme as Qt's widgets take it."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QPalette

from mcviz.common.resources import RESOURCES
from mcviz.render.theme import Theme


def stylesheet(theme: Theme) -> str:
    sizes = {"font": theme.px(13), "small": theme.px(11), "large": theme.px(17), "prose": theme.px(15)}
    template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8").partition("\n")[2])
    return template.substitute(asdict(theme), resources=RESOURCES.as_posix(), **sizes)


def palette(theme: Theme) -> QPalette:
    """For what the style sheet does not reach, such as Qt's own file dialog."""
    made, role = QPalette(QColor(theme.panel), QColor(theme.window)), QPalette.ColorRole
    colours = {role.Base: theme.panel, role.Highlight: theme.accent, role.HighlightedText: theme.on_accent}
    for part, colour in (colours | {role.PlaceholderText: theme.faint, role.Link: theme.accent}).items():
        made.setColor(part, QColor(colour))
    return made
