"""The Python interface. Options have the command line's names."""

import os
import secrets
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, TypeGuard

import msgspec
import numpy as np

from mcviz.common.counts import parse_count
from mcviz.common.errors import InputError, require_callable
from mcviz.common.files import PathLike, as_path, printable
from mcviz.common.parallel import thread_pool
from mcviz.homework.audit.assignment import USUAL_EPISODES, Assignment, checked_assignment
from mcviz.homework.diagnosis.correct_runs import Expectation, correct_runs
from mcviz.homework.grader import grade
from mcviz.homework.layout.override import parse_layout
from mcviz.homework.plain_table import plain_csv
from mcviz.homework.policy_functions import tabulated
from mcviz.homework.report import Report
from mcviz.homework.submission import policy_from, read_table
from mcviz.runs.comparison import DEFAULT_EPISODES as COMPARED_EPISODES
from mcviz.runs.comparison import DEFAULT_LOSS, DEFAULT_SEEDS, PRESETS, Comparison, run_comparison, seeds_from
from mcviz.runs.history import History
from mcviz.runs.options import AnyPolicy
from mcviz.runs.policies import CustomPolicy, Policy, chances_of, is_named_policy
from mcviz.runs.recorded.verdict import Verdict
from mcviz.runs.run import Run
from mcviz.runs.setup import OPTIONS, Setup
from mcviz.runs.solved import TitledSolution, titled
from mcviz.runs.storage.outputs import write_output
from mcviz.runs.storage.runfile import load_history
from mcviz.runs.validation import make_setup, number_from, task_from
from mcviz.tasks import DEFAULT_TASK
from mcviz.tasks.blackjack.states import INDEX, STATES

if TYPE_CHECKING:
    from mcviz.homework.watched.wrapper import Env, WatchedEnv

__all__ = [
    "INDEX",
    "STATES",
    "InputError",
    "Run",
    "check",
    "compare",
    "load",
    "save",
    "solve",
    "train",
    "verify",
    "watch",
]

DEFAULT_EPISODES = 500_000
Count = int | float | str
Lineup = str | Sequence[str | Mapping[str, object]]
_POLICY_OPTIONS = [name for name, option in OPTIONS.items() if isinstance(option.domain, AnyPolicy)]


def train(method: str, episodes: Count = DEFAULT_EPISODES, **options: object) -> Run:
    """Train a method, as in ``train("on-policy", "10M", epsilon=0.2, seed=1)``."""
    return Run(History.begin(setup_from(method, **options))).advance(parse_count(episodes))


def solve(
    policy: object = None,
    epsilon: float | str | None = None,
    gamma: float | str | None = None,
    rules: str | None = None,
    task: str | None = None,
    layout: str | None = None,
) -> TitledSolution:
    """Exact values: of a policy, of the best epsilon-soft policy, or with neither, of the optimal one."""
    if policy is not None and epsilon is not None:
        raise InputError("Give a policy to evaluate or an epsilon to optimise for, not both.")
    solved, discount = task_from(task, rules), number_from("gamma", gamma)
    if policy is not None:
        fixed = _policy(policy, layout)
        return titled(
            solved.evaluate(chances_of(fixed, solved, discount), discount),
            f"Policy {fixed}",
            solved,
            discount,
        )
    share = 0.0 if epsilon is None else number_from("epsilon", epsilon)
    title = f"Best ε-soft policy, ε {share:g}" if share else "Optimal policy"
    return titled(solved.best(discount, share), title, solved, discount)


def load(path: PathLike) -> Run:
    """Open a saved run. It can be advanced, rewound and replayed like a new one."""
    return Run(load_history(path))


def compare(
    setups: Lineup,
    episodes: Count = COMPARED_EPISODES,
    seeds: int = DEFAULT_SEEDS,
    *,
    seed: int = 0,
    loss: float = DEFAULT_LOSS,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[float], object] | None = None,
    **shared: object,
) -> Comparison:
    """Train two to six set-ups on the same ``seeds`` seeds, counted from ``seed``.

    A set-up is a dict of ``train``'s arguments, or text such as ``"on-policy epsilon=0.2"``. In place of the
    list, give the name of a ready-made comparison. Further options, such as ``task``, go to every set-up
    that does not have its own.
    """
    require_callable("progress", progress)
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures executor; not {executor!r:.80}.")
    chosen, seed_range = setups_from(setups, shared), seeds_from(seed, seeds)
    with nullcontext(executor) if executor else thread_pool(workers) as pool:
        return run_comparison(chosen, seed_range, parse_count(episodes), loss, pool, progress)


def check(
    table: object,
    rules: str | None = None,
    gamma: float | str | None = None,
    layout: str | None = None,
    *,
    expect: str | Mapping[str, object] | None = None,
    episodes: Count | None = None,
) -> Report:
    """Grade Q-values, state values or a policy: a dict, an array, a function, or a file's path.

    With the assignment, as in ``expect="on-policy epsilon=0.1", episodes="100k"``, it is also held against
    correct runs.
    """
    expectation = expectation_from(expect, episodes, rules=rules, gamma=gamma)
    submission = read_table(table, layout)
    return grade(submission, rules, gamma, correct_runs(expectation) if expectation else None)


def save(table: object, path: PathLike, layout: str | None = None) -> None:
    """Write anything that ``check`` can read as a CSV with named columns, which it never has to guess at."""
    write_output(path, plain_csv(read_table(table, layout)).encode())


def verify(
    function: Callable[..., object], method: str, episodes: Count = USUAL_EPISODES, **options: object
) -> Verdict:
    """Run your own ``function(env, episodes)``, and hold its table and its actions against the method.

    The options of ``train`` that are given are enforced; γ, α and ε are otherwise inferred.
    """
    from mcviz.homework.verification.verifier import verify_function  # It loads Gymnasium.

    if not callable(function):
        raise InputError(
            f"verify takes your function itself, as in verify(mc_control, 'on-policy'); not {function!r:.80}."
        )
    return verify_function(function, assignment_from(method, episodes, **options))


def watch(
    env: "Env", table: object, method: str | None = None, *, window: bool = True, **options: object
) -> "WatchedEnv":
    """Wrap your environment, to see your own loop learn in the window: ``env = watch(env, Q, "on-policy")``.

    With a method, each update is checked as by ``verify``, whose options these are.
    """
    from mcviz.homework.watched.evidence import Brief
    from mcviz.homework.watched.wrapper import WatchedEnv, rules_of  # It loads Gymnasium.

    rules = rules_of(env)
    if not isinstance(table, Mapping | list | np.ndarray):
        raise InputError(f"watch takes the dict or array that your loop updates; not {table!r:.80}.")
    if options.get("rules") not in (None, rules):
        raise InputError(f"This environment has {rules} rules, not {options['rules']!r:.80}.")
    if refused := {"seed", "episodes"} & options.keys():
        raise InputError(f"{min(refused)} does not apply to watch: your own loop decides that.")
    if method is None and (refused := options.keys() - {"gamma", "epsilon", "policy", "rules"}):
        raise InputError(
            f"Without a method, watch takes only gamma, and epsilon or policy; not {min(refused)}."
        )
    stand_in = "on-policy" if options.get("policy") is None else "prediction"
    options["rules"] = None if rules == DEFAULT_TASK.rules else rules
    assignment = assignment_from(stand_in if method is None else method, USUAL_EPISODES, **options)
    # The seed tells this recording from any other. Drawing it must not disturb their generators.
    assignment = replace(assignment, setup=replace(assignment.setup, seed=secrets.randbits(63)))
    return WatchedEnv(
        env, table, Brief(assignment, is_named=method is not None), bool(window), sys._getframe(1)
    )


def assignment_from(method: object, episodes: Count, **options: object) -> Assignment:
    """A policy may also be a function of the state."""
    given = {name: value for name, value in options.items() if value is not None}
    for name in _POLICY_OPTIONS:
        if callable(policy := given.get(name)):
            given[name] = tabulated(name, policy)
    named = frozenset(given) - {"layout"}
    return checked_assignment(setup_from(method, **given), named, parse_count(episodes))


def expectation_from(expect: object, episodes: Count | None, **shared: object) -> Expectation | None:
    """The shared options count where the set-up does not have its own."""
    if expect is None and episodes is None:
        return None
    if expect is None or episodes is None:
        raise InputError(
            "An assignment takes both its set-up and its length, as in "
            '--expect "on-policy epsilon=0.1" --episodes 100k (expect= and episodes= in Python).'
        )
    own = _typed_options(expect)
    if "seed" in own or "method" not in own:
        raise InputError("The assignment needs a method, and takes no seed: a table may come from any.")
    options = {name: value for name, value in {**shared, **own}.items() if value is not None}
    setup = setup_from(**options)
    for name in shared.keys() & own.keys():
        if shared[name] is not None and setup_from(**options | {name: shared[name]}) != setup:
            raise InputError(
                f"{name} is given twice, as {shared[name]} and in the assignment as {own[name]}."
            )
    return Expectation(setup, parse_count(episodes), frozenset(options))


def setup_from(method: object, layout: object = None, **options: object) -> Setup:
    """Like ``make_setup``, but a policy may also be a table or a table's file, which has that layout."""
    policies = {name: options[name] for name in _POLICY_OPTIONS if options.get(name) is not None}
    return make_setup(method, **options | {name: _policy(each, layout) for name, each in policies.items()})


def setups_from(setups: Lineup, shared: Mapping[str, object]) -> list[Setup]:
    options = [{**shared, **own} for own in _options_of(setups)]
    if any("seed" in each or "method" not in each for each in options):
        raise InputError("Each set-up needs a method, and takes no seed: all share the comparison's seeds.")
    names = [as_path(file).name for file in set(policy_files(*options))]
    for each in options:
        for option in _POLICY_OPTIONS:
            # Files of one name in several folders are told apart by their paths.
            if _is_file(file := each.get(option)) and names.count(as_path(file).name) > 1:
                policy = policy_from(file, each.get("layout"))
                each[option] = msgspec.structs.replace(policy, name=printable(str(file)))
    return [setup_from(**each) for each in options]


def files_in(setups: Lineup) -> list[PathLike]:
    """The files that a comparison reads."""
    return policy_files(*_options_of(setups))


def policy_files(*options: Mapping[str, object]) -> list[PathLike]:
    return [policy for each in options for name in _POLICY_OPTIONS if _is_file(policy := each.get(name))]


def _options_of(setups: Lineup) -> Sequence[Mapping[str, object]]:
    if isinstance(setups, str) and setups in PRESETS:
        return PRESETS[setups].options
    if isinstance(setups, str | Mapping) or not isinstance(setups, Iterable):
        raise InputError(
            f"Give two to six set-ups, or one of the comparisons {', '.join(PRESETS)}; not {setups!r:.80}."
        )
    return [_typed_options(setup) for setup in setups]


def _typed_options(setup: object) -> Mapping[str, object]:
    if isinstance(setup, Mapping):
        return {str(name): value for name, value in setup.items()}
    method, *words = str(setup).split() or [""]
    if not all("=" in word for word in words):
        raise InputError(
            "Write a set-up as a method and name=value options, as in 'on-policy epsilon=0.2'; "
            f"not '{setup}'."
        )
    return {"method": method} | dict(word.lstrip("-").split("=", 1) for word in words)


def _is_file(policy: object) -> TypeGuard[PathLike]:
    # Anything with no dot and no such file is taken for a name, so that a typing slip lists the names.
    if isinstance(policy, str):
        return (bool({".", "~"} & set(policy)) or os.path.lexists(policy)) and not is_named_policy(policy)
    return isinstance(policy, os.PathLike)


def _policy(policy: object, layout: object = None) -> Policy:
    parse_layout(layout)
    if isinstance(policy, str | CustomPolicy) and not _is_file(policy):
        return policy
    return policy_from(policy, layout)
