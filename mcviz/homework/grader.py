"""Grading a table exactly."""

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.diagnosis.bugs import find_bugs
from mcviz.homework.diagnosis.explanations import explain_policy, explain_values
from mcviz.homework.diagnosis.fitting import best_fit, value_error
from mcviz.homework.formats.grid import Holding
from mcviz.homework.report import Report, WrongCell
from mcviz.homework.submission import Submission, filled
from mcviz.runs.validation import number_from, task_from
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.blackjack_task import Blackjack
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, STATES, STICK, states_by_card

_NEAR_TIE = 0.03


def grade(table: Submission, rules: str | None = None, gamma: float | str | None = None) -> Report:
    """None means the default."""
    rules, gamma = str(task_from(Blackjack.name, rules).rules), number_from("gamma", gamma)
    optimal = solver.best(rules, gamma)
    played = filled(table.greedy)
    target = None if table.kind is Holding.POLICY else best_fit(table, rules, gamma)
    findings = find_bugs(table, target) or (
        explain_values(table, target, rules, gamma) if target else explain_policy(table, rules, gamma)
    )
    plays = table.kind is not Holding.V
    return Report(
        table=table,
        rules=rules,
        gamma=gamma,
        played=played,
        expected_return=float(solver.expected_returns(played[None], rules, gamma)[0]) if plays else None,
        optimal_return=optimal.expected_return,
        wrong_cells=_wrong_cells(table.greedy, rules, gamma) if plays else None,
        missing_states=[STATES[state] for state in np.flatnonzero(IN_BOOK & ~table.estimates.visited)],
        findings=findings,
        best_fit=target,
        value_error=value_error(table, target) if target else None,
    )


def _wrong_cells(greedy: Floats, rules: str, gamma: float) -> list[WrongCell]:
    """A cost is how often the table meets the state times what it gives up there, so costs add up exactly."""
    played, optimal = filled(greedy), solver.best(rules, gamma)
    soft_21 = states_by_card(1, lowest_sum=21).ravel()
    drawn, natural = solver.stick_on_soft_21(rules)
    gaps = abs(optimal.q[:, HIT] - optimal.q[:, STICK])
    gaps[soft_21] = drawn - optimal.q[soft_21, HIT]
    # Discounting a later state is the same as reaching it less often.
    stakes = solver.visits(solver.dealt(), gamma * played) * gaps
    stakes[soft_21] += solver.dealt().natural * (natural - drawn)
    costs = stakes * abs(played - optimal.policy)
    wrong = np.flatnonzero(~np.isnan(greedy) & (greedy != optimal.policy) & (gaps > 1e-12))
    cells = [WrongCell(STATES[state], float(costs[state]), bool(gaps[state] < _NEAR_TIE)) for state in wrong]
    return sorted(cells, key=lambda cell: -cell.cost)
