"""Code that did not run to its end, as a verdict that points to their line."""

import linecache
import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

import numpy as np

from mcviz.common.files import printable
from mcviz.homework.harness.recorded_env import Halt
from mcviz.homework.harness.trials import PATIENCE, SECONDS
from mcviz.homework.harness.watchdog import Stuck, TooSlow
from mcviz.runs.recorded.verdict import Exhibit, Fault, Verdict, failure

_NOT_THEIRS = (
    str(Path(__file__).parents[2]),
    str(Path(np.__file__).parents[1]),
    *(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")),
)
_LONGEST_MESSAGE = 300
_FIVE_VALUES = "Gymnasium's step gives five values: the state, the reward, terminated, truncated and info."


def mishap(error: BaseException, hands: int = 0) -> Verdict:
    """``hands`` were finished before it."""
    where, exhibits = pointer(traceback.walk_tb(error.__traceback__))
    if isinstance(error, SyntaxError) and error.lineno:
        where, exhibits = line_pointer(str(error.filename), error.lineno)
    if isinstance(error, Halt):
        summary = f"{error.what}{where}."
        return (
            failure(error.fault, summary, exhibits)
            if error.fault
            else Verdict(None, summary, exhibits=exhibits)
        )
    if isinstance(error, Stuck):
        fault = Fault("endless-episode", "A loop there never ends, or it waits for something.")
        return failure(fault, f"It took no step for {PATIENCE:g} seconds, and was stopped{where}.", exhibits)
    if isinstance(error, TooSlow):
        return Verdict(None, f"It is too slow to verify: it played {hands:,} hands in {SECONDS:g} seconds.")
    if isinstance(error, ModuleNotFoundError):
        summary = f"It needs the module {error.name}{where}, which is not installed here."
        return Verdict(None, summary, exhibits=exhibits)
    if isinstance(error, ImportError | FileNotFoundError):
        summary = f"It needs something{where} that is missing here. {message_of(error)}"
        return Verdict(None, summary, exhibits=exhibits)
    if isinstance(error, SyntaxError):
        return failure(Fault("exception", ""), f"Python cannot read it{where}. {message_of(error)}", exhibits)
    if isinstance(error, MemoryError):
        return failure(Fault("out-of-memory", ""), f"It ran out of memory{where}.", exhibits)
    when = f", after {hands:,} {'hand' if hands == 1 else 'hands'}" if hands else ""
    is_at_a_step = any(".step(" in line for exhibit in exhibits for line in exhibit.lines)
    cause = _FIVE_VALUES if is_at_a_step and "values to unpack (expected 4" in message_of(error) else ""
    summary = f"It raised an exception{where}{when}. {message_of(error)}"
    return failure(Fault("exception", cause), summary, exhibits)


def message_of(error: BaseException) -> str:
    lines = traceback.format_exception_only(error)
    return printable(" ".join(lines[-1 if isinstance(error, SyntaxError) else 0].split())[:_LONGEST_MESSAGE])


def pointer(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, list[Exhibit]]:
    """To the innermost line that is their own: words such as " at line 3 of a.py", and the line itself."""
    lines = [(frame.f_code.co_filename, line) for frame, line in frames]
    theirs = [(file, line) for file, line in lines if is_theirs(file)]
    return line_pointer(*theirs[-1]) if theirs else ("", [])


def is_theirs(file: str) -> bool:
    is_compiled = file.startswith("<frozen") or file.endswith((".pyx", ".pxd"))
    return not (is_compiled or any(Path(file).is_relative_to(folder) for folder in _NOT_THEIRS))


def line_pointer(file: str, line: int) -> tuple[str, list[Exhibit]]:
    name, code = (
        printable(Path(file).name),
        printable(linecache.getline(file, line).strip()[:_LONGEST_MESSAGE]),
    )
    return f" at line {line} of {name}", [Exhibit(f"Line {line} of {name}", [code])] if code else []
