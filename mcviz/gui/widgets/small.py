"""Small widgets that several panels use. Every control gets a tooltip and an accessible name."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListWidget,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Mode = TypeVar("Mode", bound=str)
STRETCH = None


def described(widget: Widget, name: str, tip: str) -> Widget:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(style)
    return made


def button(text: str, tip: str, on_click: Callable[[], object], style: str = "") -> QPushButton:
    # Space always trains, so Enter presses the button that has the focus.
    made = described(QPushButton(text, autoDefault=True), text, tip)
    made.setObjectName(style)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: on_click())
    return made


def action_button(action: QAction, text: bool | str = False, style: str = "quiet") -> QPushButton:
    """Mirrors a menu action: with only its icon, with its text, or with a text of its own."""
    made = button("", "", action.trigger, style)

    def mirror() -> None:
        name = action.text().replace("&", "")
        keys = action.shortcut().toString()
        described(made, name, action.toolTip() + (f"  ({keys})" if keys else ""))
        if text:
            made.setText(name if text is True else text)
        made.setIcon(action.icon())
        made.setEnabled(action.isEnabled())
        made.setCheckable(action.isCheckable())
        made.setChecked(action.isChecked())

    action.changed.connect(mirror)
    action.visibleChanged.connect(lambda: made.setVisible(action.isVisible()))
    mirror()
    return made


def combo(name: str, tip: str, choices: Mapping[str, str]) -> QComboBox:
    made = described(QComboBox(maxVisibleItems=30), name, tip)
    for value, text in choices.items():
        made.addItem(text, value)
    made.view().setTextElideMode(Qt.TextElideMode.ElideNone)
    made.view().setMinimumWidth(made.view().sizeHintForColumn(0) + 24)
    return made


def wrapped_list(name: str, tip: str) -> QListWidget:
    made = described(QListWidget(), name, tip)
    made.setWordWrap(True)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(boxed(layout))
    return area


def _filled(layout: QBoxLayout, parts: tuple[QWidget | QLayout | None, ...], spacing: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)


def row(*parts: QWidget | QLayout | None, spacing: int = 4) -> QHBoxLayout:
    _filled(layout := QHBoxLayout(), parts, spacing)
    return layout


def column(*parts: QWidget | QLayout | None, spacing: int = 4) -> QVBoxLayout:
    _filled(layout := QVBoxLayout(), parts, spacing)
    return layout


def boxed(layout: QLayout) -> QWidget:
    box = QWidget()
    box.setObjectName("plain")
    box.setLayout(layout)
    return box


class Switch(QWidget, Generic[Mode]):
    """A row of buttons of which one is on. Each choice has a label and a tooltip."""

    def __init__(self, choices: Mapping[Mode, tuple[str, str]], on_choice: Callable[[Mode], object]) -> None:
        super().__init__()
        self._on_choice = on_choice
        # Not a QButtonGroup: that is crossed with the arrow keys, which step the episode here.
        self.buttons = {
            value: button(text, tip, partial(self._choose, value), "quiet")
            for value, (text, tip) in choices.items()
        }
        for choice in self.buttons.values():
            choice.setCheckable(True)
        self.setLayout(row(*self.buttons.values(), spacing=0))
        self.show_choice(next(iter(choices)))

    def show_choice(self, value: Mode, offered: Collection[Mode] | None = None) -> None:
        for name, choice in self.buttons.items():
            choice.setChecked(name == value)
            choice.setVisible(offered is None or name in offered)

    def _choose(self, value: Mode) -> None:
        self.show_choice(value)
        self._on_choice(value)
