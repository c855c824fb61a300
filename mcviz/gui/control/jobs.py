"""Work that runs in a QThread, so that the window never waits for it."""

import time
import traceback
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from mcviz.common.errors import Cancelled, InputError
from mcviz.gui.models.messages import Notice
from mcviz.gui.window_model import Model

Outcome = TypeVar("Outcome")

_QUIET_SECONDS = 0.3  # Quicker work shows no progress bar.


class Worker(QThread):
    """Runs one task, which is handed the worker to talk through."""

    reported = Signal(object, object)
    ended = Signal(object, object, object)

    def __init__(self, task: Callable[["Worker"], object], parent: QObject) -> None:
        super().__init__(parent)
        self._task = task
        self.ready = True
        """Whether the window has dealt with the last report. Only one is ever in flight."""
        self.share = 0.0
        self.began = time.monotonic()

    def run(self) -> None:
        try:
            self.ended.emit(self, self._task(self), None)
        except Cancelled:
            pass
        except InputError as error:
            self.ended.emit(self, None, error)
        except Exception as error:
            traceback.print_exc()
            self.ended.emit(self, None, f"That failed: {type(error).__name__}: {str(error)[:300]}")

    def progress(self, share: float = 0.0) -> None:
        """Tasks call this often; it is where they are stopped."""
        self.share = share
        if self.isInterruptionRequested():
            raise Cancelled

    def report(self, value: object) -> None:
        """Hand over a frozen partial result, unless the window is still busy with the last."""
        if self.ready:
            self.ready = False
            self.reported.emit(self, value)


class Job(QObject):
    """One kind of background work. A new request replaces the last, whose late answers are dropped."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self._worker: Worker | None = None
        self._busy: Notice | None = None
        self._done: Callable[..., object] | None = None
        self._partial: Callable[..., object] | None = None
        self._failed: Callable[[object], object] = model.messages.complain
        self._label = ""
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._show_progress)
        self.rest_ms = 16
        """The pause between one report and the next."""

    @property
    def running(self) -> bool:
        return self._worker is not None

    def start(
        self,
        task: Callable[[Worker], Outcome],
        done: Callable[[Outcome], object] | None = None,
        *,
        label: str = "",
        partial: Callable[[Outcome], object] | None = None,
        failed: Callable[[object], object] | None = None,
    ) -> None:
        """With a label, slow work shows its progress and can be cancelled."""
        self.cancel()
        self._done, self._partial, self._label = done, partial, label
        self._failed = failed or self._model.messages.complain
        self._worker = worker = Worker(task, self)
        worker.reported.connect(self._on_report)
        worker.ended.connect(self._on_end)
        worker.finished.connect(worker.deleteLater)
        worker.start()
        if label:
            self._ticker.start()

    def cancel(self) -> None:
        if self._worker:
            self._worker.requestInterruption()
        self._worker = None
        self._ticker.stop()
        if self._busy and self._model.messages.busy is self._busy:
            self._model.messages.show_progress(None)

    def wait(self) -> None:
        for worker in self.findChildren(Worker):
            worker.wait()

    def _on_report(self, worker: Worker, value: object) -> None:
        if worker is self._worker and self._partial:
            self._partial(value)
            QTimer.singleShot(self.rest_ms, worker, lambda: setattr(worker, "ready", True))

    def _on_end(self, worker: Worker, result: object, error: object) -> None:
        if worker is self._worker:
            self.cancel()
            if error is not None:
                self._failed(error)
            elif self._done:
                self._done(result)

    def _show_progress(self) -> None:
        if self._worker and time.monotonic() - self._worker.began > _QUIET_SECONDS:
            self._busy = Notice(self._label, False, ("Cancel", self.cancel), self._worker.share)
            self._model.messages.show_progress(self._busy)


def stop_all_jobs(model: Model) -> None:
    jobs = model.findChildren(Job)
    for job in jobs:
        job.cancel()
    for job in jobs:
        job.wait()
