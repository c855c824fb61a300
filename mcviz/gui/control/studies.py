"""The book's figures and comparisons, computed in the background."""

from collections.abc import Sequence

from mcviz.common.plots import Figure
from mcviz.gui.control.jobs import Job, Worker
from mcviz.gui.models.aspects import Aspect
from mcviz.gui.window_model import Model
from mcviz.runs.comparison import Comparison, pool_for, run_comparison
from mcviz.runs.setup import Setup
from mcviz.teaching.book import compute_figure


class Studies:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.figure_job, self.comparison_job = Job(model), Job(model)

    def draw_figure(self, name: str, seed: int, episodes: int | None = None) -> None:
        def compute(worker: Worker) -> Figure:
            for figure in compute_figure(name, seed, episodes):
                worker.progress(figure.done)
                worker.report(figure)
            return figure

        self._model.results.figure_name, self._model.results.figure_seed = name, seed
        self._show_figure(None)
        self.figure_job.start(
            compute, self._show_figure, partial=self._show_figure, label=f"Computing figure {name}"
        )

    def compare(self, setups: Sequence[Setup], seeds: int, episodes: int, loss: float) -> None:
        def compute(worker: Worker) -> Comparison:
            with pool_for(setups) as pool:
                return run_comparison(setups, range(seeds), episodes, loss, pool, worker.progress)

        self.comparison_job.start(compute, self.show_comparison, label="Comparing")

    def show_comparison(self, comparison: Comparison) -> None:
        self._model.results.comparison = comparison
        self._model.announce(Aspect.STUDY | Aspect.STATUS)

    def _show_figure(self, figure: Figure | None) -> None:
        self._model.results.figure = figure
        self._model.announce(Aspect.STUDY | Aspect.STATUS)
