"""The model and its controllers, with the requests that involve more than one of them."""

from dataclasses import replace

from PySide6.QtCore import QObject

from mcviz.gui.control.class_play import ClassPlay
from mcviz.gui.control.documents import Documents
from mcviz.gui.control.navigation import Navigation
from mcviz.gui.control.onlooker import Onlooker
from mcviz.gui.control.playback import Playback
from mcviz.gui.control.studies import Studies
from mcviz.gui.control.training import Training
from mcviz.gui.control.tutor import Tutor
from mcviz.gui.models.arrangement import Page
from mcviz.gui.models.pace import Pace
from mcviz.gui.models.viewpoint import ComparisonMode
from mcviz.gui.settings import load_settings
from mcviz.gui.window_model import Model
from mcviz.homework.watched.relay import Feed
from mcviz.runs.search import ANY_TASKS_TRAITS, traits_in
from mcviz.tasks.base import Trait
from mcviz.teaching.book import FIGURES
from mcviz.teaching.subject import PanelName


class Session:
    def __init__(self, parent: QObject) -> None:
        self.settings = load_settings()
        self.model = model = Model(parent)
        self.playback = Playback(model)
        self.navigation = Navigation(model, self.playback)
        self.training = Training(model, self.playback, self.navigation)
        self.class_play = ClassPlay(model, self.playback)
        self.documents = Documents(model, self.playback, self.navigation, self.training, self.settings)
        self.onlooker = Onlooker(model, self.documents, self.training)
        self.studies = Studies(model)
        self.tutor = Tutor(model, self.documents, self.navigation, self.studies)
        self._sought = ANY_TASKS_TRAITS[0]

    def present(self, subject: object, layout: str | None = None) -> None:
        """What the window was started on."""
        if isinstance(subject, Feed):
            self.onlooker.begin(subject)
        else:
            self.documents.present(subject, layout)

    def train_or_pause(self) -> None:
        self.documents.close_table()
        self._show_learning()
        self.training.toggle()

    def toggle_full_speed(self) -> None:
        run = self.model.run
        self.training.set_pace(Pace.SPEEDING_UP if run.pace is Pace.FULL_SPEED else Pace.FULL_SPEED)
        if run.pace is Pace.FULL_SPEED and not run.training:
            self.train_or_pause()

    def step(self) -> None:
        self._show_learning()
        if not self.model.subject.learns_by:
            self.class_play.let_subject_play()
        elif not self.model.run.setup.is_recorded:
            self.training.step()

    def next_episode(self) -> None:
        model = self.model
        if model.has_past() and model.position < model.run.history.episodes:
            self.navigation.go_to(model.position + 1)
        else:
            self.step()

    def previous_episode(self) -> None:
        if self.model.has_past() and self.model.position > 1:
            self.navigation.go_to(self.model.position - 1)

    def find(self, trait: Trait | None, backwards: bool = False) -> None:
        """None seeks the same kind of episode as last time, if this task has it."""
        offered = traits_in(self.model.subject.task)
        self._sought = trait or (self._sought if self._sought in offered else offered[0])
        self._show_learning()
        self.navigation.find(self._sought, backwards)

    def show_first_wrong(self) -> None:
        subject, viewpoint = self.model.subject, self.model.viewpoint
        assert subject.judgement is not None
        assert subject.judgement.first_wrong
        wrong = subject.judgement.first_wrong
        self.model.layout.show_page(Page.LEARN)
        self.navigation.go_to(wrong["episode"], play=False)
        if wrong["state"] in subject.task.states:
            viewpoint.select(state := subject.task.states.index(wrong["state"]))
            if not subject.task.scored[state]:
                viewpoint.set_view(replace(viewpoint.view, every_state=True))

    def practise(self, from_selected: bool = False) -> None:
        layout = self.model.layout
        if layout.page is not Page.LEARN or (layout.only and PanelName.EPISODE not in layout.only):
            layout.show_page(Page.LEARN)
        self.class_play.begin(from_selected)

    def stop_practising(self) -> None:
        self.playback.set_practising(False)
        self.playback.load(None)
        if self.model.subject.learns_by:
            self.training.follow()

    def click(self, way: int) -> None:
        """A clicker's Page Down (1) or Up (-1): through the lessons, or else through what the page shows."""
        model = self.model
        if model.lesson.step and way > 0:
            self.tutor.forward()
        elif model.lesson.step:
            self.tutor.back()
        elif model.layout.page is Page.FIGURES:
            names = list(FIGURES)
            self.show_figure(names[(names.index(model.results.figure_name) + way) % len(names)])
        elif model.layout.page is Page.COMPARE:
            model.viewpoint.set_comparison(ComparisonMode.POLICIES if way > 0 else ComparisonMode.CURVES)
        elif way < 0 or not self.playback.at_end:
            self.playback.step(way)
        elif not model.playhead.practising:
            self.playback.hold_next()
            self.next_episode()

    def show_page(self, page: Page) -> None:
        results = self.model.results
        self.model.layout.show_page(page)
        if page is Page.FIGURES and not results.figure and not self.studies.figure_job.running:
            self.studies.draw_figure(results.figure_name, results.figure_seed)

    def show_figure(self, name: str) -> None:
        self.studies.draw_figure(name, self.model.results.figure_seed)
        self.model.layout.show_page(Page.FIGURES)

    def _show_learning(self) -> None:
        if self.model.layout.page is not Page.LEARN:
            self.model.layout.show_page(Page.LEARN)
