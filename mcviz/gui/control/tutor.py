"""Taking a class through a lesson."""

from mcviz.core.lessons import Lesson, Scene, stage
from mcviz.core.states import INDEX, parse_state
from mcviz.gui.control.documents import Documents
from mcviz.gui.control.jobs import Job
from mcviz.gui.control.navigation import Navigation
from mcviz.gui.control.studies import Studies
from mcviz.gui.model import Aspect, Model


class Tutor:
    def __init__(self, model: Model, documents: Documents, navigation: Navigation, studies: Studies) -> None:
        self._model, self._documents, self._navigation, self._studies = model, documents, navigation, studies
        self.job = Job(model)

    def begin(self, lesson: Lesson, index: int = 0) -> None:
        self.job.start(
            lambda worker: stage(lesson, index, worker.progress), self._enter, label="Preparing the lesson"
        )

    def forward(self) -> None:
        model, scene = self._model, self._model.scene
        if scene is None or self.job.running:
            return
        if scene.question and not model.revealed:
            self._reveal(True)
        elif following := scene.beside(1):
            self.begin(*following)
        else:
            self.end()

    def back(self) -> None:
        scene = self._model.scene
        if scene and scene.question and self._model.revealed:
            self._reveal(False)
        elif scene and (previous := scene.beside(-1)):
            self.begin(*previous)

    def end(self) -> None:
        self.job.cancel()
        self._model.leave_lesson()
        self._model.show_page("learn")

    def _enter(self, scene: Scene) -> None:
        model, step = self._model, scene.step
        model.scene = scene
        self._reveal(False)
        model.set_view(
            surface=step.surface, map=step.map, wireframe=step.wireframe, low_sums=False, comparison="curves"
        )
        if scene.history:
            self._documents.adopt(scene.history, expendable=True)
            self._navigation.go_to(scene.episode) if scene.episode else self._navigation.sweep()
            model.show_page("learn", step.panels)
        elif scene.comparison:
            self._studies.show_comparison(scene.comparison)
            model.show_page("compare", ("comparison",))
        elif step.figure:
            self._studies.draw_figure(step.figure, 0, step.count)
            model.show_page("figures")
        if step.state:
            model.set_look(Aspect.SELECTION, selected=INDEX[parse_state(step.state)])

    def _reveal(self, revealed: bool) -> None:
        model = self._model
        assert model.scene
        model.revealed = revealed
        model.set_view(answers_hidden=model.scene.step.guess and not revealed)
        model.announce(Aspect.LAYOUT)
