"""One state's two actions: estimates, intervals, exact values and counts."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mcviz.core.counts import short_count
from mcviz.core.estimates import Estimates
from mcviz.core.plots import Plot
from mcviz.core.states import ACTION_NAMES
from mcviz.core.tables import V
from mcviz.core.wording import NO_VALUE, sentence, signed, visits_name
from mcviz.gui.drawing.base import Drawing
from mcviz.gui.drawing.grid import draw_table
from mcviz.gui.drawing.ink import paragraph, rounded


@dataclass(frozen=True, eq=False)
class StateCard(Plot):
    state: int
    estimates: Estimates
    exact: dict[str, Estimates]
    """What the estimates are held against, by the name of its row."""
    verdict: str


def facts(card: StateCard) -> list[list[str]]:
    known, state = card.estimates, card.state
    # Close to the end of a run, three decimals would not tell the actions apart.
    digits = 4 if known.counts is not None and known.counts[state, :V].max() > 10**6 else 3
    numbers = {"Estimate": known.values, "95% from": known.low, "to": known.high}
    numbers |= {name: exact.values for name, exact in card.exact.items()}
    rows = [
        [name, *(signed(value, digits) for value in values[state])]
        for name, values in numbers.items()
        if values is not None
    ]
    if known.counts is not None:
        counts = [f"{count:,.0f}" if count < 10**5 else short_count(count) for count in known.counts[state]]
        rows.append([sentence(visits_name(known.weighted)), *counts])
        if known.sample_sizes is not None and (known.sample_sizes[state] < known.counts[state] - 0.5).any():
            sizes = known.sample_sizes[state]
            rows.append(["Effective", *(NO_VALUE if np.isnan(size) else short_count(size) for size in sizes)])
    only_v = np.isnan(known.q[state]).all() and not np.isnan(known.v[state])
    return [["", *ACTION_NAMES, "V"], *rows] if only_v else [row[:3] for row in (["", *ACTION_NAMES], *rows)]


class StateDrawing(Drawing[StateCard]):
    typical_size = (225.0, 160.0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        size, (header, *rows) = self.px(12), facts(self.plot)
        area = area.adjusted(0, 0, 2 * (12 - size), 0)  # Large type needs a gap before the chart beside it.
        table = QRectF(0, 0, area.width(), min(area.height() - 4.4 * size, 1.7 * size * (len(rows) + 1)))
        draw_table(painter, table, self.theme, size, header, rows)
        box = QRectF(0, table.bottom() + 3, area.width(), min(area.height() - table.bottom() - 4, 4.4 * size))
        rounded(painter, box, 6, self.theme.window)
        paragraph(painter, box.adjusted(7, 0, -5, 0), self.plot.verdict, size, self.theme.ink)
