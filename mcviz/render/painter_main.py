"""The process that draws for ``mcviz.plot`` and for notebooks. It ends when its caller does."""

import os
import pickle
import sys
from contextlib import suppress

from mcviz.common.errors import InputError
from mcviz.common.plots import Figure
from mcviz.render.application import application


def main() -> None:
    """For each figure, answers with the picture's bytes, or with why there is none."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not get among them.
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(_picture_or_excuse(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


def _picture_or_excuse(figure: Figure, dark: bool, suffix: str) -> bytes | str:
    try:
        application(offscreen=True)
        from mcviz.render.export import picture_bytes
        from mcviz.render.look import plain_look

        return picture_bytes(figure, plain_look(dark), suffix)
    except InputError as error:
        return str(error)
