"""The book's figures."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from mcviz.core.figures import FIGURES
from mcviz.core.plots import Chart, Figure
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel
from mcviz.gui.widgets import STRETCH, Switch, action_button, described, label


def label_of(name: str) -> str:
    return f"{name}  {FIGURES[name].title}" if name[0].isdigit() else FIGURES[name].title


class FiguresPanel(Panel):
    name, title = "figure", "Figure"
    watches = Aspect.STUDY | Aspect.POINTER
    figure_chosen = Signal(str, int)

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.seed = described(QLineEdit(maxLength=9), "Seed", "Compute the figure from another seed.")
        self.seed.setValidator(QRegularExpressionValidator("[0-9]*", self))
        self.seed.setMaximumWidth(110)
        self.seed.editingFinished.connect(self._read_seed)
        choices = {
            name: (label_of(name), f"Compute this figure: {each.title.lower()}.")
            for name, each in FIGURES.items()
        }
        self.switch = Switch(choices, lambda name: self.figure_chosen.emit(name, self._typed_seed()))
        self._caption = label(style="muted", wrap=True)
        self._export = action_button(actions["export figure"], "Export")
        self._controls = (self.switch, label("Seed ", "muted"), self.seed, self._export)
        self.lay_out(self.switch, STRETCH, *self._controls[1:], below=self._caption)
        self.enlarge.hide()

    def figure(self) -> Figure:
        waiting = Figure([[Chart("", [], (1, 10), (0, 1), placeholder="Computing…")]])
        figure = self.model.figure or waiting
        return figure.without_answers() if self.model.view.answers_hidden else figure

    def refresh(self) -> None:
        model = self.model
        self.switch.show_choice(model.figure_name)
        for control in (self.heading, *self._controls):
            control.setVisible(not (model.presenting or model.scene))
        if not self.seed.hasFocus():
            self.seed.setText(str(model.figure_seed))
        self._caption.setText(self.figure().caption)
        self.sheet.present(self.figure(), model.look.unmarked(keep_pointer=True))

    def _typed_seed(self) -> int:
        return int(self.seed.text() or 0)

    def _read_seed(self) -> None:
        if self._typed_seed() != self.model.figure_seed:
            self.figure_chosen.emit(self.model.figure_name, self._typed_seed())
        self.seed.clearFocus()
