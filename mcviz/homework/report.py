"""The result of grading, for people and for programs."""

import textwrap
from dataclasses import dataclass
from typing import NamedTuple

from mcviz.common.arrays import Floats
from mcviz.common.display import Displayed
from mcviz.common.wording import signed
from mcviz.homework.diagnosis.correct_runs import RUNS, CorrectRuns
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import Fit
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.tasks.blackjack.states import INDEX, State

_MOST_LISTED = 10
_WIDTH = 100
_WORRIES = (Code.POOR_FIT, Code.POOR_POLICY, Code.NEARLY_RANDOM_PLAY)
_OBSTACLES = (Code.OTHER_GAME, Code.HALF_A_TABLE, Code.LAYOUT_UNCONFIRMED)
_SETTLE = "A table cannot show that a program is right; mcviz verify can settle that from the code."


class WrongCell(NamedTuple):
    state: State
    cost: float
    """In return per hand."""
    near_tie: bool
    """The two actions are so close in value that only a very long run tells them apart."""


@dataclass(frozen=True, eq=False, repr=False)
class Report(Displayed):
    table: Submission
    rules: str
    gamma: float
    played: Floats
    """Each state's chance of hitting, as graded."""
    expected_return: float | None
    optimal_return: float
    wrong_cells: list[WrongCell] | None
    missing_states: list[State]
    findings: list[Finding]
    best_fit: Fit | None
    value_error: float | None
    runs: CorrectRuns | None = None
    """Of the assignment, if one was named."""

    @property
    def bug(self) -> bool:
        return any(finding.is_bug for finding in self.findings)

    @property
    def kind(self) -> Holding:
        return self.table.kind

    @property
    def layout(self) -> str:
        return self.table.layout

    @property
    def headline(self) -> str:
        """What the table shows, in one sentence."""
        clauses = {finding.code: finding.clause for finding in self.findings}
        if self.bug:
            bugs = [finding.clause for finding in self.findings if finding.is_bug]
            return f"There is probably a bug: {', and '.join(bugs)}."
        if obstacle := next(filter(None, map(clauses.get, _OBSTACLES)), None):
            return f"It cannot be judged: {obstacle}."
        if worry := next(filter(None, map(clauses.get, _WORRIES)), None):
            return f"No known bug matches, but {worry}."
        if self.runs and Code.NOT_COMPARED not in clauses:
            return f"It could be one of {RUNS} simulated runs of the assignment."
        if self._is_own_run:
            return "It is a run that mcviz trained."
        if causes := [finding.cause for finding in self.findings if finding.cause]:
            return f"It is consistent with {' and '.join(causes)}."
        if self.best_fit:
            return f"It shows no known bug, and lies nearest to the values of {self.best_fit.policy_name}."
        return "It is a policy alone, and shows no known bug."

    @property
    def is_in_doubt(self) -> bool:
        return any(finding.code in (*_WORRIES, *_OBSTACLES) for finding in self.findings)

    @property
    def verdict(self) -> str:
        return f"{self.summary} {self.caution}".strip()

    @property
    def summary(self) -> str:
        return " ".join([self.headline, *([] if self.bug else [self._standing()]), *self.remarks])

    @property
    def remarks(self) -> list[str]:
        """A sentence for each thing that the headline leaves out."""
        told = (*_WORRIES, *_OBSTACLES)
        others = [each for each in self.findings if not (each.is_bug or each.cause or each.code in told)]
        doubt = "Action 0 was read as hit: if this agent plays Gymnasium, where 0 sticks, that is a bug."
        has_doubt = self.table.clues.guessed_0_hits and not self.bug
        return [f"{each.title}." for each in others] + ([doubt] if has_doubt else [])

    @property
    def caution(self) -> str:
        return "" if self.bug or self._is_own_run else _SETTLE

    def as_json(self) -> dict[str, object]:
        cells = self.wrong_cells
        fit = {"best_fit": self.best_fit.name, "value_error": self.value_error} if self.best_fit else {}
        return {
            "file": self.table.name,
            "kind": self.kind,
            "layout": self.layout,
            "expected_return": self.expected_return,
            "optimal_return": self.optimal_return,
            "wrong_cells": None
            if cells is None
            else [cell._asdict() | {"state": list(cell.state)} for cell in cells],
            "missing_states": [list(state) for state in self.missing_states],
            "bug": self.bug,
            "findings": [finding.code for finding in self.findings],
            "evidence": {finding.code: finding.evidence for finding in self.findings},
            **fit,
            "verdict": self.verdict,
        }

    @property
    def facts(self) -> dict[str, str]:
        facts = {"Read as": self.layout}
        if self.runs:
            facts["Assignment"] = self.runs.expectation.describe()
        if self.expected_return is not None:
            facts["Return per hand"] = (
                f"{signed(self.expected_return, 6)}; the optimum is {signed(self.optimal_return, 6)} "
                f"({self.rules} rules, γ {self.gamma:g})"
            )
        if self.best_fit:
            facts["Value error"] = f"{self.value_error:.4f} against {self.best_fit.name}"
        if self.missing_states:
            listed = ", ".join(map(str, self.missing_states[:_MOST_LISTED]))
            more = ", …" if len(self.missing_states) > _MOST_LISTED else ""
            facts["Missing states"] = f"{len(self.missing_states)}: {listed}{more}"
        return facts

    @property
    def costliest(self) -> list[tuple[str, str, str]]:
        """A few of the wrong cells, in words: the state, what it plays, and the cost."""
        return [
            (
                str(state),
                {0: "stick", 1: "hit"}.get(self.played[INDEX[state]], "coin flip"),
                f"{cost:.6f}{'  near-tie' if near_tie else ''}",
            )
            for state, cost, near_tie in (self.wrong_cells or [])[:_MOST_LISTED]
        ]

    def __str__(self) -> str:
        blocks = [
            f"{self.table.name}: {self.verdict}",
            "\n".join(_wrapped(f"{name:<17}", text) for name, text in self.facts.items()),
            *(f"{finding.title}\n{_wrapped('  ', finding.evidence)}" for finding in self.findings),
        ]
        return "\n\n".join(blocks + self._cell_list())

    def __repr__(self) -> str:
        return _wrapped("", f"<Report on {self.table.name}: {self.verdict}>")

    @property
    def _is_own_run(self) -> bool:
        return bool(self.table.setup and not self.table.setup.is_recorded)

    def _standing(self) -> str:
        if self.wrong_cells is None or (self.best_fit and self.best_fit.policy):
            return f"The values are typically {self.value_error:.3f} from the exact ones."
        gaps = f", and lacks {len(self.missing_states)} of the book's 200" if self.missing_states else ""
        if not self.wrong_cells:
            return f"The policy is optimal in every state{f' that it has{gaps}' if gaps else ''}."
        ties = sum(cell.near_tie for cell in self.wrong_cells)
        loss = self.optimal_return - (self.expected_return or 0)
        return (
            f"The policy differs from the optimal one in {len(self.wrong_cells)} of the 280 states "
            f"({ties} nearly tied){gaps}, which costs {loss:.4f} a hand."
        )

    def _cell_list(self) -> list[str]:
        if not self.wrong_cells:
            return []
        lines = [f"{'Wrong cells':<17}{'Plays':<11}Cost per hand"]
        lines += [f"  {state:<15}{play:<11}{cost}" for state, play, cost in self.costliest]
        if len(self.wrong_cells) > _MOST_LISTED:
            lines.append(f"  and {len(self.wrong_cells) - _MOST_LISTED} more")
        return ["\n".join(lines)]


def _wrapped(lead: str, text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))
