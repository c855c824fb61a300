"""The method, the training controls, and how the run stands."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QLabel, QSizePolicy

from mcviz.core.exact import best_return, target_epsilon
from mcviz.core.methods import METHODS
from mcviz.core.metrics import error_name, played_name
from mcviz.core.wording import NO_VALUE, signed
from mcviz.gui.model import Aspect, Model
from mcviz.gui.pace import PACES
from mcviz.gui.panel import Actions, Watcher
from mcviz.gui.widgets import STRETCH, action_button, boxed, column, combo, label, row

_MOST_STANDINGS = 4
_CONTROLS_WIDTH, _STANDING_WIDTH, _LEAST_WIDTH = 800, 120, 1000


class Standing(NamedTuple):
    figure: str
    label: str
    brief: str = ""
    """Takes the label's place in a narrow window."""


def standings(model: Model) -> list[Standing]:
    if report := model.report:
        wrong = report.wrong_cells
        return [
            Standing(str(len(report.missing_states)), "states missing"),
            Standing(NO_VALUE if wrong is None else str(len(wrong)), "cells not optimal"),
            Standing(signed(report.expected_return, 4), f"a hand; best {signed(report.optimal_return, 4)}"),
        ]
    setup, score, hidden = model.setup, model.score, model.view.answers_hidden
    episodes = Standing(
        f"{model.position:,}",
        "episodes" if model.position == model.history.episodes else f"of {model.history.episodes:,}",
    )
    if not setup.kind.controls:
        return [
            episodes,
            Standing(f"{score.visited:.0%}", f"of states {'estimated' if setup.weighted else 'visited'}"),
            Standing(f"{score.error:.4f}", f"error of {error_name(setup)}"),
        ]
    best = "" if hidden else f"; best {signed(best_return(setup), 4)}"
    shown = [
        episodes,
        Standing(
            "?" if hidden else f"{score.matching}/200", "best ε-soft" if target_epsilon(setup) else "optimal"
        ),
        Standing(signed(score.expected_return, 4), f"a hand, greedy{best}", "greedy return"),
    ]
    if name := played_name(setup):
        shown.append(Standing(signed(score.played_return, 4), f"a hand, {name}", name))
    return shown


class Toolbar(Watcher):
    watches = Aspect.TABLES | Aspect.STATUS

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.method = combo(
            "Method", "The Monte Carlo method.", {name: each.title for name, each in METHODS.items()}
        )
        self.method.setObjectName("method")
        self.pace = combo(
            "Pace", "How fast to train.", {index: pace.name for index, pace in enumerate(PACES)}
        )
        self.train = action_button(actions["train"], True, "primary")
        self.pace.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.pace.setMinimumWidth(90)
        self.step, self.reset = (action_button(actions[name], False, "") for name in ("step", "reset"))
        self.full_speed = action_button(actions["full speed"], False, "")
        self._standings: list[tuple[QLabel, QLabel]] = [
            (label(style="figure"), label(style="small")) for _ in range(_MOST_STANDINGS)
        ]
        self._pace_label = label("Pace", "muted")
        controls = row(
            self.method,
            self.train,
            self.step,
            self.reset,
            self._pace_label,
            self.pace,
            self.full_speed,
            spacing=6,
        )
        controls.insertSpacing(4, 8)
        for pair in self._standings:
            for text in pair:
                text.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._boxes = [boxed(column(*pair, spacing=0)) for pair in self._standings]
        self._figures = row(*self._boxes)
        layout = row(controls, STRETCH, self._figures, spacing=10)
        layout.setContentsMargins(0, 0, 6, 0)
        self.setLayout(layout)
        # It drops words to fit a narrow window, so its words must not hold the window open.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(_LEAST_WIDTH)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        model, shown = self.model, standings(self.model)
        roomy = self.width() >= model.look.theme.px(_CONTROLS_WIDTH + _STANDING_WIDTH * len(shown))
        self.method.setCurrentIndex(self.method.findData(model.setup.method))
        self.pace.setCurrentIndex(model.pace)
        self.train.setMinimumWidth(model.look.theme.px(100))
        self.step.setText("Step" if roomy or model.presenting else "")
        self.reset.setText("Reset" if roomy else "")
        self.reset.setVisible(not model.presenting)
        self._pace_label.setVisible(roomy and not model.presenting)
        self._figures.setSpacing(22 if roomy else model.look.theme.px(12))
        for place, box in enumerate(self._boxes):
            box.setVisible(place < len(shown))
        for (figure, name), standing in zip(self._standings, shown, strict=False):
            figure.setText(standing.figure)
            name.setText(standing.label if roomy else standing.brief or standing.label)
