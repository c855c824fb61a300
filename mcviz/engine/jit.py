"""Compiling with numba, on first use and cached on disk.

A ``@kernel`` stays a plain Python function, which the replay calls, and is inlined into the ``Compiled``
loops that call it. Both give the same bytes: all arithmetic is strict float64.
"""

import hashlib
import inspect
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Generic, ParamSpec, TypeVar, get_args, get_type_hints

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., object])

Index = Annotated[int, np.uint32]
"""A state, an action or a length in a record. It is stored ``unsigned``."""

# Kernels never allocate, so numba's reference counting (its "NRT") would be pure overhead.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_FOLDERS_WITH_KERNELS = ("engine", "methods", "tasks")
_unregistered: list[tuple[Callable[..., object], Callable[..., object]]] = []
_compiling = threading.Lock()


def kernel(function: Function) -> Function:
    """Let compiled loops call this function."""
    _unregistered.append((function, function))
    return function


def compiled_as(replacement: Callable[..., object]) -> Callable[[Function], Function]:
    """Let compiled loops call this function, and run the replacement when they do."""

    def register(function: Function) -> Function:
        _unregistered.append((function, replacement))
        return function

    return register


@compiled_as(lambda number: np.uint32(number))
def unsigned(number: int) -> int:
    """The same number. As an index it is then quicker, since numba need not test for a negative one."""
    return int(number)


@cache
def record_type(layout: type) -> np.dtype[np.void]:
    """The array type whose records have a class's fields. Kernels take either a record or an instance."""
    hints = get_type_hints(layout, include_extras=True)
    fields = [(name, get_args(hint)[-1] if get_args(hint) else hint) for name, hint in hints.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)), align=True)


class Compiled(Generic[Arguments, Result]):
    """A loop that is compiled at its first call and releases the GIL. Any thread may call it."""

    def __init__(self, loop: Callable[Arguments, Result], *parts: Callable[..., object]) -> None:
        """``parts`` are the kernels that set this loop apart from others made by the same code."""
        # numba names cache files after the function, and misses edits to the kernels that it calls.
        digest = hashlib.sha256(_sources_digest())
        for part in parts:
            digest.update(part.__qualname__.encode() + Path(inspect.getfile(part)).read_bytes())
        loop.__qualname__ = f"{loop.__name__}_{digest.hexdigest()[:16]}"
        self._loop = loop
        self._machine_code: Callable[Arguments, Result] | None = None

    def __call__(self, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if self._machine_code is None:
            with _compiling:
                self._machine_code = self._machine_code or _compile(self._loop, arguments)
        return self._machine_code(*arguments, **keywords)


@cache
def _sources_digest() -> bytes:
    package = Path(__file__).parents[1]
    sources = sorted(file for folder in _FOLDERS_WITH_KERNELS for file in (package / folder).rglob("*.py"))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).digest()


def _compile(loop: Callable[Arguments, Result], arguments: tuple[object, ...]) -> Callable[Arguments, Result]:
    import numba  # Slow to import, and only training needs it.

    while _unregistered:
        _register(*_unregistered.pop())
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
    machine_code: Callable[Arguments, Result] = dispatcher
    return machine_code


def _register(function: Callable[..., object], code: Callable[..., object]) -> None:
    import numba

    overload = numba.extending.overload(function, jit_options={"forceinline": True, **_OPTIONS}, strict=False)
    overload(lambda *arguments: code)
