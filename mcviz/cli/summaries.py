"""A run or a solution in a few lines of text."""

from math import isnan

from mcviz.core.exact import best_return, measured, target_moves, target_name
from mcviz.core.metrics import error_name, errors, played_name
from mcviz.core.run import Run
from mcviz.core.solver import Solution
from mcviz.core.states import IN_BOOK, INDEX, Bools, Floats, card_name, grid

Facts = list[tuple[str, str]]
"""Each with its heading, which is empty where it continues the one before."""


def run_summary(run: Run) -> str:
    setup, score, estimates = run.setup, run.score, run.estimates
    entries = "400 state-action pairs" if setup.kind.controls else "200 states"
    facts = [
        ("Episodes", f"{run.episodes:,}"),
        *_errors(run),
        ("Estimated" if setup.weighted else "Visited", f"{score.visited:.1%} of the book's {entries}"),
        *_returns(run),
    ]
    if start := setup.start_state:
        value, exact = run.v[INDEX[start]], run.target.v[INDEX[start]]
        estimate = "no estimate" if isnan(value) else f"{value:.5f}"
        facts.append((f"V({setup.starts})", f"{estimate} (exact {exact:.5f})"))
    if not setup.kind.controls:
        return _listed(setup.describe(), facts)
    facts.append(("Policy", f"{score.matching}/200 states match the target; * marks the others"))
    if not estimates.visited[IN_BOOK].all():
        facts.append(("", "a dot is a state with no estimate"))
    differs = (run.policy != run.target.policy) | ~estimates.visited
    return f"{_listed(setup.describe(), facts)}\n\n{policy_chart(run.policy, estimates.visited, differs)}"


def solution_summary(title: str, solution: Solution) -> str:
    facts = [("Return per hand", f"{solution.expected_return:.6f}")]
    if (solution.played != solution.policy).any():
        facts = [
            ("Return per hand", f"{solution.expected_return:.6f} ε-soft, as it plays"),
            ("", f"{solution.greedy_return:.6f} greedy, with the exploring turned off"),
        ]
    heading = f"{title}, {solution.rules} rules, γ {solution.gamma:g}"
    return f"{_listed(heading, facts)}\n\n{policy_chart(solution.policy)}"


def _errors(run: Run) -> Facts:
    setup = run.setup
    heading = "Error of Q" if setup.kind.controls else "Error of V"
    extent = (
        f"of {error_name(setup)} alone" if setup.start_state else f"RMS over {measured(setup).sum()} values"
    )
    if not target_moves(setup):
        return [("Target", target_name(setup)), (heading, f"{run.score.error:.5f} ({extent})")]
    present_error = errors(setup, [run.history.latest], run.present_target)[0]
    return [
        ("Target", f"{target_name(setup)}, in the limit; ε is now {setup.epsilon_in(run.episodes):.3g}"),
        (heading, f"{run.score.error:.5f} against the limit ({extent})"),
        ("", f"{present_error:.5f} against the best ε-soft policy for the present ε"),
    ]


def _returns(run: Run) -> Facts:
    setup, score = run.setup, run.score
    whose = "greedy" if setup.kind.controls else "by this policy, over ordinary deals"
    best = f"best possible {best_return(setup):.6f}"
    facts = [("Return per hand", f"{score.expected_return:.6f} {whose} (exact; {best})")]
    if name := played_name(setup):
        price = score.expected_return - score.played_return
        facts.append(
            ("", f"{score.played_return:.6f} {name}, as it plays (exact; exploring costs {price:.6f})")
        )
    return facts


def _listed(heading: str, facts: Facts) -> str:
    return "\n".join([heading, *(f"{name:<17}{value}" for name, value in facts)])


def policy_chart(policy: Floats, known: Bools | None = None, marked: Bools | None = None) -> str:
    """The book's 200 states as two blocks of H and S. A marked cell gets a star, an unknown one a dot."""

    def cell(state: int) -> str:
        letter = "." if known is not None and not known[state] else {0: "S", 1: "H"}.get(policy[state], "~")
        return f" {letter}{'*' if marked is not None and marked[state] else ' '}"

    dealer = "".join(f"{card_name(card):>2} " for card in range(1, 11))
    lines = [f"    {'Usable ace':<34}No usable ace", f"   {dealer}    {dealer}"]
    for total, soft, hard in reversed(list(zip(range(12, 22), grid(1), grid(0), strict=True))):
        lines.append(f"{total} {''.join(map(cell, soft))} {total} {''.join(map(cell, hard))}")
    return "\n".join(line.rstrip() for line in lines)
