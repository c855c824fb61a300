"""One call of someone's function, with what it played and what came of it."""

import io
import os
import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from types import FrameType

import numpy as np

from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.transcript import PlayedHand, Sighting
from mcviz.homework.harness.calls import Call
from mcviz.homework.harness.live_table import LiveTable
from mcviz.homework.harness.recorded_env import RecordedBlackjack
from mcviz.homework.harness.watchdog import run_watched

PATIENCE = 5.0
"""Seconds that it may go without taking a step."""
SECONDS = 10.0
"""For one call."""
_SPARE_HANDS = 20_000
"""It may go on to measure its policy."""


@dataclass(eq=False)
class Trial:
    asked: int
    hands: list[PlayedHand] = field(default_factory=list)
    """The finished ones."""
    steps: int = 0
    result: object = None
    error: BaseException | None = None
    frames: list[FrameType] = field(default_factory=list)
    """Theirs as the last hand began, outermost first. They keep their variables after returning."""
    opening: Sighting = field(default_factory=dict)


def run_trial(
    call: Call,
    assignment: Assignment,
    episodes: int,
    *,
    seed: int = 0,
    game: type[RecordedBlackjack] = RecordedBlackjack,
    live: LiveTable | None = None,
) -> Trial:
    """With ``live``, the table is also looked at between the hands. ``seed`` is added to the assignment's."""
    setup, trial = assignment.setup, Trial(episodes)
    seed = (setup.seed + seed) % 2**32
    env = game(setup.rules, setup.start_state, episodes + _SPARE_HANDS, call.old_gym)
    handed_over = env.as_handed_over()
    env.seed(seed)
    env.action_space.seed(seed + 1)
    seen: Sighting = {}

    def look() -> None:
        """As a hand's first step is taken, the last hand has surely been learned from."""
        if live and env.hands:
            env.hands[-1].then = live.look(trial.frames, env.hands[-1], seen)
        elif live:
            trial.opening = live.look(trial.frames, None, seen)

    def on_new_hand() -> None:
        trial.frames = _their_frames()
        look()

    env.on_new_hand = on_new_hand
    with quietly(), seeded(seed):
        try:
            trial.result = run_watched(
                lambda: call(handed_over, episodes), lambda: env.steps_taken, PATIENCE, SECONDS
            )
            look()
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Such as SystemExit.
            trial.error = error
    trial.hands, trial.steps, trial.error = env.finished_hands, env.steps_taken, env.halted or trial.error
    return trial


def _their_frames() -> list[FrameType]:
    frames, frame = [], sys._getframe(1).f_back
    while frame and frame.f_code is not Call.__call__.__code__:
        frames.append(frame)
        frame = frame.f_back
    return frames[::-1]


@contextmanager
def quietly() -> Iterator[None]:
    """Their progress bars and warnings would bury the verdict, and nobody is there to answer ``input``."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        with (
            Path(os.devnull).open("w", encoding="utf-8", errors="replace") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        sys.stdin = keyboard


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """So that a second call plays the same hands. The caller's generators are left as they were."""
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
