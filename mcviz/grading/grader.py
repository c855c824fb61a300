"""Grading a table exactly."""

import numpy as np

from mcviz.core import solver
from mcviz.core.setup import check_option
from mcviz.core.states import HIT, IN_BOOK, STATES, STICK, Floats, grid
from mcviz.grading.bugs import find_bugs
from mcviz.grading.explanations import explain_policy, explain_values
from mcviz.grading.report import Report, WrongCell
from mcviz.grading.table import Table, filled
from mcviz.grading.targets import best_fit, value_error

_NEAR_TIE = 0.03


def grade(table: Table, rules: str = "sab", gamma: float = 1.0) -> Report:
    rules, gamma = check_option("rules", rules), check_option("gamma", gamma)
    optimal = solver.best(rules, gamma)
    played = filled(table.greedy)
    target = None if table.kind == "policy" else best_fit(table, rules, gamma)
    findings = find_bugs(table, target) or (
        explain_values(table, target, rules, gamma) if target else explain_policy(table, rules, gamma)
    )
    plays = table.kind != "v"
    return Report(
        table=table,
        rules=rules,
        gamma=gamma,
        played=played,
        expected_return=float(solver.expected_returns(played[None], rules, gamma)[0]) if plays else None,
        optimal_return=optimal.expected_return,
        wrong_cells=_wrong_cells(table.greedy, optimal, gamma) if plays else None,
        missing_states=[STATES[state] for state in np.flatnonzero(IN_BOOK & ~table.estimates.visited)],
        findings=findings,
        best_fit=target,
        value_error=value_error(table, target) if target else None,
    )


def _wrong_cells(greedy: Floats, optimal: solver.Solution, gamma: float) -> list[WrongCell]:
    """A cost is how often the table meets the state times what it gives up there, so costs add up exactly."""
    played = filled(greedy)
    soft_21 = grid(1, lowest_sum=21).ravel()
    drawn, natural = optimal.stick_on_soft_21
    gaps = abs(optimal.q[:, HIT] - optimal.q[:, STICK])
    gaps[soft_21] = drawn - optimal.q[soft_21, HIT]
    # Discounting a later state is the same as reaching it less often.
    stakes = solver.visits(solver.dealt(), gamma * played) * gaps
    stakes[soft_21] += solver.dealt().natural * (natural - drawn)
    costs = stakes * abs(played - optimal.policy)
    wrong = np.flatnonzero(~np.isnan(greedy) & (greedy != optimal.policy) & (gaps > 1e-12))
    cells = [WrongCell(STATES[state], float(costs[state]), bool(gaps[state] < _NEAR_TIE)) for state in wrong]
    return sorted(cells, key=lambda cell: -cell.cost)
