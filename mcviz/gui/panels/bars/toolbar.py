"""The method, the training controls, and how the run stands."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QComboBox, QLabel, QSizePolicy

from mcviz.gui.models.aspects import Aspect
from mcviz.gui.models.pace import Pace
from mcviz.gui.panels.base import Actions, Follower
from mcviz.gui.widgets.small import action_button, boxed, column, combo, label, row
from mcviz.gui.window_model import Model
from mcviz.methods import METHODS

_MOST_STANDINGS = 4
_CONTROLS_WIDTH, _STANDING_WIDTH, _LEAST_WIDTH = 800, 120, 1000


class Toolbar(Follower):
    watches = Aspect.TABLES | Aspect.STATUS

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.method = combo(
            "Method", "The method that learns.", {name: each.title for name, each in METHODS.items()}
        )
        self.method.setObjectName("method")
        self.pace = combo("Pace", "How fast to train.", {str(pace): str(pace) for pace in Pace})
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
        self._controls, self.title = boxed(controls), label(style="figure")
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title.setIndent(6)
        for pair in self._standings:
            for text in pair:
                text.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._boxes = [boxed(column(*pair, spacing=0)) for pair in self._standings]
        self._figures = row(*self._boxes)
        layout = row(self._controls, self.title, self._figures, spacing=10)
        layout.setStretchFactor(self.title, 1)
        layout.setContentsMargins(0, 0, 6, 0)
        self.setLayout(layout)
        # It drops words to fit a narrow window, so its words must not hold the window open.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setMinimumWidth(_LEAST_WIDTH)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        model, shown = self.model, self.model.subject.standings()
        roomy = self.width() >= model.viewpoint.look.theme.px(_CONTROLS_WIDTH + _STANDING_WIDTH * len(shown))
        is_recording = model.subject.judgement is not None  # It cannot be trained.
        self._controls.setVisible(not is_recording)
        room = self.width() - self._figures.sizeHint().width() - 40
        title = model.run.setup.describe() if is_recording else ""
        self.title.setText(self.title.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, room))
        self.method.setCurrentIndex(self.method.findData(model.run.setup.method.name))
        self.pace.setCurrentText(model.run.pace)
        self.train.setMinimumWidth(model.viewpoint.look.theme.px(100))
        self.step.setText("Step" if roomy or model.layout.presenting else "")
        self.reset.setText("Reset" if roomy else "")
        self.reset.setVisible(not model.layout.presenting)
        self._pace_label.setVisible(roomy and not model.layout.presenting)
        self._figures.setSpacing(22 if roomy else model.viewpoint.look.theme.px(12))
        for place, box in enumerate(self._boxes):
            box.setVisible(place < len(shown))
        for (figure, name), standing in zip(self._standings, shown, strict=False):
            figure.setText(standing.figure)
            name.setText(standing.label if roomy else standing.brief or standing.label)
