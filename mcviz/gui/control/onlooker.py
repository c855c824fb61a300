"""Following someone's own loop, which runs in another process."""

import time

from PySide6.QtCore import QObject, QTimer

from mcviz.common.parallel import process_pool
from mcviz.gui.control.documents import Documents
from mcviz.gui.control.jobs import Job, Worker
from mcviz.gui.control.training import Training
from mcviz.gui.window_model import Model
from mcviz.homework.watched.evidence import LoopEvidence
from mcviz.homework.watched.relay import Feed
from mcviz.homework.watched.standard import setup_for
from mcviz.runs.recorded.assessment import Assessment
from mcviz.runs.recorded.own_history import OwnHistory, own_history
from mcviz.runs.recorded.own_setup import OwnSetup
from mcviz.runs.recorded.verdict import Verdict
from mcviz.tasks.views import View

_NOT_YET_CHECKED = Assessment(Verdict(None, "Checking its first hands…"))


class Onlooker(QObject):
    """The pictures follow the feed, and the check catches up in a worker."""

    def __init__(self, model: Model, documents: Documents, training: Training) -> None:
        super().__init__(model)
        self._model, self._documents, self._training = model, documents, training
        self.job = Job(model)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_news)
        self._checked: tuple[LoopEvidence, OwnSetup, Assessment] | None = None
        self._history: OwnHistory | None = None
        self._shown: tuple[object, object] = (None, None)

    def begin(self, feed: Feed) -> None:
        self._feed = feed
        self._history = self._history_of(feed.evidence)
        self._documents.adopt(self._history)
        self._training.follow_loop()
        self._model.viewpoint.set_view(View(wireframe=True))
        self.job.start(self._keep_checking, failed=self._fail)
        self._timer.start()

    def catch_up(self) -> None:
        if self._timer.isActive():
            self._show_news()

    def stop(self) -> None:
        self._timer.stop()

    def _keep_checking(self, worker: Worker) -> None:
        """Runs in the worker. Its slow Python has a process of its own, or the window would stutter."""
        from mcviz.homework.watched.auditor import Auditor  # It loads Gymnasium.

        with process_pool(1) as pool:
            auditor = Auditor(self._feed.brief, pool)
            while True:
                worker.progress()
                evidence = self._feed.evidence
                if self._checked is None or evidence is not self._checked[0]:
                    self._checked = evidence, *auditor.review(evidence)
                time.sleep(0.05)

    def _fail(self, error: object) -> None:
        evidence = self._feed.evidence
        verdict = Verdict(None, f"mcviz itself failed to check it. {error}")
        self._checked = evidence, setup_for(self._feed.brief, evidence, None), Assessment(verdict)

    def _history_of(self, evidence: LoopEvidence) -> OwnHistory:
        setup, assessment = setup_for(self._feed.brief, evidence, None), _NOT_YET_CHECKED
        if self._checked and self._checked[1].has_q == setup.has_q:
            _, setup, assessment = self._checked
        return own_history(setup, evidence.tape, assessment, self._history)

    def _show_news(self) -> None:
        checked, evidence, run = self._checked, self._feed.evidence, self._model.run
        is_on_show = run.setup.is_recorded and run.setup.seed == self._feed.brief.assignment.setup.seed
        has_come_back = is_on_show and run.history is not self._history
        if evidence is self._shown[0] and checked is self._shown[1] and not has_come_back:
            return
        self._shown, self._history = (evidence, checked), self._history_of(evidence)
        is_checked = not self.job.running or (checked is not None and checked[0] is evidence)
        if is_on_show:
            self._documents.keeper.aside = None
            self._training.receive_recording(self._history, is_busy=not (evidence.is_over and is_checked))
        elif self._history.episodes:  # Something else has taken the window.
            self._documents.keeper.aside = self._history
