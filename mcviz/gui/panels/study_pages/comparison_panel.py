"""A comparison's results."""

from functools import lru_cache

from mcviz.common.plots import Figure, waiting_chart
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.models.viewpoint import ComparisonMode
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.widgets.small import STRETCH, Switch, action_button, label
from mcviz.gui.window_model import Model
from mcviz.runs.comparison import Comparison
from mcviz.teaching.figures.compared import policies_figure, race_figure
from mcviz.teaching.subject import PanelName

COMPARISON_MODES = {
    ComparisonMode.CURVES: ("Curves", "Error and return over the episodes, as means with bands."),
    ComparisonMode.POLICIES: ("Final policies", "The policies that the set-ups end with, side by side."),
}


@lru_cache(maxsize=1)
def _figure(comparison: Comparison | None, mode: ComparisonMode) -> Figure:
    if comparison is None:
        return Figure([[waiting_chart("", "Press Compare to train each set-up on the same seeds.")]])
    return race_figure(comparison) if mode is ComparisonMode.CURVES else policies_figure(comparison)


class ComparisonPanel(Panel):
    name, title = PanelName.COMPARISON, "Comparison"
    watches = Aspect.STUDY | Aspect.POINTER

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.switch = Switch(COMPARISON_MODES, model.viewpoint.set_comparison)
        self._caption = label(style="muted", wrap=True)
        self.lay_out(
            self.switch, STRETCH, action_button(actions["export comparison"], "Export"), below=self._caption
        )

    def figure(self) -> Figure:
        return _figure(self.model.results.comparison, self.model.viewpoint.comparison)

    def refresh(self) -> None:
        self.switch.show_choice(self.model.viewpoint.comparison)
        self._caption.setText(self.figure().caption)
        self.sheet.present(self.figure(), self.model.viewpoint.look.unmarked(keep_pointer=True))
