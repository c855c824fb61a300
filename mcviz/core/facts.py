"""The numbers that lessons may quote, from the step's run, hand or comparison, or from the solver."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mcviz.core import solver
from mcviz.core.comparison import Comparison
from mcviz.core.exact import best_return
from mcviz.core.figures import compute_figure, soft_13_errors, soft_13_variance
from mcviz.core.history import History
from mcviz.core.methods import probability
from mcviz.core.plots import Chart
from mcviz.core.replay import Replay
from mcviz.core.run import Run
from mcviz.core.setup import make_setup
from mcviz.core.sources.loop_task import LoopRun, exact_value
from mcviz.core.states import IN_BOOK, INDEX, STATES, grid, parse_state
from mcviz.core.tables import V

FACTS: dict[str, Callable[..., Any]] = {}


@dataclass(frozen=True)
class Evidence:
    history: History | None
    replay: Replay | None
    comparison: Comparison | None

    @property
    def run(self) -> Run:
        assert self.history, "this fact needs a run"
        return Run(self.history)

    @property
    def hand(self) -> Replay:
        assert self.replay, "this fact needs a hand"
        return self.replay


def fact(function: Callable[..., Any]) -> Callable[..., Any]:
    FACTS[function.__name__] = function
    return function


def _row(which: str) -> int:
    return ("stick", "hit", "v").index(which)


@fact
def score(evidence: Evidence, field: str) -> Any:
    return getattr(evidence.run.score, field)


@fact
def best(evidence: Evidence) -> float:
    return best_return(evidence.run.setup)


@fact
def epsilon(evidence: Evidence) -> float:
    return evidence.run.setup.epsilon_in(evidence.run.episodes)


@fact
def estimate(evidence: Evidence, state: str, which: str = "v", part: str = "values") -> float:
    """With a part of low or high, that end of its interval."""
    return float(getattr(evidence.run.estimates, part)[INDEX[parse_state(state)], _row(which)])


@fact
def exact(evidence: Evidence, state: str, which: str = "v", optimal: bool = False) -> float:
    solution = solver.best() if optimal else evidence.run.target
    return float(solution.values[INDEX[parse_state(state)], _row(which)])


@fact
def exact_now(evidence: Evidence, state: str, which: str = "v") -> float:
    """For the epsilon that a decay has reached."""
    return float(evidence.run.present_target.values[INDEX[parse_state(state)], _row(which)])


@fact
def visits(evidence: Evidence, state: str, which: str = "v") -> int:
    return int(evidence.run.history.latest.tables.cells["count"][_row(which), INDEX[parse_state(state)]])


@fact
def mean_visits(evidence: Evidence, usable_ace: int) -> float:
    return float(evidence.run.history.latest.tables.cells["count"][V, grid(usable_ace)].mean())


@fact
def roughness(evidence: Evidence, usable_ace: int) -> float:
    run = evidence.run
    return float(np.sqrt(np.nanmean((run.v - run.target.v)[grid(usable_ace)] ** 2)))


@fact
def untried(evidence: Evidence) -> int:
    """The book's state-action pairs with no estimate."""
    return int(np.isnan(evidence.run.q[IN_BOOK]).sum())


@fact
def marked(evidence: Evidence) -> int:
    """The states that the policy map marks, which are those unlike the run's own target."""
    run = evidence.run
    return int((IN_BOOK & run.estimates.visited & (run.policy != run.target.policy)).sum())


@fact
def not_optimal(evidence: Evidence, whose: str = "run") -> int:
    return len(_not_optimal(evidence, whose))


@fact
def states_not_optimal(evidence: Evidence, whose: str = "run") -> str:
    return " and ".join(_not_optimal(evidence, whose))


def _not_optimal(evidence: Evidence, whose: str) -> list[str]:
    policy = evidence.run.policy if whose == "run" else evidence.run.target.policy
    return [str(STATES[state]) for state in np.flatnonzero(IN_BOOK & (policy != solver.best().policy))]


@fact
def largest_value(evidence: Evidence) -> float:
    return float(np.nanmax(abs(evidence.run.v[IN_BOOK])))


@fact
def largest_gap_to(evidence: Evidence, options: dict[str, Any]) -> float:
    """The largest difference in V from a run of another set-up on as many episodes."""
    other = Run(History.begin(make_setup(**options))).advance(evidence.run.episodes)
    return float(np.nanmax(abs(other.v - evidence.run.v)))


@fact
def refusal(evidence: Evidence, options: dict[str, Any]) -> str:
    """What mcviz says to an impossible set-up."""
    try:
        make_setup(**options)
    except ValueError as error:
        return str(error).partition(". ")[0]
    return ""


@fact
def decisions(evidence: Evidence) -> int:
    return len(evidence.hand.decisions)


@fact
def updates(evidence: Evidence) -> int:
    return sum(step.q is not None for step in evidence.hand.steps)


@fact
def reward(evidence: Evidence) -> float:
    return evidence.hand.reward


@fact
def changes_policy(evidence: Evidence) -> bool:
    return any(step.policy_after != step.policy_before for step in evidence.hand.steps)


@fact
def ratio(evidence: Evidence) -> float:
    policy = evidence.hand.before.tables.policy
    return math.prod(
        probability(policy[step.state], step.action) / step.chance for step in evidence.hand.decisions
    )


@fact
def last_update(evidence: Evidence, field: str) -> Any:
    """W, G, or a field of the change of Q, at the hand's last backward step."""
    step = evidence.hand.steps[-1]
    return getattr(step if field in ("W", "G") else step.q, field)


@fact
def revisited(evidence: Evidence) -> bool:
    """Whether the hand's last update found an estimate there already."""
    return last_update(evidence, "before") is not None


@fact
def moved(evidence: Evidence) -> bool:
    return bool(last_update(evidence, "before") != last_update(evidence, "after"))


@fact
def weighted_mean(evidence: Evidence) -> float:
    before, C, W, G = (last_update(evidence, field) for field in ("before", "C", "W", "G"))
    return float(((C - W) * before + W * G) / C)


@fact
def compared(evidence: Evidence, entry: int, what: str) -> float:
    assert evidence.comparison, "this fact needs a comparison"
    return float(getattr(evidence.comparison.entries[entry], what)[:, -1].mean())


@fact
def loop_value(evidence: Evidence, gamma: float) -> float:
    return exact_value(gamma)


@fact
def loop_weighted(evidence: Evidence, episodes: int) -> float:
    run = LoopRun(0, weighted=True)
    run.advance(episodes)
    return run.value


@fact
def ordinary_variance(evidence: Evidence) -> float:
    return soft_13_variance()


@fact
def wildest_run(evidence: Evidence) -> float:
    """What the worst of Figure 5.3's runs adds to ordinary sampling's first point."""
    first = [errors[0] for errors in soft_13_errors("ordinary")]
    return float(max(first) / len(first))


@fact
def plotted(evidence: Evidence, name: str, column: int, row: int) -> float:
    """A point of one of a figure's curves."""
    *_, figure = compute_figure(name)
    chart = figure.rows[0][0]
    assert isinstance(chart, Chart)
    return float(chart.series[column].y[row])
