"""Exporting from the window: a figure to a file or the clipboard, and animations."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication, QImage

from mcviz.common.errors import InputError
from mcviz.common.plots import Figure
from mcviz.gui.control.jobs import Job
from mcviz.gui.models.messages import Notice
from mcviz.gui.window_model import Model
from mcviz.render.export import export_figure, to_image, write_gif
from mcviz.runs.storage.outputs import Kind, require_output, same_file
from mcviz.teaching.figures.animations import Shots


class Sharing(QObject):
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

    def save(self, figure: Callable[[], Figure], inputs: list[str], path: str) -> None:
        try:
            if any(same_file(path, each) for each in inputs):
                raise InputError(f"Will not overwrite {path}: this window has read a table from it.")
            export_figure(figure(), self._model.viewpoint.look.unmarked(), path)
            self._exported(path)
        except InputError as error:
            self._model.messages.complain(error)

    def copy(self, figure: Figure) -> None:
        try:
            QGuiApplication.clipboard().setImage(to_image(figure, self._model.viewpoint.look.unmarked()))
            self._model.messages.tell(Notice("Copied to the clipboard."))
        except InputError as error:
            self._model.messages.complain(error)

    def animate(self, shots: Shots, path: str) -> None:
        try:
            require_output(path, Kind.GIF)
        except InputError as error:
            self._model.messages.complain(error)
            return
        self._shots, self._path, self._look = shots, path, self._model.viewpoint.look.unmarked()
        self._frames: list[tuple[QImage, int]] = []
        self._timer.start()
        self._draw_next()

    def cancel(self) -> None:
        self._timer.stop()
        self._frames = []
        self._model.messages.show_progress(None)

    def _draw_next(self) -> None:
        if shot := next(self._shots, None):
            try:
                self._frames.append((to_image(shot[0], self._look, scale=1), shot[1]))
            except InputError as error:
                self.cancel()
                self._model.messages.complain(error)
                return
            self._model.messages.show_progress(
                Notice("Drawing the animation", False, ("Cancel", self.cancel), shot[0].done)
            )
            return
        frames, path = self._frames, self._path
        self.cancel()
        self.job.start(lambda worker: write_gif(frames, path), lambda _: self._exported(path))

    def _exported(self, path: str) -> None:
        self._model.messages.tell(Notice(f"Exported {Path(path).name}."))
