"""One program and its label."""

from collections.abc import Callable
from typing import NamedTuple


class Case(NamedTuple):
    """A program, called as ``function(env, episodes)``, and the verdict that it deserves.

    ``options`` holds what the assignment states. ``listed`` is true if the variant or the
    mistake is one that the verifier was designed for.
    """

    name: str
    function: Callable
    method: str
    options: dict
    is_right: bool
    listed: bool
    description: str


def labellers(method):
    """Return ``right`` and ``wrong``, which make the cases of one method."""

    def labeller(is_right):
        def label(name, function, description, *, listed=True, **options):
            return Case(f"{method}/{name}", function, method, options, is_right, listed, description)

        return label

    return labeller(True), labeller(False)
