"""The run's set-up, and where training stops."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from mcviz.common.counts import exact_count, parse_count
from mcviz.common.errors import InputError
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Follower
from mcviz.gui.widgets.setup_form import SetupForm
from mcviz.gui.widgets.small import STRETCH, column, described, label, row, scrolling
from mcviz.gui.window_model import Model


class SetupPanel(Follower):
    watches = Aspect.STATUS
    limit_typed = Signal(object)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.setObjectName("card")
        self.setMinimumWidth(190)
        self._summary = label(style="muted", wrap=True)
        self.form = SetupForm(model.run.setup)
        self.limit = described(
            QLineEdit(maxLength=24), "Stop at", "Pause at this many episodes, such as 500k or 1B."
        )
        self.limit.setSizePolicy(self.form.fields["seed"].sizePolicy())
        self.limit.editingFinished.connect(self._read_limit)
        self.limit.returnPressed.connect(self.limit.clearFocus)
        self.form.form.addRow(label("Stop at", "muted"), self.limit)
        self._shown = model.run.history.checkpoints[0]
        scroller = scrolling(column(self._summary, self.form, STRETCH, spacing=8))
        layout = column(row(label("Set-up", "title"), STRETCH, self.form.fields["task"]), scroller, spacing=6)
        layout.setContentsMargins(10, 6, 8, 6)
        self.setLayout(layout)

    def refresh(self) -> None:
        model = self.model
        if model.run.history.checkpoints[0] is not self._shown:
            self._shown = model.run.history.checkpoints[0]
            self.form.show_setup(model.run.setup)
        self._summary.setText(model.run.setup.method.summary)
        if not self.limit.hasFocus():
            self.limit.setText(exact_count(model.run.limit))

    def _read_limit(self) -> None:
        try:
            if (limit := parse_count(self.limit.text(), "Stop at")) != self.model.run.limit:
                self.limit_typed.emit(limit)
        except InputError as error:
            self.model.messages.complain(error)
            self.model.announce(Aspect.STATUS)
