"""The small models together, with the signal that tells the panels of a change. GUI thread only."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from mcviz.engine.tables import Snapshot
from mcviz.gui.models.arrangement import Arrangement
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.models.bookmark import Bookmark
from mcviz.gui.models.messages import Messages
from mcviz.gui.models.open_run import OpenRun
from mcviz.gui.models.playhead import Playhead
from mcviz.gui.models.results import Results
from mcviz.gui.models.viewpoint import Viewpoint
from mcviz.runs.history import History
from mcviz.runs.validation import make_setup
from mcviz.teaching.learning_run import LearningRun
from mcviz.teaching.own_loop import run_as_subject
from mcviz.teaching.subject import Subject

FIRST_SETUP = make_setup("exploring-starts")


class Model(QObject):
    changed = Signal(object)
    taken_over = Signal()
    """The user has left the live run to look at something."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pending = Aspect(0)
        self.run = OpenRun(History.begin(FIRST_SETUP))
        self.playhead = Playhead()
        self.viewpoint = Viewpoint(self.announce, self.run.setup.task)
        self.layout = Arrangement(self.announce)
        self.results = Results()
        self.lesson = Bookmark()
        self.messages = Messages(self.announce)
        self.visitor: Subject | None = None
        """Something opened in the run's place, such as a student's table. Only ``Documents`` changes it."""

    def announce(self, aspects: Aspect) -> None:
        """Panels hear of it on the next turn of the event loop, once for any number of changes."""
        if not self._pending:
            QTimer.singleShot(0, self, self.flush)
        self._pending |= aspects

    def flush(self) -> None:
        aspects, self._pending = self._pending, Aspect(0)
        if aspects:
            self.changed.emit(aspects)

    @property
    def snapshot(self) -> Snapshot:
        return self.playhead.snapshot or self.run.history.latest

    @property
    def position(self) -> int:
        """The episode that the timeline is at."""
        replay = self.playhead.replay
        return replay.episode if replay and not self.playhead.resting else self.snapshot.episodes

    @property
    def learning(self) -> LearningRun:
        """The run, as it stands on the timeline."""
        return run_as_subject(self.run.history, self.snapshot, self.position, self.viewpoint.answers_hidden)

    @property
    def subject(self) -> Subject:
        if self.visitor:
            return replace(self.visitor, answers_hidden=self.viewpoint.answers_hidden)
        return self.learning

    def has_past(self) -> bool:
        """Whether the subject has episodes to go back to."""
        return self.subject.learns_by is not None and not self.subject.untrained
