"""The values, in the task's own picture."""

from mcviz.common.plots import Figure
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.widgets.small import STRETCH, Switch, action_button
from mcviz.gui.window_model import Model
from mcviz.tasks import TASKS
from mcviz.teaching.figures.tableau import values_figure
from mcviz.teaching.subject import PanelName

SURFACE_MODES = {
    mode: words for task in TASKS.values() for mode, words in task.pictures.surface_modes.items()
}


class SurfacesPanel(Panel):
    name, title = PanelName.SURFACES, "Values"
    watches = Aspect.TABLES | Aspect.SELECTION | Aspect.POINTER

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.switch = Switch(SURFACE_MODES, model.viewpoint.set_surface)
        self.sheet.setAccessibleDescription(
            "Drag a surface to rotate it, scroll to zoom, double-click to reset."
        )
        self.sheet.state_clicked.connect(model.viewpoint.select)
        self.lay_out(self.switch, STRETCH, action_button(actions["wireframe"], "Exact"))

    def figure(self) -> Figure:
        return values_figure(self.model.subject, self.model.viewpoint.view)

    def refresh(self) -> None:
        self.switch.show_choice(self.model.viewpoint.view.surface, self.model.subject.surface_modes)
        super().refresh()
