"""The book's figures."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from mcviz.common.plots import Figure, waiting_chart
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.widgets.small import STRETCH, Switch, action_button, described, label
from mcviz.gui.window_model import Model
from mcviz.teaching.book import FIGURES
from mcviz.teaching.subject import PanelName


def label_of(name: str) -> str:
    return f"{name}  {FIGURES[name].title}" if FIGURES[name].numbered else FIGURES[name].title


class BookPanel(Panel):
    name, title = PanelName.FIGURE, "Figure"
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
        waiting = Figure([[waiting_chart("", "Computing…")]])
        figure = self.model.results.figure or waiting
        return figure.without_answers() if self.model.viewpoint.answers_hidden else figure

    def refresh(self) -> None:
        model = self.model
        self.switch.show_choice(model.results.figure_name)
        for control in (self.heading, *self._controls):
            control.setVisible(not (model.layout.presenting or model.lesson.step))
        if not self.seed.hasFocus():
            self.seed.setText(str(model.results.figure_seed))
        self._caption.setText(self.figure().caption)
        self.sheet.present(self.figure(), model.viewpoint.look.unmarked(keep_pointer=True))

    def _typed_seed(self) -> int:
        return int(self.seed.text() or 0)

    def _read_seed(self) -> None:
        if self._typed_seed() != self.model.results.figure_seed:
            self.figure_chosen.emit(self.model.results.figure_name, self._typed_seed())
        self.seed.clearFocus()
