"""The few questions that the window asks."""

import os
from collections.abc import Callable
from functools import partial
from importlib import metadata
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from mcviz.gui.widgets.small import STRETCH, button, column, label, row, wrapped_list
from mcviz.homework.layout.choice import AmbiguousLayout

Answer = QMessageBox.StandardButton
FILTERS = {
    "mcviz": "Saved run (*.mcviz)",
    "png": "PNG picture (*.png)",
    "svg": "SVG drawing (*.svg)",
    "pdf": "PDF (*.pdf)",
    "csv": "The numbers (*.csv)",
    "gif": "Animation (*.gif)",
}


def ask_to_open(parent: QWidget, then: Callable[[str], object]) -> None:
    endings = "*.mcviz *.csv *.tsv *.txt *.json *.xlsx *.npy *.npz *.pkl *.pickle"
    kinds = f"Runs and tables ({endings});;All files (*)"
    dialog = QFileDialog(parent, "Open a saved run or a student's table", filter=kinds)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(then)
    _open(dialog)


def ask_to_save(
    parent: QWidget, title: str, name: str, suffixes: list[str], then: Callable[[str], object]
) -> None:
    """A name without one of these endings gets that of the chosen type. Not every system's dialog adds it."""
    filters = {FILTERS[suffix]: suffix for suffix in suffixes}
    dialog = QFileDialog(parent, title)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(filters))
    dialog.selectFile(name)

    def chosen(typed: str) -> None:
        if Path(typed).suffix[1:].lower() in suffixes:
            then(typed)
            return
        path = f"{typed.removesuffix('.')}.{filters.get(dialog.selectedNameFilter(), suffixes[0])}"
        if os.path.lexists(path):
            # The dialog has asked only about the name as it was typed.
            QTimer.singleShot(0, parent, partial(_ask_to_replace, parent, path, then))
        else:
            then(path)

    dialog.fileSelected.connect(chosen)
    _open(dialog)


def _warning(parent: QWidget, title: str, text: str, risky: Answer, safe: Answer) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, title, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setStandardButtons(risky | safe)
    box.setDefaultButton(safe)
    return box


def _ask_to_replace(parent: QWidget, path: str, then: Callable[[str], object]) -> None:
    text = f"{Path(path).name} already exists. Replace it?"
    box = _warning(parent, "Replace the file?", text, Answer.Yes, Answer.No)
    box.button(Answer.Yes).clicked.connect(lambda: then(path))
    _open(box)


def ask_layout(parent: QWidget, problem: AmbiguousLayout, then: Callable[[str], object]) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("How should this table be read?")
    readings = wrapped_list("Readings", "The ways in which the table could be read.")
    clauses = [offer.clauses for offer in problem.readings]
    # What the readings share is said once, so that their differences stand out.
    shared = [part for part in clauses[0] if len(clauses) > 1 and all(part in each for each in clauses)]
    readings.addItems(["; ".join(part for part in each if part not in shared) for each in clauses])
    readings.setCurrentRow(0)
    readings.itemActivated.connect(dialog.accept)
    dialog.accepted.connect(lambda: then(problem.readings[readings.currentRow()].override))
    choose = button("Read it this way", "Grade the table under the chosen reading.", dialog.accept, "primary")
    buttons = row(STRETCH, button("Cancel", "Leave the table unopened.", dialog.reject), choose)
    layout = column(
        label(f"{problem.cause}. Say which is right:", "title", wrap=True),
        label("; ".join(shared), "muted", wrap=True),
        readings,
        buttons,
        spacing=10,
    )
    layout.setContentsMargins(14, 14, 14, 14)
    dialog.setLayout(layout)
    dialog.resize(760, 360)
    _open(dialog)


def agrees_to_lose_run(parent: QWidget, problem: object) -> bool:
    text = f"{problem}\n\nTo keep the run, cancel and save it somewhere else."
    box = _warning(parent, "Quit without keeping the run?", text, Answer.Discard, Answer.Cancel)
    return box.exec() == Answer.Discard


def show_about(parent: QWidget) -> None:
    box = QMessageBox(parent)
    box.setWindowTitle("About mcviz")
    box.setIconPixmap(parent.windowIcon().pixmap(72))
    box.setText(
        f"<h3>mcviz {metadata.version('mcviz')}</h3><p>Monte Carlo reinforcement learning on Blackjack, "
        "after chapter 5 of Sutton and Barto's <i>Reinforcement Learning: An Introduction</i>.</p>"
        "<p>Click a cell to inspect a state. Drag a surface to turn it, scroll to zoom, and double-click to "
        "reset it. Drag the timeline to rewind. Right-click a panel to export it. Drop a saved run or your "
        "own Q-table on the window to open it. The menus list every key.</p>"
    )
    _open(box)


def _open(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
