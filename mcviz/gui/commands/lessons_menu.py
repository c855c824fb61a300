"""The Lessons and Help menus."""

from functools import partial

from mcviz.gui.commands.base import Command, Entries, Host
from mcviz.teaching.lessons import all_lessons


def lessons_menu(window: Host) -> Entries:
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
        Command(
            "end lesson",
            "&End the lesson",
            session.tutor.end,
            enabled=lambda: window.session.model.lesson.step,
        ),
    ]


def help_menu(window: Host) -> Entries:
    return [Command("about", "&About mcviz, and the mouse", window.show_about, "F1")]
