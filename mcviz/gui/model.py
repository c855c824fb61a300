"""What the window shows. Controllers change it, and panels only draw it. GUI thread only."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Flag, auto
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from mcviz.core import solver
from mcviz.core.comparison import Comparison
from mcviz.core.estimates import Estimates, estimates_of, exact_estimates
from mcviz.core.exact import present_target, target_moves, target_of
from mcviz.core.files import printable
from mcviz.core.history import History
from mcviz.core.lessons import Scene
from mcviz.core.metrics import Score, scores
from mcviz.core.plots import Figure
from mcviz.core.replay import Deal, Replay
from mcviz.core.setup import Setup, make_setup
from mcviz.core.states import INDEX
from mcviz.core.storyboard import Frame
from mcviz.core.tables import Snapshot
from mcviz.grading import Report
from mcviz.gui.drawing.base import Look
from mcviz.gui.pace import FULL_SPEED
from mcviz.gui.theme import THEMES


class Aspect(Flag):
    """What has changed."""

    TABLES = auto()
    HAND = auto()
    MOTION = auto()
    SELECTION = auto()
    POINTER = auto()
    VIEW = auto()
    STATUS = auto()
    LAYOUT = auto()
    STUDY = auto()
    NOTICE = auto()


@dataclass(frozen=True)
class View:
    surface: str = "v"
    map: str = "policy"
    comparison: str = "curves"
    wireframe: bool = False
    low_sums: bool = False
    answers_hidden: bool = False

    @property
    def lowest_sum(self) -> int:
        return 4 if self.low_sums else 12


class Notice(NamedTuple):
    text: str
    error: bool = False
    offer: tuple[str, Callable[[], object]] | None = None
    """A button's label, and what it does."""
    progress: float | None = None
    lasting: bool = False
    """Stays until it is dismissed or training starts."""


class Model(QObject):
    changed = Signal(object)
    taken_over = Signal()
    """The user has left the live run to look at something."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History.begin(make_setup("exploring-starts"))
        self.before_latest: Snapshot | None = None
        self.report: Report | None = None
        """An imported table, which is shown in place of the run."""
        self._resting: Snapshot | None = None
        self.live = False
        self.training = False
        self.pace = 0
        self.limit = 10**9
        self.setup_is_valid = True

        self.deal: Deal | None = None
        self.frames: list[Frame] = []
        self.frame_index = 0
        self.motion = 1.0
        self.playing = False
        self.practising = False

        self.look = Look(THEMES["light"], selected=INDEX[16, 10, 0])
        self.view = View()
        self.page = "learn"
        self.only: tuple[str, ...] = ()
        """The panels to show alone; none for the whole layout."""
        self.presenting = False

        self.figure_name = "5.1"
        self.figure_seed = 0
        self.figure: Figure | None = None
        self.comparison: Comparison | None = None
        self.scene: Scene | None = None
        self.revealed = False
        self.notice: Notice | None = None
        self.busy: Notice | None = None

        self._pending = Aspect(0)
        self._scores: dict[Snapshot, Score] = {}

    def announce(self, aspects: Aspect) -> None:
        """Panels hear of it on the next turn of the event loop, once for any number of changes."""
        if not self._pending:
            QTimer.singleShot(0, self, self.flush)
        self._pending |= aspects

    def flush(self) -> None:
        aspects, self._pending = self._pending, Aspect(0)
        if aspects:
            self.changed.emit(aspects)

    def set_view(self, **changes: Any) -> None:
        self.view = replace(self.view, **changes)
        self.announce(Aspect.VIEW)

    def set_look(self, aspect: Aspect, **changes: Any) -> None:
        if (look := replace(self.look, **changes)) != self.look:
            self.look = look
            self.announce(aspect)

    def show_page(self, page: str, only: tuple[str, ...] = ()) -> None:
        self.page, self.only = page, only
        self.announce(Aspect.LAYOUT | Aspect.STATUS)

    def leave_lesson(self) -> None:
        if self.scene:
            self.scene = None
            self.set_view(answers_hidden=False)

    def tell(self, notice: Notice | None) -> None:
        self.notice = notice
        self.announce(Aspect.NOTICE)

    def complain(self, error: object) -> None:
        self.tell(Notice(printable(str(error)), error=True))

    def take_over(self) -> None:
        self.taken_over.emit()
        self.live = False
        self.announce(Aspect.STATUS)

    def has_run(self) -> bool:
        return self.history.episodes > 0 and not self.report

    @property
    def resting(self) -> Snapshot | None:
        """The tables to show, unless they follow the hand being replayed. Setting it redraws the panels."""
        return self._resting

    @resting.setter
    def resting(self, snapshot: Snapshot | None) -> None:
        self._resting = snapshot
        self.announce(Aspect.TABLES)

    @property
    def setup(self) -> Setup:
        return self.history.setup

    @property
    def short_of_time(self) -> bool:
        """Gymnasium's Python shares the interpreter with the window, so at full speed less is drawn."""
        return self.live and self.pace == FULL_SPEED and self.setup.source == "gymnasium"

    @property
    def rules(self) -> str:
        return self.report.rules if self.report else self.setup.rules

    @property
    def controls(self) -> bool:
        """Whether the policy shown was chosen from the values, and so can be right or wrong."""
        return self.report.kind != "v" if self.report else self.setup.kind.controls

    @property
    def frame(self) -> Frame | None:
        return self.frames[self.frame_index] if self.frames else None

    @property
    def replay(self) -> Replay | None:
        return self.deal if isinstance(self.deal, Replay) else None

    @property
    def snapshot(self) -> Snapshot:
        return self.resting or (self.frame and self.frame.snapshot) or self.history.latest

    @property
    def position(self) -> int:
        """The episode that the timeline is at."""
        return self.replay.episode if self.replay and not self.resting else self.snapshot.episodes

    @property
    def selected(self) -> int:
        assert self.look.selected is not None
        return self.look.selected

    @property
    def estimates(self) -> Estimates:
        return self.report.table.estimates if self.report else _estimates(self.setup, self.snapshot)

    @property
    def exact(self) -> Estimates | None:
        if self.view.answers_hidden:
            return None
        if not self.report:
            return exact_estimates(target_of(self.setup))
        # A table's values are held against the target that fits them, and its policy against the optimal one.
        optimal, fit = solver.best(self.report.rules, self.report.gamma), self.report.best_fit
        return replace(exact_estimates(fit.solution if fit else optimal), policy=optimal.policy)

    @property
    def exact_now(self) -> Estimates | None:
        """While epsilon decays, the exact values for the present one; ``exact`` is then their limit."""
        if self.view.answers_hidden or self.report or not target_moves(self.setup):
            return None
        return exact_estimates(present_target(self.setup, self.snapshot.episodes))

    @property
    def score(self) -> Score:
        return _score(self.setup, self.snapshot)

    @property
    def curve(self) -> list[Score]:
        points = self.history.milestones
        missing = [point for point in points if point not in self._scores]
        known = self._scores | dict(zip(missing, scores(self.setup, missing), strict=True))
        self._scores = {point: known[point] for point in points}
        return list(self._scores.values())

    @property
    def caption(self) -> str:
        if self.report:
            return f"{self.report.table.name}, {self.report.rules} rules."
        return f"{self.setup.describe()}; after {self.snapshot.episodes:,} episodes."

    @property
    def hand_caption(self) -> str:
        return f"{self.setup.describe()}; episode {self.replay.episode:,}." if self.replay else self.caption


# Several panels ask for these at every refresh.
_estimates = lru_cache(maxsize=2)(lambda setup, snapshot: estimates_of(setup, snapshot.tables))
_score = lru_cache(maxsize=2)(lambda setup, snapshot: scores(setup, [snapshot])[0])
