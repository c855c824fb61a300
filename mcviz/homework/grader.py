"""Grading a table exactly."""

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.diagnosis.correct_runs import CorrectRuns
from mcviz.homework.diagnosis.diagnose import diagnose
from mcviz.homework.diagnosis.fitting import value_error
from mcviz.homework.formats.grid import Holding
from mcviz.homework.report import Report, WrongCell
from mcviz.homework.submission import Submission, filled
from mcviz.runs.validation import number_from, task_from
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, STATES, STICK, states_by_card

_NEAR_TIE = 0.03


def grade(
    table: Submission,
    rules: str | None = None,
    gamma: float | str | None = None,
    runs: CorrectRuns | None = None,
) -> Report:
    """None means that of the assignment, or else of the table's own run, or else the default."""
    if setup := runs.expectation.setup if runs else table.setup:
        rules, gamma = setup.rules if rules is None else rules, setup.gamma if gamma is None else gamma
    rules, gamma = str(task_from(Blackjack.name, rules).rules), number_from("gamma", gamma)
    optimal = solver.best(rules, gamma)
    played = filled(table.greedy)
    target, findings = diagnose(table, rules, gamma, runs)
    plays = table.kind is not Holding.V and table.reading is not None
    costs, gaps = _costs_and_gaps(played, rules, gamma)
    wrong = np.flatnonzero(~np.isnan(table.greedy) & (played != optimal.policy) & (gaps > 1e-12))
    cells = [WrongCell(STATES[state], float(costs[state]), bool(gaps[state] < _NEAR_TIE)) for state in wrong]
    return Report(
        table=table,
        rules=rules,
        gamma=gamma,
        played=played,
        expected_return=optimal.expected_return - float(costs.sum()) if plays else None,
        optimal_return=optimal.expected_return,
        wrong_cells=sorted(cells, key=lambda cell: -cell.cost) if plays else None,
        missing_states=[STATES[state] for state in np.flatnonzero(IN_BOOK & ~table.estimates.visited)],
        findings=findings,
        best_fit=target,
        value_error=value_error(table, target) if target else None,
        runs=runs,
    )


def _costs_and_gaps(played: Floats, rules: str, gamma: float) -> tuple[Floats, Floats]:
    """A cost is how often the table meets the state times what it gives up there, so costs add up exactly."""
    optimal = solver.best(rules, gamma)
    soft_21 = states_by_card(1, lowest_sum=21).ravel()
    drawn, natural = solver.stick_on_soft_21(rules)
    gaps = abs(optimal.q[:, HIT] - optimal.q[:, STICK])
    gaps[soft_21] = drawn - optimal.q[soft_21, HIT]
    # Discounting a later state is the same as reaching it less often.
    stakes = solver.visits(solver.dealt(), gamma * played) * gaps
    stakes[soft_21] += solver.dealt().natural * (natural - drawn)
    return stakes * abs(played - optimal.policy), gaps
