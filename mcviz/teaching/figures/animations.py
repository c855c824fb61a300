"""A run's learning and an episode's replay, as series of figures."""

from collections.abc import Iterator
from dataclasses import replace

from mcviz.common.plots import Figure
from mcviz.tasks.views import View
from mcviz.teaching.figures.reel import Reel, episode_caption, episode_plot, explanation
from mcviz.teaching.figures.tableau import run_overview
from mcviz.teaching.learning_run import LearningRun
from mcviz.teaching.subject import Subject

Shots = Iterator[tuple[Figure, int]]
"""Figures, each with the milliseconds that it stays."""

_MOST_LEARNING_FRAMES, _FRAMES_PER_MOVE = 60, 6


def learning_shots(run: LearningRun, view: View) -> Shots:
    points = run.history.milestones
    for point in [*points[: -1 : len(points) // _MOST_LEARNING_FRAMES + 1], points[-1]]:
        then = replace(run, snapshot=point, position=point.episodes)
        figure = replace(run_overview(then, view), done=points.index(point) / len(points))
        yield figure, 2500 if point is points[-1] else 140


def episode_shots(subject: Subject, reel: Reel) -> Shots:
    for at, frame in enumerate(reel.frames):
        # The first frame is at rest already, since it stands for the file in a still slide.
        has_moved = at > 0 and frame.answered > 0 and frame.remark is None and frame.action is None
        moves = _FRAMES_PER_MOVE if has_moved else 1
        for move in range(1, moves + 1):
            then = reel._replace(at=at, motion=move / moves)
            plots = [episode_plot(subject, then), explanation(subject, then)]
            figure = Figure(
                [plots], episode_caption(subject, then), size=(1000, 440), done=at / len(reel.frames)
            )
            rest = 1900 if frame.remark else 1100
            yield figure, rest if move == moves else 50
