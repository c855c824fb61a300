"""The View menu."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from mcviz.core.figures import FIGURES
from mcviz.gui.commands.command import PANELS, Command, Menu
from mcviz.gui.drawing.base import Camera
from mcviz.gui.model import Aspect
from mcviz.gui.panels import comparison, figures, maps, surfaces

if TYPE_CHECKING:
    from mcviz.gui.window import Window

PAGES = {
    "learn": ("Learn", "Train one method and watch it."),
    "figures": ("Figures", "The book's figures, computed live."),
    "compare": ("Compare", "Several set-ups over many seeds."),
}


def view_menu(window: "Window") -> Menu:
    model, session = window.model, window.session

    def choice(name: str, text: str, field: str, value: str) -> Command:
        return Command(
            name,
            text,
            lambda: model.set_view(**{field: value}),
            checked=lambda: getattr(model.view, field) == value,
        )

    def toggle(name: str, text: str, field: str, keys: str, tip: str = "") -> Command:
        def is_on() -> bool:
            return bool(getattr(model.view, field))

        return Command(
            name, text, lambda: model.set_view(**{field: not is_on()}), keys, tip=tip, checked=is_on
        )

    def camera(text: str, keys: str, move: Callable[[Camera], Camera]) -> Command:
        return Command(
            text, text, lambda: model.set_look(Aspect.POINTER, camera=move(model.look.camera)), keys
        )

    def figure(name: str) -> Command:
        return Command(f"figure {name}", figures.label_of(name), partial(session.show_figure, name))

    def select(text: str, keys: str, sums: int = 0, cards: int = 0) -> Command:
        return Command(text, text, partial(session.move_selection, sums, cards, not (sums or cards)), keys)

    pages: Menu = [
        Command(
            page,
            text,
            partial(session.show_page, page),
            f"Ctrl+{number}",
            checked=partial(lambda page: model.page == page, page),
        )
        for number, (page, (text, _)) in enumerate(PAGES.items(), 1)
    ]
    return [
        *pages,
        None,
        (
            "&Surfaces",
            [
                *(
                    choice(f"surface {mode}", text, "surface", mode)
                    for mode, (text, _) in surfaces.MODES.items()
                ),
                None,
                camera("Turn left", "[", lambda now: now.turned(-10, 0)),
                camera("Turn right", "]", lambda now: now.turned(10, 0)),
                camera("Zoom in", "+", lambda now: now.zoomed(1.15)),
                camera("Zoom out", "-", lambda now: now.zoomed(1 / 1.15)),
                camera("Reset the angle", "", lambda now: Camera()),
            ],
        ),
        ("&Maps", [choice(f"map {mode}", text, "map", mode) for mode, (text, _) in maps.MODES.items()]),
        ("&Figure", [figure(name) for name in FIGURES]),
        (
            "&Comparison",
            [
                choice(f"comparison {mode}", text, "comparison", mode)
                for mode, (text, _) in comparison.MODES.items()
            ],
        ),
        (
            "Selec&ted state",
            [
                select("Higher sum", "Shift+Up", sums=1),
                select("Lower sum", "Shift+Down", sums=-1),
                select("Lower dealer card", "Shift+Left", cards=-1),
                select("Higher dealer card", "Shift+Right", cards=1),
                select("With or without a usable ace", "A"),
            ],
        ),
        (
            "&Enlarge",
            [
                *(
                    Command(f"enlarge {name}", title, partial(window.enlarge, name), str(number))
                    for number, (name, title) in enumerate(PANELS.items(), 1)
                ),
                Command("all panels", "All panels", lambda: model.show_page(model.page), "0"),
            ],
        ),
        None,
        toggle("wireframe", "Exact &wireframe", "wireframe", "W", "Draw the exact values as a wireframe."),
        toggle("low sums", "Sums &below 12", "low_sums", "B", "Also show the sums from 4 to 11."),
        toggle("hide answers", "Hide the e&xact answers", "answers_hidden", "X"),
        None,
        Command(
            "dark",
            "&Dark theme",
            window.toggle_theme,
            "Ctrl+D",
            checked=lambda: model.look.theme.name == "dark",
        ),
        Command(
            "present",
            "&Present",
            window.toggle_presenting,
            "F5",
            "presentation",
            "Full screen, with large type.",
            checked=lambda: model.presenting,
        ),
        Command("escape", "Cancel, dismiss or go back", window.escape, "Esc"),
        Command("accept", "Accept what the message offers", lambda: window.notice.accept(), "Ctrl+Return"),
        Command("reset layout", "&Reset the layout and theme", window.reset_layout),
    ]
