"""Moving about in a run's past. None of it changes the run."""

from PySide6.QtCore import QObject, QTimer

from mcviz.common.counts import parse_count
from mcviz.common.errors import InputError
from mcviz.engine.tables import Snapshot
from mcviz.gui.control.jobs import Job, Worker
from mcviz.gui.control.playback import Playback
from mcviz.gui.models.messages import Notice
from mcviz.gui.window_model import Model
from mcviz.runs.replay import Replay
from mcviz.runs.search import find_episode, why_never
from mcviz.tasks.base import Trait


class Navigation(QObject):
    def __init__(self, model: Model, playback: Playback) -> None:
        super().__init__(model)
        self._model, self._playback = model, playback
        self.job = Job(model)
        self._sweeper = QTimer(self, interval=35)
        self._sweeper.timeout.connect(lambda: self._sweep_to(self._milestone_beside(1)))
        # While the timeline is dragged, replaying the episode of each place passed would only cost frames.
        self._settler = QTimer(self, singleShot=True, interval=50)
        self._settler.timeout.connect(lambda: self.go_to(model.position, play=False))
        model.taken_over.connect(self.stop)

    @property
    def moving(self) -> bool:
        return self.job.running or self._sweeper.isActive() or self._settler.isActive()

    def stop(self) -> None:
        self.job.cancel()
        self._sweeper.stop()
        self._settler.stop()

    def go_to_typed(self, text: str) -> None:
        try:
            self.go_to(parse_count(text, "The episode"))
        except InputError as error:
            self._model.messages.complain(error)

    def go_to(self, episode: int, play: bool = True) -> None:
        """Replay exactly that episode."""
        self._model.taken_over.emit()
        history, near = self._model.run.history, self._nearest_to(episode - 1)

        def seek(worker: Worker) -> Replay:
            first = history.checkpoint_before(episode - 1).episodes
            return history.replay(
                episode, lambda done: worker.progress((done - first) / (episode - first)), near
            )

        self.job.start(seek, lambda replay: self._arrive(replay, play), label=f"Seeking episode {episode:,}")

    def scrub(self, episode: float) -> None:
        """Show the nearest checkpoint at once; its episode follows."""
        checkpoints = self._model.run.history.checkpoints[1:]
        if checkpoints:
            self._settle_on(
                min(checkpoints, key=lambda kept: max(kept.episodes / episode, episode / kept.episodes))
            )

    def nudge(self, milestones: int) -> None:
        if self._model.run.history.episodes:
            self._settle_on(self._milestone_beside(milestones))

    def latest(self) -> None:
        if self._model.run.history.episodes:
            self._settle_on(self._model.run.history.latest)

    def sweep(self) -> None:
        """Run the timeline from the first episode to the last."""
        if self._model.run.history.episodes:
            self._model.taken_over.emit()
            self._playback.set_practising(False)
            self._playback.load(None)
            self._sweeper.start()
            self._sweep_to(self._model.run.history.milestones[0])

    def find(self, trait: Trait, backwards: bool) -> None:
        model = self._model
        if reason := why_never(model.run.setup, trait):
            model.messages.tell(Notice(reason))
            return
        model.taken_over.emit()
        history, origin, state = model.run.history, model.position, model.viewpoint.selected
        near, span = self._nearest_to(origin), origin if backwards else history.episodes - origin

        def search(worker: Worker) -> int | None:
            def progress(episode: int) -> None:
                worker.progress(min(abs(episode - origin) / max(span, 1), 1))

            return find_episode(
                history, trait.bit, origin, backwards=backwards, state=state, progress=progress, near=near
            )

        def found(episode: int | None) -> None:
            if episode is None:
                model.messages.tell(
                    Notice(f"No such episode {'before' if backwards else 'after'} number {origin:,}.")
                )
            else:
                self.go_to(episode)

        self.job.start(search, found, label="Searching")

    def _milestone_beside(self, offset: int) -> Snapshot:
        milestones, position = self._model.run.history.milestones, self._model.position
        later = [point for point in milestones if point.episodes > position] or milestones[-1:]
        earlier = [point for point in reversed(milestones) if point.episodes < position] or milestones[:1]
        return (later if offset > 0 else earlier)[: abs(offset)][-1]

    def _sweep_to(self, snapshot: Snapshot) -> None:
        if snapshot is self._model.run.history.latest:
            self._settle_on(snapshot)
        self._playback.rest_on(snapshot)

    def _settle_on(self, snapshot: Snapshot) -> None:
        self._model.taken_over.emit()
        if self._model.playhead.playing:
            self._playback.stop()
        self._playback.rest_on(snapshot)
        self._settler.start()

    def _nearest_to(self, episodes: int) -> Snapshot | None:
        replay = self._model.playhead.replay
        known = [self._model.run.before_latest, *((replay.before, replay.after) if replay else ())]
        usable = [snapshot for snapshot in known if snapshot and snapshot.episodes <= episodes]
        return max(usable, key=lambda snapshot: snapshot.episodes, default=None)

    def _arrive(self, replay: Replay, play: bool) -> None:
        self._playback.rest_on(None)
        self._playback.set_practising(False)
        self._playback.load(replay, play=play)
