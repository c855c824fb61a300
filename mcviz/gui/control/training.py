"""Training at a chosen pace, in a worker that emits snapshots."""

import time
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject

from mcviz.common.counts import MAX_EPISODES
from mcviz.engine.tables import Snapshot
from mcviz.gui.control.jobs import Job, Worker
from mcviz.gui.control.navigation import Navigation
from mcviz.gui.control.playback import Playback
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.models.pace import Pace
from mcviz.gui.window_model import Model
from mcviz.runs.history import History
from mcviz.runs.recorded.own_history import OwnHistory
from mcviz.runs.replay import replay_next
from mcviz.tasks.base import Source

_DRAWING_SECONDS = 0.04
"""Gymnasium's Python would keep taking the interpreter from the window, so it waits while that draws."""


class Headway(NamedTuple):
    history: History
    before_latest: Snapshot
    """Lets the newest episode be replayed with no seek."""


def _train(history: History, limit: int, pace: Pace, worker: Worker) -> Headway:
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
            return Headway(history, before)
        will_draw = worker.ready
        worker.report(Headway(history, before))
        if will_draw and history.setup.source is Source.GYMNASIUM:
            time.sleep(_DRAWING_SECONDS)


class Training(QObject):
    """Pausing drops the worker and keeps the last snapshot shown: runs are exact, so nothing can be lost."""

    def __init__(self, model: Model, playback: Playback, navigation: Navigation) -> None:
        super().__init__(model)
        self._model, self._playback, self._navigation = model, playback, navigation
        self._run = model.run
        self.job, self._warm_up_job = Job(model), Job(model)
        self._steps_due = 0
        self._one_by_one = False
        playback.finished.connect(self._after_replay)
        model.taken_over.connect(self._yield_to_user)

    def take_up(self, history: History) -> None:
        """Make this the run."""
        run = self._run
        run.history, run.before_latest, run.setup_is_valid = history, None, True
        run.limit, run.loop_is_busy = max(run.limit, history.episodes), False
        self.warm_up()

    def follow_loop(self) -> None:
        """Keep to the newest episode of a recording as it grows."""
        self._leave_the_past()
        self._run.live = self._run.loop_is_busy = True
        self._model.announce(Aspect.STATUS)

    def receive_recording(self, history: OwnHistory, is_busy: bool) -> None:
        run, model = self._run, self._model
        run.history, run.loop_is_busy = history, is_busy
        model.announce(Aspect.TABLES | Aspect.STATUS)
        if not (run.live and history.episodes):
            return
        self._playback.rest_on(history.latest if is_busy else None)
        if not is_busy:
            self._playback.load(history.replay(history.episodes))
        elif not model.playhead.playing:
            newest = len(history.assessment.grades) or history.episodes  # A checked one has more to show.
            self._playback.load(history.replay(newest), play=True, brisk=True)

    def set_validity(self, setup_is_valid: bool) -> None:
        self._run.setup_is_valid = setup_is_valid
        self._model.announce(Aspect.STATUS)

    def warm_up(self) -> None:
        """Compile the method behind the window, before it is asked for."""
        setup = self._run.setup
        if not setup.is_recorded:
            self._warm_up_job.start(lambda worker: History.begin(setup).trained(1))

    def start(self) -> None:
        while self._run.limit <= self._run.history.episodes and self._run.limit < MAX_EPISODES:
            self._run.limit = min(10 * self._run.limit, MAX_EPISODES)
        self._run.training = True
        self._leave_the_past()
        self._carry_on()

    def pause(self) -> None:
        was_live = self._run.live
        self.halt()
        if was_live:
            self._navigation.latest()
        else:
            self._playback.stop()

    def halt(self) -> None:
        self.job.cancel()
        self._steps_due = 0
        self._run.training = self._run.live = False
        self._model.announce(Aspect.STATUS)

    def toggle(self) -> None:
        if self._run.training:
            self.pause()
        else:
            self.start()

    def step(self) -> None:
        due = self._steps_due + 1
        self.halt()
        self._leave_the_past()
        self._steps_due = due
        self._train_some(due)

    def follow(self) -> None:
        """Go back to the newest episode."""
        if self._run.training:
            self.start()
        elif self._run.loop_is_busy:
            self.follow_loop()
            self._playback.rest_on(self._run.history.latest)
        else:
            self._navigation.latest()

    def set_pace(self, pace: Pace) -> None:
        self._run.pace = pace
        self._restart()

    def set_limit(self, limit: int) -> None:
        self._run.limit = limit
        self._restart()

    def _restart(self) -> None:
        self._model.announce(Aspect.STATUS | Aspect.TABLES)
        if self._run.training:
            self._leave_the_past()
            self._carry_on()

    def _leave_the_past(self) -> None:
        self._navigation.stop()
        self._playback.stop()
        self._playback.set_practising(False)
        if self._model.messages.notice and self._model.messages.notice.lasting:
            self._model.messages.tell(None)

    def _carry_on(self) -> None:
        model, pace = self._model, self._run.pace
        self._one_by_one = pace.rate(self._run.history.episodes) == 0
        self._steps_due = 0
        self._run.live = not self._one_by_one
        model.announce(Aspect.STATUS)
        if self._run.history.episodes >= self._run.limit:
            self.pause()
        elif self._one_by_one:
            self._train_some(1)
        else:
            self.job.rest_ms = 250 if self._run.short_of_time else 20
            task = partial(_train, self._run.history, self._run.limit, pace)
            self.job.start(task, self._reach_limit, partial=self._receive, failed=self._fail)

    def _train_some(self, count: int) -> None:
        history = self._run.history
        task = partial(_train, history, history.episodes + count, Pace.FULL_SPEED)
        self.job.start(task, self._play_newest, failed=self._fail)

    def _receive(self, trained: Headway) -> None:
        model = self._model
        self._run.history, self._run.before_latest = trained
        if self._run.live:
            self._playback.rest_on(self._run.history.latest)
            if not model.playhead.playing:
                self._playback.load(
                    replay_next(self._run.setup, trained.before_latest), play=True, brisk=True
                )
        model.announce(Aspect.TABLES)

    def _play_newest(self, trained: Headway) -> None:
        self._steps_due = 0
        self._receive(trained)
        self._playback.rest_on(None)
        self._playback.set_practising(False)
        brisk = self._run.training and self._run.pace.rate(MAX_EPISODES) > 0
        self._playback.load(replay_next(self._run.setup, trained.before_latest), play=True, brisk=brisk)

    def _reach_limit(self, trained: Headway) -> None:
        self._receive(trained)
        if self._run.live:
            self.pause()
        else:
            self.halt()

    def _after_replay(self) -> None:
        if self._run.training and self._one_by_one:
            self._carry_on()

    def _yield_to_user(self) -> None:
        if self._one_by_one or not self._run.training:
            self.halt()
        self._run.live = False
        self._model.announce(Aspect.STATUS)

    def _fail(self, error: object) -> None:
        self.halt()
        self._model.messages.complain(error)
