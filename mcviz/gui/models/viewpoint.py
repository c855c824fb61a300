"""How the subject is being looked at."""

from dataclasses import replace
from enum import StrEnum

from mcviz.gui.models.aspects import Announce, Aspect
from mcviz.render.look import Camera, Look
from mcviz.render.theme import THEMES, Shade, Theme
from mcviz.tasks.base import Task
from mcviz.tasks.views import MapMode, SurfaceMode, View


class ComparisonMode(StrEnum):
    """The two ways to look at a comparison."""

    CURVES = "curves"
    POLICIES = "policies"


class Viewpoint:
    def __init__(self, announce: Announce, task: Task) -> None:
        self._announce, self._task = announce, task
        self.look = Look(THEMES[Shade.LIGHT], selected=task.featured_state)
        self.view = View()
        self.comparison = ComparisonMode.CURVES
        self.answers_hidden = False

    @property
    def selected(self) -> int:
        assert self.look.selected is not None
        return self.look.selected

    def turn_to(self, task: Task) -> None:
        """One task's state numbers mean nothing in another."""
        if task.name != self._task.name:
            self._task = task
            self._set_look(replace(self.look.unmarked(), selected=task.featured_state), Aspect.SELECTION)

    def select(self, state: int) -> None:
        self._set_look(replace(self.look, selected=state), Aspect.SELECTION)

    def hover(self, state: int | None) -> None:
        self._set_look(replace(self.look, hovered=state), Aspect.POINTER)

    def light(self, state: int | None, action: int | None) -> None:
        self._set_look(replace(self.look, lit=state, lit_action=action), Aspect.POINTER)

    def set_camera(self, camera: Camera) -> None:
        self._set_look(replace(self.look, camera=camera), Aspect.POINTER)

    def set_theme(self, theme: Theme) -> None:
        self._set_look(replace(self.look, theme=theme), Aspect.VIEW)

    def set_view(self, view: View) -> None:
        self.view = view
        self._announce(Aspect.VIEW)

    def set_surface(self, mode: SurfaceMode) -> None:
        self.set_view(replace(self.view, surface=mode))

    def set_map(self, mode: MapMode) -> None:
        self.set_view(replace(self.view, map=mode))

    def set_comparison(self, mode: ComparisonMode) -> None:
        self.comparison = mode
        self._announce(Aspect.VIEW)

    def hide_answers(self, hidden: bool) -> None:
        self.answers_hidden = hidden
        self._announce(Aspect.VIEW)

    def _set_look(self, look: Look, aspect: Aspect) -> None:
        if look != self.look:
            self.look = look
            self._announce(aspect)
