"""The episode on show, and the moment of the run that the panels are at."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from mcviz.engine.recording import tables_after
from mcviz.engine.tables import Snapshot
from mcviz.runs.replay import Playthrough, Replay
from mcviz.teaching.figures.reel import Reel
from mcviz.teaching.storyboard import Frame


@dataclass
class Playhead:
    """Only ``Playback`` changes it."""

    shown: Playthrough | None = None
    frames: Sequence[Frame] = ()
    at: int = 0
    motion: float = 1.0
    playing: bool = False
    practising: bool = False
    resting: Snapshot | None = None
    """The tables to show, unless they follow the episode being replayed."""

    @property
    def reel(self) -> Reel:
        return Reel(self.shown, self.frames, self.at, self.motion, self.practising)

    @property
    def frame(self) -> Frame | None:
        return self.reel.frame

    @property
    def replay(self) -> Replay | None:
        return self.reel.replay

    @property
    def snapshot(self) -> Snapshot | None:
        if self.resting or not (self.replay and self.frame):
            return self.resting
        if self.reel.at_end:
            return self.replay.after
        # A recording's pictures show only their own numbers, and those are seen between the episodes.
        return self.replay.before if self.replay.actual else _partway(self.replay, self.frame.learned)


@lru_cache(maxsize=2)
def _partway(replay: Replay, learned: int) -> Snapshot:
    before = replay.before
    return (
        Snapshot(before.episodes, tables_after(before.tables, replay.events[:learned])) if learned else before
    )
