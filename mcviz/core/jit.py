"""Compiling with numba, on first use and cached on disk.

A ``@kernel`` stays a plain Python function, which the replay calls one step at a time, and is inlined
into the ``Compiled`` loops that call it. Both give the same bytes: all arithmetic is strict float64.
"""

import hashlib
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so numba's reference counting (its "NRT") would be pure overhead.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_unregistered: list[Callable[..., Any]] = []
_compiling = threading.Lock()


def kernel(function: Function) -> Function:
    """Let compiled loops call this function."""
    _unregistered.append(function)
    return function


class Compiled:
    """A loop that is compiled at its first call and releases the GIL. Any thread may call it."""

    def __init__(self, loop: Callable[..., Any], *parts: Callable[..., Any]) -> None:
        # numba names cache files after the function, and misses edits to the kernels that it calls.
        loop.__qualname__ = "_".join([loop.__name__, *(part.__name__ for part in parts), _source_digest()])
        self._loop = loop
        self._machine_code: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        if self._machine_code is None:
            with _compiling:
                self._machine_code = self._machine_code or _compile(self._loop, arguments)
        return self._machine_code(*arguments)


@cache
def _source_digest() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()[:12]


def _compile(loop: Callable[..., Any], arguments: tuple[Any, ...]) -> Callable[..., Any]:
    import numba  # Slow to import, and only training needs it.

    while _unregistered:
        numba.extending.register_jitable(forceinline=True, **_OPTIONS)(_unregistered.pop())
    signature = tuple(numba.typeof(argument) for argument in arguments)
    compiler = numba.njit(nogil=True, **_OPTIONS)
    dispatcher = compiler(loop)
    try:
        dispatcher.enable_caching()
        try:
            dispatcher.compile(signature)
        except Exception:  # A damaged cache file can raise nearly anything.
            dispatcher.recompile()  # Empties the cache.
            dispatcher.compile(signature)
    except (OSError, RuntimeError):  # Nowhere to keep a cache.
        dispatcher = compiler(loop)
        dispatcher.compile(signature)
    return dispatcher  # type: ignore[no-any-return]
