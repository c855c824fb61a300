"""``mcviz solve``"""

from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.options import Csv, Gamma, Rules
from mcviz.cli.output import report, require_outputs
from mcviz.cli.summaries import solution_summary
from mcviz.core.estimates import exact_estimates
from mcviz.core.outputs import Kind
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
    require_outputs((csv, Kind.TABLE), inputs=api.policy_files({"policy": policy}))
    solution = api.solve(policy, epsilon, gamma, rules)
    title = f"Best ε-soft policy, ε {epsilon:g}" if epsilon else "Optimal policy"
    summary = solution_summary(f"Policy {policy}" if policy else title, solution)
    report(summary, csv, lambda: table_csv(exact_estimates(solution)))
