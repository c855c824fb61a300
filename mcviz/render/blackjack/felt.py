"""The table with a hand on it."""

from PySide6.QtCore import QEasingCurve, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QRadialGradient

from mcviz.render.blackjack.cards import HEIGHT, WIDTH, draw_card, face_of
from mcviz.render.captioned import CaptionedDrawing
from mcviz.render.ink import LEFT, Writer, pen, restoring, rounded, size_to_fit
from mcviz.tasks.blackjack.blackjack_plots import Felt
from mcviz.tasks.blackjack.hands import Deal, Spread
from mcviz.tasks.blackjack.rules import hand_of
from mcviz.tasks.blackjack.states import card_name

_CHALK, _PALE_CHALK = "#ffffff", "#b9dfcf"
_EASE = QEasingCurve(QEasingCurve.Type.OutCubic)


class FeltDrawing(CaptionedDrawing[Felt]):
    @property
    def _previous(self) -> Spread | None:
        previous = self.plot.stage.previous
        return previous if isinstance(previous, Spread) else None

    def draw(self, painter: QPainter, area: QRectF) -> None:
        cloth = QRadialGradient(QPointF(area.center().x(), area.height() * 0.35), area.width() * 0.75)
        cloth.setStops([(0, QColor("#1c7a5b")), (1, QColor("#0c4636"))])
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(cloth)
        painter.drawRoundedRect(area, 8, 8)
        deal, spread = self.plot.stage.episode, self.plot.stage.moment
        caption = self.draw_caption(painter, "#58021a13", _CHALK, _PALE_CHALK, self.plot.stage)
        row_height = (caption.top() - 4) / 2
        rows = [QRectF(0, 3 + n * row_height, area.width(), row_height) for n in range(2)]
        if not (isinstance(deal, Deal) and isinstance(spread, Spread)):
            for row, name in zip(rows, ("Dealer", "Player"), strict=True):
                self._draw_hand(painter, row, name, "", [], 0, 0)
            return
        previous = self._previous
        dealer, player = deal.dealer_cards[: spread.dealer_cards], deal.player_cards[: spread.player_cards]
        showing = str(hand_of(dealer)) if spread.hole_up else f"shows {card_name(dealer[0])}"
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
            delay = 0.0 if settled else 0.3 * index + (0.15 if name == "Dealer" else 0)
            arrival = (
                1.0
                if index < settled
                else min((self.plot.stage.progress - delay) / (1.0 if settled else 0.55), 1)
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
        spread, previous = self.plot.stage.moment, self._previous
        if not (isinstance(spread, Spread) and spread.hole_up):
            return -1.0
        return 2 * self.plot.stage.progress - 1 if previous and not previous.hole_up else 1.0
