"""What ``check`` and ``verify`` share in reporting on a class."""

import re
import sys
from collections.abc import Iterable
from pathlib import Path

from mcviz.cli.printing import require_outputs
from mcviz.common.errors import InputError
from mcviz.common.files import as_path
from mcviz.homework.handins.feedback import page_names
from mcviz.runs.storage.outputs import Kind

_CONTROL_CHARACTERS = re.compile(r"[\0-\t\v-\x1f\x7f-\x9f]")
_MOST_LISTED = 5


def pages_in(folder: str, names: Iterable[str]) -> list[Path]:
    """A page for each name. Any refusal comes before the first is written."""
    try:
        as_path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    pages = [as_path(folder) / name for name in page_names(names)]
    for page in pages:
        require_outputs((str(page), Kind.FEEDBACK))
    return pages


def mention(lead: str, names: list[str]) -> None:
    if names:
        more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
        print(harmless(f"{lead}: {', '.join(names[:_MOST_LISTED])}{more}."), file=sys.stderr)


def harmless(text: str) -> str:
    """A file's name or its error must not steer the terminal."""
    return _CONTROL_CHARACTERS.sub("?", text)
