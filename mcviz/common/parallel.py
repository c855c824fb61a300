"""Spreading independent pieces of work over the cores."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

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
