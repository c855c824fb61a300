"""An episode as its task tells it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from mcviz.engine.agent import Steps


@dataclass(frozen=True)
class Moment:
    """One picture of an episode. A task adds whatever its drawing needs."""

    caption: str
    detail: str = ""
    state: int | None = None
    settled: bool = False
    """Whether the episode is over."""


@dataclass(frozen=True, eq=False)
class Episode(ABC):
    steps: Steps

    @property
    def reward(self) -> float:
        """In all, with no discount."""
        return sum((step.reward for step in self.steps), 0.0)

    @property
    def waiting_in(self) -> int | None:
        """The state in which it awaits a decision, if people are playing it."""
        return None

    @property
    @abstractmethod
    def outcome(self) -> str:
        """How it ended."""

    @abstractmethod
    def moments(self) -> Sequence[Sequence[Moment]]:
        """The opening ones, and then those that follow each action."""

    def particulars(self) -> dict[str, object]:
        """What its JSON holds beside the states and actions."""
        return {"rewards": [step.reward for step in self.steps]}

    def overview(self) -> list[str]:
        """Lines of text to go above its steps."""
        return []
