"""A run or a solution in a few lines of text."""

from math import isnan

import numpy as np

from mcviz.runs.run import Run
from mcviz.runs.scores import error_name, errors, played_name
from mcviz.runs.solved import TitledSolution
from mcviz.runs.targets import best_return, measured, target_moves, target_name
from mcviz.tasks.values import as_good_as
from mcviz.teaching.narration import name_of

Facts = list[tuple[str, str]]
"""Each with its heading, which is empty where it continues the one before."""


def run_summary(run: Run) -> str:
    task, estimates, facts = run.setup.task, run.estimates, run_facts(run)
    if not run.setup.method.controls:
        return _listed(run.setup.describe(), facts)
    facts[-1] = (facts[-1][0], f"{facts[-1][1]}; * marks the others")
    if not estimates.visited[task.scored].all():
        facts.append(("", "a dot is a state with no estimate"))
    differs = ~as_good_as(run.target, estimates.chances) | ~estimates.visited
    chart = task.pictures.policy_text(estimates.chances, estimates.visited, differs)
    return f"{_listed(run.setup.describe(), facts)}\n\n{chart}"


def run_facts(run: Run) -> Facts:
    setup, task, score = run.setup, run.setup.task, run.score
    states = int(task.scored.sum())
    entries = (
        _counted(states * len(task.actions), "state-action pair")
        if setup.method.controls
        else _counted(states, "state")
    )
    facts = [
        ("Episodes", f"{run.episodes:,}"),
        *_errors(run),
        (
            "Estimated" if run.estimates.weighted else "Visited",
            f"{score.visited:.1%} of {task.whose_states} {entries}",
        ),
        *_returns(run),
    ]
    openings = np.flatnonzero(task.start_chances(setup.beginnings))
    if len(openings) == 1:
        value, exact = run.v[openings[0]], run.target.v[openings[0]]
        estimate = "no estimate" if isnan(value) else f"{value:.5f}"
        name = task.states[openings[0]] if setup.start_state is None else task.code_of(setup.start_state)
        facts.append((f"V({name})", f"{estimate} (exact {exact:.5f})"))
    if setup.method.controls:
        facts.append(("Policy", f"{score.matching}/{states} states match the target"))
    return facts


def solution_summary(solution: TitledSolution) -> str:
    everywhere = np.ones(len(solution.task.states), np.bool_)
    chart = solution.task.pictures.policy_text(solution.chances, known=everywhere, marked=~everywhere)
    return f"{_listed(solution.describe(), solution_facts(solution))}\n\n{chart}"


def solution_facts(solution: TitledSolution) -> Facts:
    task = solution.task
    heading = f"Return per {task.episode_word}"
    facts = [(heading, f"{solution.expected_return:.6f}")]
    if (solution.played != solution.chances).any():
        facts = [
            (heading, f"{solution.expected_return:.6f} ε-soft, as it plays"),
            ("", f"{solution.greedy_return:.6f} greedy, with the exploring turned off"),
        ]
    if len(task.states) == 1:
        facts += [(name_of(task, action), f"{q:.6f}") for action, q in enumerate(solution.q[0])]
    return facts


def _errors(run: Run) -> Facts:
    setup = run.setup
    heading = "Error of Q" if setup.method.controls else "Error of V"
    count = int(measured(setup).sum())
    extent = (
        f"RMS over {_counted(count, 'value')}"
        if setup.start_state is None
        else f"of {error_name(setup)} alone"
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
    whose = "greedy" if setup.method.controls else "by this policy, from ordinary starts"
    best = f"best possible {best_return(setup):.6f}"
    facts = [
        (f"Return per {setup.task.episode_word}", f"{score.expected_return:.6f} {whose} (exact; {best})")
    ]
    if name := played_name(setup):
        price = score.expected_return - score.played_return
        facts.append(
            ("", f"{score.played_return:.6f} {name}, as it plays (exact; exploring costs {price:.6f})")
        )
    return facts


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _listed(heading: str, facts: Facts) -> str:
    width = 2 + max(len(name) for name, _ in facts)
    return "\n".join([heading, *(f"{name:<{width}}{value}" for name, value in facts)])
