"""A map of states in the book's orientation, and its key."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from mcviz.common.arrays import Floats
from mcviz.common.counts import short_count
from mcviz.common.wording import signed, visits_name
from mcviz.engine.tables import V_COLUMN
from mcviz.render.base import Drawing
from mcviz.render.ink import LEFT, RIGHT, Writer, paragraph, pen, rounded, size_to_fit
from mcviz.render.ramps import ink_on, ramp, ramp_steps
from mcviz.render.theme import DARK_INK, LIGHT_INK, MISMATCH, SPOTLIGHT, Theme
from mcviz.tasks.blackjack.blackjack_plots import Map, MapKey
from mcviz.tasks.blackjack.states import STATES, card_name, states_by_card
from mcviz.tasks.views import MapMode

STICK_FILL, HIT_FILL = "#74b0ee", "#f7b459"
_ERROR_RANGE = 0.2
_FILLS = {"S": QColor(STICK_FILL), "H": QColor(HIT_FILL), "~": QColor("#c9c3b6")}
_PALE_FILLS = {"S": QColor("#c3ddf8"), "H": QColor("#fce0b9"), "~": _FILLS["~"]}


class Tile(NamedTuple):
    text: str
    fill: QColor | None
    """None for a state with no estimate."""
    differs: bool = False


def numbers(plot: Map) -> Floats:
    """What a map of values, errors or visits shows, by state; NaN for nothing."""
    known = plot.estimates
    if plot.shows is MapMode.VISITS and known.counts is not None:
        visits = np.maximum(known.counts[:, :V_COLUMN].sum(axis=1), known.counts[:, V_COLUMN])
        return np.where(visits > 0, visits, np.nan)
    if plot.shows is MapMode.ERROR and plot.exact is not None:
        return known.v - plot.exact.v
    return known.v if plot.shows is MapMode.VALUES else np.full(len(STATES), np.nan)


def _scale(plot: Map) -> tuple[float, float]:
    if plot.shows is MapMode.VISITS:
        return 0, np.ceil(np.log10(np.nanmax(numbers(plot), initial=10)))
    return (-1, plot.top) if plot.shows is MapMode.VALUES else (-_ERROR_RANGE, _ERROR_RANGE)


def tiles(plot: Map, states: np.typing.NDArray[np.intp]) -> list[Tile]:
    if plot.shows is MapMode.POLICY:
        policy, known = plot.estimates.policy, plot.estimates.visited & ~np.isnan(plot.estimates.policy)
        letters = np.where(policy == 1, "H", np.where(policy == 0, "S", "~"))
        close = plot.estimates.too_close if plot.marks_close_calls else np.zeros_like(known)
        differs = np.zeros_like(known) if plot.exact is None else abs(policy - plot.exact.policy) >= 0.5
        return [
            _policy_tile(letter, unsure, wrong)
            if seen
            else Tile(letter if plot.shows_starting_policy else "", None)
            for letter, seen, unsure, wrong in zip(
                *(each[states].tolist() for each in (letters, known, close, differs)), strict=True
            )
        ]
    values, colours = numbers(plot)[states], ramp(plot.shows)
    steps = ramp_steps(np.log10(values) if plot.shows is MapMode.VISITS else values, *_scale(plot))
    return [
        Tile("", None) if np.isnan(value) else Tile(_short(value, plot.shows), colours[step])
        for value, step in zip(values.tolist(), steps, strict=True)
    ]


def _policy_tile(letter: str, unsure: bool, wrong: bool) -> Tile:
    return Tile(f"{letter}?", _PALE_FILLS[letter], wrong) if unsure else Tile(letter, _FILLS[letter], wrong)


def _short(value: float, shows: MapMode) -> str:
    if shows is MapMode.VISITS:
        return short_count(float(f"{value:.2g}") if value >= 1000 else value)
    return (
        signed(value, 2 if abs(value) < 0.995 else 1 if abs(value) < 9.95 else 0)
        .lstrip("+")
        .replace("0.", ".")
    )


def draw_tiles(painter: QPainter, theme: Theme, placed: list[tuple[QRectF, Tile]], size: int) -> None:
    empty = QColor(theme.window)
    by_ink: dict[str, list[tuple[QPointF, str]]] = defaultdict(list)
    fills = {id(tile.fill): tile.fill for _, tile in placed if tile.fill}
    ink_of = {key: ink_on(fill) for key, fill in fills.items()}
    for box, tile in placed:
        painter.fillRect(box, tile.fill or empty)
        if tile.differs:
            rounded(painter, box.adjusted(1, 1, -1, -1), box.height() / 2 - 1, MISMATCH)
        if tile.text:
            ink = LIGHT_INK if tile.differs else ink_of.get(id(tile.fill), theme.muted)
            by_ink[ink].append((box.center(), tile.text))
    for ink, texts in by_ink.items():
        write = Writer(painter, size, ink)
        for centre, text in texts if size >= 6 else ():
            write(centre.x(), centre.y(), text)


class MapDrawing(Drawing[Map]):
    typical_size = (290.0, 205.0)

    def _place(self) -> None:
        size = self.px(11)
        self._states = states_by_card(self.plot.usable_ace, self.plot.lowest_sum)[::-1]
        room = self.rect().adjusted(3.1 * size, 1.75 * size, -4, -2.7 * size)
        # Whole pixels keep the gaps between cells even.
        self._height = max(int(room.height() / len(self._states)), 1)
        self._width = max(min(int(room.width() / 10), 4 * self._height), 1)
        self._left, self._top = int(room.left()), int(room.top())

    def cell_box(self, state: int) -> QRectF | None:
        self._place()
        return next((self._box(*place) for place in np.argwhere(self._states == state).tolist()), None)

    def _box(self, row: int, column: int) -> QRectF:
        return QRectF(
            self._left + column * self._width,
            self._top + row * self._height,
            self._width - 1,
            self._height - 1,
        )

    def state_at(self, point: QPointF) -> int | None:
        self._place()
        row, column = (point.y() - self._top) // self._height, (point.x() - self._left) // self._width
        return (
            int(self._states[int(row), int(column)])
            if 0 <= row < len(self._states) and 0 <= column < 10
            else None
        )

    def draw(self, painter: QPainter, area: QRectF) -> None:
        self._place()
        contents = tiles(self.plot, self._states.ravel())
        widest = (
            "H?"
            if self.plot.shows is MapMode.POLICY
            else "−.88"
            if self.plot.shows is not MapMode.VISITS
            else "888k"
        )
        size = size_to_fit(widest, self._width - 2, min(int(self._height * 0.72) + 1, self.px(14)))
        draw_tiles(
            painter, self.theme, [(self._box(*divmod(n, 10)), cell) for n, cell in enumerate(contents)], size
        )
        self._draw_axes(painter)
        look = self.look
        for state, colour in (
            (look.selected, self.theme.ink),
            (look.hovered, self.theme.accent),
            (look.lit, SPOTLIGHT),
        ):
            if state is not None and (box := self.cell_box(state)):
                if colour == SPOTLIGHT:
                    rounded(painter, box.adjusted(-2, -2, 2, 2), 3, None, pen(DARK_INK, 6))
                rounded(
                    painter,
                    box.adjusted(-1, -1, 1, 1) if colour != SPOTLIGHT else box.adjusted(-2, -2, 2, 2),
                    3,
                    None,
                    pen(colour, 3 if colour == SPOTLIGHT else 2),
                )
        if self.pointer is not None and look.hovered is not None:
            self.draw_tip(painter, self.pointer, f"{STATES[look.hovered]}: {self._describe(look.hovered)}")

    def _describe(self, state: int) -> str:
        known = self.plot.estimates
        if self.plot.shows is not MapMode.POLICY:
            value = numbers(self.plot)[state]
            if np.isnan(value):
                return "nothing yet"
            if self.plot.shows is MapMode.VISITS:
                return f"{value:,.0f} {visits_name(known.weighted)}"
            return signed(value, 4)
        if not known.visited[state]:
            return "no estimate"
        if np.isnan(known.q[state]).all():
            return (
                f"V {signed(known.v[state])}"
                if np.isnan(known.policy[state])
                else f"hits {known.policy[state]:.0%}"
            )
        return f"stick {signed(known.q[state, 0], 2)}, hit {signed(known.q[state, 1], 2)}"

    def _draw_axes(self, painter: QPainter) -> None:
        size, rows = self.px(11), len(self._states)
        bottom, width = self._top + rows * self._height, 10 * self._width
        write = Writer(painter, size, self.theme.muted)
        write(self._left + width / 2, bottom + 2 * size, "Dealer showing")
        write.turned(self._left - 2.45 * size, (self._top + bottom) / 2, "Player sum", -90)
        write = Writer(
            painter,
            min(size, max(self._height, 8), size_to_fit("10", self._width + 2, size)),
            self.theme.muted,
        )
        for column in range(10):
            write(self._left + (column + 0.5) * self._width, bottom + 0.7 * size, card_name(column + 1))
        for row in range(0, rows, 1 if self._height >= 8 else 3):
            write(self._left - 4, self._top + (row + 0.5) * self._height, str(21 - row), RIGHT)
        size = size_to_fit(self.plot.title, self.rect().width() - self._left, self.px(12), True)
        Writer(painter, size, self.theme.ink, True)(self._left, self._top / 2 - 1, self.plot.title, LEFT)


class MapKeyDrawing(Drawing[MapKey]):
    typical_size = (85.0, 205.0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        plot, size = self.plot.map, self.px(11)
        has_letters = plot.shows_starting_policy and plot.shows is MapMode.POLICY
        entries = [(Tile("H", None), "as it began") if has_letters else (Tile("", None), "no estimate")]
        if plot.shows is MapMode.POLICY:
            entries[:0] = [(Tile("H", _FILLS["H"]), "hit"), (Tile("S", _FILLS["S"]), "stick")]
            if ((plot.estimates.policy > 0) & (plot.estimates.policy < 1)).any():
                entries.append((Tile("~", _FILLS["~"]), "either"))
            if plot.marks_close_calls:
                entries.append((Tile("H?", _PALE_FILLS["H"]), "too close to call"))
            if plot.exact is not None:
                entries.append((Tile("H", _FILLS["H"], True), "differs from exact"))
        top = 1.75 * size
        if plot.shows is not MapMode.POLICY:
            top = self._draw_ramp(painter, QRectF(2, top, 1.1 * size, 0.5 * area.height())) + size
        step = min(2.7 * size, (area.height() - top) / len(entries))
        for row, (cell, name) in enumerate(entries):
            line = QRectF(2, top + row * step, area.width() - 2, step)
            box = QRectF(2, int(line.center().y() - 0.7 * size), 2 * size, int(1.45 * size))
            draw_tiles(painter, self.theme, [(box, cell)], size)
            line.setLeft(box.right() + 5)
            paragraph(painter, line, name, size_to_fit("from exact", line.width(), size), self.theme.muted)

    def _draw_ramp(self, painter: QPainter, bar: QRectF) -> float:
        plot, size = self.plot.map, self.px(11)
        colours = ramp(plot.shows)[::-8]
        for row, colour in enumerate(colours):
            step = bar.height() / len(colours)
            painter.fillRect(QRectF(bar.left(), bar.top() + row * step, bar.width(), step + 1), colour)
        low, high = _scale(plot)
        title = {
            MapMode.VALUES: "V",
            MapMode.ERROR: "V − exact",
            MapMode.VISITS: visits_name(plot.estimates.weighted),
        }[plot.shows]
        title_size = size_to_fit(title, self.rect().width() - bar.left(), size)
        Writer(painter, title_size, self.theme.muted)(bar.left(), bar.top() - size, title, LEFT)
        write = Writer(painter, size, self.theme.muted)
        for value in {low, 0, high}:
            y = bar.bottom() - 0.4 * size - (value - low) / (high - low) * (bar.height() - 0.8 * size)
            write(
                bar.right() + 5,
                y,
                short_count(10**value)
                if plot.shows is MapMode.VISITS
                else signed(value, 1)
                if value
                else "0",
                LEFT,
            )
        return bar.bottom()
