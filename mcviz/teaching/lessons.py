"""Guided lessons, from resources/lessons. Every number in their text is computed; see docs/formats.md."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import msgspec

from mcviz.common.counts import parse_count
from mcviz.common.parallel import thread_pool
from mcviz.common.resources import RESOURCES
from mcviz.runs.comparison import DEFAULT_LOSS, DEFAULT_SEEDS, PRESETS, Comparison, run_comparison
from mcviz.runs.history import History
from mcviz.runs.replay import Replay
from mcviz.runs.validation import make_setup
from mcviz.tasks.views import MapMode, SurfaceMode
from mcviz.teaching.facts import FACTS, Evidence
from mcviz.teaching.subject import PanelName


class Slide(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    text: str
    question: str = ""
    answer: str = ""
    run: dict[str, object] | None = None
    figure: str = ""
    compare: str = ""
    episodes: str = ""
    hand: dict[str, object] | None = None
    """Replay the first episode with these traits and no sum below 12."""
    facts: dict[str, list[object]] = {}
    """Each name that the text uses: a function in ``facts.py``, and its arguments."""
    claims: list[tuple[str | float, str, str | float]] = []
    """What the text says must hold, for the tests to check."""
    panels: tuple[PanelName, ...] = (PanelName.SURFACES, PanelName.MAPS)
    surface: SurfaceMode = SurfaceMode.V
    map: MapMode = MapMode.POLICY
    wireframe: bool = False
    state: str = ""
    guess: bool = False
    """Hide the exact values until the answer is revealed."""

    @property
    def count(self) -> int | None:
        return parse_count(self.episodes) if self.episodes else None


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: str
    steps: list[Slide]


@dataclass(frozen=True, eq=False)
class Prepared:
    """A step, ready to show."""

    lesson: Lesson
    index: int
    history: History | None
    episode: int | None
    comparison: Comparison | None
    facts: dict[str, object]

    @property
    def slide(self) -> Slide:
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
        return self._filled(self.slide.text)

    @property
    def question(self) -> str:
        return self._filled(self.slide.question)

    @property
    def answer(self) -> str:
        return self._filled(self.slide.answer)

    def _filled(self, text: str) -> str:
        return " ".join(text.format(**self.facts).split()).replace(" -", " −")


@cache
def all_lessons() -> list[Lesson]:
    files = sorted((RESOURCES / "lessons").glob("*.toml"))
    return [msgspec.toml.decode(file.read_bytes(), type=Lesson) for file in files]


def prepare(lesson: Lesson, index: int, progress: Callable[[float], object] = float) -> Prepared:
    """Run what a step needs, and work out its numbers. ``progress`` may raise to cancel."""
    step, count = lesson.steps[index], lesson.steps[index].count or 1
    history = replay = comparison = None
    if step.run:
        history = History.begin(make_setup(**step.run)).trained(count, lambda done: progress(done / count))
        replay = _first_hand(history, step.hand) if step.hand else None
    elif step.compare:
        setups = PRESETS[step.compare].setups()
        with thread_pool() as pool:
            comparison = run_comparison(setups, range(DEFAULT_SEEDS), count, DEFAULT_LOSS, pool, progress)
    evidence = Evidence(history, replay, comparison)
    facts = {
        name: FACTS[str(function)](evidence, *arguments)
        for name, (function, *arguments) in step.facts.items()
    }
    return Prepared(lesson, index, history, replay.episode if replay else None, comparison, facts)


def _first_hand(history: History, traits: dict[str, object]) -> Replay:
    def suits(replay: Replay) -> bool:
        on_the_maps = all(history.setup.task.scored[decision.state] for decision in replay.decisions)
        evidence = Evidence(history, replay, None)
        return on_the_maps and all(FACTS[name](evidence) == value for name, value in traits.items())

    replay = history.replay(1)
    while not suits(replay):
        replay = history.replay(replay.episode + 1, near=replay.after)
    return replay
