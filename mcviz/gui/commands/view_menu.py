"""The View menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from mcviz.gui.commands.base import PANEL_TITLES, Command, Entries, Host, Submenu, has_panel
from mcviz.gui.models.arrangement import Page
from mcviz.gui.models.viewpoint import ComparisonMode
from mcviz.gui.panels.learn_page.maps_panel import MAP_MODES
from mcviz.gui.panels.learn_page.surfaces_panel import SURFACE_MODES
from mcviz.gui.panels.study_pages.book_panel import label_of
from mcviz.gui.panels.study_pages.comparison_panel import COMPARISON_MODES
from mcviz.gui.window_model import Model
from mcviz.render.look import Camera
from mcviz.render.theme import Shade
from mcviz.tasks import TASKS
from mcviz.tasks.base import Move
from mcviz.tasks.views import MapMode, SurfaceMode
from mcviz.teaching.book import FIGURES

PAGES = {
    Page.LEARN: ("Learn", "Train one method and watch it."),
    Page.FIGURES: ("Figures", "The book's figures, computed live."),
    Page.COMPARE: ("Compare", "Several set-ups over many seeds."),
}


def view_menu(window: Host) -> Entries:
    session, model, viewpoint = window.session, window.session.model, window.session.model.viewpoint

    def page(number: int, page: Page) -> Command:
        show = partial(session.show_page, page)
        return Command(
            page, PAGES[page][0], show, f"Ctrl+{number}", checked=lambda: model.layout.page is page
        )

    def comparison_mode(mode: ComparisonMode) -> Command:
        show = partial(viewpoint.set_comparison, mode)
        return Command(
            f"comparison {mode}",
            COMPARISON_MODES[mode][0],
            show,
            checked=lambda: viewpoint.comparison is mode,
        )

    figures: Entries = [
        Command(f"figure {name}", label_of(name), partial(session.show_figure, name)) for name in FIGURES
    ]
    enlargements = [
        Command(
            f"enlarge {name}",
            title,
            partial(window.enlarge, name),
            str(key),
            enabled=partial(has_panel, model, name),
        )
        for key, (name, title) in enumerate(PANEL_TITLES.items(), 1)
    ]
    all_panels = Command("all panels", "All panels", lambda: model.layout.show_page(model.layout.page), "0")
    return [
        *(page(number, each) for number, each in enumerate(Page, 1)),
        None,
        Submenu("Surfaces", "&Surfaces", [*_surface_modes(model), None, *_camera_moves(model)]),
        Submenu("Maps", "&Maps", [*_map_modes(model)]),
        Submenu("Figure", "&Figure", figures),
        Submenu("Comparison", "&Comparison", [comparison_mode(each) for each in ComparisonMode]),
        Submenu("Selected state", "Selec&ted state", [*_selection_moves(model)]),
        Submenu("Enlarge", "&Enlarge", [*enlargements, all_panels]),
        None,
        Command(
            "wireframe",
            "Exact &wireframe",
            lambda: viewpoint.set_view(replace(viewpoint.view, wireframe=not viewpoint.view.wireframe)),
            "W",
            tip="Draw the exact values as a wireframe.",
            checked=lambda: viewpoint.view.wireframe,
            offered=lambda: model.subject.task.pictures.surface_modes,
        ),
        Command(
            "low sums",
            "Sums &below 12",
            lambda: viewpoint.set_view(replace(viewpoint.view, every_state=not viewpoint.view.every_state)),
            "B",
            tip="Also show the sums from 4 to 11.",
            checked=lambda: viewpoint.view.every_state,
            offered=lambda: not model.subject.task.scored.all(),
        ),
        Command(
            "hide answers",
            "Hide the e&xact answers",
            lambda: viewpoint.hide_answers(not viewpoint.answers_hidden),
            "X",
            checked=lambda: viewpoint.answers_hidden,
        ),
        None,
        Command(
            "dark",
            "&Dark theme",
            window.toggle_theme,
            "Ctrl+D",
            checked=lambda: viewpoint.look.theme.shade is Shade.DARK,
        ),
        Command(
            "present",
            "&Present",
            window.toggle_presenting,
            "F5",
            "presentation",
            "Full screen, with large type.",
            checked=lambda: model.layout.presenting,
        ),
        Command("escape", "Cancel, dismiss or go back", window.escape, "Esc"),
        Command("accept", "Accept what the message offers", window.accept_offer, "Ctrl+Return"),
        Command("reset layout", "&Reset the layout and theme", window.reset_layout),
    ]


def _surface_modes(model: Model) -> list[Command]:
    def choice(mode: SurfaceMode, text: str) -> Command:
        return Command(
            f"surface {mode}",
            text,
            partial(model.viewpoint.set_surface, mode),
            checked=lambda: model.viewpoint.view.surface is mode,
            offered=lambda: mode in model.subject.surface_modes,
        )

    return [choice(mode, text) for mode, (text, _) in SURFACE_MODES.items()]


def _map_modes(model: Model) -> list[Command]:
    def choice(mode: MapMode, text: str) -> Command:
        return Command(
            f"map {mode}",
            text,
            partial(model.viewpoint.set_map, mode),
            checked=lambda: model.viewpoint.view.map is mode,
            offered=lambda: mode in model.subject.task.pictures.map_modes,
        )

    return [choice(mode, text) for mode, (text, _) in MAP_MODES.items()]


def _camera_moves(model: Model) -> list[Command]:
    def camera(text: str, keys: str, move: Callable[[Camera], Camera]) -> Command:
        def has_surfaces() -> bool:
            return model.layout.page is Page.FIGURES or bool(model.subject.task.pictures.surface_modes)

        viewpoint = model.viewpoint
        return Command(
            text, text, lambda: viewpoint.set_camera(move(viewpoint.look.camera)), keys, offered=has_surfaces
        )

    return [
        camera("Turn left", "[", lambda now: now.turned(-10, 0)),
        camera("Turn right", "]", lambda now: now.turned(10, 0)),
        camera("Zoom in", "+", lambda now: now.zoomed(1.15)),
        camera("Zoom out", "-", lambda now: now.zoomed(1 / 1.15)),
        camera("Reset the angle", "", lambda now: Camera()),
    ]


def _selection_moves(model: Model) -> list[Command]:
    def command(move: Move) -> Command:
        return Command(
            move.text,
            move.text,
            lambda: model.viewpoint.select(move.leads_to(model.viewpoint.selected)),
            move.keys,
            offered=lambda: move in model.subject.task.moves,
        )

    return [command(move) for task in TASKS.values() for move in task.moves]
