"""The selected state: both actions' estimates, how sure they are, and their history."""

import numpy as np

from mcviz.core.estimates import intervals, means
from mcviz.core.files import csv_text
from mcviz.core.plots import Chart, Figure, Plot, Series, decades_to, highest_value
from mcviz.core.states import ACTION_NAMES, STATES
from mcviz.core.tables import CELL, V
from mcviz.core.wording import signed
from mcviz.gui.drawing.state import StateCard
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel


def verdict(model: Model) -> str:
    known, exact, state = model.estimates, model.exact, model.selected
    if not known.visited[state]:
        return "The table says nothing here." if model.report else "Not visited yet."
    if np.isnan(known.policy[state]):
        return "A table of state values chooses no action."
    action = (
        ACTION_NAMES[int(known.policy[state] > 0.5)] + "s" if known.policy[state] != 0.5 else "flips a coin"
    )
    if not model.controls:
        return f"The policy is fixed: it {action if known.policy[state] in (0, 1) else 'may do either'} here."
    agrees = ""
    if exact is not None:
        standard = "the optimal policy" if model.report else "the exact solution"
        agrees = ", as it should" if known.policy[state] == exact.policy[state] else f", unlike {standard}"
    if model.report:
        return f"The table {action}{agrees}."
    if untried := [name for name, q in zip(ACTION_NAMES, known.q[state], strict=True) if np.isnan(q)]:
        return f"{untried[0].capitalize()} is untried: it {action}{agrees}."
    low, high = (signed(end[state]) for end in known.advantage_of_hitting)
    standing = "Too close to call" if known.too_close[state] else "Settled"
    return f"{standing}: it {action}{agrees}. Hit minus stick is {low} to {high}."


class InspectorPanel(Panel):
    name, title = "inspector", "Selected state"
    watches = Aspect.TABLES | Aspect.SELECTION

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.heading.setToolTip("Click a cell or a point of a surface, or use Shift and the arrow keys.")
        self.lay_out()

    def figure(self) -> Figure:
        model, state = self.model, self.model.selected
        # A table's values are held against the target that fits them, which need not be the optimum.
        standard = "Best fit" if model.report and model.report.best_fit else "Exact"
        card = StateCard(state, model.estimates, model.exact, standard, verdict(model))
        caption = f"The state {STATES[state]}. {model.caption}"
        points = model.history.milestones
        if model.report or not points:
            return Figure([[card]], caption, size=(700, 520))
        episodes = np.array([point.episodes for point in points], float)
        cells = (
            np.frombuffer(b"".join(point.tables.cells[:V, state].tobytes() for point in points), CELL)
            .reshape(-1, V)
            .T
        )
        values, (_, low, high) = means(cells), intervals(model.setup, cells)
        x_range = decades_to(episodes[-1])
        series = [
            Series(name, episodes, values[action], action, band=(low[action], high[action]))
            for action, name in enumerate(ACTION_NAMES)
        ]
        if exact := model.exact:
            series += [
                Series("", np.array(x_range), np.full(2, q), action, "dashed")
                for action, q in enumerate(exact.q[state])
            ]
        cursor = model.position if model.position < episodes[-1] else None
        is_wide = self.sheet.width() > 1.3 * self.sheet.height()
        title = f"Q of {STATES[state]}{' (dashed: exact)' if exact else ''}" if is_wide else "Q"
        chart = Chart(title, series, x_range, (-1.08, highest_value(model.rules) + 0.08), cursor=cursor)
        header = [
            "episodes",
            *(f"{column}_{name}" for column in ("q", "low", "high") for name in ACTION_NAMES),
        ]
        csv = lambda: csv_text(header, zip(episodes.astype(int), *values, *low, *high, strict=True))  # noqa: E731
        rows: list[list[Plot]] = [[card, chart]] if is_wide else [[card], [chart]]
        return Figure(rows, caption, csv, size=(1200, 520) if is_wide else (640, 900))

    def refresh(self) -> None:
        name = str(STATES[self.model.selected])
        self.heading.setText(name[0].upper() + name[1:])
        super().refresh()
