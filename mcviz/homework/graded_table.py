"""A student's table as a subject for the window."""

import random
from dataclasses import dataclass, replace

import numpy as np

from mcviz.common.wording import NO_VALUE, signed
from mcviz.homework.formats.grid import Holding
from mcviz.homework.report import Report
from mcviz.homework.submission import UNNAMED
from mcviz.runs.replay import Playthrough
from mcviz.tasks.base import Task
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.states import both_ways
from mcviz.tasks.values import Estimates
from mcviz.teaching.practice import played_by
from mcviz.teaching.subject import PanelName, Standing, Subject


@dataclass(frozen=True, eq=False)
class GradedTable(Subject):
    report: Report

    player = "table"
    episode_heading = "The table plays"

    @property
    def task(self) -> Task:
        return Blackjack(self.report.rules)

    @property
    def gamma(self) -> float:
        return self.report.gamma

    @property
    def name(self) -> str:
        name = self.report.table.name
        return "Your table" if name == UNNAMED else name

    @property
    def caption(self) -> str:
        return f"{self.name}, under {self.task.rule_sets[self.report.rules]} rules."

    @property
    def invitation(self) -> str:
        return "Press Step, and this table plays a hand."

    @property
    def controls(self) -> bool:
        return self.report.kind is not Holding.V

    @property
    def estimates(self) -> Estimates:
        return self.report.table.estimates

    def answers(self) -> dict[str, Estimates]:
        """Its values are held against the target that fits them, and its policy against the optimal one."""
        optimal, fit = self.task.best(self.gamma).as_estimates(), self.report.best_fit
        return {"Best fit": replace(optimal, values=fit.solution.values)} if fit else {"Exact": optimal}

    def panels(self, presenting: bool) -> tuple[PanelName, ...]:
        pictures = PanelName.SURFACES, PanelName.MAPS
        return (PanelName.REPORT, PanelName.INSPECTOR, *pictures, PanelName.EPISODE, PanelName.UPDATE)

    def standings(self) -> list[Standing]:
        report, wrong = self.report, self.report.wrong_cells
        return [
            Standing(str(len(report.missing_states)), "states missing"),
            Standing(NO_VALUE if wrong is None else str(len(wrong)), "cells not optimal"),
            Standing(signed(report.expected_return, 4), f"a hand; best {signed(report.optimal_return, 4)}"),
        ]

    def verdict(self, state: int) -> str:
        hit = self.estimates.policy[state]
        if not self.estimates.visited[state]:
            return "The table says nothing here."
        if np.isnan(hit):
            return "A table of state values chooses no action."
        choice = "flips a coin" if hit == 0.5 else self.task.verbs[int(hit > 0.5)]
        if self.exact is None:
            return f"The table {choice}."
        standing = "as it should" if self.agrees(self.exact, state) else "unlike the optimal policy"
        return f"The table {choice}, {standing}."

    def sample(self, luck: random.Random) -> Playthrough:
        return played_by(both_ways(self.report.played), self.task, self.estimates, luck)
