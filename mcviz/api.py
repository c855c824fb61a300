"""The Python interface. Options have the command line's names."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from typing import Any, TypeGuard

import msgspec

from mcviz.core import solver
from mcviz.core.comparison import DEFAULT_EPISODES as COMPARED_EPISODES
from mcviz.core.comparison import DEFAULT_LOSS, DEFAULT_SEEDS, PRESETS, Comparison, run_comparison
from mcviz.core.counts import parse_count
from mcviz.core.errors import InputError, require_callable
from mcviz.core.files import PathLike, as_path, printable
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
Setups = str | Sequence[str | Mapping[str, Any]]
_POLICY_OPTIONS = ("policy", "behaviour")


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
        return solver.best(rules, gamma, 0.0 if epsilon is None else check_option("epsilon", epsilon))
    return solver.evaluate(hit_chances(_policy(policy), rules, gamma), rules, gamma)


def load(path: PathLike) -> Run:
    """Open a saved run. It can be advanced, rewound and replayed like a new one."""
    return Run(load_history(path))


def compare(
    setups: Setups,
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
    require_callable("progress", progress)
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures executor; not {executor!r:.80}.")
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
        **{name: _policy(value) if name in _POLICY_OPTIONS else value for name, value in options.items()},
    )


def setups_from(setups: Setups) -> list[Setup]:
    options = _options_of(setups)
    if any("seed" in each or "method" not in each for each in options):
        raise InputError("Each set-up needs a method, and takes no seed: all share the comparison's seeds.")
    files = set(policy_files(*options))
    names = [as_path(file).name for file in files]
    for each in options:
        for option in _POLICY_OPTIONS:
            # Files of one name in several folders are told apart by their paths.
            if _is_file(file := each.get(option)) and names.count(as_path(file).name) > 1:
                each[option] = msgspec.structs.replace(policy_from(file), name=printable(str(file)))
    return [setup_from(**each) for each in options]


def files_in(setups: Setups) -> list[PathLike]:
    """The files that a comparison reads."""
    return policy_files(*_options_of(setups))


def policy_files(*options: Mapping[str, Any]) -> list[PathLike]:
    return [each[name] for each in options for name in _POLICY_OPTIONS if _is_file(each.get(name))]


def _options_of(setups: Setups) -> list[dict[str, Any]]:
    if isinstance(setups, str) and setups in PRESETS:
        return PRESETS[setups].options
    if isinstance(setups, str | Mapping) or not isinstance(setups, Iterable):
        raise InputError(
            f"Give two to six set-ups, or one of the comparisons {', '.join(PRESETS)}; not {setups!r:.80}."
        )
    return [_typed_options(setup) for setup in setups]


def _typed_options(setup: object) -> dict[str, Any]:
    if isinstance(setup, Mapping):
        return {str(name): value for name, value in setup.items()}
    method, *words = str(setup).split() or [""]
    if not all("=" in word for word in words):
        raise InputError(
            "Write a set-up as a method and name=value options, as in 'on-policy epsilon=0.2'; "
            f"not '{setup}'."
        )
    options = dict(word.lstrip("-").split("=", 1) for word in words)
    return {"method": method, **{name: typed_option(name, value) for name, value in options.items()}}


def _is_file(policy: object) -> TypeGuard[PathLike]:
    # Anything with no dot and no such file is taken for a name, so that a typing slip lists the names.
    if isinstance(policy, str):
        return not is_named_policy(policy) and (bool({".", "~"} & set(policy)) or os.path.lexists(policy))
    return isinstance(policy, os.PathLike)


def _policy(policy: Any) -> Any:
    if policy is None or (isinstance(policy, str | CustomPolicy) and not _is_file(policy)):
        return policy
    return policy_from(policy)
