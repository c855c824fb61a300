"""The model and its controllers, with the requests that involve more than one of them."""

from PySide6.QtCore import QObject

from mcviz.core.figures import FIGURES
from mcviz.core.learning import Mark
from mcviz.core.states import INDEX, STATES
from mcviz.gui.control.documents import Documents
from mcviz.gui.control.navigation import Navigation
from mcviz.gui.control.playback import Playback
from mcviz.gui.control.practice import Practice
from mcviz.gui.control.studies import Studies
from mcviz.gui.control.training import Training
from mcviz.gui.control.tutor import Tutor
from mcviz.gui.model import Aspect, Model
from mcviz.gui.pace import FULL_SPEED
from mcviz.gui.settings import load_settings


class Session:
    def __init__(self, parent: QObject) -> None:
        self.settings = load_settings()
        self.model = model = Model(parent)
        self.playback = Playback(model)
        self.navigation = Navigation(model, self.playback)
        self.training = Training(model, self.playback, self.navigation)
        self.practice = Practice(model, self.playback)
        self.documents = Documents(model, self.playback, self.navigation, self.training, self.settings)
        self.studies = Studies(model)
        self.tutor = Tutor(model, self.documents, self.navigation, self.studies)
        self._sought = Mark.VISITS_STATE

    def train_or_pause(self) -> None:
        self.documents.close_table()
        self._show_learning()
        self.training.toggle()

    def toggle_full_speed(self) -> None:
        self.training.set_pace(0 if self.model.pace == FULL_SPEED else FULL_SPEED)
        if self.model.pace == FULL_SPEED and not self.model.training:
            self.train_or_pause()

    def step(self) -> None:
        self._show_learning()
        self.practice.let_table_play() if self.model.report else self.training.step()

    def next_episode(self) -> None:
        model = self.model
        if model.report or model.position >= model.history.episodes:
            self.step()
        else:
            self.navigation.go_to(model.position + 1)

    def previous_episode(self) -> None:
        if self.model.position > 1 and not self.model.report:
            self.navigation.go_to(self.model.position - 1)

    def find(self, mark: Mark | None, backwards: bool = False) -> None:
        """None seeks the same kind of hand as last time."""
        self._sought = mark or self._sought
        self._show_learning()
        self.navigation.find(self._sought, backwards)

    def play_a_hand(self, from_selected: bool = False) -> None:
        self._show_learning()
        if self.model.only and "hand" not in self.model.only:
            self.model.show_page("learn")
        self.practice.deal(from_selected)

    def stop_practising(self) -> None:
        self.model.practising = False
        self.playback.load(None)
        if not self.model.report:
            self.training.follow()

    def click(self, way: int) -> None:
        """A clicker's Page Down (1) or Up (-1): through the lessons, or else through what the page shows."""
        model = self.model
        if model.scene:
            self.tutor.forward() if way > 0 else self.tutor.back()
        elif model.page == "figures":
            names = list(FIGURES)
            self.show_figure(names[(names.index(model.figure_name) + way) % len(names)])
        elif model.page == "compare":
            model.set_view(comparison="policies" if way > 0 else "curves")
        elif way < 0 or not self.playback.at_end:
            self.playback.step(way)
        elif not model.practising:
            self.playback.hold_next()
            self.next_episode()

    def move_selection(self, sums: int = 0, cards: int = 0, flip_ace: bool = False) -> None:
        total, dealer, ace = STATES[self.model.selected]
        state = INDEX.get((max(total, 12) if flip_ace else total + sums, dealer + cards, ace ^ flip_ace))
        if state is not None:
            self.model.set_look(Aspect.SELECTION, selected=state)

    def show_page(self, page: str) -> None:
        model = self.model
        model.show_page(page)
        if page == "figures" and not model.figure and not self.studies.figure_job.running:
            self.studies.draw_figure(model.figure_name, model.figure_seed)

    def show_figure(self, name: str) -> None:
        self.studies.draw_figure(name, self.model.figure_seed)
        self.model.show_page("figures")

    def _show_learning(self) -> None:
        if self.model.page != "learn":
            self.model.show_page("learn")
