"""Where a lesson stands."""

from dataclasses import dataclass

from mcviz.teaching.lessons import Prepared


@dataclass
class Bookmark:
    """Only ``Tutor`` changes it."""

    step: Prepared | None = None
    revealed: bool = False
