"""The Lessons and Help menus."""

from functools import partial
from typing import TYPE_CHECKING

from mcviz.core.lessons import all_lessons
from mcviz.gui import dialogs
from mcviz.gui.commands.command import Command, Menu

if TYPE_CHECKING:
    from mcviz.gui.window import Window


def lessons_menu(window: "Window") -> Menu:
    session = window.session
    return [
        *(
            Command(
                f"lesson {number}",
                f"&{number}  {lesson.title}",
                partial(session.tutor.begin, lesson),
                f"Alt+{number}",
            )
            for number, lesson in enumerate(all_lessons(), 1)
        ),
        None,
        Command(
            "click forward",
            "&Next",
            partial(session.click, 1),
            "PgDown",
            tip="On through the lessons, the figures or the hand.",
        ),
        Command(
            "click back",
            "&Back",
            partial(session.click, -1),
            "PgUp",
            tip="Back through the lessons, the figures or the hand.",
        ),
        Command("end lesson", "&End the lesson", session.tutor.end, enabled=lambda: window.model.scene),
    ]


def help_menu(window: "Window") -> Menu:
    return [Command("about", "&About mcviz, and the mouse", partial(dialogs.show_about, window), "F1")]
