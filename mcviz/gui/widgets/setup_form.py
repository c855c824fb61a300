"""A field for each option. Only those that apply are shown, and what is impossible is explained in place."""

from pathlib import Path

import msgspec
from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QLineEdit, QSizePolicy, QWidget

from mcviz.common.errors import InputError
from mcviz.gui.widgets.small import button, column, combo, described, label
from mcviz.homework.submission import CHECKED_TASK, policy_from
from mcviz.runs.options import Option, Scope
from mcviz.runs.policies import CustomPolicy, Policy
from mcviz.runs.setup import OPTIONS, Setup, applicable_options
from mcviz.runs.validation import make_setup, on_task

_FROM_FILE = "from a file…"


class SetupForm(QWidget):
    edited = Signal(object)
    """The new set-up, or None while it is impossible."""

    def __init__(self, setup: Setup, without: tuple[str, ...] = ()) -> None:
        """The task's field gets no row: its place is beside the heading."""
        super().__init__()
        self.files: list[str] = []
        """The files that its policies were read from."""
        self._custom: dict[str, CustomPolicy] = {}
        self.fields = {name: self._field(option, setup.scope) for name, option in OPTIONS.items()}
        self.form = QFormLayout(horizontalSpacing=8, verticalSpacing=4)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows = {name: field for name, field in self.fields.items() if name not in ("task", *without)}
        for field in self._rows.values():
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.form.addRow(label(field.accessibleName(), "muted"), field)
        self.problem = label(style="error", wrap=True)
        tip = "Show or hide the seed, the discount, the initial values and other options."
        self.more = button("More options", tip, self._show_rows, "quiet")
        self.more.setCheckable(True)
        self.setLayout(column(self.problem, self.form, self.more))
        self.show_setup(setup)

    def show_setup(self, setup: Setup) -> None:
        self.setup = setup
        for name, field in self.fields.items():
            if isinstance(field, QLineEdit):
                self._show_typed(name, field)
            else:
                self._show_choice(name, field)
        self.problem.hide()
        self._show_rows()

    def choose_method(self, method: str) -> None:
        """Begins from the method's defaults, keeping only what all methods share."""
        shared = {name: value for name, value in self.setup.options.items() if OPTIONS[name].common}
        self._accept(make_setup(method, **shared))

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Beside its label, a field in a narrow form would show stick-20 as stick-2.
        wrapping = QFormLayout.RowWrapPolicy
        self.form.setRowWrapPolicy(wrapping.WrapAllRows if self.width() < 190 else wrapping.DontWrapRows)

    def _field(self, option: Option, scope: Scope) -> QComboBox | QLineEdit:
        if option.domain.choices(scope) is not None:
            listed = combo(option.label, option.help, {})
            listed.activated.connect(self._read)
            return listed
        typed = described(QLineEdit(maxLength=24), option.label, f"{option.help} Give {option.domain.hint}.")
        typed.editingFinished.connect(self._read)
        typed.returnPressed.connect(typed.clearFocus)
        return typed

    def _show_typed(self, name: str, field: QLineEdit) -> None:
        option, scope = OPTIONS[name], self.setup.scope
        value, default = getattr(self.setup, name), option.default_in(name, scope)
        field.setPlaceholderText(option.default_text(name, scope))
        if value is not None:
            field.setText(option.domain.typed(value, scope))
        else:
            field.setText("" if default is None else option.domain.unset or "")

    def _show_choice(self, name: str, field: QComboBox) -> None:
        domain, scope, value = OPTIONS[name].domain, self.setup.scope, getattr(self.setup, name)
        choices = dict(domain.choices(scope) or {})
        key = "" if value is None else str(domain.stored(value, scope))
        if isinstance(value, CustomPolicy):
            key = f"file {hash(value)}"
            self._custom[key] = value
        if name == "policy" and scope.task.name == CHECKED_TASK.name:
            choices = (
                {key: policy.name for key, policy in self._custom.items()}
                | choices
                | {_FROM_FILE: _FROM_FILE}
            )
        if key and key not in choices:
            choices = {key: str(value)} | choices
        field.clear()
        for choice, text in choices.items():
            field.addItem(text, choice)
        field.setCurrentIndex(max(field.findData(key), 0))

    def _ask_for_policy(self) -> Policy | None:
        field = self.fields["policy"]
        assert isinstance(field, QComboBox)
        # If no file comes of it, the list must not stay on this entry and ask again at every edit.
        self._show_choice("policy", field)
        path, _ = QFileDialog.getOpenFileName(self, "Evaluate the policy in a table")
        if not path:
            return self.setup.policy
        policy = policy_from(path)
        if any(other.name == policy.name and other != policy for other in self._custom.values()):
            policy = msgspec.structs.replace(policy, name=f"{Path(path).parent.name}/{policy.name}")
        self.files.append(path)
        return policy

    def _applicable(self) -> list[str]:
        return applicable_options(self.setup.scope, self._value("behaviour"))

    def _value(self, name: str) -> object:
        field = self.fields[name]
        if isinstance(field, QLineEdit):
            return field.text().strip() or None
        return self._custom.get(field.currentData(), field.currentData())

    def _show_rows(self) -> None:
        applicable = self._applicable()
        for name, field in self._rows.items():
            has_choice = isinstance(field, QLineEdit) or field.count() > 1
            # An option that shapes the numbers must not stay hidden.
            is_unusual = name != "seed" and self.setup.is_told(name)
            is_basic = not OPTIONS[name].advanced or name in self.setup.task.featured_options
            is_unfolded = self.more.isChecked() or is_basic or is_unusual
            self.form.setRowVisible(field, name in applicable and has_choice and is_unfolded)

    def _read(self) -> None:
        self._show_rows()
        if (task := self._value("task")) != self.setup.task.name:
            self._accept(on_task(self.setup, str(task)))
            return
        try:
            options = {name: self._value(name) for name in self._applicable()}
            if options.get("policy") == _FROM_FILE:
                options["policy"] = self._ask_for_policy()
            self._accept(make_setup(self.setup.method, **options))
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self.edited.emit(None)

    def _accept(self, setup: Setup) -> None:
        self.show_setup(setup)
        self.edited.emit(setup)
