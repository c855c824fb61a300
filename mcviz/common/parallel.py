"""Spreading independent pieces of work over the cores."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

from mcviz.common.counts import parse_count


def worker_count(workers: int | None) -> int:
    if workers is not None:
        return parse_count(workers, "workers")
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_pool(workers: int | None = None) -> Executor:
    """Threads are enough for the compiled loops, which release the GIL."""
    return ThreadPoolExecutor(worker_count(workers), thread_name_prefix="mcviz")


def process_pool(workers: int | None = None) -> Executor:
    """For work that holds the GIL."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(worker_count(workers), context, start_worker)


def start_helper(module: str, stdout: int, stderr: int) -> subprocess.Popen[bytes]:
    """Run that module's ``main`` in a new Python, which listens on its standard input.

    Unlike multiprocessing, this does not run the caller's script again, or die of its Ctrl-C.
    """
    # OpenCV points this at its own Qt, which ours cannot load.
    environment = {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM_PLUGIN_PATH"}
    code = f"import sys; sys.path.append(sys.argv.pop()); from {module} import main; main()"
    return subprocess.Popen(
        # With -P, a file of theirs named random.py cannot stand in for the real one.
        [sys.executable, "-P", "-c", code, str(Path(__file__).parents[2])],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=stderr,
        env=environment,
        start_new_session=True,
    )


def start_worker() -> None:
    """In a new process, which then leaves a Ctrl-C to its parent, and ends with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """However the parent ends, even if it is killed outright."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
