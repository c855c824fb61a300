"""Measures the rates in docs/checking.md: ``python -m tests.benchmarks.diagnosis [PART...]``."""

import random
import sys
import warnings
from collections import Counter, defaultdict

import gymnasium
import numpy as np

import mcviz
from mcviz.common.errors import InputError
from mcviz.common.parallel import process_pool
from mcviz.homework.grader import grade
from mcviz.homework.submission import read_table
from mcviz.tasks.blackjack.states import IN_BOOK
from tests.homework.layouts import shuffled
from tests.homework.unseen import assigned

GYMNASIUM_LENGTHS, GYMNASIUM_SEEDS = (10_000, 100_000), range(3000, 3003)
BUILTIN_LENGTHS, BUILTIN_SEEDS = (300, 1_000, 10_000, 100_000, 1_000_000), range(2000, 2020)
CORRECT_RUNS = [
    ("exploring-starts", {}),
    ("exploring-starts", {"starts": "dealt", "rules": "natural"}),
    ("exploring-starts", {"alpha": 0.01}),
    ("on-policy", {}),
    ("on-policy", {"epsilon": 0.2}),
    ("on-policy", {"epsilon": 0.02}),
    ("on-policy", {"epsilon": 0.5, "decay": 1000, "rules": "plain"}),
    ("on-policy", {"alpha": 0.1}),
    ("on-policy", {"alpha": 0.001}),
    ("on-policy", {"gamma": 0.5}),
    ("off-policy-control", {}),
    ("off-policy-control", {"behaviour": "epsilon-greedy", "gamma": 0.9}),
    ("prediction", {}),
    ("prediction", {"policy": "optimal"}),
    ("prediction", {"policy": "random"}),
    ("prediction", {"policy": "stick-12"}),
    ("off-policy-prediction", {}),
    ("off-policy-prediction", {"sampling": "ordinary"}),
]


class QuickCards(np.random.Generator):
    """Gymnasium spends most of its time in ``choice``."""

    def choice(self, options):
        return options[int(self.random() * len(options))]


def outcomes(job):
    """What is said of one program's table: alone, and with its assignment."""
    number, length, seed = job
    case = assigned.CASES[number]
    random.seed(seed)
    np.random.seed(seed)
    env = gymnasium.make("Blackjack-v1", sab=True).unwrapped
    env.np_random = QuickCards(np.random.PCG64(seed))
    with warnings.catch_warnings(action="ignore"):
        table = case.function(env, length)
    assignment = {"expect": {"method": case.method, **case.options}, "episodes": length}
    return case.name, case.is_right, [verdict_on(table), verdict_on(table, **assignment)]


def verdict_on(table, **assignment):
    try:
        report = mcviz.check(table, **assignment)
    except InputError:
        return "not read"
    return "a bug" if report.bug else "in doubt" if report.is_in_doubt else "nothing"


def show_outcomes(jobs):
    counts = defaultdict(Counter)
    with process_pool() as pool:
        for (_, length, _), (name, is_right, said) in zip(jobs, pool.map(outcomes, jobs), strict=True):
            for way, verdict in zip(("alone", "with --expect"), said, strict=True):
                counts["right" if is_right else "wrong", way, length][verdict] += 1
                if is_right and verdict in ("a bug", "not read"):
                    print(f"{name} at {length:,}, {way}: {verdict}", file=sys.stderr)
    for row, verdicts in sorted(counts.items()):
        print(*row, dict(verdicts.most_common()), f"of {verdicts.total()}", flush=True)


def assignments():
    """Held-out programs for assignments that are stated in full."""
    numbers = range(len(assigned.CASES))
    show_outcomes(
        [(n, length, seed) for length in GYMNASIUM_LENGTHS for n in numbers for seed in GYMNASIUM_SEEDS]
    )


def builtin():
    """False alarms on mcviz's own runs: as Q, and as the V or the policy alone."""
    rows = defaultdict(lambda: defaultdict(list))
    for method, options in CORRECT_RUNS:
        for length, run in runs(method, options):
            # Without its set-up, which would be believed.
            codes = tally(rows, length, (method, options), dict(zip(mcviz.STATES, run.q, strict=True)))
            if not options.keys() - {"epsilon"} and "prediction" not in method:
                rows[f"called ε-soft: {method} {options}"][length].append("epsilon-soft-optimal" in codes)
            for kind, entries in (
                ("V", run.v),
                ("policy", np.where(run.estimates.visited, run.policy, np.nan)),
            ):
                if kind == "policy":
                    entries = [{0: "stick", 1: "hit"}.get(chance, chance) for chance in entries]
                tally(
                    rows,
                    length,
                    (method, options),
                    dict(zip(mcviz.STATES, entries, strict=True)),
                    f"{kind}: ",
                )
    show(rows)


def layouts():
    """How often a bare array in a random layout is read rightly, refused as ambiguous, or misread."""
    rows, chance = defaultdict(lambda: defaultdict(list)), np.random.default_rng(2000)
    for method in ("exploring-starts", "on-policy", "off-policy-control", "prediction"):
        for length, run in runs(method, {}):
            for kind, entries in (("q", run.q), ("v", run.v), ("policy", run.policy)):
                try:
                    found = getattr(read_table(shuffled(entries, chance)).estimates, kind)
                    same = np.array_equal(np.nan_to_num(found[IN_BOOK]), np.nan_to_num(entries[IN_BOOK]))
                    outcome = "right" if same else "misread"
                except InputError:
                    outcome = "asked"
                for name in ("right", "asked", "misread"):
                    rows[f"{kind} {name}"][length].append(outcome == name)
    show(rows)


def runs(method, options):
    for seed in BUILTIN_SEEDS:
        run = mcviz.train(method, 1, seed=seed, **options)
        for length in BUILTIN_LENGTHS:
            yield length, run.advance(length - run.episodes)


def tally(rows, length, description, source, prefix=""):
    try:
        findings = grade(read_table(source)).findings
    except InputError:
        findings = None
    rows[f"{prefix}refused, or asked for the layout"][length].append(findings is None)
    if findings is None:
        return []
    codes, bugs = [each.code for each in findings], [each.code for each in findings if each.is_bug]
    if bugs:
        print(f"{prefix}{description} at {length:,} is accused of {bugs}", file=sys.stderr)
    rows[f"{prefix}accused of a bug"][length].append(bool(bugs))
    for code in () if prefix else ("too-few-episodes", "too-little-exploration", "poor-fit"):
        rows[code][length].append(code in codes)
    return codes


def show(rows):
    lengths = sorted({length for row in rows.values() for length in row})
    print("| Episodes |", " | ".join(f"{length:,}" for length in lengths), "|")
    for name, row in sorted(rows.items()):
        print(
            f"| {name} |",
            " | ".join(f"{Counter(row[n])[True]}/{len(row[n])}" for n in lengths),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    for part in (assignments, builtin, layouts):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(f"\n{part.__doc__}")
            part()
