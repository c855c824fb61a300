"""The book's figure and the comparison that were last computed."""

from dataclasses import dataclass

from mcviz.common.plots import Figure
from mcviz.runs.comparison import Comparison


@dataclass
class Results:
    """Only ``Studies`` changes it."""

    figure_name: str = "5.1"
    figure_seed: int = 0
    figure: Figure | None = None
    comparison: Comparison | None = None
