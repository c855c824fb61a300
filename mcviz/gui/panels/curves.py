"""Error and return over the episodes."""

import math
from functools import partial

import numpy as np

from mcviz.core.exact import best_return, target_moves
from mcviz.core.files import csv_text
from mcviz.core.metrics import Score, error_name, played_name
from mcviz.core.plots import Chart, Figure, Series, decades_to
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel

_PLAYED_COLOUR = 4


def curves_figure(model: Model) -> Figure:
    setup, curve = model.setup, model.curve
    controls = setup.kind.controls
    titles = (
        f"Error of {error_name(setup)} against {'the limit' if target_moves(setup) else 'exact'}",
        "Return per hand" if controls else f"Share of states {'estimated' if setup.weighted else 'visited'}",
    )
    hints = (
        "How far the estimates are from the exact values.",
        "What the greedy policy would earn." if controls else "How much of the game has been seen.",
    )
    charts = [
        Chart(title, [], (1, 10), (0, 1), placeholder=hint) for title, hint in zip(titles, hints, strict=True)
    ]
    if curve:
        episodes, errors, visited, _, returns, played_returns = np.array(curve).T
        x_range, cursor = decades_to(episodes[-1]), model.position if model.position < episodes[-1] else None
        chart = partial(Chart, x_range=x_range, cursor=cursor)
        # Ranges move in whole steps, so that the axes stay still.
        lowest = 10.0 ** math.floor(math.log10(min(max(errors.min(), 1e-9), 0.1)))
        charts[0] = chart(
            titles[0],
            [Series("", episodes, errors, "accent")],
            y_range=(lowest, max(1, math.ceil(errors.max()))),
            log_y=True,
        )
        if controls:
            best = best_return(setup)
            lines = [Series("greedy", episodes, returns, "good")]
            if name := played_name(setup):
                lines.append(Series(name, episodes, played_returns, _PLAYED_COLOUR))
            worst = min(line.y.min() for line in lines)
            if not model.view.answers_hidden:
                lines.append(Series("best", np.array(x_range), np.full(2, best), "ink", "dashed"))
            y_range = (math.floor(10 * worst) / 10, max(0, math.ceil(10 * best) / 10))
            charts[1] = chart(titles[1], lines, y_range=y_range)
        else:
            charts[1] = chart(titles[1], [Series("", episodes, visited, "good")], y_range=(0, 1.05))
    caption = f"{setup.describe()}; {model.history.episodes:,} episodes."
    return Figure([charts], caption, partial(csv_text, Score._fields, curve), size=(1200, 480))


class CurvesPanel(Panel):
    name, title = "curves", "Curves"
    watches = Aspect.TABLES

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.lay_out_without_heading()

    def figure(self) -> Figure:
        return curves_figure(self.model)
