"""Exporting from the window: a panel to a file or the clipboard, and animations."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication, QImage

from mcviz.core.errors import InputError
from mcviz.core.outputs import Kind, require_output, same_file
from mcviz.core.plots import Figure
from mcviz.gui.control.jobs import Job
from mcviz.gui.export import export_figure, to_image, write_gif
from mcviz.gui.model import Aspect, Model, Notice
from mcviz.gui.panel import Panel
from mcviz.gui.panels.curves import curves_figure
from mcviz.gui.panels.hand import felt
from mcviz.gui.panels.maps import maps_figure
from mcviz.gui.panels.surfaces import surfaces_figure
from mcviz.gui.panels.update import explanation

Shots = Iterator[tuple[Figure, int]]
"""Figures, each with the milliseconds that it stays."""

_MOST_LEARNING_FRAMES = 60


def stand_in(model: Model) -> Model:
    """A copy of the model to wind through, which leaves the window as it is."""
    copy = Model()
    for name in ("history", "report", "view", "deal", "frames", "practising", "resting"):
        setattr(copy, name, getattr(model, name))
    return copy


def learning_shots(model: Model) -> Shots:
    points = model.history.milestones
    for point in [*points[: -1 : len(points) // _MOST_LEARNING_FRAMES + 1], points[-1]]:
        model.resting = point
        rows = [*surfaces_figure(model).rows, *maps_figure(model).rows, *curves_figure(model).rows]
        heights = [*[5] * (len(rows) - 1), 3.2]
        yield (
            Figure(
                rows, model.caption, heights=heights, size=(900, 760), done=points.index(point) / len(points)
            ),
            2500 if point is points[-1] else 140,
        )


def hand_shots(model: Model) -> Shots:
    for index, frame in enumerate(model.frames):
        model.frame_index = index
        previous = model.frames[model.frame_index - 1]
        cards = [(each.player_cards, each.dealer_cards, each.hole_up) for each in (frame, previous)]
        # The first frame has its cards dealt already, since it stands for the file in a still slide.
        moves = 6 if index and cards[0] != cards[1] else 1
        for move in range(1, moves + 1):
            model.motion = move / moves
            done = model.frame_index / len(model.frames)
            figure = Figure(
                [[felt(model), explanation(model)]], model.hand_caption, size=(1000, 440), done=done
            )
            yield figure, 50 if move < moves else 1900 if frame.remark else 1100


class Exporter(QObject):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._model = model
        self.job = Job(model)
        # Drawing needs the GUI thread, so an animation is drawn a frame at a time between events.
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._draw_next)

    @property
    def busy(self) -> bool:
        return self._timer.isActive() or self.job.running

    def save(self, panel: Panel, inputs: list[str], path: str) -> None:
        try:
            if any(same_file(path, each) for each in inputs):
                raise InputError(f"Will not overwrite {path}: this window has read a table from it.")
            export_figure(panel.figure(), self._model.look.unmarked(), path)
            self._exported(path)
        except InputError as error:
            self._model.complain(error)

    def copy(self, panel: Panel) -> None:
        try:
            QGuiApplication.clipboard().setImage(to_image(panel.figure(), self._model.look.unmarked()))
            self._model.tell(Notice("Copied to the clipboard."))
        except InputError as error:
            self._model.complain(error)

    def animate(self, shots: Shots, path: str) -> None:
        try:
            require_output(path, Kind.GIF)
        except InputError as error:
            self._model.complain(error)
            return
        self._shots, self._path, self._look = shots, path, self._model.look.unmarked()
        self._frames: list[tuple[QImage, int]] = []
        self._timer.start()
        self._draw_next()

    def cancel(self) -> None:
        self._timer.stop()
        self._frames = []
        self._show_progress(None)

    def _draw_next(self) -> None:
        if shot := next(self._shots, None):
            try:
                self._frames.append((to_image(shot[0], self._look, scale=1), shot[1]))
            except InputError as error:
                self.cancel()
                self._model.complain(error)
                return
            self._show_progress(Notice("Drawing the animation", False, ("Cancel", self.cancel), shot[0].done))
            return
        frames, path = self._frames, self._path
        self.cancel()
        self.job.start(lambda worker: write_gif(frames, path), lambda _: self._exported(path))

    def _show_progress(self, notice: Notice | None) -> None:
        self._model.busy = notice
        self._model.announce(Aspect.NOTICE)

    def _exported(self, path: str) -> None:
        self._model.tell(Notice(f"Exported {Path(path).name}."))
