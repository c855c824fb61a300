"""The rates in docs/verifying.md: ``python -m tests.benchmarks.verdicts [SEED...]``."""

import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import mcviz
from tests.homework.unseen import CASES


def verdict_on(number, seed):
    case = CASES[number]
    return mcviz.verify(case.function, case.method, seed=seed, **case.options)


def group_of(case):
    if case.is_right:
        return "Right"
    return "Wrong, in a foreseen way" if case.listed else "Wrong, in another way"


def main(seeds):
    runs = list(product(range(len(CASES)), seeds))
    groups, answers = defaultdict(Counter), defaultdict(Counter)
    with ProcessPoolExecutor() as pool:
        verdicts = pool.map(verdict_on, *zip(*runs, strict=True))
        for (number, _), verdict in zip(runs, verdicts, strict=True):
            counts = groups[group_of(CASES[number])]
            counts[verdict.word] += 1
            counts["with a cause"] += bool(set(verdict.findings) - {"unexplained"})
            answers[number][" ".join([verdict.word, *verdict.findings])] += 1
    # Whether a cause is the true one has to be read off beside the description.
    for number, case in enumerate(CASES):
        if not case.is_right or set(answers[number]) != {"Passed"}:
            print(f"{case.name}: {case.description}\n    {group_of(case)}: {dict(answers[number])}")
    for group, counts in groups.items():
        print(f"{group}: {dict(counts)}")


if __name__ == "__main__":
    main([int(seed) for seed in sys.argv[1:]] or range(10))
