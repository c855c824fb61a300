"""The run's set-up, and where training stops."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from mcviz.core.counts import exact_count, parse_count
from mcviz.core.errors import InputError
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Watcher
from mcviz.gui.setup_form import SetupForm
from mcviz.gui.widgets import STRETCH, column, described, label, scrolling


class SetupPanel(Watcher):
    watches = Aspect.STATUS
    limit_typed = Signal(object)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.setObjectName("card")
        self.setMinimumWidth(190)
        self._summary = label(style="muted", wrap=True)
        self.form = SetupForm()
        self.limit = described(
            QLineEdit(maxLength=24), "Stop at", "Pause at this many episodes, such as 500k or 1B."
        )
        self.limit.setSizePolicy(self.form.fields["seed"].sizePolicy())
        self.limit.editingFinished.connect(self._read_limit)
        self.limit.returnPressed.connect(self.limit.clearFocus)
        self.form.form.addRow(label("Stop at", "muted"), self.limit)
        self._shown = model.history.checkpoints[0]
        scroller = scrolling(column(self._summary, self.form, STRETCH, spacing=8))
        layout = column(label("Set-up", "title"), scroller, spacing=6)
        layout.setContentsMargins(10, 9, 8, 6)
        self.setLayout(layout)

    def refresh(self) -> None:
        model = self.model
        if model.history.checkpoints[0] is not self._shown:
            self._shown = model.history.checkpoints[0]
            self.form.show_setup(model.setup)
            self.form.reveal_unusual()
        self._summary.setText(model.setup.kind.summary)
        if not self.limit.hasFocus():
            self.limit.setText(exact_count(model.limit))

    def _read_limit(self) -> None:
        try:
            if (limit := parse_count(self.limit.text(), "Stop at")) != self.model.limit:
                self.limit_typed.emit(limit)
        except InputError as error:
            self.model.complain(error)
            self.model.announce(Aspect.STATUS)
