"""Having figures drawn in another process.

Once a process has drawn offscreen, Qt can open no window in it. This way a later ``mcviz.show`` still works,
as do the caller's own Qt and any thread.
"""

import atexit
import os
import pickle
import subprocess
import threading
from contextlib import suppress
from dataclasses import replace

from mcviz.common.errors import InputError
from mcviz.common.parallel import start_helper
from mcviz.common.plots import Figure

_painters: dict[int, subprocess.Popen[bytes]] = {}
"""By the process that started each, since a fork must not share its parent's."""
_one_at_a_time = threading.Lock()


def drawn(figure: Figure, dark: bool, suffix: str) -> bytes:
    """The first call starts the painter, which then stays for the next."""
    request = pickle.dumps((replace(figure, csv=None), dark, suffix))
    with _one_at_a_time:
        painter = _painters.get(os.getpid())
        if painter is None or painter.poll() is not None:
            dismiss_painter()
            painter = start_helper("mcviz.render.painter_main", subprocess.PIPE, subprocess.DEVNULL)
            _painters[os.getpid()] = painter
        assert painter.stdin
        assert painter.stdout
        answer = None
        try:
            painter.stdin.write(request)
            painter.stdin.flush()
            answer = pickle.load(painter.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise InputError("The process that draws the pictures has ended. Try again.") from error
        finally:
            if answer is None:  # After an interruption, its late answer would be taken for the next one.
                dismiss_painter()
    if isinstance(answer, str):
        raise InputError(answer)
    return bytes(answer)


@atexit.register
def dismiss_painter() -> None:
    if painter := _painters.pop(os.getpid(), None):
        painter.kill()
        with suppress(OSError), painter:
            pass  # This closes its pipes and waits for it.
