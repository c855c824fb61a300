"""Verifying each file in a process of its own, within limits. That contains accidents; it is no sandbox."""

import faulthandler
import multiprocessing
import os
import re
import signal
import sys
import tempfile
import time
from collections.abc import Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import wait
from pathlib import Path
from typing import NamedTuple

import msgspec
import psutil

from mcviz.common.errors import InputError
from mcviz.common.parallel import start_worker, worker_count
from mcviz.common.stopping import Stopped, held_signals
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.handins.definitions import function_from
from mcviz.homework.harness.mishaps import is_theirs, message_of, mishap
from mcviz.homework.verification.verifier import verify_function
from mcviz.runs.recorded.verdict import Fault, Verdict, failure

_VERDICT, _TRACEBACK = "verdict.json", "traceback.txt"
_MB = 2**20


class Order(NamedTuple):
    """What is to be done with every file."""

    function: str
    assignment: Assignment
    seconds: float
    megabytes: int


def verify_files(paths: Sequence[Path], order: Order, workers: int | None) -> Generator[Verdict, None, None]:
    """In the order of the paths. However this ends, no process is left. Main thread only."""
    waiting, running, done = list(enumerate(paths))[::-1], dict[int, _Examiner](), dict[int, Verdict]()
    with held_signals() as received:
        try:
            for turn in range(len(paths)):
                while turn not in done:
                    while waiting and len(running) < worker_count(workers):
                        number, path = waiting.pop()
                        running[number] = _Examiner(path, order)
                    wait([each.process.sentinel for each in running.values()], timeout=0.1)
                    if received:
                        raise Stopped(received[0])
                    for number, examiner in list(running.items()):
                        if (verdict := examiner.verdict()) is not None:
                            running.pop(number).clear_away()
                            done[number] = verdict
                yield done.pop(turn)
        finally:
            for examiner in running.values():
                examiner.clear_away()


class _Examiner:
    """One file's process, seen from outside."""

    def __init__(self, path: Path, order: Order) -> None:
        self._order, self._scratch = (
            order,
            tempfile.TemporaryDirectory(prefix="mcviz-", ignore_cleanup_errors=True),
        )
        self._folder = Path(self._scratch.name)
        if sys.platform == "win32":
            context = multiprocessing.get_context("spawn")
        else:  # Each process then starts with the libraries already loaded.
            context = multiprocessing.get_context("forkserver")
            context.set_forkserver_preload([__name__])
        self.process = context.Process(target=_work, args=(path.absolute(), order, self._folder))
        self.process.start()
        self._deadline = time.monotonic() + order.seconds

    def verdict(self) -> Verdict | None:
        """None while it is still at work."""
        if self.process.exitcode is not None:
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode((self._folder / _VERDICT).read_bytes(), type=Verdict)
            code = self.process.exitcode
            how = f"with status {code}" if code >= 0 else f"by a signal ({signal.strsignal(-code)})"
            return failure(Fault("crash", ""), f"Its process was ended {how}{self._where()}.")
        if time.monotonic() > self._deadline:
            return Verdict(
                None, f"It was stopped{self._where()} after {self._order.seconds:g} seconds, the time limit."
            )
        with suppress(psutil.Error):
            if sum(each.memory_info().rss for each in self._family()) > self._order.megabytes * _MB:
                return failure(
                    Fault("out-of-memory", ""), f"It used more than {self._order.megabytes:,} MB, the limit."
                )
        return None

    def clear_away(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        if sys.platform != "win32" and self.process.pid:
            with suppress(OSError):  # Those that it started and then left.
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.join()
        self.process.close()
        self._scratch.cleanup()

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self.process.is_alive():
                head = psutil.Process(self.process.pid)
                return [head, *head.children(recursive=True)]
        return []

    def _where(self) -> str:
        with suppress(OSError):
            dump = (self._folder / _TRACEBACK).read_text(encoding="utf-8", errors="replace")
            for file, line in re.findall(r'File "(.*)", line (\d+) in', dump):
                if is_theirs(file):
                    return f" at line {line} of {Path(file).name}"
        return ""


def _work(path: Path, order: Order, folder: Path) -> None:
    start_worker()
    _confine(order, folder)
    with (folder / _TRACEBACK).open("w") as dump:
        faulthandler.enable(dump)
        faulthandler.dump_traceback_later(0.8 * order.seconds, file=dump)
        (folder / _VERDICT).write_bytes(msgspec.json.encode(_verdict_on(path, order)))
    os._exit(0)  # Threads that their code has started are not waited for.


def _confine(order: Order, folder: Path) -> None:
    """What it prints goes nowhere, and the files that it saves go to a folder that is then deleted."""
    (folder / "work").mkdir()
    os.chdir(folder / "work")
    for stream in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    os.environ["MPLBACKEND"] = "agg"
    sys.argv, sys.dont_write_bytecode = ["homework"], True
    if sys.platform != "win32":
        import resource

        os.setsid()
        # The memory limit is also watched from outside, but this way the error comes from their line.
        memory = psutil.Process().memory_info()
        data = getattr(memory, "data", memory.vms) - memory.rss + int(0.9 * order.megabytes * _MB)
        limits = {
            resource.RLIMIT_DATA: data,
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_FSIZE: order.megabytes * _MB,
        }
        for kind, limit in limits.items():
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (limit, limit))


def _verdict_on(path: Path, order: Order) -> Verdict:
    try:
        function, notes = function_from(path, order.function)
    except InputError as error:
        return Verdict(None, str(error))
    except BaseException as error:
        return mishap(error)
    try:
        verdict = verify_function(function, order.assignment)
    except Exception as error:  # It must not pass for a crash of theirs.
        return Verdict(None, f"mcviz itself failed on it. {message_of(error)}")
    return replace(verdict, notes=notes + verdict.notes)
