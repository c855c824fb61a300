"""The selected state: both actions' estimates, how sure they are, and their history."""

from functools import lru_cache, partial

import numpy as np

from mcviz.core.blackjack import highest_value
from mcviz.core.estimates import Estimates, intervals, means
from mcviz.core.exact import hit_values_over
from mcviz.core.files import csv_text
from mcviz.core.history import MILESTONES
from mcviz.core.plots import Chart, Figure, Plot, Series, decades_to
from mcviz.core.states import ACTION_NAMES, HIT, STATES
from mcviz.core.tables import CELL, V
from mcviz.core.wording import digits_to_tell, plain, sentence, signed
from mcviz.gui.drawing.state import StateCard
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel

_HISTORY_COLUMNS = ["episodes", *(f"{part}_{name}" for part in ("q", "low", "high") for name in ACTION_NAMES)]
_moving_hit_values = lru_cache(maxsize=1)(partial(hit_values_over, episodes=MILESTONES))


def verdict(model: Model) -> str:
    known, state = model.estimates, model.selected
    if not known.visited[state]:
        if model.report:
            return "The table says nothing here."
        return "No visit has had a weight above 0 yet." if known.weighted else "Not visited yet."
    if np.isnan(known.policy[state]):
        return "A table of state values chooses no action."
    action = (
        ACTION_NAMES[int(known.policy[state] > 0.5)] + "s" if known.policy[state] != 0.5 else "flips a coin"
    )
    if not model.controls:
        return f"The policy is fixed: it {action if known.policy[state] in (0, 1) else 'may do either'} here."
    choice = action + _agreement(model)
    if model.report:
        return f"The table {choice}."
    if lacking := [name for name, q in zip(ACTION_NAMES, known.q[state], strict=True) if np.isnan(q)]:
        why = "has had no weight yet" if known.weighted else "is untried"
        return f"{sentence(lacking[0])} {why}: it {choice}."
    assert known.advantage_of_hitting
    low, high = (end[state] for end in known.advantage_of_hitting)
    digits = digits_to_tell(low, 0, high)
    standing = "Too close to call" if known.too_close[state] else "Settled"
    return f"{standing}: it {choice}. Hit minus stick is {signed(low, digits)} to {signed(high, digits)}."


def _agreement(model: Model) -> str:
    exact, now, state = model.exact, model.exact_now, model.selected
    if exact is None:
        return ""
    choice = model.estimates.policy[state]
    if now is not None and now.policy[state] != exact.policy[state]:
        return ", as it should for this ε" if choice == now.policy[state] else ", as it should in the limit"
    if choice == exact.policy[state]:
        return ", as it should"
    return ", unlike the optimal policy" if model.report else ", unlike the exact solution"


def _standards(model: Model) -> dict[str, Estimates]:
    exact, now = model.exact, model.exact_now
    if exact is None:
        return {}
    if now is not None:
        epsilon = model.setup.epsilon_in(model.snapshot.episodes)
        return {f"Exact, ε {plain(epsilon, 2)}": now, "Exact, ε → 0": exact}
    # A table's values are held against the target that fits them, which need not be the optimum.
    return {"Best fit" if model.report and model.report.best_fit else "Exact": exact}


def _exact_lines(model: Model, x_range: tuple[float, float]) -> tuple[list[Series], str]:
    """The lines, and what the title says of them."""
    if model.exact is None:
        return [], ""
    style = "thin" if model.exact_now else "dashed"
    lines = [
        Series("", np.array(x_range), np.full(2, q), action, style)
        for action, q in enumerate(model.exact.q[model.selected])
    ]
    if not model.exact_now:
        return lines, " (dashed: exact)"
    moving = _moving_hit_values(model.setup)[:, model.selected]
    lines.append(Series("", np.array(MILESTONES, float), moving, HIT, "dashed"))
    return lines, " (dashed: exact as ε falls; thin: its limit)"


class InspectorPanel(Panel):
    name, title = "inspector", "Selected state"
    watches = Aspect.TABLES | Aspect.SELECTION

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.heading.setToolTip("Click a cell or a point of a surface, or use Shift and the arrow keys.")
        self.lay_out()

    def figure(self) -> Figure:
        model, state = self.model, self.model.selected
        card = StateCard(state, model.estimates, _standards(model), verdict(model))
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
        values, (low, high) = means(cells), intervals(model.setup, cells)
        x_range = decades_to(episodes[-1])
        series = [
            Series(name, episodes, values[action], action, band=(low[action], high[action]))
            for action, name in enumerate(ACTION_NAMES)
        ]
        exact_lines, explained = _exact_lines(model, x_range)
        cursor = model.position if model.position < episodes[-1] else None
        is_wide = self.sheet.width() > 1.3 * self.sheet.height()
        title = f"Q of {STATES[state]}{explained}" if is_wide else "Q"
        y_range = (-1.08, highest_value(model.rules) + 0.08)
        chart = Chart(title, series + exact_lines, x_range, y_range, cursor=cursor)

        def csv() -> str:
            return csv_text(_HISTORY_COLUMNS, zip(episodes.astype(int), *values, *low, *high, strict=True))

        rows: list[list[Plot]] = [[card, chart]] if is_wide else [[card], [chart]]
        heights = () if is_wide else (6, 5)
        return Figure(rows, caption, csv, heights, size=(1200, 520) if is_wide else (640, 900))

    def refresh(self) -> None:
        self.heading.setText(sentence(str(STATES[self.model.selected])))
        super().refresh()
