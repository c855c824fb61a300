"""The fields of a set-up. Only those that apply are shown, and what is impossible is explained in place."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QLineEdit, QSizePolicy, QWidget

from mcviz.core.counts import exact_count
from mcviz.core.errors import InputError
from mcviz.core.methods import METHODS
from mcviz.core.policies import CustomPolicy, Policy
from mcviz.core.setup import COMMON_OPTIONS, DEFAULTS, Setup, applicable_options, make_setup, typed_option
from mcviz.core.states import STATES
from mcviz.grading import policy_from
from mcviz.gui.widgets import button, column, combo, described, label

_FROM_FILE = "from a file…"
_POLICIES = {name: name for name in ("optimal", "random", *(f"stick-{total}" for total in range(21, 11, -1)))}
_CHOICES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "policy": (
        "Policy π",
        "The policy to evaluate. stick-N sticks on N or more.",
        _POLICIES | {_FROM_FILE: _FROM_FILE},
    ),
    "behaviour": (
        "Behaviour b",
        "The policy that plays the hands.",
        {"epsilon-greedy": "ε-greedy"} | _POLICIES,
    ),
    "sampling": (
        "Sampling",
        "How ratio-scaled returns are averaged.",
        {"weighted": "weighted", "ordinary": "ordinary"},
    ),
    "visit": (
        "Visits",
        "Which visits to a state in one episode count.",
        {"first": "first only", "every": "every"},
    ),
    "starts": ("Starts", "Where episodes begin.", {}),
    "rules": (
        "Rules",
        "How a natural is paid.",
        {"sab": "the book's", "plain": "plain", "natural": "natural 3:2"},
    ),
    "source": (
        "Cards from",
        "The compiled game, or the real Blackjack-v1.",
        {"builtin": "built-in", "gymnasium": "Gymnasium"},
    ),
}
_TYPED = {
    "epsilon": ("Exploration ε", "The share of actions picked at random, from 0 to 1.", "0.1"),
    "decay": ("ε decay K", "In episode k, use ε (1 + k/K)^(−1/4). Try 100k.", "none"),
    "alpha": ("Step size α", "A constant step size, up to 1. Empty for the plain average.", "1/N"),
    "gamma": ("Discount γ", "From 0 to 1.", "1"),
    "seed": ("Seed", "The same seed deals the same cards.", "0"),
}
_ORDER = (
    "policy",
    "behaviour",
    "epsilon",
    "decay",
    "sampling",
    "starts",
    "visit",
    "alpha",
    "gamma",
    "rules",
    "source",
    "seed",
)
_ADVANCED = ("visit", "alpha", *COMMON_OPTIONS)


class SetupForm(QWidget):
    edited = Signal(object)
    """The new set-up, or None while it is impossible."""

    def __init__(self, without: tuple[str, ...] = ()) -> None:
        super().__init__()
        self._without = without
        self.files: list[str] = []
        """The files that its policies were read from."""
        self._custom: dict[str, CustomPolicy] = {}
        self.fields: dict[str, QComboBox | QLineEdit] = {}
        self.form = QFormLayout(horizontalSpacing=8, verticalSpacing=4)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for name in _ORDER:
            field: QComboBox | QLineEdit
            if name in _CHOICES:
                field = combo(*_CHOICES[name])
                field.activated.connect(self._read)
            else:
                field = described(QLineEdit(placeholderText=_TYPED[name][2], maxLength=24), *_TYPED[name][:2])
                field.editingFinished.connect(self._read)
                field.returnPressed.connect(field.clearFocus)
            field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self.fields[name] = field
            self.form.addRow(label(field.accessibleName(), "muted"), field)
        self.problem = label(style="error", wrap=True)
        self.more = button(
            "More options",
            "Show or hide the seed, discount, rules and other options.",
            self._show_rows,
            "quiet",
        )
        self.more.setCheckable(True)
        self.setLayout(column(self.problem, self.form, self.more))
        self.show_setup(make_setup("exploring-starts"))

    def show_setup(self, setup: Setup) -> None:
        self.setup = setup
        starts = self.fields["starts"]
        assert isinstance(starts, QComboBox)
        starts.clear()
        states = {",".join(map(str, state)): str(state) for state in STATES}
        for value, text in (
            {"dealt": "dealt"} | ({"uniform": "uniform"} if setup.kind.exploring_starts else states)
        ).items():
            starts.addItem(text, value)
        for name, field in self.fields.items():
            value = getattr(setup, name)
            if isinstance(field, QLineEdit):
                text = exact_count(value) if name == "decay" and value else str(value).removesuffix(".0")
                field.setText("" if value is None else text)
            elif value is not None:
                self._choose(field, value)
        self._method = setup.method
        self.problem.hide()
        self._show_rows()

    def reveal_unusual(self) -> None:
        """An option that shapes the numbers must not stay hidden."""
        if any(
            getattr(self.setup, name) not in (None, DEFAULTS[name]) for name in _ADVANCED if name != "seed"
        ):
            self.more.setChecked(True)
            self._show_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Beside its label, a field in a narrow form would show stick-20 as stick-2.
        wrapping = QFormLayout.RowWrapPolicy
        self.form.setRowWrapPolicy(wrapping.WrapAllRows if self.width() < 190 else wrapping.DontWrapRows)

    def choose_method(self, method: str) -> None:
        """Begins from the method's defaults, keeping only what all methods share."""
        self._accept(make_setup(method, **{name: getattr(self.setup, name) for name in COMMON_OPTIONS}))

    def _choose(self, field: QComboBox, value: Policy) -> None:
        key = value if isinstance(value, str) else f"file {hash(value)}"
        if isinstance(value, CustomPolicy):
            self._custom[key] = value
        if field.findData(key) < 0:
            field.insertItem(0, str(value), key)
        field.setCurrentIndex(field.findData(key))

    def _ask_for_policy(self) -> Policy:
        field = self.fields["policy"]
        assert isinstance(field, QComboBox)
        assert self.setup.policy
        # If no file comes of it, the list must not stay on this entry and ask again at every edit.
        self._choose(field, self.setup.policy)
        path, _ = QFileDialog.getOpenFileName(self, "Evaluate the policy in a table")
        if not path:
            return self.setup.policy
        policy = policy_from(path)
        if any(other.name == policy.name and other != policy for other in self._custom.values()):
            policy = CustomPolicy(f"{Path(path).parent.name}/{policy.name}", policy.hit)
        self.files.append(path)
        self._choose(field, policy)
        return policy

    def _applicable(self) -> tuple[str, ...]:
        return applicable_options(
            self._method, self._value("behaviour") if METHODS[self._method].off_policy else None
        )

    def _value(self, name: str) -> object:
        field = self.fields[name]
        if isinstance(field, QLineEdit):
            return typed_option(name, field.text().strip()) if field.text().strip() else None
        return self._custom.get(field.currentData(), field.currentData())

    def _show_rows(self) -> None:
        applicable = self._applicable()
        for name, field in self.fields.items():
            wanted = name in applicable and name not in self._without
            self.form.setRowVisible(field, wanted and (self.more.isChecked() or name not in _ADVANCED))

    def _read(self) -> None:
        self._show_rows()
        try:
            options = {name: self._value(name) for name in self._applicable()}
            if options.get("policy") == _FROM_FILE:
                options["policy"] = self._ask_for_policy()
            self._accept(make_setup(self._method, **options))
        except InputError as error:
            self.problem.setText(str(error))
            self.problem.show()
            self.edited.emit(None)

    def _accept(self, setup: Setup) -> None:
        self.show_setup(setup)
        self.edited.emit(setup)
