"""The window's process under ``mcviz.watch``."""

import os
import sys
from contextlib import suppress

from mcviz.common.errors import InputError
from mcviz.render.application import application

_NICENESS = 5


def main() -> None:
    if hasattr(os, "nice"):
        with suppress(OSError):
            os.nice(_NICENESS)  # Their loop comes first.
    try:
        application()
    except InputError as error:
        sys.exit(f"Error: {error}")
    from mcviz.gui.launch import launch
    from mcviz.homework.watched.relay import READY, Feed

    os.write(2, READY)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    sys.exit(launch(Feed(os.fdopen(os.dup(0), "rb"))))
