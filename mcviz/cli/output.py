"""What the commands share in reporting: results go to standard output, progress to standard error."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mcviz.core.errors import InputError
from mcviz.core.files import require_writable, write_whole

STANDARD_OUTPUT = "-"


def require_outputs(*paths: str | None, spare: tuple[str, ...] = ()) -> None:
    """Refuse, before any work, outputs that cannot be written or would overwrite each other or an input."""
    taken = {os.path.realpath(path) for path in spare}
    for path in paths:
        if path is None or path == STANDARD_OUTPUT:
            continue
        if os.path.realpath(path) in taken:
            raise InputError(f"{path} is named twice, and one use would overwrite the other.")
        taken.add(os.path.realpath(path))
        require_writable(path)


def report(summary: str, csv_path: str | None, csv: Callable[[], str]) -> None:
    """Print the summary and write the CSV. CSV on standard output stands alone."""
    if csv_path == STANDARD_OUTPUT:
        sys.stdout.write(csv())
        return
    if csv_path is not None:
        write_whole(csv_path, csv().encode())
    print(summary)


@contextmanager
def progress_bar(label: str, total: float, done: int = 0) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the amount done.

    A Ctrl-C is held back until that call, so that it cannot land inside the compiler and be lost there.
    """
    from rich.console import Console
    from rich.progress import Progress

    interrupted: list[int] = []
    console = Console(stderr=True)
    previous = signal.signal(signal.SIGINT, lambda number, frame: interrupted.append(number))
    try:
        with Progress(
            console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
        ) as bar:
            task = bar.add_task(label, total=total, completed=done)

            def update(amount: float) -> None:
                if interrupted:
                    raise KeyboardInterrupt
                bar.update(task, completed=amount)

            yield update
    finally:
        signal.signal(signal.SIGINT, previous)
