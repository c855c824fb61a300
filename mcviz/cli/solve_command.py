"""``mcviz solve``"""

from mcviz import api
from mcviz.cli.flags import Csv, Layout, with_options
from mcviz.cli.printing import report, require_outputs
from mcviz.runs.storage.outputs import Kind
from mcviz.runs.storage.table_csv import table_csv
from mcviz.teaching.summaries import solution_summary


@with_options(
    "task",
    "gamma",
    "rules",
    policy="Evaluate this policy: a table's file, or a name as for train.",
    epsilon="Find the best policy that picks at random this share of the time.",
)
def solve(csv: Csv = None, layout: Layout = None, **options: str | None) -> None:
    """Compute exact values: of the optimal policy, unless --policy or --epsilon says otherwise."""
    require_outputs((csv, Kind.TABLE), inputs=api.policy_files(options))
    solution = api.solve(layout=layout, **options)
    report(solution_summary(solution), csv, lambda: table_csv(solution.task, solution.as_estimates()))
