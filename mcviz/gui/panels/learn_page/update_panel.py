"""The update that an episode causes; or, outside the run, what the agent and the optimum would do."""

from mcviz.common.plots import Figure
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.window_model import Model
from mcviz.teaching.figures.reel import explanation_title, update_figure
from mcviz.teaching.subject import PanelName


class UpdatePanel(Panel):
    name, title = PanelName.UPDATE, "The update"
    watches = Aspect.EPISODE

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.lay_out()

    def figure(self) -> Figure:
        return update_figure(self.model.subject, self.model.playhead.reel)

    def refresh(self) -> None:
        super().refresh()
        self.heading.setText(explanation_title(self.model.subject, self.model.playhead.reel))
