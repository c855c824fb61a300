"""Being told to stop, by Ctrl-C, by kill or by a terminal that closes, without losing the work."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(SystemExit):
    """Exits with the status that a shell gives for that signal."""

    def __init__(self, number: int) -> None:
        super().__init__(128 + number)


@contextmanager
def held_signals() -> Iterator[list[int]]:
    """Gives a list that collects those signals, to be acted on where it is safe. Main thread only."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    # nohup asks for a hang-up to be ignored, and Windows has none.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    received: list[int] = []
    previous = {
        number: signal.signal(number, lambda number, frame: received.append(number)) for number in numbers
    }
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
