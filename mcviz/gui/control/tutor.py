"""Taking a class through a lesson."""

from mcviz.gui.control.documents import Documents
from mcviz.gui.control.jobs import Job
from mcviz.gui.control.navigation import Navigation
from mcviz.gui.control.studies import Studies
from mcviz.gui.models.arrangement import Page
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.models.viewpoint import ComparisonMode
from mcviz.gui.window_model import Model
from mcviz.tasks.views import View
from mcviz.teaching.lessons import Lesson, Prepared, prepare
from mcviz.teaching.subject import PanelName


class Tutor:
    def __init__(self, model: Model, documents: Documents, navigation: Navigation, studies: Studies) -> None:
        self._model, self._documents, self._navigation, self._studies = model, documents, navigation, studies
        self._place = model.lesson
        self.job = Job(model)
        documents.opened.connect(self._leave)

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self.job.start(
            lambda worker: prepare(lesson, index, worker.progress), self._enter, label="Preparing the lesson"
        )

    def forward(self) -> None:
        step = self._place.step
        if step is None or self.job.running:
            return
        if step.question and not self._place.revealed:
            self._reveal(True)
        elif following := step.beside(1):
            self.begin(*following)
        else:
            self.end()

    def back(self) -> None:
        step = self._place.step
        if step and step.question and self._place.revealed:
            self._reveal(False)
        elif step and (previous := step.beside(-1)):
            self.begin(*previous)

    def end(self) -> None:
        self.job.cancel()
        self._leave()

    def _leave(self) -> None:
        if self._place.step:
            self._place.step = None
            self._model.viewpoint.hide_answers(False)
        self._model.layout.show_page(Page.LEARN)

    def _enter(self, step: Prepared) -> None:
        model, slide = self._model, step.slide
        self._place.step = step
        self._reveal(False)
        model.viewpoint.set_view(View(slide.surface, slide.map, slide.wireframe))
        model.viewpoint.set_comparison(ComparisonMode.CURVES)
        if step.history:
            self._documents.adopt(step.history, expendable=True)
            if step.episode:
                self._navigation.go_to(step.episode)
            else:
                self._navigation.sweep()
            model.layout.show_page(Page.LEARN, slide.panels)
        elif step.comparison:
            self._studies.show_comparison(step.comparison)
            model.layout.show_page(Page.COMPARE, (PanelName.COMPARISON,))
        elif slide.figure:
            self._studies.draw_figure(slide.figure, 0, slide.count)
            model.layout.show_page(Page.FIGURES)
        if slide.state:
            model.viewpoint.select(model.subject.task.parse_state(slide.state))

    def _reveal(self, revealed: bool) -> None:
        assert self._place.step
        self._place.revealed = revealed
        self._model.viewpoint.hide_answers(self._place.step.slide.guess and not revealed)
        self._model.announce(Aspect.LAYOUT)
