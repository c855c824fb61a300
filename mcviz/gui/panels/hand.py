"""One hand, card by card, with the controls that choose and step it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from mcviz.core.plots import Figure
from mcviz.gui.drawing.felt import Felt
from mcviz.gui.model import Aspect, Model
from mcviz.gui.panel import Actions, Panel
from mcviz.gui.widgets import STRETCH, action_button, boxed, column, described, row


def felt(model: Model) -> Felt:
    invitation = (
        "Press Step, and this table plays a hand."
        if model.report
        else "Press Train, and watch it learn hand by hand."
    )
    previous = model.frames[model.frame_index - 1] if model.frame_index else None
    return Felt(model.deal, model.frame, previous, model.motion, invitation)


class HandPanel(Panel):
    name, title = "hand", "Hand"
    watches = Aspect.HAND | Aspect.MOTION
    episode_typed = Signal(str)

    def __init__(self, model: Model, actions: Actions) -> None:
        super().__init__(model)
        self.episode = described(
            QLineEdit(maxLength=24), "Episode", "Type an episode number, such as 1234 or 2.5M, to replay it."
        )
        self.episode.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.episode.returnPressed.connect(self._submit)
        self.episode.editingFinished.connect(self.refresh)
        self.find_button = action_button(actions["find"], "Find")
        transport = [
            action_button(actions[name])
            for name in ("previous episode", "back", "play", "forward", "next episode")
        ]
        self._replaying = boxed(
            row(
                *transport,
                STRETCH,
                self.find_button,
                action_button(actions["practise"], "Play a hand"),
                spacing=0,
            )
        )
        choices = [action_button(actions[name], True, "primary") for name in ("hit", "stick")]
        leave = [
            action_button(actions["practise"], "New hand"),
            action_button(actions["stop practising"], "Done"),
        ]
        self._practising = boxed(row(*choices, STRETCH, *leave))
        self.lay_out(self.episode, STRETCH, below=column(self._replaying, self._practising))

    def figure(self) -> Figure:
        return Figure([[felt(self.model)]], self.model.hand_caption, size=(900, 620))

    def refresh(self) -> None:
        model = self.model
        self._replaying.setVisible(not model.practising)
        self._practising.setVisible(model.practising)
        in_run = not (model.practising or model.report)
        self.heading.setText("Episode" if in_run else "Your hand" if model.practising else "The table plays")
        self.episode.setVisible(in_run)
        self.episode.setEnabled(model.history.episodes > 0)
        if not self.episode.hasFocus():
            self.episode.setText(f"{model.replay.episode:,}" if model.replay else "")
        super().refresh()

    def _submit(self) -> None:
        typed = self.episode.text()
        self.episode.clearFocus()
        self.episode_typed.emit(typed)
