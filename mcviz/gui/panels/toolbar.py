"""The method, the training controls, and how the run stands."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from mcviz.core.methods import METHODS
from mcviz.core.metrics import best_return, target_epsilon
from mcviz.core.wording import NO_VALUE, signed
from mcviz.gui.model import Aspect, Model
from mcviz.gui.pace import PACES
from mcviz.gui.panel import Actions, Watcher
from mcviz.gui.widgets import STRETCH, action_button, column, combo, label, row


def standings(model: Model) -> list[tuple[str, str]]:
    """Three figures, each with its label."""
    if report := model.report:
        wrong = report.wrong_cells
        return [
            (str(len(report.missing_states)), "states missing"),
            (NO_VALUE if wrong is None else str(len(wrong)), "cells not optimal"),
            (signed(report.expected_return, 4), f"a hand; best {signed(report.optimal_return, 4)}"),
        ]
    setup, score, hidden = model.setup, model.score, model.view.answers_hidden
    episodes = (
        f"{model.position:,}",
        "episodes" if model.position == model.history.episodes else f"of {model.history.episodes:,}",
    )
    if not setup.kind.controls:
        return [episodes, (f"{score.visited:.0%}", "of states visited"), (f"{score.error:.4f}", "error of V")]
    return [
        episodes,
        ("?" if hidden else f"{score.matching}/200", "best ε-soft" if target_epsilon(setup) else "optimal"),
        (
            signed(score.expected_return, 4),
            "a hand" if hidden else f"a hand; best {signed(best_return(setup), 4)}",
        ),
    ]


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
        self.step, self.reset = (
            action_button(actions[name], text, "") for name, text in (("step", "Step"), ("reset", "Reset"))
        )
        self.full_speed = action_button(actions["full speed"], False, "")
        self._standings: list[tuple[QLabel, QLabel]] = [
            (label(style="figure"), label(style="small")) for _ in range(3)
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
        layout = row(controls, STRETCH, *(column(*pair, spacing=0) for pair in self._standings), spacing=22)
        layout.setContentsMargins(0, 0, 6, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        model = self.model
        self.method.setCurrentIndex(self.method.findData(model.setup.method))
        self.pace.setCurrentIndex(model.pace)
        self.train.setMinimumWidth(model.look.theme.px(100))
        for control in (self.reset, self._pace_label):
            control.setVisible(not model.presenting)
        for labels, texts in zip(self._standings, standings(model), strict=True):
            for shown, text in zip(labels, texts, strict=True):
                shown.setText(text)
