"""The loop's plots: the book's diagram with the values written on it, and an episode unrolled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from mcviz.common.arrays import Bools, Floats
from mcviz.common.plots import Figure, Plot
from mcviz.tasks.loop.dynamics import LEFT
from mcviz.tasks.views import Board, Pictures, Stage, View


@dataclass(frozen=True, eq=False)
class Diagram(Plot):
    title: str
    board: Board
    policy_only: bool = False

    def without_answers(self) -> Plot:
        return replace(self, board=self.board._replace(exact=None))


@dataclass(frozen=True, eq=False)
class Unrolled(Plot):
    stage: Stage


class LoopPictures(Pictures):
    def values(self, board: Board, view: View) -> Figure:
        return Figure([[Diagram("", board)]], size=(1000, 620))

    def policies(self, boards: Sequence[Board]) -> list[list[Plot]]:
        diagrams: list[Plot] = [
            Diagram(f"{number}.", board, policy_only=True) for number, board in enumerate(boards, 1)
        ]
        across = 2 if len(diagrams) in (2, 4) else 3
        return [diagrams[first : first + across] for first in range(0, len(diagrams), across)]

    def episode(self, stage: Stage) -> Plot:
        return Unrolled(stage)

    def policy_text(self, policy: Floats, known: Bools, marked: Bools) -> str:
        chance = float(policy[0, LEFT])
        action = {0.0: "right", 1.0: "left"}.get(chance, f"left with chance {chance:g}")
        return f"In state s: {action if known[0] else '.'}{' *' if marked[0] else ''}"
