"""Episodes outside the run: played by the class, or by a subject that has none of its own."""

import random

from mcviz.gui.control.playback import Playback
from mcviz.gui.window_model import Model
from mcviz.runs.replay import Reason
from mcviz.teaching.practice import decide, new_playthrough


class ClassPlay:
    def __init__(self, model: Model, playback: Playback) -> None:
        self._model, self._playback = model, playback
        self.luck = random.Random()

    @property
    def awaits_decision(self) -> bool:
        head = self._model.playhead
        return head.practising and head.shown is not None and head.shown.played.waiting_in is not None

    def begin(self, from_selected: bool = False) -> None:
        self._set_aside(practising=True)
        subject, state = self._model.subject, self._model.viewpoint.selected if from_selected else None
        self._playback.load(
            new_playthrough(subject.task, subject.estimates, self.luck, state), play=True, brisk=True
        )

    def decide(self, action: int) -> None:
        head = self._model.playhead
        if head.shown and self.awaits_decision:
            shown = decide(head.shown, action, Reason.PERSON, self._model.subject.estimates, self.luck)
            self._playback.load(shown, play=True, brisk=True, start=len(head.frames))

    def let_subject_play(self) -> None:
        self._set_aside(practising=False)
        self._playback.load(self._model.subject.sample(self.luck), play=True)

    def _set_aside(self, practising: bool) -> None:
        model, head = self._model, self._model.playhead
        tables = head.replay.after if head.replay and not head.resting else model.snapshot
        model.taken_over.emit()
        self._playback.rest_on(tables)
        self._playback.set_practising(practising)
