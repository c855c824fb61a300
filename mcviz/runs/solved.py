"""Exact values that know what they are the answer to."""

from dataclasses import dataclass

from mcviz.common.display import Displayed
from mcviz.tasks.base import Task
from mcviz.tasks.values import Solution


@dataclass(frozen=True, eq=False, repr=False)
class TitledSolution(Solution, Displayed):
    title: str
    task: Task
    gamma: float

    def describe(self) -> str:
        game = f"{self.task.rules} rules" if self.task.rules else f"{self.task} task"
        return f"{self.title}, {game}, γ {self.gamma:g}"

    def __repr__(self) -> str:
        return f"<Solution: {self.describe()}; return {self.expected_return:.6f}>"


def titled(solution: Solution, title: str, task: Task, gamma: float) -> TitledSolution:
    return TitledSolution(**vars(solution), title=title, task=task, gamma=gamma)
