"""Guided lessons, from resources/lessons. Every number in their text is computed; see docs/formats.md."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec

from mcviz.core.comparison import DEFAULT_LOSS, DEFAULT_SEEDS, PRESETS, Comparison, run_comparison
from mcviz.core.counts import parse_count
from mcviz.core.facts import FACTS, Evidence
from mcviz.core.history import History
from mcviz.core.parallel import thread_pool
from mcviz.core.replay import Replay
from mcviz.core.resources import RESOURCES
from mcviz.core.setup import make_setup
from mcviz.core.states import IN_BOOK


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    question: str = ""
    answer: str = ""
    run: dict[str, Any] | None = None
    figure: str = ""
    compare: str = ""
    episodes: str = ""
    hand: dict[str, Any] | None = None
    """Replay the first episode with these traits and no sum below 12."""
    facts: dict[str, list[Any]] = {}
    """Each name that the text uses: a function in ``facts.py``, and its arguments."""
    claims: list[tuple[str | float, str, str | float]] = []
    """What the text says must hold, for the tests to check."""
    panels: tuple[str, ...] = ("surfaces", "maps")
    surface: str = "v"
    map: str = "policy"
    wireframe: bool = False
    state: str = ""
    guess: bool = False
    """Hide the exact values until the answer is revealed."""

    @property
    def count(self) -> int | None:
        return parse_count(self.episodes) if self.episodes else None


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    steps: list[Step]


@dataclass(frozen=True, eq=False)
class Scene:
    """A step, ready to show."""

    lesson: Lesson
    index: int
    history: History | None
    episode: int | None
    comparison: Comparison | None
    facts: dict[str, Any]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def is_last(self) -> bool:
        return self.index == len(self.lesson.steps) - 1

    def beside(self, way: int) -> tuple[Lesson, int] | None:
        """The next (1) or the previous (-1) step, which may be in another lesson."""
        course = [(lesson, index) for lesson in all_lessons() for index in range(len(lesson.steps))]
        place = course.index((self.lesson, self.index)) + way
        return course[place] if 0 <= place < len(course) else None

    @property
    def text(self) -> str:
        return self._filled(self.step.text)

    @property
    def question(self) -> str:
        return self._filled(self.step.question)

    @property
    def answer(self) -> str:
        return self._filled(self.step.answer)

    def _filled(self, text: str) -> str:
        return " ".join(text.format(**self.facts).split()).replace(" -", " −")


@cache
def all_lessons() -> list[Lesson]:
    files = sorted((RESOURCES / "lessons").glob("*.toml"))
    return [msgspec.toml.decode(file.read_bytes(), type=Lesson) for file in files]


def stage(lesson: Lesson, index: int, progress: Callable[[float], object] = float) -> Scene:
    """Run what a step needs, and work out its numbers. ``progress`` may raise to cancel."""
    step, count = lesson.steps[index], lesson.steps[index].count or 1
    history = replay = comparison = None
    if step.run:
        history = History.begin(make_setup(**step.run)).trained(count, lambda done: progress(done / count))
        replay = _first_hand(history, step.hand) if step.hand else None
    elif step.compare:
        setups = PRESETS[step.compare].setups
        with thread_pool() as pool:
            comparison = run_comparison(setups, range(DEFAULT_SEEDS), count, DEFAULT_LOSS, pool, progress)
    evidence = Evidence(history, replay, comparison)
    facts = {
        name: FACTS[function](evidence, *arguments) for name, (function, *arguments) in step.facts.items()
    }
    return Scene(lesson, index, history, replay.episode if replay else None, comparison, facts)


def _first_hand(history: History, traits: dict[str, Any]) -> Replay:
    def suits(replay: Replay) -> bool:
        on_the_maps = all(IN_BOOK[decision.state] for decision in replay.decisions)
        evidence = Evidence(history, replay, None)
        return on_the_maps and all(FACTS[name](evidence) == value for name, value in traits.items())

    replay = history.replay(1)
    while not suits(replay):
        replay = history.replay(replay.episode + 1, near=replay.after)
    return replay
