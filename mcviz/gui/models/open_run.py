"""The run in the window, and how it is being trained."""

from dataclasses import dataclass

from mcviz.engine.tables import Snapshot
from mcviz.gui.models.pace import Pace
from mcviz.runs.history import History
from mcviz.runs.setup import Setup
from mcviz.tasks.base import Source


@dataclass
class OpenRun:
    """Only ``Training`` changes it."""

    history: History
    before_latest: Snapshot | None = None
    """Lets the newest episode be replayed with no seek."""
    training: bool = False
    live: bool = False
    """Whether the panels follow the newest episode."""
    pace: Pace = Pace.SPEEDING_UP
    limit: int = 10**9
    setup_is_valid: bool = True
    """False while the form holds something impossible."""

    @property
    def setup(self) -> Setup:
        return self.history.setup

    @property
    def short_of_time(self) -> bool:
        """Gymnasium's Python shares the interpreter with the window, so at full speed less is drawn."""
        return self.live and self.pace is Pace.FULL_SPEED and self.setup.source is Source.GYMNASIUM
