"""Replacing, opening and saving the run, and opening tables. A run that is replaced goes on the shelf."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcviz.core import shelf
from mcviz.core.files import printable
from mcviz.core.history import History
from mcviz.core.runfile import is_run_file, load_history
from mcviz.core.setup import Setup
from mcviz.core.states import INDEX
from mcviz.grading import AmbiguousLayout, Report, grade, read_table
from mcviz.gui.control.jobs import Job
from mcviz.gui.control.keeper import Keeper
from mcviz.gui.control.navigation import Navigation
from mcviz.gui.control.playback import Playback
from mcviz.gui.control.training import Training
from mcviz.gui.model import Aspect, Model, Notice
from mcviz.gui.settings import Settings

_RECENT_FILES = 8


class Documents:
    def __init__(
        self,
        model: Model,
        playback: Playback,
        navigation: Navigation,
        training: Training,
        settings: Settings,
    ) -> None:
        self._model, self._playback, self._navigation, self._training = model, playback, navigation, training
        self._settings = settings
        self.job = Job(model)
        self.keeper = Keeper(model)
        self.ask_layout: Callable[[AmbiguousLayout], None] = model.complain
        self._table_source: Any = None

    def change_setup(self, setup: Setup) -> None:
        self.adopt(History.begin(setup))

    def reset(self) -> None:
        self.change_setup(self._model.setup)

    def adopt(self, history: History, expendable: bool = False) -> None:
        """Make this the run. An expendable one, such as a lesson's, is shelved only if trained further."""
        model = self._model
        self.job.cancel()
        self._clear()
        if earlier := self.keeper.make_way_for(history, expendable):
            offer = ("Bring it back", lambda: self.adopt(earlier))
            model.tell(
                Notice(
                    f"Your run of {earlier.episodes:,} episodes is under File > Earlier runs.", offer=offer
                )
            )
        model.history, model.before_latest, model.setup_is_valid = history, None, True
        model.limit = max(model.limit, history.episodes)
        if start := history.setup.start_state:
            model.set_look(Aspect.SELECTION, selected=INDEX[start])
        self._navigation.latest()
        self._training.warm_up()

    def present(self, subject: object) -> None:
        """What the window was started on."""
        if isinstance(subject, History):
            self.adopt(subject)
        elif isinstance(subject, Report):
            self.show_report(subject)
        elif isinstance(subject, str):
            self.open(subject)
        else:
            self._offer_last_run()

    def open(self, path: str) -> None:
        if not is_run_file(path):
            self.check(path)
            return

        def opened(history: History) -> None:
            self._model.tell(None)
            self.adopt(history)
            self._model.leave_lesson()
            self._model.show_page("learn")
            self._remember(path)

        self.job.start(lambda worker: load_history(path), opened)

    def save(self, path: str) -> None:
        history = self._model.history

        def saved(displaced: shelf.Displaced | None) -> None:
            self._remember(path)
            text = f"Saved {history.episodes:,} episodes as {Path(path).name}."
            if displaced:
                held = shelf.describe_run(displaced.history)
                text += f" The run that it held ({held}) is under File > Earlier runs."
            self._model.tell(Notice(text))

        # Each save has a job of its own, since a later one must not silence an earlier one's failure.
        Job(self._model).start(lambda worker: shelf.save_run(history, path), saved)

    @property
    def table_files(self) -> list[str]:
        """The file of the table that is open, if there is one."""
        return [self._table_source] if isinstance(self._table_source, str) else []

    def check(self, source: Any, layout: str | None = None, rules: str = "sab") -> None:
        """Grade a student's table and show it. The run stays as it is underneath."""

        def graded(report: Report) -> None:
            self._model.tell(None)
            self.show_report(report)
            self._table_source = source
            if isinstance(source, str):
                self._remember(source)

        def failed(error: object) -> None:
            self._ambiguous_source = source
            self.ask_layout(error) if isinstance(error, AmbiguousLayout) else self._model.complain(error)

        self.job.start(lambda worker: grade(read_table(source, layout), rules), graded, failed=failed)

    def settle_layout(self, layout: str) -> None:
        self.check(self._ambiguous_source, layout)

    def reread(self, layout: str, rules: str) -> None:
        report = self._model.report
        if report and self._table_source is None:
            self.show_report(grade(report.table, rules, report.gamma))
        elif report:
            self.check(self._table_source, layout or None, rules)

    def show_report(self, report: Report) -> None:
        self._clear()
        self._model.report = report
        self._model.leave_lesson()
        self._model.show_page("learn")
        if report.wrong_cells:
            self._model.set_look(Aspect.SELECTION, selected=INDEX[report.wrong_cells[0].state])
        self._model.set_view(map="values" if report.kind == "v" else "policy", surface="v")

    def close_table(self) -> None:
        if self._model.report:
            self._clear()
            self._navigation.latest()

    def _offer_last_run(self) -> None:
        for path in shelf.shelved_runs()[:1]:
            offer = ("Open it", lambda path=path: self.open(str(path)))
            self._model.tell(Notice(f"Last time: {shelf.label_of(path)}.", offer=offer, lasting=True))

    def _clear(self) -> None:
        model = self._model
        self._training.halt()
        self._navigation.stop()
        model.report, model.resting, model.practising = None, None, False
        self._table_source = None
        self._playback.load(None)
        model.announce(Aspect.LAYOUT | Aspect.STATUS)

    def _remember(self, path: str) -> None:
        full = Path(path).absolute()
        # Settings are JSON, which cannot hold a name that is not Unicode.
        if full not in shelf.shelved_runs() and printable(str(full)) == str(full):
            self._settings.recent = list(dict.fromkeys([str(full), *self._settings.recent]))[:_RECENT_FILES]
