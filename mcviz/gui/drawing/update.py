"""The pseudocode with one line lit, that line's arithmetic, and the steps so far."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from mcviz.core.narration import pseudocode, symbols
from mcviz.core.plots import Plot
from mcviz.core.replay import Replay
from mcviz.core.setup import Setup
from mcviz.core.states import ACTION_NAMES, STATES
from mcviz.core.storyboard import Frame
from mcviz.core.wording import NO_VALUE, plain, signed
from mcviz.gui.drawing.base import Drawing
from mcviz.gui.drawing.grid import draw_table
from mcviz.gui.drawing.ink import LEFT, Writer, paragraph, pen, rounded, size_to_fit, translucent


@dataclass(frozen=True, eq=False)
class Update(Plot):
    setup: Setup
    replay: Replay | None
    frame: Frame | None


@dataclass(frozen=True, eq=False)
class Verdicts(Plot):
    """A table of text under a sentence."""

    text: str
    header: list[str]
    rows: list[list[str]]


class UpdateDrawing(Drawing[Update]):
    typical_size = (370.0, 280.0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        plot, theme, lines = self.plot, self.theme, pseudocode(self.plot.setup)
        remark = plot.frame.remark if plot.frame else None
        size = min(size_to_fit(line.text, area.width() - 14, self.px(13)) for line in lines)
        height = min(1.55 * size, 0.46 * area.height() / len(lines))
        size = min(size, int(height / 1.15))
        lit = remark.line if remark else 0 if plot.frame else None
        for number, line in enumerate(lines):
            if number == lit:
                rounded(painter, QRectF(0, number * height, area.width(), height), 4, theme.tint)
                rounded(painter, QRectF(0, number * height, 3, height), 1.5, theme.accent)
            indent = 1.1 * size * line.text.startswith(" ")
            write = Writer(painter, size, theme.ink if lit in (number, None) else theme.muted)
            write(7 + indent, (number + 0.5) * height, line.text.strip(), LEFT)

        box = QRectF(1, len(lines) * height + 6, area.width() - 2, 4.1 * self.px(13))
        notable = bool(remark and remark.notable)
        rounded(
            painter,
            box,
            6,
            translucent(theme.series[1], 0.16) if notable else theme.window,
            pen(theme.series[1], 1.5) if notable else None,
        )
        waiting = "Nothing is learned until the hand is over." if plot.frame else plot.setup.kind.summary
        if plot.frame and plot.frame.settled:
            waiting = f"Now the update. {symbols(plot.setup)}"
        paragraph(
            painter,
            box.adjusted(8, 2, -8, -2),
            remark.text if remark else waiting,
            self.px(13),
            theme.ink if remark else theme.muted,
        )
        if plot.replay and plot.frame:
            self._draw_steps(
                painter,
                QRectF(0, box.bottom() + 3, area.width(), area.height() - box.bottom() - 3),
                plot.replay,
                plot.frame,
            )

    def _draw_steps(self, painter: QPainter, area: QRectF, replay: Replay, frame: Frame) -> None:
        setup, remark = replay.setup, frame.remark
        tally = "C" if setup.weighted else "N"
        q_line = [line.role for line in pseudocode(setup)].index("q")
        rows = []
        for t, decision in reversed(list(enumerate(replay.decisions[: frame.decided]))):
            index = len(replay.decisions) - 1 - t
            numbers = [""] * 4
            if remark and index <= remark.step:
                step = replay.steps[index]
                numbers[:2] = plain(step.G, 3), plain(step.W, 3)
                if step.q and (index < remark.step or remark.line >= q_line):
                    numbers[2:] = (
                        plain(step.q.C if tally == "C" else step.q.N),
                        f"{signed(step.q.before)} → {signed(step.q.after)}",
                    )
            elif frame.snapshot and frame.snapshot.episodes == replay.episode:
                numbers = [NO_VALUE, NO_VALUE, NO_VALUE, "not reached"]
            rows.append([str(t), f"{STATES[decision.state]}, {ACTION_NAMES[decision.action]}", *numbers])
        # A long hand scrolls to keep the current step in view.
        size, current = self.px(12), remark.step if remark else 0
        room = max(int(area.height() / (1.3 * size)) - 1, 1)
        first = max(current + 1 - room, 0)
        header = ["t", "state, action", "G", "W", tally, "Q before → after"]
        if not setup.kind.off_policy:
            header, *rows = ([*cells[:3], *cells[4:]] for cells in (header, *rows))
        lit = current - first if remark else None
        draw_table(
            painter, area, self.theme, size, header, rows[first : first + room], left_aligned=2, lit_row=lit
        )


class VerdictsDrawing(Drawing[Verdicts]):
    typical_size = UpdateDrawing.typical_size

    def draw(self, painter: QPainter, area: QRectF) -> None:
        size = self.px(14)
        paragraph(painter, QRectF(4, 0, area.width() - 8, 4.5 * size), self.plot.text, size, self.theme.ink)
        if self.plot.rows:
            area = area.adjusted(0, 4.5 * size, 0, 0)
            draw_table(painter, area, self.theme, size, self.plot.header, self.plot.rows, left_aligned=4)
