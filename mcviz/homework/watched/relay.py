"""Sending the evidence to a window in another process. Their loop never waits for it."""

import atexit
import logging
import pickle
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO

from mcviz.common.parallel import start_helper
from mcviz.homework.watched.evidence import Brief, LoopEvidence
from mcviz.runs.recorded.tape import Spool, piece_after

READY = b"ready"
"""The window's last word on its standard error. Without it, what stands there says why it did not open."""
_SECONDS_BETWEEN = 0.1
_LONGEST_FAREWELL = 20.0


class Relay:
    def __init__(
        self, brief: Brief, evidence: Callable[[], LoopEvidence], end_loop: Callable[[], None]
    ) -> None:
        self._brief, self._evidence, self._end_loop = brief, evidence, end_loop
        self._is_exiting, self._has_sent_all = threading.Event(), threading.Event()
        self.process = start_helper("mcviz.gui.onlooker_main", subprocess.DEVNULL, subprocess.PIPE)
        atexit.register(self._at_exit)
        threading.Thread(target=self._serve, name="mcviz relay", daemon=True).start()

    def _at_exit(self) -> None:
        """A script need not call ``close``."""
        self._end_loop()
        self._is_exiting.set()
        self._has_sent_all.wait(_LONGEST_FAREWELL)

    def _serve(self) -> None:
        assert self.process.stdin
        assert self.process.stderr
        with self.process.stderr as messages:
            said = messages.read()
        # The pipe breaks when the window is closed, which is no reason to disturb them.
        with suppress(OSError), self.process.stdin as pipe:
            if said.endswith(READY):
                self._send(pipe)
            else:
                why = "".join(said.decode(errors="replace").strip().splitlines()[-1:]).removeprefix("Error: ")
                logging.getLogger("mcviz").warning(f"mcviz is recording your loop, but has no window. {why}")
        self._has_sent_all.set()
        self.process.wait()
        atexit.unregister(self._at_exit)

    def _send(self, pipe: IO[bytes]) -> None:
        pickle.dump(self._brief, pipe)
        pipe.flush()
        sent, is_last = None, False
        while not is_last and self.process.poll() is None:
            is_last = self._is_exiting.wait(_SECONDS_BETWEEN)
            now = self._evidence()
            if sent is None or now.tape is not sent.tape or now[1:] != sent[1:]:
                pickle.dump(now._replace(tape=piece_after(sent.tape, now.tape)) if sent else now, pipe)
                pipe.flush()
                sent = now


class Feed:
    """The window's end of the pipe. Only the process that started the window can write to it."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self.brief: Brief = pickle.load(pipe)
        self._spool = Spool()
        self.evidence = LoopEvidence(self._spool.tape)
        threading.Thread(target=self._receive, args=(pipe,), name="feed", daemon=True).start()

    def _receive(self, pipe: IO[bytes]) -> None:
        with suppress(EOFError, pickle.UnpicklingError), pipe:  # Their program may end in mid-message.
            while True:
                news: LoopEvidence = pickle.load(pipe)
                self._spool.extend(news.tape)
                self.evidence = news._replace(tape=self._spool.tape)
        if not self.evidence.is_over:
            self.evidence = self.evidence._replace(is_over=True)
