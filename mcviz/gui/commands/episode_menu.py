"""The Episode menu."""

from functools import partial

from mcviz.common.wording import sentence
from mcviz.gui.commands.base import Command, Entries, Host, Submenu
from mcviz.runs.search import traits_in
from mcviz.tasks import TASKS
from mcviz.tasks.base import Task, Trait


def episode_menu(window: Host) -> Entries:
    model, session = window.session.model, window.session
    playback, has_past = session.playback, model.has_past

    def has_episode() -> bool:
        return bool(model.playhead.frames)

    def can_practise() -> bool:
        return model.subject.task.practice is not None

    def find(trait: Trait, backwards: bool) -> Command:
        return Command(
            f"find earlier {trait.name}" if backwards else f"find {trait.name}",
            f"{'Previous' if backwards else 'Next'} episode that {trait.words}",
            partial(session.find, trait, backwards),
            enabled=has_past,
            offered=lambda: trait in traits_in(model.subject.task),
        )

    def decision(task: Task, action: int, key: str, tip: str) -> Command:
        return Command(
            task.actions[action],
            f"&{sentence(task.actions[action])}",
            partial(session.class_play.decide, action),
            key,
            tip=tip,
            enabled=lambda: session.class_play.awaits_decision,
            offered=lambda: model.subject.task.name == task.name,
        )

    traits = dict.fromkeys(trait for task in TASKS.values() for trait in traits_in(task))
    decisions = [
        decision(task, action, *words)
        for task in TASKS.values()
        for action, words in enumerate(task.practice.keys if task.practice else [])
    ]
    finds: Entries = [
        *(find(trait, backwards=False) for trait in traits),
        None,
        *(find(trait, backwards=True) for trait in traits),
        None,
        Command(
            "find again", "The next of the same kind", partial(session.find, None), "F3", enabled=has_past
        ),
        Command(
            "find again earlier",
            "The previous of the same kind",
            partial(session.find, None, True),
            "Shift+F3",
            enabled=has_past,
        ),
    ]
    return [
        Command(
            "play",
            "&Play the replay",
            playback.toggle,
            "P",
            "play",
            "Play or pause this episode.",
            has_episode,
            changes_to=lambda: ("&Pause the replay", "pause") if model.playhead.playing else None,
        ),
        Command(
            "forward",
            "&Forward",
            partial(playback.step, 1),
            "Right",
            "chevron-right",
            "One step forward.",
            has_episode,
        ),
        Command(
            "back", "&Back", partial(playback.step, -1), "Left", "chevron-left", "One step back.", has_episode
        ),
        None,
        Command(
            "next episode",
            "&Next episode",
            session.next_episode,
            "Ctrl+Right",
            "skip-next",
            enabled=lambda: model.run.setup_is_valid,
        ),
        Command(
            "previous episode",
            "P&revious episode",
            session.previous_episode,
            "Ctrl+Left",
            "skip-previous",
            enabled=has_past,
        ),
        Command("go to", "&Go to episode…", window.focus_episode, "Ctrl+G", enabled=has_past),
        Command(
            "find",
            "Find an episode…",
            window.show_finds,
            "Ctrl+F",
            "magnify",
            "Find an episode of some kind.",
            has_past,
        ),
        Submenu("Find", "F&ind", finds),
        Command(
            "first wrong",
            "&Jump to the first wrong update",
            session.show_first_wrong,
            "J",
            tip="Replay the hand at which your table first went wrong, beside the right numbers.",
            enabled=lambda: (verdict := model.subject.judgement) is not None and verdict.first_wrong,
        ),
        None,
        Command(
            "practise",
            "Play a hand &yourself",
            session.practise,
            "D",
            "cards-playing-outline",
            "Deal a hand to play yourself.",
            offered=can_practise,
        ),
        Command(
            "practise here",
            "Play a hand from the s&elected state",
            partial(session.practise, True),
            "Shift+D",
            offered=can_practise,
        ),
        *decisions,
        Command(
            "stop practising",
            "Stop playing",
            session.stop_practising,
            tip="Go back to the run.",
            enabled=lambda: model.playhead.practising,
            offered=can_practise,
        ),
    ]
