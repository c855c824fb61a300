"""One episode, step by step, with the controls that choose and step it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from mcviz.common.plots import Figure
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.panels.base import Actions, Panel
from mcviz.gui.widgets.small import STRETCH, action_button, boxed, column, described, row
from mcviz.gui.window_model import Model
from mcviz.tasks import TASKS
from mcviz.teaching.figures.reel import episode_figure, is_learning
from mcviz.teaching.subject import PanelName


class EpisodePanel(Panel):
    name, title = PanelName.EPISODE, "Episode"
    watches = Aspect.EPISODE | Aspect.MOTION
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
        names = [name for task in TASKS.values() if task.practice for name in reversed(task.actions)]
        choices = [action_button(actions[name], True, "primary") for name in names]
        leave = [
            action_button(actions["practise"], "New hand"),
            action_button(actions["stop practising"], "Done"),
        ]
        self._practising = boxed(row(*choices, STRETCH, *leave))
        self.lay_out(self.episode, STRETCH, below=column(self._replaying, self._practising))

    def figure(self) -> Figure:
        return episode_figure(self.model.subject, self.model.playhead.reel)

    def refresh(self) -> None:
        model = self.model
        self._replaying.setVisible(not model.playhead.practising)
        self._practising.setVisible(model.playhead.practising)
        subject = model.subject
        self.heading.setText(
            f"Your {subject.task.episode_word}" if model.playhead.practising else subject.episode_heading
        )
        self.episode.setVisible(is_learning(subject, model.playhead.reel))
        self.episode.setEnabled(not subject.untrained)
        if not self.episode.hasFocus():
            self.episode.setText(f"{model.playhead.replay.episode:,}" if model.playhead.replay else "")
        super().refresh()

    def _submit(self) -> None:
        typed = self.episode.text()
        self.episode.clearFocus()
        self.episode_typed.emit(typed)
