"""Maps of the policy, the values, their errors or the visits."""

from functools import partial

from mcviz.core.blackjack import highest_value
from mcviz.core.plots import ACE_TITLES, Figure, Map, MapKey, Plot
from mcviz.core.table_csv import table_csv
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel
from mcviz.gui.widgets import STRETCH, Switch, action_button

MODES = {
    "policy": ("Policy", "The action in each state, marked where it differs from the exact target."),
    "values": ("Values", "The estimated value of each state."),
    "error": ("Error", "Each estimate minus its exact value."),
    "visits": ("Visits", "How many returns have been averaged in each state."),
}


def maps_figure(model: Model, stacked: bool = False, key_width: float = 0.33) -> Figure:
    view, estimates = model.view, model.estimates
    exact = model.exact if model.controls or view.map != "policy" else None
    close_calls = model.controls and estimates.low is not None
    maps = [
        Map(title, ace, estimates, exact, view.map, view.lowest_sum, close_calls, highest_value(model.rules))
        for ace, title in ACE_TITLES.items()
    ]
    key = MapKey(maps[0], width=key_width)
    rows: list[list[Plot]] = [[each, key] for each in maps] if stacked else [[*maps, key]]
    return Figure(
        rows, model.caption, partial(table_csv, estimates), size=(1200, 700 if view.low_sums else 500)
    )


class MapsPanel(Panel):
    name, title = "maps", "Maps"
    watches = Aspect.TABLES | Aspect.SELECTION | Aspect.POINTER

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.switch = Switch(MODES, lambda mode: model.set_view(map=mode))
        self.lay_out(self.switch, STRETCH, action_button(actions["low sums"], "Sums below 12"))

    def figure(self) -> Figure:
        return maps_figure(self.model)

    def refresh(self) -> None:
        self.switch.show_choice(self.model.view.map)
        stacked = self.sheet.width() < 1.1 * self.sheet.height()
        key_width = 0.55 if self.sheet.width() < 520 and not stacked else 0.33
        self.sheet.present(maps_figure(self.model, stacked, key_width), self.model.look)
