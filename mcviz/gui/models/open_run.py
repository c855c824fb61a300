"""The run in the window, and how it is being trained."""

from dataclasses import dataclass

from mcviz.common.plots import decades_to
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
    loop_is_busy: bool = False
    """Whether it is a recording that is still growing, or being checked."""

    @property
    def setup(self) -> Setup:
        return self.history.setup

    @property
    def can_train(self) -> bool:
        return self.setup_is_valid and not self.setup.is_recorded

    @property
    def horizon(self) -> float:
        """Where the timeline ends."""
        episodes = max(self.history.episodes, 10)
        return decades_to(episodes)[1] if self.setup.is_recorded else max(self.limit, episodes)

    @property
    def short_of_time(self) -> bool:
        """Gymnasium's Python shares the interpreter with the window, so at full speed less is drawn."""
        is_hurrying = self.training and self.live and self.pace is Pace.FULL_SPEED
        return is_hurrying and self.setup.source is Source.GYMNASIUM
