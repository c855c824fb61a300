"""Value surfaces with and without a usable ace."""

from functools import partial

from mcviz.core.blackjack import highest_value
from mcviz.core.plots import ACE_TITLES, Figure, Surface
from mcviz.core.states import HIT, STICK
from mcviz.core.table_csv import table_csv
from mcviz.core.tables import V
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel
from mcviz.gui.widgets import STRETCH, Switch, action_button

MODES = {
    "v": ("V", "State values: the policy's value, or for control the larger Q."),
    "stick": ("Q stick", "The value of sticking."),
    "hit": ("Q hit", "The value of hitting."),
    "all": ("All four Q", "Both actions, with and without a usable ace."),
}
_ROWS = {"v": [V], "stick": [STICK], "hit": [HIT], "all": [STICK, HIT]}
_NAMES = {V: "V", STICK: "Q(stick)", HIT: "Q(hit)"}


def surfaces_figure(model: Model) -> Figure:
    view, estimates = model.view, model.estimates
    # Before any learning, the wireframe shows what there is to find.
    untrained = not (model.report or model.history.episodes)
    exact = model.exact if view.wireframe or untrained else None
    rows = [
        [
            Surface(
                f"{'Exact ' * bool(untrained and exact)}{_NAMES[which]}, {title.lower()}",
                ace,
                estimates.values[:, which],
                exact.values[:, which] if exact else None,
                view.lowest_sum,
                highest_value(model.rules),
            )
            for ace, title in ACE_TITLES.items()
        ]
        for which in _ROWS[view.surface]
    ]
    caption = model.caption + " The wireframe is exact." * bool(exact)
    return Figure(rows, caption, partial(table_csv, estimates), size=(1200, 160 + 300 * len(rows)))


class SurfacesPanel(Panel):
    name, title = "surfaces", "Values"
    watches = Aspect.TABLES | Aspect.SELECTION | Aspect.POINTER

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.switch = Switch(MODES, lambda mode: model.set_view(surface=mode))
        self.sheet.setAccessibleDescription("Drag to rotate, scroll to zoom, double-click to reset.")
        self.lay_out(self.switch, STRETCH, action_button(actions["wireframe"], "Exact"))

    def figure(self) -> Figure:
        return surfaces_figure(self.model)

    def refresh(self) -> None:
        self.switch.show_choice(self.model.view.surface)
        super().refresh()
