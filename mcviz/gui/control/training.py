"""Training at a chosen pace, in a worker that emits snapshots."""

import time
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject

from mcviz.core.counts import MAX_EPISODES
from mcviz.core.history import History
from mcviz.core.replay import replay_next
from mcviz.core.tables import Snapshot
from mcviz.gui.control.jobs import Job, Worker
from mcviz.gui.control.navigation import Navigation
from mcviz.gui.control.playback import Playback
from mcviz.gui.model import Aspect, Model
from mcviz.gui.pace import FULL_SPEED, PACES, Pace

_DRAWING_SECONDS = 0.04
"""Gymnasium's Python would keep taking the interpreter from the window, so it waits while that draws."""


class Trained(NamedTuple):
    history: History
    before_latest: Snapshot
    """Lets the newest episode be replayed with no seek."""


def _train(history: History, limit: int, pace: Pace, worker: Worker) -> Trained:
    """Runs in the worker."""
    due, clock = float(history.episodes), time.monotonic()
    while True:
        worker.progress()
        now, rate = time.monotonic(), pace.rate(history.episodes)
        # Time lost to compiling or to a slow source is not made up for.
        due = min(due + rate * min(now - clock + 1e-9, 0.1), history.episodes + 1 + rate / 4, limit)
        clock = now
        if due < history.episodes + 1:
            time.sleep(0.005)
            continue
        for longer in history.continued(int(due) - 1):
            history = longer
            worker.progress()
            if worker.ready:
                break
        before, history = history.latest, history.trained(history.episodes + 1)
        if history.episodes == limit:
            return Trained(history, before)
        will_draw = worker.ready
        worker.report(Trained(history, before))
        if will_draw and history.setup.source == "gymnasium":
            time.sleep(_DRAWING_SECONDS)


class Training(QObject):
    """Pausing drops the worker and keeps the last snapshot shown: runs are exact, so nothing can be lost."""

    def __init__(self, model: Model, playback: Playback, navigation: Navigation) -> None:
        super().__init__(model)
        self._model, self._playback, self._navigation = model, playback, navigation
        self.job, self._warm_up_job = Job(model), Job(model)
        self._steps_due = 0
        self._by_hand = False
        playback.finished.connect(self._after_hand)
        model.taken_over.connect(self._yield_to_user)

    def warm_up(self) -> None:
        """Compile the method behind the window, before it is asked for."""
        setup = self._model.setup
        self._warm_up_job.start(lambda worker: History.begin(setup).trained(1))

    def start(self) -> None:
        model = self._model
        while model.limit <= model.history.episodes and model.limit < MAX_EPISODES:
            model.limit = min(10 * model.limit, MAX_EPISODES)
        model.training = True
        self._leave_the_past()
        self._carry_on()

    def pause(self) -> None:
        model = self._model
        was_live = model.live
        self.halt()
        if was_live:
            self._navigation.latest()
        else:
            self._playback.stop()

    def halt(self) -> None:
        self.job.cancel()
        self._steps_due = 0
        self._model.training = self._model.live = False
        self._model.announce(Aspect.STATUS)

    def toggle(self) -> None:
        self.pause() if self._model.training else self.start()

    def step(self) -> None:
        due = self._steps_due + 1
        self.halt()
        self._leave_the_past()
        self._steps_due = due
        self._train_hands(due)

    def follow(self) -> None:
        """Go back to the newest episode."""
        self.start() if self._model.training else self._navigation.latest()

    def set_pace(self, pace: int) -> None:
        self._model.pace = pace
        self._restart()

    def set_limit(self, limit: int) -> None:
        self._model.limit = limit
        self._restart()

    def _restart(self) -> None:
        self._model.announce(Aspect.STATUS | Aspect.TABLES)
        if self._model.training:
            self._leave_the_past()
            self._carry_on()

    def _leave_the_past(self) -> None:
        self._navigation.stop()
        self._playback.stop()
        self._model.practising = False
        if self._model.notice and self._model.notice.lasting:
            self._model.tell(None)

    def _carry_on(self) -> None:
        model, pace = self._model, PACES[self._model.pace]
        self._by_hand = pace.rate(model.history.episodes) == 0
        self._steps_due = 0
        model.live = not self._by_hand
        model.announce(Aspect.STATUS)
        if model.history.episodes >= model.limit:
            self.pause()
        elif self._by_hand:
            self._train_hands(1)
        else:
            self.job.rest_ms = 250 if model.short_of_time else 20
            task = partial(_train, model.history, model.limit, pace)
            self.job.start(task, self._reach_limit, partial=self._receive, failed=self._fail)

    def _train_hands(self, count: int) -> None:
        history = self._model.history
        task = partial(_train, history, history.episodes + count, PACES[FULL_SPEED])
        self.job.start(task, self._play_hand, failed=self._fail)

    def _receive(self, trained: Trained) -> None:
        model = self._model
        model.history, model.before_latest = trained
        if model.live:
            model.resting = model.history.latest
            if not model.playing:
                self._playback.load(replay_next(model.setup, trained.before_latest), play=True, brisk=True)
        model.announce(Aspect.TABLES)

    def _play_hand(self, trained: Trained) -> None:
        model = self._model
        self._steps_due = 0
        self._receive(trained)
        model.resting, model.practising = None, False
        brisk = model.training and PACES[model.pace].rate(MAX_EPISODES) > 0
        self._playback.load(replay_next(model.setup, trained.before_latest), play=True, brisk=brisk)

    def _reach_limit(self, trained: Trained) -> None:
        self._receive(trained)
        self.pause() if self._model.live else self.halt()

    def _after_hand(self) -> None:
        if self._model.training and self._by_hand:
            self._carry_on()

    def _yield_to_user(self) -> None:
        if self._by_hand or not self._model.training:
            self.halt()

    def _fail(self, error: object) -> None:
        self.halt()
        self._model.complain(error)
