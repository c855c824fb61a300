"""The Python interface. Options have the command line's names."""

import os
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from typing import Any

from mcviz.core import solver
from mcviz.core.comparison import DEFAULT_EPISODES as COMPARED_EPISODES
from mcviz.core.comparison import DEFAULT_LOSS, DEFAULT_SEEDS, PRESETS, Comparison, run_comparison
from mcviz.core.counts import parse_count
from mcviz.core.errors import InputError
from mcviz.core.files import PathLike
from mcviz.core.history import History
from mcviz.core.parallel import thread_pool
from mcviz.core.policies import CustomPolicy, hit_chances, is_named_policy
from mcviz.core.run import Run
from mcviz.core.runfile import load_history
from mcviz.core.setup import Setup, check_option, make_setup, typed_option
from mcviz.core.states import INDEX, STATES
from mcviz.grading import Report, grade, policy_from, read_table

__all__ = ["INDEX", "STATES", "InputError", "Run", "check", "compare", "load", "solve", "train"]

DEFAULT_EPISODES = 500_000
Count = int | float | str


def train(method: str, episodes: Count = DEFAULT_EPISODES, **options: Any) -> Run:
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
    return solver.evaluate(hit_chances(_policy(policy), rules, gamma), rules, gamma)


def load(path: PathLike) -> Run:
    """Open a saved run. It can be advanced, rewound and replayed like a new one."""
    return Run(load_history(path))


def compare(
    setups: str | Sequence[str | Mapping[str, Any]],
    episodes: Count = COMPARED_EPISODES,
    seeds: int = DEFAULT_SEEDS,
    *,
    seed: int = 0,
    loss: float = DEFAULT_LOSS,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[float], object] | None = None,
) -> Comparison:
    """Train two to six set-ups on the same ``seeds`` seeds, counted from ``seed``.

    A set-up is a dict of ``train``'s arguments, or text such as ``"on-policy epsilon=0.2"``. In place of the
    list, give the name of a ready-made comparison: control, epsilons or sampling.
    """
    first = check_option("seed", seed)
    chosen, seed_range = setups_from(setups), range(first, first + parse_count(seeds, "seeds"))
    with nullcontext(executor) if executor else thread_pool(workers) as pool:
        return run_comparison(chosen, seed_range, parse_count(episodes), loss, pool, progress)


def check(table: Any, rules: str = "sab", gamma: float = 1.0, layout: str | None = None) -> Report:
    """Grade a table of Q-values, state values or actions: a dict, an array, or a file's path."""
    return grade(read_table(table, layout), check_option("rules", rules), check_option("gamma", gamma))


def setup_from(method: str, **options: Any) -> Setup:
    """Like ``make_setup``, but a policy may also be a table or a table's file."""
    return make_setup(
        method,
        **{
            name: _policy(value) if name in ("policy", "behaviour") else value
            for name, value in options.items()
        },
    )


def setups_from(setups: str | Sequence[str | Mapping[str, Any]]) -> list[Setup]:
    if isinstance(setups, str):
        if setups not in PRESETS:
            raise InputError(
                f"Give two to six set-ups, or one of the comparisons {', '.join(PRESETS)}; not '{setups}'."
            )
        return PRESETS[setups].setups
    options = [_typed_options(setup) if isinstance(setup, str) else setup for setup in setups]
    if any("seed" in each or "method" not in each for each in options):
        raise InputError("Each set-up needs a method, and takes no seed: all share the comparison's seeds.")
    return [setup_from(**each) for each in options]


def _typed_options(text: str) -> dict[str, Any]:
    method, *words = text.split() or [""]
    if not all("=" in word for word in words):
        raise InputError(
            f"Write a set-up as a method and name=value options, as in 'on-policy epsilon=0.2'; not '{text}'."
        )
    options = dict(word.lstrip("-").split("=", 1) for word in words)
    return {"method": method, **{name: typed_option(name, value) for name, value in options.items()}}


def _policy(policy: Any) -> Any:
    if policy is None or isinstance(policy, CustomPolicy):
        return policy
    # Anything with no dot and no such file is taken for a name, so that a typing slip lists the names.
    if isinstance(policy, str) and (
        is_named_policy(policy) or not ("." in policy or os.path.lexists(policy))
    ):
        return policy
    return policy_from(policy)
