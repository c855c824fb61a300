"""The table with a hand on it."""

from dataclasses import dataclass

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QRadialGradient

from mcviz.core.blackjack import hand_of
from mcviz.core.plots import Plot
from mcviz.core.replay import Deal
from mcviz.core.states import card_name
from mcviz.core.storyboard import Frame
from mcviz.core.wording import plain
from mcviz.gui.drawing.base import Drawing
from mcviz.gui.drawing.cards import HEIGHT, WIDTH, draw_card, face_of
from mcviz.gui.drawing.ink import LEFT, Writer, paragraph, pen, restoring, rounded, size_to_fit
from mcviz.gui.theme import DARK_INK, SPOTLIGHT

_CHALK, _PALE_CHALK = "#ffffff", "#b9dfcf"
_EASE = QEasingCurve(QEasingCurve.Type.OutCubic)


@dataclass(frozen=True, eq=False)
class Felt(Plot):
    deal: Deal | None
    frame: Frame | None = None
    previous: Frame | None = None
    progress: float = 1.0
    """How far the cards have come from the previous frame, or from an empty table."""
    invitation: str = ""


class FeltDrawing(Drawing[Felt]):
    typical_size = (370.0, 230.0)

    def draw(self, painter: QPainter, area: QRectF) -> None:
        cloth = QRadialGradient(QPointF(area.center().x(), area.height() * 0.35), area.width() * 0.75)
        cloth.setStops([(0, QColor("#1c7a5b")), (1, QColor("#0c4636"))])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(cloth)
        painter.drawRoundedRect(area, 8, 8)
        size, deal, frame = self.px(12), self.plot.deal, self.plot.frame
        caption = QRectF(6, area.height() - 3.7 * size - 6, area.width() - 12, 3.7 * size)
        rounded(painter, caption, 6, "#58021a13")
        caption.adjust(6, 0, -6, 0)
        row_height = (caption.top() - 4) / 2
        rows = [QRectF(0, 3 + n * row_height, area.width(), row_height) for n in range(2)]
        if deal is None or frame is None:
            for row, name in zip(rows, ("Dealer", "Player"), strict=True):
                self._draw_hand(painter, row, name, "", [], 0, 0)
            paragraph(painter, caption, self.plot.invitation, self.px(13), _CHALK, centred=True)
            return
        previous = self.plot.previous
        dealer, player = deal.dealer_cards[: frame.dealer_cards], deal.player_cards[: frame.player_cards]
        showing = str(hand_of(dealer)) if frame.hole_up else f"shows {card_name(dealer[0])}"
        self._draw_hand(
            painter, rows[0], "Dealer", showing, dealer, previous.dealer_cards if previous else 0, deal.looks
        )
        self._draw_hand(
            painter,
            rows[1],
            "Player",
            str(hand_of(player)),
            player,
            previous.player_cards if previous else 0,
            deal.looks,
        )
        self._draw_caption(painter, caption, deal, frame)

    def _draw_hand(
        self,
        painter: QPainter,
        row: QRectF,
        name: str,
        total: str,
        cards: list[int],
        settled: int,
        looks: int,
    ) -> None:
        size = self.px(12)
        left = 7.4 * size
        Writer(painter, size, _PALE_CHALK)(size, row.center().y() - 0.85 * size, name, LEFT)
        Writer(painter, size_to_fit(total, left - 1.5 * size, self.px(16), True), _CHALK, True)(
            size, row.center().y() + 0.65 * size, total, LEFT
        )
        scale = min((row.height() - 8) / HEIGHT, (row.width() - left) / (2.8 * WIDTH))
        room = row.width() - left - WIDTH * scale - size
        spacing = min(1.07 * WIDTH * scale, room / max(len(cards) - 1, 1))
        for index in range(max(len(cards), 2)):
            home = QPointF(left + WIDTH * scale / 2 + index * spacing, row.center().y())
            # The opening cards leave the shoe one after another.
            delay = 0.0 if settled else 0.3 * index + 0.15 * (name == "Dealer")
            arrival = (
                1.0 if index < settled else min((self.plot.progress - delay) / (1.0 if settled else 0.55), 1)
            )
            with restoring(painter):
                if index >= len(cards) or arrival <= 0:
                    painter.translate(home)
                    rounded(
                        painter,
                        QRectF(-WIDTH / 2 * scale, -HEIGHT / 2 * scale, WIDTH * scale, HEIGHT * scale),
                        6,
                        None,
                        pen("#40ffffff", 1.5, True),
                    )
                else:
                    to_go = 1 - _EASE.valueForProgress(arrival)
                    painter.translate(
                        home + (QPointF(row.width() + WIDTH * scale, -row.height() / 2) - home) * to_go
                    )
                    painter.rotate(35 * to_go)
                    turn = self._hole_turn() if name == "Dealer" and index == 1 else 1.0
                    painter.scale(scale * max(abs(turn), 0.02), scale)
                    draw_card(painter, face_of(cards[index], looks, f"{name} {index}") if turn > 0 else None)

    def _hole_turn(self) -> float:
        """From -1, face down, to 1, face up."""
        frame, previous = self.plot.frame, self.plot.previous
        if not (frame and frame.hole_up):
            return -1.0
        return 2 * self.plot.progress - 1 if previous and not previous.hole_up else 1.0

    def _draw_caption(self, painter: QPainter, area: QRectF, deal: Deal, frame: Frame) -> None:
        size = self.px(12)
        if frame.settled:
            chip = QRectF(area.right() - 4.4 * size, area.center().y() - 1.2 * size, 4.4 * size, 2.4 * size)
            rounded(
                painter,
                chip,
                1.2 * size,
                SPOTLIGHT if deal.reward > 0 else "#ffb3c1" if deal.reward < 0 else "#dfe7ee",
            )
            reward = "+" * (deal.reward > 0) + plain(deal.reward)
            Writer(painter, self.px(17), DARK_INK, True)(chip.center().x(), chip.center().y(), reward)
            area = area.adjusted(0, 0, -chip.width() - 4, 0)
        x, y = area.left() + 2, area.center().y()
        heading = size_to_fit(frame.caption, area.width(), self.px(14), True)
        Writer(painter, heading, _CHALK, True)(x, y - 0.75 * size * bool(frame.detail), frame.caption, LEFT)
        Writer(painter, size_to_fit(frame.detail, area.width(), size), _PALE_CHALK)(
            x, y + 0.85 * size, frame.detail, LEFT
        )
