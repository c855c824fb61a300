"""Turns the commands into menus and actions, and keeps those up to date."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMenuBar

from mcviz.gui.commands.base import Command, Entries, Submenu
from mcviz.gui.panels.base import Actions
from mcviz.gui.session import Session
from mcviz.gui.widgets.icons import icon
from mcviz.render.theme import Theme
from mcviz.runs.storage import shelf


class Menus:
    def __init__(self, window: QMainWindow, session: Session, menus: Entries) -> None:
        self._window, self._session = window, session
        self.actions: Actions = {}
        self.submenus: dict[str, QMenu] = {}
        self._commands: list[Command] = []
        self._branches: list[Submenu] = []
        self._looks: dict[str, object] = {}
        self._fill(window.menuBar(), menus)
        self.submenus["Recent files"].aboutToShow.connect(self._list_recent)
        self.submenus["Earlier runs"].aboutToShow.connect(self._list_earlier)

    def _fill(self, menu: QMenu | QMenuBar, entries: Entries) -> None:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            elif isinstance(entry, Submenu):
                self.submenus[entry.name] = submenu = menu.addMenu(entry.text)
                self._fill(submenu, entry.entries)
                self._branches.append(entry)
            else:
                action = QAction(
                    entry.text, self._window, checkable=entry.checked is not None, iconVisibleInMenu=False
                )
                action.setShortcut(QKeySequence(entry.keys))
                action.setToolTip(entry.tip)
                action.triggered.connect(partial(self._run, entry))
                menu.addAction(action)
                self._window.addAction(action)  # Its key then works while the menus are hidden.
                self.actions[entry.name] = action
                self._commands.append(entry)

    def _run(self, command: Command, checked: bool = False) -> None:
        command.run()
        self.refresh(self._session.model.viewpoint.look.theme)

    def refresh(self, theme: Theme) -> None:
        for command in self._commands:
            action, is_offered = self.actions[command.name], bool(command.offered())
            action.setVisible(is_offered)
            action.setEnabled(is_offered and bool(command.enabled()))
            if command.checked:
                action.setChecked(command.checked())
            text, icon_name = command.changes_to() or (command.text, command.icon)
            if icon_name and self._looks.get(command.name) != (text, theme.shade):
                self._looks[command.name] = (text, theme.shade)
                action.setText(text)
                action.setIcon(icon(icon_name, theme.on_accent if command.name == "train" else theme.muted))
        for branch in self._branches:
            commands = [entry for entry in branch.entries if isinstance(entry, Command)]
            is_offered = not commands or any(self.actions[command.name].isVisible() for command in commands)
            self.submenus[branch.name].menuAction().setVisible(is_offered)

    def _list_recent(self) -> None:
        documents = self._session.documents
        self._list(
            "Recent files",
            [(Path(path).name, partial(documents.open, path)) for path in self._session.settings.recent],
        )

    def _list_earlier(self) -> None:
        documents = self._session.documents
        in_memory = [
            (shelf.describe_run(run), partial(documents.adopt, run)) for run in documents.keeper.in_memory
        ]
        shelved = [
            (shelf.shelf_label(path), partial(documents.open, str(path)))
            for path in shelf.shelved_runs()
            if path != documents.keeper.draft
        ]
        self._list("Earlier runs", [*in_memory, *shelved])

    def _list(self, name: str, entries: list[tuple[str, Callable[[], object]]]) -> None:
        menu = self.submenus[name]
        menu.clear()
        for text, chosen in entries:
            menu.addAction(text.replace("&", "&&")).triggered.connect(lambda _=False, chosen=chosen: chosen())
        if not entries:
            menu.addAction("None yet").setEnabled(False)
