"""Feeds the reader damaged and senseless pickles: ``python -m tests.homework.checking.fuzzing COUNT``."""

import pickle
import pickletools
import random
import sys
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import mcviz

MOST_SECONDS, MOST_MEMORY = 5, 2**29
OPCODES = [opcode.code.encode("latin-1") for opcode in pickletools.opcodes]
PHRASES = [
    *(b"h\x00", b"h\x01", b"q\x00", b"q\x01", b"K\x0d", b"\x8c\x01Q", b"\x8c\x02f8", b"\x8c\x02O8", b"\x94"),
    *(b"cnumpy\n_reconstruct\n", b"cnumpy\nscalar\n", b"cnumpy\n_frombuffer\n", b"cos\nsystem\n"),
    *(b"(", b"(", b"}", b"]", b")", b"t", b"\x85", b"\x86", b"\x87", b"R", b"b", b"s", b"u", b"e", b"N"),
    *(b"J\xff\xff\xff\x7f", b"r\xff\xff\xff\x7f", b"\x8e" + b"\x7f" * 8, b"C\x08" + bytes(8)),
]


def originals():
    q = mcviz.solve().q
    rows = defaultdict(list, {tuple(state): values for state, values in zip(mcviz.STATES, q, strict=True)})
    few = dict(list(rows.items())[::40])
    numbers = {(state, action): values[action] for state, values in few.items() for action in (0, 1)}
    things = [rows, few, numbers, np.array(q), ([1, 2], few), SimpleNamespace(Q=few), np.array(few)]
    return [pickle.dumps(thing, protocol) for thing in things for protocol in (0, 2, 4, 5)]


def variant(sources, luck):
    if luck.random() < 0.3:
        return b"\x80\x04" + b"".join(luck.choices(PHRASES, k=luck.randint(1, 14))) + b"."
    content = bytearray(luck.choice(sources))
    for _ in range(luck.choice([1, 1, 2, 6])):
        place = luck.randrange(min(len(content), luck.choice([300, 10**6])))
        scrap = luck.choice([luck.choice(OPCODES), luck.choice(PHRASES), luck.randbytes(1), b""])
        content[place : place + luck.choice([0, 1, len(scrap)])] = scrap
    return bytes(content)


def fuzz(count):
    luck, sources, outcomes, slowest = random.Random(0), originals(), Counter(), 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "q.pkl")
        for _ in range(count):
            path.write_bytes(content := variant(sources, luck))
            start = time.process_time()
            try:
                str(mcviz.check(path))
                outcomes["read"] += 1
            except mcviz.InputError:
                outcomes["refused"] += 1
            except BaseException:
                print(content[:400], file=sys.stderr)
                raise
            slowest = max(slowest, time.process_time() - start)
            if slowest > MOST_SECONDS:
                sys.exit(f"Stopped after {slowest:.0f} s on {content[:400]!r}")
    print(f"{outcomes['read']} read, {outcomes['refused']} refused; the slowest took {slowest:.2f} s.")


if __name__ == "__main__":
    import resource

    mcviz.solve()  # The libraries reserve address space as they load.
    reserved = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (reserved + MOST_MEMORY,) * 2)
    warnings.simplefilter("error")
    fuzz(int(sys.argv[1]))
