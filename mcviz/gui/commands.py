"""Every command of the window: its menu entry, key and icon, what it does, and when it can."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from mcviz.core.learning import Mark
from mcviz.core.lessons import all_lessons
from mcviz.core.states import HIT, STICK
from mcviz.gui import dialogs
from mcviz.gui.drawing.base import Camera
from mcviz.gui.exporter import hand_shots, learning_shots
from mcviz.gui.model import Aspect
from mcviz.gui.pace import FULL_SPEED
from mcviz.gui.panels import maps, surfaces

if TYPE_CHECKING:
    from mcviz.gui.window import Window


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    run: Callable[[], object]
    keys: str = ""
    icon: str = ""
    tip: str = ""
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], bool] | None = None
    changes_to: Callable[[], tuple[str, str] | None] = lambda: None
    """Another text and icon, while it would do the opposite."""


Menu = list["Command | tuple[str, Menu] | None"]
"""Commands, submenus, and None for a separator."""

PAGES = {
    "learn": ("Learn", "Train one method and watch it."),
    "figures": ("Figures", "The book's figures, computed live."),
    "compare": ("Compare", "Several set-ups over many seeds."),
}
_FINDS = {
    Mark.VISITS_STATE: "visits the selected state",
    Mark.CHANGES_POLICY: "changes the policy",
    Mark.EXPLORES: "explores",
    Mark.BUSTS: "busts",
    Mark.NATURAL: "is a natural",
}
_PANELS = {
    "surfaces": "Values", "maps": "Maps", "curves": "Curves", "hand": "Hand", "update": "The update", "inspector": "Selected state",
}  # fmt: skip


def all_menus(window: "Window") -> list[tuple[str, Menu]]:
    return [
        ("&File", _file(window)),
        ("&Run", _run(window)),
        ("H&and", _hand(window)),
        ("&View", _view(window)),
        ("&Lessons", _lessons(window)),
        (
            "&Help",
            [Command("about", "&About mcviz, and the mouse", partial(dialogs.show_about, window), "F1")],
        ),
    ]


def _has_run(window: "Window") -> Callable[[], bool]:
    return lambda: window.model.history.episodes > 0 and not window.model.report


def _file(window: "Window") -> Menu:
    model, documents = window.model, window.session.documents
    exportable: dict[str, tuple[str, Callable[[], object]]] = {
        name: (title, lambda: True) for name, title in _PANELS.items()
    }
    exportable |= {
        "figure": ("Figure", lambda: model.figure),
        "comparison": ("Comparison", lambda: model.comparison),
    }
    exports: Menu = [
        Command(
            f"export {name}",
            f"{title}…",
            partial(window.export, name),
            tip="Save as PNG, SVG, PDF or CSV.",
            enabled=ready,
        )
        for name, (title, ready) in exportable.items()
    ]
    copies: Menu = [
        Command(f"copy {name}", title, partial(window.copy, name), enabled=ready)
        for name, (title, ready) in exportable.items()
    ]
    animations: Menu = [
        Command(
            "learning gif",
            "The run's learning as a GIF…",
            partial(window.animate, learning_shots, "learning"),
            enabled=_has_run(window),
        ),
        Command(
            "hand gif",
            "This hand as a GIF…",
            partial(window.animate, hand_shots, "hand"),
            enabled=lambda: model.deal,
        ),
    ]
    return [
        Command(
            "open", "&Open a run or a table…", partial(dialogs.ask_to_open, window, documents.open), "Ctrl+O"
        ),
        ("&Recent files", []),
        ("Ear&lier runs", []),
        Command("save", "&Save the run…", window.save_run, "Ctrl+S", enabled=_has_run(window)),
        Command(
            "close table",
            "Close the &table",
            documents.close_table,
            "Ctrl+W",
            tip="Go back to the run.",
            enabled=lambda: model.report,
        ),
        None,
        ("&Export", [*exports, None, *animations]),
        ("&Copy as a picture", copies),
        None,
        Command("quit", "&Quit", window.close, "Ctrl+Q"),
    ]


def _run(window: "Window") -> Menu:
    model, session, has_run = window.model, window.session, _has_run(window)

    def valid() -> bool:
        return model.setup_is_valid

    def behind() -> bool:
        return has_run() and (model.position < model.history.episodes or model.practising)

    return [
        Command(
            "train", "&Train", session.train_or_pause, "Space", "play", "Train, or pause.",
            enabled=lambda: valid() or model.training, changes_to=lambda: ("&Pause", "pause") if model.training else None,
        ),
        Command("step", "&Step one episode", session.step, "N", "debug-step-over", "Play one more episode.", valid),
        Command("reset", "&Reset", session.documents.reset, "Ctrl+R", "restart", "Start again. The run is kept under File.", has_run),
        Command(
            "full speed", "&Full speed", session.toggle_full_speed, "F", "fast-forward", "Train at full speed.",
            valid, checked=lambda: model.pace == FULL_SPEED,
        ),
        None,
        Command("rewind", "Re&wind the timeline", partial(session.navigation.nudge, -2), "Alt+Left", enabled=has_run),
        Command("wind on", "Wind it &on", partial(session.navigation.nudge, 2), "Alt+Right", enabled=has_run),
        Command("sweep", "Play the run from its &beginning", session.navigation.sweep, "Home", enabled=has_run),
        Command("latest", "Go to the &latest episode", session.training.follow, "End", "page-last", "Go to the latest episode.", behind),
    ]  # fmt: skip


def _hand(window: "Window") -> Menu:
    model, session, playback, has_run = (
        window.model,
        window.session,
        window.session.playback,
        _has_run(window),
    )

    def has_hand() -> bool:
        return bool(model.frames)

    def choosing() -> bool:
        return model.practising and model.deal is not None and not model.deal.finished

    finds: Menu = [
        Command(f"find {mark.name}", f"Next hand that {words}", partial(session.find, mark), enabled=has_run)
        for mark, words in _FINDS.items()
    ]
    finds += [None] + [
        Command(
            f"find earlier {mark.name}",
            f"Previous hand that {words}",
            partial(session.find, mark, True),
            enabled=has_run,
        )
        for mark, words in _FINDS.items()
    ]
    finds += [
        None,
        Command(
            "find again", "The next of the same kind", partial(session.find, None), "F3", enabled=has_run
        ),
        Command(
            "find again earlier",
            "The previous of the same kind",
            partial(session.find, None, True),
            "Shift+F3",
            enabled=has_run,
        ),
    ]
    return [
        Command(
            "play", "&Play the replay", playback.toggle, "P", "play", "Play or pause this hand.", has_hand,
            changes_to=lambda: ("&Pause the replay", "pause") if model.playing else None,
        ),
        Command("forward", "&Forward", partial(playback.step, 1), "Right", "chevron-right", "One step forward.", has_hand),
        Command("back", "&Back", partial(playback.step, -1), "Left", "chevron-left", "One step back.", has_hand),
        None,
        Command("next episode", "&Next episode", session.next_episode, "Ctrl+Right", "skip-next", enabled=lambda: model.setup_is_valid),
        Command("previous episode", "P&revious episode", session.previous_episode, "Ctrl+Left", "skip-previous", enabled=has_run),
        Command("go to", "&Go to episode…", window.focus_episode, "Ctrl+G", enabled=has_run),
        Command("find", "Find a hand…", window.show_finds, "Ctrl+F", "magnify", "Find a hand of some kind.", has_run),
        ("F&ind", finds),
        None,
        Command("practise", "Play a hand &yourself", session.play_a_hand, "D", "cards-playing-outline", "Deal a hand to play yourself."),
        Command("practise here", "Play a hand from the s&elected state", partial(session.play_a_hand, True), "Shift+D"),
        Command("hit", "&Hit", partial(session.practice.decide, HIT), "H", tip="Take a card.", enabled=choosing),
        Command("stick", "&Stick", partial(session.practice.decide, STICK), "S", tip="Take no more cards.", enabled=choosing),
        Command("stop practising", "Stop playing", session.stop_practising, tip="Go back to the run.", enabled=lambda: model.practising),
    ]  # fmt: skip


def _view(window: "Window") -> Menu:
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
        ("&Surfaces", [
            *(choice(f"surface {mode}", text, "surface", mode) for mode, (text, _) in surfaces.MODES.items()),
            None,
            camera("Turn left", "[", lambda now: now.turned(-10, 0)),
            camera("Turn right", "]", lambda now: now.turned(10, 0)),
            camera("Zoom in", "+", lambda now: now.zoomed(1.15)),
            camera("Zoom out", "-", lambda now: now.zoomed(1 / 1.15)),
            camera("Reset the angle", "", lambda now: Camera()),
        ]),
        ("&Maps", [choice(f"map {mode}", text, "map", mode) for mode, (text, _) in maps.MODES.items()]),
        ("Selec&ted state", [
            select("Higher sum", "Shift+Up", sums=1),
            select("Lower sum", "Shift+Down", sums=-1),
            select("Lower dealer card", "Shift+Left", cards=-1),
            select("Higher dealer card", "Shift+Right", cards=1),
            select("With or without a usable ace", "A"),
        ]),
        ("&Enlarge", [
            *(Command(f"enlarge {name}", title, partial(window.enlarge, name), str(number)) for number, (name, title) in enumerate(_PANELS.items(), 1)),
            Command("all panels", "All panels", lambda: model.show_page(model.page), "0"),
        ]),
        None,
        toggle("wireframe", "Exact &wireframe", "wireframe", "W", "Draw the exact values as a wireframe."),
        toggle("low sums", "Sums &below 12", "low_sums", "B", "Also show the sums from 4 to 11."),
        toggle("hide answers", "Hide the e&xact answers", "answers_hidden", "X"),
        None,
        Command("dark", "&Dark theme", window.toggle_theme, "Ctrl+D", checked=lambda: model.look.theme.name == "dark"),
        Command("present", "&Present", window.toggle_presenting, "F5", "presentation", "Full screen, with large type.", checked=lambda: model.presenting),
        Command("escape", "Cancel, dismiss or go back", window.escape, "Esc"),
        Command("accept", "Accept what the message offers", lambda: window.notice.accept(), "Ctrl+Return"),
        Command("reset layout", "&Reset the layout and theme", window.reset_layout),
    ]  # fmt: skip


def _lessons(window: "Window") -> Menu:
    session = window.session
    return [
        *(
            Command(f"lesson {number}", f"&{number}  {lesson.title}", partial(session.tutor.begin, lesson))
            for number, lesson in enumerate(all_lessons(), 1)
        ),
        None,
        Command(
            "click forward",
            "&Next",
            session.click_forward,
            "PgDown",
            tip="On through the lesson, or through the hand.",
        ),
        Command(
            "click back",
            "&Back",
            session.click_back,
            "PgUp",
            tip="Back through the lesson, or through the hand.",
        ),
        Command("end lesson", "&End the lesson", session.tutor.end, enabled=lambda: window.model.scene),
    ]
