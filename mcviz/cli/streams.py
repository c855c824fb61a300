"""Standard output and error, made fit to print to wherever they lead."""

import codecs
import io
import os
import sys

_SPELLINGS = {
    "−": "-",
    "–": "-",
    "×": "x",
    "·": "*",
    "±": "+/-",
    "…": "...",
    "α": "alpha",
    "γ": "gamma",
    "ε": "epsilon",
    "π": "pi",
}


def prepare_streams() -> None:
    # Python gives None for one that is closed. Results must then fail to print; messages just go nowhere.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    codecs.register_error("mcviz", _spell)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="mcviz")


def abandon_output() -> None:
    """Python flushes standard output again as it exits, and would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _spell(error: UnicodeError) -> tuple[str, int]:
    """A Windows code page lacks our symbols, and a number that loses its minus sign is false."""
    assert isinstance(error, UnicodeEncodeError)
    symbol = error.object[error.start]
    return _SPELLINGS.get(symbol, ascii(symbol)[1:-1]), error.start + 1
