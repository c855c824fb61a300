"""The Python interface. Options have the command line's names."""

from typing import Any

from mcviz.core import solver
from mcviz.core.counts import parse_count
from mcviz.core.errors import InputError
from mcviz.core.files import PathLike
from mcviz.core.history import History
from mcviz.core.policies import hit_chances
from mcviz.core.run import Run
from mcviz.core.runfile import load_history
from mcviz.core.setup import Setup, check_option, make_setup
from mcviz.core.states import INDEX, STATES

__all__ = ["INDEX", "STATES", "InputError", "Run", "load", "setup_from", "solve", "train"]

DEFAULT_EPISODES = 500_000


def setup_from(method: str, /, **options: Any) -> Setup:
    return make_setup(method, **options)


def train(method: str, episodes: int | float | str = DEFAULT_EPISODES, **options: Any) -> Run:
    """Train one of the five methods, as in ``train("on-policy", "10M", epsilon=0.2, seed=1)``."""
    return Run(History.begin(setup_from(method, **options))).advance(parse_count(episodes))


def solve(
    policy: Any = None, epsilon: float | None = None, gamma: float = 1.0, rules: str = "sab"
) -> solver.Solution:
    """Exact values: of a policy, of the best epsilon-soft policy, or with neither, of the optimal one."""
    if policy is not None and epsilon is not None:
        raise InputError("Give a policy to evaluate or an epsilon to optimise for, not both.")
    rules, gamma = check_option("rules", rules), check_option("gamma", gamma)
    if policy is None:
        return solver.best(rules, gamma, check_option("epsilon", epsilon) or 0.0)
    return solver.evaluate(hit_chances(policy, rules, gamma), rules, gamma)


def load(path: PathLike) -> Run:
    """Open a saved run. It can be advanced, rewound and replayed like a new one."""
    return Run(load_history(path))
