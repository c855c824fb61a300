"""Measures the rates in docs/checking.md: ``python -m tests.benchmarks.diagnosis [PART...]``."""

import sys
from collections import Counter, defaultdict

import numpy as np

import mcviz
from mcviz.common.errors import InputError
from mcviz.homework.grader import grade
from mcviz.homework.submission import read_table
from mcviz.tasks.blackjack.states import IN_BOOK
from tests.homework import agents
from tests.homework.layouts import shuffled

GYMNASIUM_LENGTHS, GYMNASIUM_SEEDS = (1_000, 5_000, 20_000, 50_000), range(1000, 1005)
BUILTIN_LENGTHS, BUILTIN_SEEDS = (300, 1_000, 10_000, 100_000, 1_000_000), range(1000, 1020)
CORRECT_AGENTS = [
    {},
    {"epsilon": 0.3, "natural": True},
    {"alpha": 0.02},
    {"alpha": 0.05, "start": 1.0},
    {"alpha": 0.1, "start": 5.0},
    {"alpha": 0.05, "start": -1.0},
    {"gamma": 0.9},
    {"stick_on": 20},
]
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


def planted():
    """How often each planted fault gets its finding, and how often it is taken for another bug."""
    rows = defaultdict(lambda: defaultdict(list))
    for bug, code in agents.BUGS.items():
        for seed in GYMNASIUM_SEEDS:
            for length, q in zip(GYMNASIUM_LENGTHS, agents.train(GYMNASIUM_LENGTHS, seed, bug), strict=True):
                found = grade(read_table(q)).findings
                rows[bug][length].append(any(each.code == code for each in found))
                rows["named as another bug"][length].append(any(f.is_bug and f.code != code for f in found))
    show(rows)


def gymnasium():
    """False alarms on correct agents that play real Gymnasium."""
    rows = defaultdict(lambda: defaultdict(list))
    for options in CORRECT_AGENTS:
        for seed in GYMNASIUM_SEEDS:
            tables = agents.train(GYMNASIUM_LENGTHS, seed, **options)
            for length, q in zip(GYMNASIUM_LENGTHS, tables, strict=True):
                tally(rows, length, options, q)
                tally(rows, length, options, {state: max(pair.values()) for state, pair in q.items()}, "V: ")
                tally(
                    rows,
                    length,
                    options,
                    {state: max(pair, key=pair.get) for state, pair in q.items()},
                    "policy: ",
                )
    show(rows)


def builtin():
    """False alarms on mcviz's own runs: as exported, and as the V or the policy alone."""
    rows = defaultdict(lambda: defaultdict(list))
    for method, options in CORRECT_RUNS:
        for length, run in runs(method, options):
            codes = tally(rows, length, (method, options), run)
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
    rows, chance = defaultdict(lambda: defaultdict(list)), np.random.default_rng(1000)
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
    for part in (planted, gymnasium, builtin, layouts):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(f"\n{part.__doc__}")
            part()
