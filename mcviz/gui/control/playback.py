"""Moving through the frames of one episode."""

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal

from mcviz.engine.tables import Snapshot
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.window_model import Model
from mcviz.runs.replay import Playthrough
from mcviz.teaching.storyboard import Frame, storyboard

_OPENING_MS, _MOVE_MS = 650, 320
_MOMENT_DWELL_MS, _REMARK_DWELL_MS, _BRISK_DWELL_MS = 1100, 1900, 480
_BRISK_FRAMES = 30
"""In brisk play, an episode of more frames takes no longer than one of this many."""


class Playback(QObject):
    finished = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model, self._head = model, model.playhead
        self._brisk = self._hold = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._tick)
        self._animation = QVariantAnimation(self)
        self._animation.setStartValue(0.0)
        self._animation.setEndValue(1.0)
        self._animation.valueChanged.connect(self._move)

    def load(
        self, shown: Playthrough | None, *, play: bool = False, brisk: bool = False, start: int = 0
    ) -> None:
        """Play an episode from a frame, or show how it ended. Brisk play keeps just the update's heart."""
        head = self._head
        head.shown, head.frames = shown, storyboard(shown) if shown else []
        head.playing, self._brisk, self._hold = play and not self._hold, brisk, False
        self._show(start if play else len(head.frames) - 1, animate=play)

    def rest_on(self, snapshot: Snapshot | None) -> None:
        """Show these tables; or with None, those of the episode being replayed."""
        self._head.resting = snapshot
        self._model.announce(Aspect.TABLES)

    def set_practising(self, practising: bool) -> None:
        self._head.practising = practising
        self._model.announce(Aspect.EPISODE | Aspect.STATUS)

    def hold_next(self) -> None:
        """Open the next episode, but leave the stepping to the presenter."""
        self._hold = True

    def toggle(self) -> None:
        head = self._head
        if head.frames:
            playing, at_end = head.playing, self.at_end
            self._take_over()
            head.playing, self._brisk = not playing, False
            restart = at_end and not playing
            self._show(0 if restart else head.at, animate=restart)

    def step(self, frames: int) -> None:
        head = self._head
        if head.frames:
            self._take_over()
            index = min(max(head.at + frames, 0), len(head.frames) - 1)
            self._show(index, animate=index == head.at + 1)

    @property
    def at_end(self) -> bool:
        return self._head.reel.at_end

    def stop(self) -> None:
        self._head.playing = False
        self._show(self._head.at, animate=False)

    def _take_over(self) -> None:
        self._head.playing = False
        if self._head.replay:
            self._model.taken_over.emit()
            self.rest_on(None)

    def _show(self, index: int, animate: bool) -> None:
        model, head = self._model, self._head
        self._timer.stop()
        self._animation.stop()
        head.at, head.motion = max(index, 0), 1.0
        frame = head.frame
        if frame and animate and not frame.remark and not model.run.short_of_time:
            head.motion = 0.0
            self._animation.setDuration(_MOVE_MS if index else _OPENING_MS)
            self._animation.start()
        if frame and head.playing:
            self._timer.start(self._dwell(frame) + (0 if index else _OPENING_MS - _MOVE_MS))
        model.viewpoint.light(frame.state if frame else None, frame.action if frame else None)
        model.announce(Aspect.EPISODE | Aspect.STATUS)
        if not head.resting:
            model.announce(Aspect.TABLES)

    def _dwell(self, frame: Frame) -> int:
        if self._brisk:
            return round(_BRISK_DWELL_MS * min(1, _BRISK_FRAMES / len(self._head.frames)))
        return _REMARK_DWELL_MS if frame.remark else _MOMENT_DWELL_MS

    def _move(self, progress: float) -> None:
        self._head.motion = progress
        self._model.announce(Aspect.MOTION)

    def _tick(self) -> None:
        head = self._head
        if self.at_end:
            self.stop()
            self.finished.emit()
            return
        index = head.at + 1
        while self._brisk and head.replay and index < len(head.frames) - 1:
            remark = head.frames[index].remark
            if remark is None or remark.event.act is head.replay.main_act or remark.notable:
                break
            index += 1
        self._show(index, animate=True)
