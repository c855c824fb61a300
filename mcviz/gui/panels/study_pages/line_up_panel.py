"""Choosing what to compare."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QSizePolicy

from mcviz.common.counts import parse_count, short_count
from mcviz.common.errors import InputError
from mcviz.gui.widgets.setup_form import SetupForm
from mcviz.gui.widgets.small import (
    STRETCH,
    button,
    column,
    combo,
    described,
    label,
    row,
    scrolling,
    wrapped_list,
)
from mcviz.methods import METHODS
from mcviz.runs.comparison import DEFAULT_EPISODES, DEFAULT_LOSS, DEFAULT_SEEDS, MOST_SETUPS, PRESETS
from mcviz.runs.options import as_number
from mcviz.runs.setup import Setup
from mcviz.runs.validation import on_task, task_from


class LineUpPanel(QFrame):
    requested = Signal(object, object, object, float)
    """Set-ups, seeds, episodes and loss."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self._setups = next(iter(PRESETS.values())).setups()
        self.preset = combo(
            "Ready-made comparison",
            "Fill the list with a ready-made comparison.",
            {name: each.title for name, each in PRESETS.items()},
        )
        self.preset.activated.connect(self._load_preset)
        self.list = wrapped_list("Set-ups", "The set-ups to compare. Choose one to edit it below.")
        self.list.currentRowChanged.connect(self._show_current)
        self.add = button("Add", "Add a copy of the chosen set-up, to edit below.", self._add)
        self.remove = button("Remove", "Remove the chosen set-up.", self._remove)
        self.method = combo(
            "Method", "The method of the chosen set-up.", {name: each.title for name, each in METHODS.items()}
        )
        self.form = SetupForm(self._setups[0], without=("seed",))
        self.method.activated.connect(lambda: self.form.choose_method(self.method.currentData()))
        self.form.edited.connect(self._edit)
        self.seeds = described(
            QLineEdit(str(DEFAULT_SEEDS)),
            "Seeds",
            "How many seeds each set-up is trained on, counted from 0.",
        )
        self.episodes = described(
            QLineEdit(short_count(DEFAULT_EPISODES)), "Episodes", "The length of each run."
        )
        self.loss = described(
            QLineEdit(str(DEFAULT_LOSS)),
            "Within a loss of",
            "The table counts the episodes needed to come this close to the optimal return.",
        )
        sizes = QFormLayout(verticalSpacing=4)
        for field in (self.seeds, self.episodes, self.loss):
            sizes.addRow(label(field.accessibleName(), "muted"), field)
            field.returnPressed.connect(self._request)
        self.preset.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.problem = label(style="error", wrap=True)
        self.start = button(
            "Compare", "Train every set-up on every seed, on all cores.", self._request, "primary"
        )
        editor = scrolling(column(self.method, self.form, STRETCH))
        layout = column(
            row(label("Set-ups", "title"), STRETCH, self.form.fields["task"]),
            self.preset,
            self.list,
            row(self.add, self.remove),
            editor,
            sizes,
            self.problem,
            self.start,
            spacing=6,
        )
        layout.setContentsMargins(10, 9, 10, 10)
        self.setLayout(layout)
        self._load_preset()

    def _load_preset(self) -> None:
        self._setups = PRESETS[self.preset.currentData()].setups(task_from(self.form.setup.task))
        self._list(0)

    def _list(self, current: int) -> None:
        self.list.clear()
        self.list.addItems(
            [f"{number}. {setup.describe(with_seed=False)}" for number, setup in enumerate(self._setups, 1)]
        )
        self.list.setCurrentRow(current)
        self.add.setEnabled(len(self._setups) < MOST_SETUPS)
        self.remove.setEnabled(len(self._setups) > 2)
        self.problem.hide()

    def _show_current(self, index: int) -> None:
        if index >= 0:
            self.method.setCurrentIndex(self.method.findData(self._setups[index].method.name))
            self.form.show_setup(self._setups[index])
            self.start.setEnabled(True)

    def _edit(self, setup: Setup | None) -> None:
        self.start.setEnabled(setup is not None)
        if setup:
            self._setups[self.list.currentRow()] = setup
            self._setups = [on_task(each, setup.task.name) for each in self._setups]
            self._list(self.list.currentRow())

    def _add(self) -> None:
        self._setups.append(self._setups[self.list.currentRow()])
        self._list(len(self._setups) - 1)

    def _remove(self) -> None:
        del self._setups[self.list.currentRow()]
        self._list(0)

    def _request(self) -> None:
        try:
            seeds, episodes = (
                parse_count(self.seeds.text(), "Seeds"),
                parse_count(self.episodes.text(), "Episodes"),
            )
            if not (loss := as_number(self.loss.text())) >= 0:
                raise InputError(f"The loss must be a number, such as {DEFAULT_LOSS}.")
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        self.problem.hide()
        self.requested.emit(list(self._setups), seeds, episodes, loss)
