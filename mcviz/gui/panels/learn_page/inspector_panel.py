"""The selected state."""

from mcviz.common.plots import Figure
from mcviz.common.wording import sentence
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.window_model import Model
from mcviz.teaching.figures.inspector import inspector_figure
from mcviz.teaching.subject import PanelName


class InspectorPanel(Panel):
    name, title = PanelName.INSPECTOR, "Selected state"
    watches = Aspect.TABLES | Aspect.SELECTION

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.heading.setToolTip("Click a cell or a point of a surface, or use Shift and the arrow keys.")
        self.lay_out()

    def figure(self) -> Figure:
        is_wide = self.sheet.width() > 1.3 * self.sheet.height()
        return inspector_figure(self.model.subject, self.model.viewpoint.selected, is_wide)

    def refresh(self) -> None:
        self.heading.setText(sentence(str(self.model.subject.task.states[self.model.viewpoint.selected])))
        super().refresh()
