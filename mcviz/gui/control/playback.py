"""Moving through the frames of one hand."""

from PySide6.QtCore import QObject, QTimer, QVariantAnimation, Signal

from mcviz.core.replay import Deal
from mcviz.core.storyboard import storyboard
from mcviz.gui.model import Aspect, Model

_DEAL_MS, _CARD_MS = 650, 320
_CARDS_DWELL_MS, _REMARK_DWELL_MS, _BRISK_DWELL_MS = 1100, 1900, 480


class Playback(QObject):
    finished = Signal()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self._brisk = self._hold = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._tick)
        self._animation = QVariantAnimation(self)
        self._animation.setStartValue(0.0)
        self._animation.setEndValue(1.0)
        self._animation.valueChanged.connect(self._move)

    def load(self, deal: Deal | None, *, play: bool = False, brisk: bool = False, start: int = 0) -> None:
        """Play a hand from a frame, or show how it ended. Brisk play keeps only the heart of the update."""
        model = self._model
        model.deal, model.frames = deal, storyboard(deal) if deal else []
        model.playing, self._brisk, self._hold = play and not self._hold, brisk, False
        self._show(start if play else len(model.frames) - 1, animate=play)

    def hold_next(self) -> None:
        """Deal the next hand, but leave the stepping to the presenter."""
        self._hold = True

    def toggle(self) -> None:
        model = self._model
        if model.frames:
            playing, at_end = model.playing, self.at_end
            self._take_over()
            model.playing, self._brisk = not playing, False
            restart = at_end and not playing
            self._show(0 if restart else model.frame_index, animate=restart)

    def step(self, frames: int) -> None:
        model = self._model
        if model.frames:
            self._take_over()
            index = min(max(model.frame_index + frames, 0), len(model.frames) - 1)
            self._show(index, animate=index == model.frame_index + 1)

    @property
    def at_end(self) -> bool:
        return self._model.frame_index >= len(self._model.frames) - 1

    def stop(self) -> None:
        self._model.playing = False
        self._show(self._model.frame_index, animate=False)

    def _take_over(self) -> None:
        model = self._model
        model.playing = False
        if model.replay:
            model.take_over()
            model.resting = None

    def _show(self, index: int, animate: bool) -> None:
        model = self._model
        self._timer.stop()
        self._animation.stop()
        model.frame_index, model.motion = max(index, 0), 1.0
        frame = model.frame
        if frame and animate and not frame.remark and not model.short_of_time:
            model.motion = 0.0
            self._animation.setDuration(_CARD_MS if index else _DEAL_MS)
            self._animation.start()
        if frame and model.playing:
            dwell = _BRISK_DWELL_MS if self._brisk else _REMARK_DWELL_MS if frame.remark else _CARDS_DWELL_MS
            self._timer.start(dwell + (0 if index else _DEAL_MS - _CARD_MS))
        model.set_look(Aspect.POINTER, lit=frame.state if frame else None)
        model.announce(Aspect.HAND | Aspect.STATUS | (Aspect.HAND if model.resting else Aspect.TABLES))

    def _move(self, progress: float) -> None:
        self._model.motion = progress
        self._model.announce(Aspect.MOTION)

    def _tick(self) -> None:
        model = self._model
        if self.at_end:
            self.stop()
            self.finished.emit()
            return
        index = model.frame_index + 1
        while self._brisk and index < len(model.frames) - 1:
            remark = model.frames[index].remark
            if remark is None or remark.role == "q" or remark.notable:
                break
            index += 1
        self._show(index, animate=True)
