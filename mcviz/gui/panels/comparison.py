"""A comparison's results."""

from mcviz.core.comparison_plots import curves_figure, policies_figure
from mcviz.core.plots import Chart, Figure
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel
from mcviz.gui.widgets import STRETCH, Switch, action_button, label

MODES = {
    "curves": ("Curves", "Error and return over the episodes, as means with bands."),
    "policies": ("Final policies", "The policies that the set-ups end with, side by side."),
}
_EMPTY = Figure(
    [
        [
            Chart(
                "",
                [],
                (1, 10),
                (0, 1),
                placeholder="Press Compare to train each set-up on the same deals, over many seeds.",
            )
        ]
    ]
)


class ComparisonPanel(Panel):
    name, title = "comparison", "Comparison"
    watches = Aspect.STUDY | Aspect.POINTER

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.switch = Switch(MODES, lambda mode: model.set_view(comparison=mode))
        self._caption = label(style="muted", wrap=True)
        self._drawn: tuple[object, Figure] = (None, _EMPTY)
        self.lay_out(
            self.switch, STRETCH, action_button(actions["export comparison"], "Export"), below=self._caption
        )

    def figure(self) -> Figure:
        comparison, draw = (
            self.model.comparison,
            curves_figure if self.model.view.comparison == "curves" else policies_figure,
        )
        if comparison and self._drawn[0] != (comparison, draw):
            self._drawn = (comparison, draw), draw(comparison)
        return self._drawn[1]

    def refresh(self) -> None:
        self.switch.show_choice(self.model.view.comparison)
        self._caption.setText(self.figure().caption)
        self.sheet.present(self.figure(), self.model.look.unmarked(keep_pointer=True))
