"""What the commands share in reporting: results go to standard output, progress to standard error."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from mcviz.common.errors import InputError
from mcviz.common.files import STDOUT, PathLike, descriptor_of, is_stream
from mcviz.common.stopping import Stopped, held_signals
from mcviz.runs.storage.outputs import Kind, require_output, same_file, write_output


def is_standard_output(path: str | None) -> bool:
    return path is not None and (path == "-" or descriptor_of(path) == STDOUT)


def require_outputs(*outputs: tuple[str | None, Kind], inputs: Sequence[PathLike] = ()) -> None:
    """Refuse, before any work, outputs that cannot be written or would cost a file."""
    files = [
        (path, kind) for path, kind in outputs if path is not None and path != "-" and not is_stream(path)
    ]
    for place, (path, kind) in enumerate(files):
        if any(same_file(path, other) for other, _ in files[:place]):
            raise InputError(f"{path} is named twice, and one output would overwrite the other.")
        if any(same_file(path, each) for each in inputs):
            raise InputError(f"{path} is named twice: it is an input, and the output would overwrite it.")
        require_output(path, kind)


def write_csv(path: str, text: str) -> None:
    """It is UTF-8 wherever it goes, so that a redirected CSV is the same as a written one."""
    if is_standard_output(path):
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
    else:
        write_output(path, text.encode())


def report(summary: str, csv_path: str | None, csv: Callable[[], str]) -> None:
    """Write the CSV and print the summary. CSV on standard output stands alone."""
    if csv_path is not None:
        write_csv(csv_path, csv())
    if not is_standard_output(csv_path):
        print(summary)


def in_columns(lines: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


@contextmanager
def progress_bar(label: str, total: float, done: int = 0) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the amount done.

    A signal to stop is held back until that call, so that it cannot land inside the compiler or a save.
    """
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    task = bar.add_task(label, total=total, completed=done)

    def update(amount: float) -> None:
        if received:
            raise Stopped(received[0])
        bar.update(task, completed=amount)

    with held_signals() as received:
        try:
            with bar:
                yield update
        except (OSError, BrokenExecutor):
            # The same signal may have taken the terminal or the workers.
            if not received:
                raise
    if received:
        raise Stopped(received[0])
