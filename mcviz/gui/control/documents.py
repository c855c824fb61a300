"""Replacing, opening and saving the run, and opening tables. A run that is replaced goes on the shelf."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from mcviz.common.files import printable
from mcviz.gui.control.jobs import Job
from mcviz.gui.control.keeper import Keeper
from mcviz.gui.control.navigation import Navigation
from mcviz.gui.control.playback import Playback
from mcviz.gui.control.training import Training
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.models.messages import Notice
from mcviz.gui.settings import Settings
from mcviz.gui.window_model import FIRST_SETUP, Model
from mcviz.homework.graded_table import GradedTable
from mcviz.homework.grader import grade
from mcviz.homework.layout.choice import AmbiguousLayout
from mcviz.homework.report import Report
from mcviz.homework.submission import read_table
from mcviz.runs.history import History
from mcviz.runs.setup import Setup
from mcviz.runs.storage import shelf
from mcviz.runs.storage.runfile import is_run_file, load_history
from mcviz.tasks.views import MapMode, SurfaceMode

_RECENT_FILES = 8


class Documents(QObject):
    opened = Signal()
    """The user has opened a run or a table."""

    def __init__(
        self,
        model: Model,
        playback: Playback,
        navigation: Navigation,
        training: Training,
        settings: Settings,
    ) -> None:
        super().__init__(model)
        self._model, self._playback, self._navigation, self._training = model, playback, navigation, training
        self._settings = settings
        self.job = Job(model)
        self.keeper = Keeper(model)
        self.ask_layout: Callable[[AmbiguousLayout], None] = model.messages.complain
        self._report: Report | None = None
        self._table_file: str | None = None
        self._ambiguous_file = ""

    def change_setup(self, setup: Setup) -> None:
        self.adopt(History.begin(setup))

    def reset(self) -> None:
        self.change_setup(self._model.run.setup)

    def adopt(self, history: History, expendable: bool = False) -> None:
        """Make this the run. An expendable one, such as a lesson's, is shelved only if trained further."""
        model = self._model
        self.job.cancel()
        self._clear()
        if earlier := self.keeper.make_way_for(history, expendable):
            offer = ("Bring it back", lambda: self.adopt(earlier))
            model.messages.tell(
                Notice(
                    f"Your run of {earlier.episodes:,} episodes is under File > Earlier runs.", offer=offer
                )
            )
        self._training.take_up(history)
        model.viewpoint.turn_to(history.setup.task)
        if history.setup.start_state is not None:
            model.viewpoint.select(history.setup.start_state)
        self._navigation.latest()

    def present(self, subject: object, layout: str | None = None) -> None:
        if isinstance(subject, History):
            self.adopt(subject)
        elif isinstance(subject, Report):
            self.show_report(subject)
        elif isinstance(subject, str):
            self.open(subject, layout)
        else:
            self._offer_last_run()

    def open(self, path: str, layout: str | None = None) -> None:
        if not is_run_file(path):
            self.check(path, layout)
            return

        def opened(history: History) -> None:
            self._model.messages.tell(None)
            self.adopt(history)
            self.opened.emit()
            self._remember(path)

        self.job.start(lambda worker: load_history(path), opened)

    def save(self, path: str) -> None:
        history = self._model.run.history

        def saved(displaced: shelf.Displaced | None) -> None:
            self._remember(path)
            text = f"Saved {history.episodes:,} episodes as {Path(path).name}."
            if displaced:
                held = shelf.describe_run(displaced.history)
                text += f" The run that it held ({held}) is under File > Earlier runs."
            self._model.messages.tell(Notice(text))

        # Each save has a job of its own, since a later one must not silence an earlier one's failure.
        Job(self._model).start(lambda worker: shelf.save_run(history, path), saved)

    @property
    def table_files(self) -> list[str]:
        """The file of the table that is open, if there is one."""
        return [self._table_file] if self._table_file else []

    def check(self, path: str, layout: str | None = None, rules: str | None = None) -> None:
        """Grade a student's table and show it. The run stays as it is underneath."""

        def graded(report: Report) -> None:
            self._model.messages.tell(None)
            self.show_report(report)
            self._table_file = path
            self._remember(path)

        def failed(error: object) -> None:
            if isinstance(error, AmbiguousLayout):
                self._ambiguous_file = path
                self.ask_layout(error)
            else:
                self._model.messages.complain(error)

        self.job.start(lambda worker: grade(read_table(path, layout), rules), graded, failed=failed)

    def settle_layout(self, layout: str) -> None:
        self.check(self._ambiguous_file, layout)

    def reread(self, layout: str, rules: str) -> None:
        if self._table_file:
            self.check(self._table_file, layout or None, rules)
        elif self._report:
            self.show_report(grade(self._report.table, rules, self._report.gamma, self._report.runs))

    def show_report(self, report: Report) -> None:
        self._clear()
        self._report, self._model.visitor = report, GradedTable(report)
        self.opened.emit()
        viewpoint, task = self._model.viewpoint, self._model.subject.task
        viewpoint.turn_to(task)
        if report.wrong_cells:
            viewpoint.select(task.states.index(report.wrong_cells[0].state))
        viewpoint.set_surface(SurfaceMode.V)
        viewpoint.set_map(MapMode.POLICY if self._model.subject.controls else MapMode.VALUES)

    def close(self) -> None:
        """The table that is open, or else a recording."""
        if self._model.visitor:
            self.close_table()
        else:
            self.change_setup(FIRST_SETUP)

    def close_table(self) -> None:
        if self._model.visitor:
            self._clear()
            self._model.viewpoint.turn_to(self._model.run.setup.task)
            self._navigation.latest()

    def _offer_last_run(self) -> None:
        for path in shelf.shelved_runs()[:1]:
            offer = ("Open it", lambda path=path: self.open(str(path)))
            self._model.messages.tell(
                Notice(f"Last time: {shelf.shelf_label(path)}.", offer=offer, lasting=True)
            )

    def _clear(self) -> None:
        model = self._model
        self._training.halt()
        self._navigation.stop()
        model.visitor = self._report = self._table_file = None
        self._playback.rest_on(None)
        self._playback.set_practising(False)
        self._playback.load(None)
        model.announce(Aspect.LAYOUT | Aspect.STATUS)

    def _remember(self, path: str) -> None:
        full = Path(path).absolute()
        # Settings are JSON, which cannot hold a name that is not Unicode.
        if full not in shelf.shelved_runs() and printable(str(full)) == str(full):
            self._settings.recent = list(dict.fromkeys([str(full), *self._settings.recent]))[:_RECENT_FILES]
