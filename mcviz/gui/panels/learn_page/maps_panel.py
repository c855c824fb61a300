"""Maps of the policy, the values, their errors or the visits."""

from mcviz.common.plots import Figure
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.widgets.small import STRETCH, Switch, action_button
from mcviz.gui.window_model import Model
from mcviz.tasks import TASKS
from mcviz.teaching.figures.tableau import maps_figure
from mcviz.teaching.subject import PanelName

MAP_MODES = {mode: words for task in TASKS.values() for mode, words in task.pictures.map_modes.items()}


class MapsPanel(Panel):
    name, title = PanelName.MAPS, "Maps"
    watches = Aspect.TABLES | Aspect.SELECTION | Aspect.POINTER

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.switch = Switch(MAP_MODES, model.viewpoint.set_map)
        self.sheet.state_clicked.connect(model.viewpoint.select)
        self.lay_out(self.switch, STRETCH, action_button(actions["low sums"], "Sums below 12"))

    def figure(self) -> Figure:
        return maps_figure(self.model.subject, self.model.viewpoint.view)

    def refresh(self) -> None:
        subject, viewpoint, sheet = self.model.subject, self.model.viewpoint, self.sheet
        self.switch.show_choice(viewpoint.view.map, subject.task.pictures.map_modes)
        stacked, narrow = sheet.width() < 1.1 * sheet.height(), sheet.width() < 520
        sheet.present(maps_figure(subject, viewpoint.view, stacked, narrow), viewpoint.look)
