"""Error and return over the episodes."""

from mcviz.common.plots import Figure
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.window_model import Model
from mcviz.teaching.figures.curves import curves_figure
from mcviz.teaching.subject import PanelName


class CurvesPanel(Panel):
    name, title = PanelName.CURVES, "Curves"
    watches = Aspect.TABLES

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.lay_out_without_heading()

    def figure(self) -> Figure:
        return curves_figure(self.model.learning)
