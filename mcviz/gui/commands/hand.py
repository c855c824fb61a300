"""The Hand menu."""

from functools import partial
from typing import TYPE_CHECKING

from mcviz.core.learning import Mark
from mcviz.core.states import HIT, STICK
from mcviz.gui.commands.command import Command, Menu

if TYPE_CHECKING:
    from mcviz.gui.window import Window

_FINDS = {
    Mark.VISITS_STATE: "visits the selected state",
    Mark.CHANGES_POLICY: "changes the policy",
    Mark.EXPLORES: "explores",
    Mark.BUSTS: "busts",
    Mark.NATURAL: "is a natural",
}


def hand_menu(window: "Window") -> Menu:
    model, session = window.model, window.session
    playback, has_run = session.playback, model.has_run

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
            "play",
            "&Play the replay",
            playback.toggle,
            "P",
            "play",
            "Play or pause this hand.",
            has_hand,
            changes_to=lambda: ("&Pause the replay", "pause") if model.playing else None,
        ),
        Command(
            "forward",
            "&Forward",
            partial(playback.step, 1),
            "Right",
            "chevron-right",
            "One step forward.",
            has_hand,
        ),
        Command(
            "back", "&Back", partial(playback.step, -1), "Left", "chevron-left", "One step back.", has_hand
        ),
        None,
        Command(
            "next episode",
            "&Next episode",
            session.next_episode,
            "Ctrl+Right",
            "skip-next",
            enabled=lambda: model.setup_is_valid,
        ),
        Command(
            "previous episode",
            "P&revious episode",
            session.previous_episode,
            "Ctrl+Left",
            "skip-previous",
            enabled=has_run,
        ),
        Command("go to", "&Go to episode…", window.focus_episode, "Ctrl+G", enabled=has_run),
        Command(
            "find",
            "Find a hand…",
            window.show_finds,
            "Ctrl+F",
            "magnify",
            "Find a hand of some kind.",
            has_run,
        ),
        ("F&ind", finds),
        None,
        Command(
            "practise",
            "Play a hand &yourself",
            session.play_a_hand,
            "D",
            "cards-playing-outline",
            "Deal a hand to play yourself.",
        ),
        Command(
            "practise here",
            "Play a hand from the s&elected state",
            partial(session.play_a_hand, True),
            "Shift+D",
        ),
        Command(
            "hit", "&Hit", partial(session.practice.decide, HIT), "H", tip="Take a card.", enabled=choosing
        ),
        Command(
            "stick",
            "&Stick",
            partial(session.practice.decide, STICK),
            "S",
            tip="Take no more cards.",
            enabled=choosing,
        ),
        Command(
            "stop practising",
            "Stop playing",
            session.stop_practising,
            tip="Go back to the run.",
            enabled=lambda: model.practising,
        ),
    ]
