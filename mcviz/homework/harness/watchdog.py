"""Stopping Python code that will not end, from another thread."""

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Result = TypeVar("Result")


class Stuck(BaseException):
    """It has made no progress for too long."""


class TooSlow(BaseException):
    """It is making progress, but its time is up."""


def run_watched(
    work: Callable[[], Result], progress: Callable[[], int], patience: float, seconds: float
) -> Result:
    """Raises one of those two inside the work, so that the traceback shows where it had got to."""
    worker, is_done, lock = ctypes.c_ulong(threading.get_ident()), threading.Event(), threading.Lock()

    def keep_watch() -> None:
        began = moved = time.monotonic()
        last = progress()
        while not is_done.wait(0.05):
            now = time.monotonic()
            if progress() != last:
                last, moved = progress(), now
            # It is raised again and again, since a bare except may swallow it.
            alarm = Stuck if now - moved > patience else TooSlow if moved - began > seconds else None
            with lock:
                if alarm and not is_done.is_set():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(worker, ctypes.py_object(alarm))
                    wake()

    watcher = threading.Thread(target=keep_watch, name="mcviz watchdog", daemon=True)
    with _waking() as wake:
        watcher.start()
        try:
            return work()
        finally:
            with lock:
                is_done.set()
            watcher.join()


@contextmanager
def _waking() -> Iterator[Callable[[], None]]:
    """A thread that sleeps takes no exception until it wakes. Only the main one can be woken, by a signal."""
    worker = threading.current_thread()
    if sys.platform == "win32" or worker is not threading.main_thread():
        yield lambda: None
        return
    earlier = signal.signal(signal.SIGURG, lambda *_: None)
    try:
        yield lambda: signal.pthread_kill(worker.ident or 0, signal.SIGURG)
    finally:
        signal.signal(signal.SIGURG, earlier or signal.SIG_DFL)
