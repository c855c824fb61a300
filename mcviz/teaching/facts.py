"""The numbers that lessons may quote, from the step's run, hand or comparison, or from the solver."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from mcviz.common.plots import Chart
from mcviz.engine.recording import Change, Improvement
from mcviz.engine.showing import Act
from mcviz.engine.tracing import Place
from mcviz.runs.comparison import Comparison
from mcviz.runs.history import History
from mcviz.runs.replay import Replay
from mcviz.runs.run import Run
from mcviz.runs.targets import best_return
from mcviz.runs.validation import NotCovered, make_setup
from mcviz.tasks import TASKS
from mcviz.tasks.base import Task
from mcviz.tasks.blackjack.states import states_by_card
from mcviz.tasks.values import Solution
from mcviz.teaching.book import compute_figure, soft_13_errors, soft_13_variance

FACTS: dict[str, Callable[..., object]] = {}
Fact = TypeVar("Fact", bound=Callable[..., object])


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
    def task(self) -> Task:
        return self.run.setup.task

    @property
    def hand(self) -> Replay:
        assert self.replay, "this fact needs a hand"
        return self.replay


def fact(function: Fact) -> Fact:
    FACTS[function.__name__] = function
    return function


def _place(evidence: Evidence, state: str, which: str) -> Place:
    """``which`` is an action, or v."""
    task = evidence.run.setup.task
    return Place(task.parse_state(state), [*task.actions, "v"].index(which))


@fact
def score(evidence: Evidence, field: str) -> object:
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
    return float(getattr(evidence.run.estimates, part)[_place(evidence, state, which)])


@fact
def exact(evidence: Evidence, state: str, which: str = "v", optimal: bool = False) -> float:
    solution = _optimal(evidence) if optimal else evidence.run.target
    return float(solution.values[_place(evidence, state, which)])


@fact
def exact_now(evidence: Evidence, state: str, which: str = "v") -> float:
    """For the epsilon that a decay has reached."""
    return float(evidence.run.present_target.values[_place(evidence, state, which)])


@fact
def visits(evidence: Evidence, state: str, which: str = "v") -> int:
    return int(evidence.run.history.latest.tables.cells["N"][_place(evidence, state, which)])


@fact
def mean_visits(evidence: Evidence, usable_ace: int) -> float:
    return float(evidence.run.history.latest.tables.V["N"][states_by_card(usable_ace)].mean())


@fact
def roughness(evidence: Evidence, usable_ace: int) -> float:
    run = evidence.run
    return float(np.sqrt(np.nanmean((run.v - run.target.v)[states_by_card(usable_ace)] ** 2)))


@fact
def untried(evidence: Evidence) -> int:
    """The scored state-action pairs with no estimate."""
    return int(np.isnan(evidence.run.q[evidence.task.scored]).sum())


@fact
def marked(evidence: Evidence) -> int:
    """The states that the policy map marks, which are those unlike the run's own target."""
    run = evidence.run
    return int((evidence.task.scored & run.estimates.visited & (run.policy != run.target.policy)).sum())


@fact
def not_optimal(evidence: Evidence, whose: str = "run") -> int:
    return len(_not_optimal(evidence, whose))


@fact
def states_not_optimal(evidence: Evidence, whose: str = "run") -> str:
    return " and ".join(_not_optimal(evidence, whose))


def _not_optimal(evidence: Evidence, whose: str) -> list[str]:
    policy = evidence.run.policy if whose == "run" else evidence.run.target.policy
    differs = evidence.task.scored & (policy != _optimal(evidence).policy)
    return [str(evidence.task.states[state]) for state in np.flatnonzero(differs).tolist()]


def _optimal(evidence: Evidence) -> Solution:
    return evidence.task.best(evidence.run.setup.gamma)


@fact
def largest_value(evidence: Evidence) -> float:
    return float(np.nanmax(abs(evidence.run.v[evidence.task.scored])))


@fact
def largest_gap_to(evidence: Evidence, options: dict[str, object]) -> float:
    """The largest difference in V from a run of another set-up on as many episodes."""
    other = Run(History.begin(make_setup(**options))).advance(evidence.run.episodes)
    return float(np.nanmax(abs(other.v - evidence.run.v)))


@fact
def refusal(evidence: Evidence, options: dict[str, object]) -> str:
    """What mcviz says to a behaviour that does not cover its target."""
    try:
        make_setup(**options)
    except NotCovered as error:
        return error.cause
    return ""


@fact
def decisions(evidence: Evidence) -> int:
    return len(evidence.hand.decisions)


@fact
def updates(evidence: Evidence) -> int:
    return len(evidence.hand.updates)


@fact
def reward(evidence: Evidence) -> float:
    return evidence.hand.played.reward


@fact
def changes_policy(evidence: Evidence) -> bool:
    return any(
        isinstance(event, Improvement) and event.greedy != event.was_greedy for event in evidence.hand.events
    )


@fact
def ratio(evidence: Evidence) -> float:
    policy = evidence.hand.before.tables.pi
    return math.prod(policy[step.state, step.action] / step.chance for step in evidence.hand.decisions)


@fact
def last_update(evidence: Evidence, field: str) -> float:
    """G, W, before, after, N or C, at the hand's last update of Q."""
    *_, change = (
        each for each in evidence.hand.events if isinstance(each, Change) and each.act is Act.UPDATE_Q
    )
    _, G, W, *_ = evidence.hand.updates[-1]
    before, after = change.before, change.after
    return {"G": G, "W": W, "before": before.value, "after": after.value, "N": int(after.N), "C": after.C}[
        field
    ]


@fact
def revisited(evidence: Evidence) -> bool:
    """Whether the hand's last update found an estimate there already."""
    return evidence.hand.updates[-1].before is not None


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
    return TASKS["loop"].best(gamma).expected_return


@fact
def loop_weighted(evidence: Evidence, episodes: int) -> float:
    return float(Run(History.begin(make_setup("off-policy-prediction", task="loop"))).advance(episodes).v[0])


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
