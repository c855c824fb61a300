"""``mcviz solve``"""

from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.options import Csv, Gamma, Rules
from mcviz.cli.output import policy_chart, report, require_outputs
from mcviz.core.estimates import exact_estimates
from mcviz.core.solver import evaluate
from mcviz.core.table_csv import table_csv


def solve(
    policy: Annotated[
        str | None, typer.Option(metavar="P", help="Evaluate stick-N, optimal, random, or a table file.")
    ] = None,
    epsilon: Annotated[
        float | None, typer.Option(metavar="E", help="Find the best epsilon-soft policy.")
    ] = None,
    gamma: Gamma = 1.0,
    rules: Rules = "sab",
    csv: Csv = None,
) -> None:
    """Compute exact values: of the optimal policy, unless --policy or --epsilon says otherwise."""
    require_outputs(csv, spare=(policy,) if policy else ())
    solution = api.solve(policy, epsilon, gamma, rules)
    name = (
        f"Policy {policy}"
        if policy
        else f"Best ε-soft policy, ε {epsilon:g}"
        if epsilon
        else "Optimal policy"
    )
    lines = [f"{name}, {rules} rules, γ {gamma:g}", f"Return per hand  {solution.expected_return:.6f}"]
    if epsilon:
        greedy = evaluate(solution.policy, rules, gamma)
        lines.append(f"Played greedily  {greedy.expected_return:.6f}")
    report(
        "\n".join([*lines, "", policy_chart(solution.policy)]),
        csv,
        lambda: table_csv(exact_estimates(solution)),
    )
