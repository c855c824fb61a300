"""Keeping runs under Earlier runs: those that are replaced, and the open one as it grows."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from mcviz.common.errors import InputError
from mcviz.gui.control.jobs import Job
from mcviz.gui.window_model import Model
from mcviz.runs.history import History
from mcviz.runs.storage import shelf

DRAFT_EVERY_MS = 10_000


class Keeper(QObject):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self.unshelved: list[History] = []
        """Replaced runs that are not yet safely on the disk."""
        self.draft: Path | None = None
        """Where the open run was last written, against a crash or a power cut."""
        self.aside: History | None = None
        """A recording that goes on growing while the window shows something else."""
        self._expendable: History | None = None
        self._drafted = model.run.history
        self._job = Job(model)
        self._timer = QTimer(self, interval=DRAFT_EVERY_MS)
        self._timer.timeout.connect(self._write_draft)
        self._timer.start()

    def make_way_for(self, history: History, expendable: bool) -> History | None:
        """Shelve the open run, and return it; unless it is not worth keeping."""
        earlier, draft = self._worth_keeping(), self._finished_draft()
        self.draft, self._drafted = None, history
        self._expendable = history if expendable else None
        if earlier and self._model.run.loop_is_busy:
            self.aside = earlier  # It is still growing, so it is shelved only on quitting.
        elif earlier:
            self.unshelved.append(earlier)
            # Each write has a job of its own, since a later one must not silence an earlier one's failure.
            Job(self._model).start(
                lambda worker: shelf.shelve(earlier, draft),
                lambda _: self.unshelved.remove(earlier),
                failed=lambda error: self._model.messages.complain(
                    f"{error} Your earlier run is under File > Earlier runs only until you quit."
                ),
            )
        return earlier

    @property
    def in_memory(self) -> list[History]:
        """The earlier runs that are not on the disk, newest first."""
        return [*([self.aside] if self.aside else []), *reversed(self.unshelved)]

    def shelve_everything(self) -> InputError | None:
        """On quitting. Returns why a run could not be kept, if one could not."""
        try:
            for history in reversed(self.in_memory):
                shelf.shelve(history)
            if present := self._worth_keeping():
                shelf.shelve(present, self._finished_draft())
        except InputError as error:
            return error
        return None

    def stop(self) -> None:
        self._timer.stop()

    def _worth_keeping(self) -> History | None:
        history = self._model.run.history
        return history if history.episodes and history is not self._expendable else None

    def _finished_draft(self) -> Path | None:
        self._job.wait()
        return self.draft

    def _write_draft(self) -> None:
        history = self._model.run.history
        # A growing recording is still in their process, and would be slow to write again and again.
        if history is self._drafted or self._job.running or self._model.run.loop_is_busy:
            return

        def write(worker: object) -> None:
            # The very same run may be there already, and is then no draft to be replaced.
            if not shelf.place_for(history).exists():
                self.draft = shelf.shelve(history, self.draft)
            self._drafted = history

        # A failure need not break into a lecture: it is reported when the run is replaced, or at quitting.
        self._job.start(write, failed=lambda error: None)
