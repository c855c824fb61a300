"""A pickle as plain data. Its opcodes are only listed, so nothing that it names is imported or called."""

import io
import pickletools
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import numpy as np

from mcviz.common.errors import InputError
from mcviz.homework.formats.grid import NoTable

_MOST_STEPS = 300_000
_DEEPEST = 12
_TOO_MUCH = "it holds far more than a table of 280 states. Save the table alone, with mcviz.save(Q, 'q.csv')"
_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False}


@dataclass(eq=False, slots=True)
class _Thing:
    """A container or an object, as the pickle describes it."""

    maker: str
    arguments: tuple[Any, ...] = ()
    items: list[Any] = field(default_factory=list)
    """For a dict, keys and values in turn: a key can be made so that hashing it never ends."""
    is_keyed: bool = False
    state: Any = None


def unpickled(content: bytes) -> object:
    """Dicts, lists, tuples and arrays. Any other object becomes the dict of its attributes."""
    try:
        with warnings.catch_warnings(action="ignore"):
            stream, steps, dumps = io.BytesIO(content), count(), []
            while stream.tell() < len(content.rstrip()):  # A file may be dumped to more than once.
                dumps.append(_described(stream, steps))
            described = dumps[0] if len(dumps) == 1 else tuple(dumps)
            found = _Builder().plain(described)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise InputError("it is a pickle that is damaged or cut short, or that joblib wrote") from error
    maker = described.maker if isinstance(described, _Thing) else ""
    if maker in ("DataFrame", "Series"):
        raise InputError("it is a pickle of a pandas table. Save that with to_csv")
    if not isinstance(found, dict | list | tuple | np.ndarray):
        call = f" but a call of '{maker[:40]}', which mcviz never makes" if maker else ""
        raise NoTable(f"it is a pickle that holds no table{call}")
    return found


def _described(stream: io.BytesIO, steps: Iterator[int]) -> object:
    stack: list[Any] = []
    below_marks: list[list[Any]] = []
    memo: dict[object, object] = {}
    for opcode, argument, _ in pickletools.genops(stream):
        name, inputs = opcode.name, opcode.stack_before
        if next(steps) > _MOST_STEPS:
            raise NoTable(_TOO_MUCH)
        if name in ("MEMOIZE", "BINPUT", "LONG_BINPUT", "PUT"):
            memo[len(memo) if argument is None else min(argument, _MOST_STEPS)] = stack[-1]
        elif name in ("BINGET", "LONG_BINGET", "GET"):
            stack.append(memo[argument])
        elif name == "MARK":
            below_marks.append(stack)
            stack = []
        elif not inputs and argument is not None:
            if opcode.stack_after:
                stack.append(argument)
        else:
            taken, needed = [], len(inputs)
            if pickletools.markobject in inputs:
                taken, stack, needed = stack, below_marks.pop(), inputs.index(pickletools.markobject)
            for _ in range(needed):
                taken.insert(0, stack.pop())
            if name == "STOP":
                return taken[0]
            if opcode.stack_after:
                stack.append(_result(name, taken))
    raise ValueError("no end")


def _result(opcode: str, taken: list[Any]) -> object:
    if "TUPLE" in opcode:
        return tuple(taken)
    if opcode in ("REDUCE", "NEWOBJ", "NEWOBJ_EX"):
        maker = taken[0][-80:].rpartition(" ")[2] if isinstance(taken[0], str) else "object"
        return _Thing(maker, taken[1][:])
    if opcode in ("APPEND", "APPENDS", "ADDITEMS", "SETITEM", "SETITEMS"):
        taken[0].items += taken[1:]
        taken[0].is_keyed = opcode.startswith("SET")
        return taken[0]
    if opcode == "BUILD":
        taken[0].state = taken[1]
        return taken[0]
    if opcode in ("STACK_GLOBAL", "READONLY_BUFFER"):
        return taken[-1]
    if opcode.endswith(("LIST", "DICT", "SET")):
        return _Thing("list", items=taken, is_keyed=opcode.endswith("DICT"))
    return _CONSTANTS[opcode]


class _Builder:
    """A few bytes can refer to one part countless times, so every use of a part is paid for."""

    def __init__(self) -> None:
        self._budget = _MOST_STEPS
        self._path: list[int] = []

    def plain(self, part: Any) -> Any:
        self._pay(1 + len(part) // 8 if isinstance(part, str | bytes | bytearray) else 1)
        if not isinstance(part, tuple | _Thing):
            return None if isinstance(part, int) and part.bit_length() > 64 else part
        if id(part) in self._path or len(self._path) > _DEEPEST:
            return None  # Such as an agent's environment, which refers back to the agent.
        self._path.append(id(part))
        found = tuple(map(self.plain, part)) if isinstance(part, tuple) else self._made(part)
        self._path.pop()
        return found

    def _pay(self, steps: int) -> None:
        self._budget -= steps
        if self._budget < 0:
            raise NoTable(_TOO_MUCH)

    def _made(self, thing: _Thing) -> object:
        match thing.maker, thing.arguments, thing.state:
            case ("_reconstruct", _, (_, shape, dtype, is_fortran, data)) | (
                "_create_array",  # From dill.
                (_, _, (_, shape, dtype, is_fortran, data), *_),
                _,
            ):
                return self._array(dtype, data, shape, is_fortran)
            case "_frombuffer", (data, dtype, shape, order, *_), _:
                return self._array(dtype, data, shape, order == "F")
            case "_reconstructor", (_, _, tuple() as value), None:  # A named tuple, in protocols 0 and 1.
                return self.plain(value)
            case "scalar", (dtype, data), _:
                return self._array(dtype, data, (), False)
            case ("encode", (value, _), _) | ("getattr", (_, value), _):  # Bytes; a member of an enum.
                return self.plain(value)
        if thing.is_keyed or thing.maker in ("defaultdict", "OrderedDict"):
            items = list(map(self.plain, thing.items))
            keys = [str(tuple(key.values()) if isinstance(key, dict) else key) for key in items[::2]]
            return dict(zip(keys, items[1::2], strict=True))
        if thing.items or thing.maker == "list":
            return list(map(self.plain, thing.items))
        if thing.state is not None:
            return self.plain(thing.state)
        return self.plain(thing.arguments[0] if len(thing.arguments) == 1 else thing.arguments or None)

    def _array(self, dtype: _Thing, data: object, shape: tuple[int, ...], is_fortran: bool) -> object:
        code, content = self.plain(dtype.arguments[0]), self.plain(data)
        if not (isinstance(code, str) and re.fullmatch(r"[biufUO][1-9]\d?", code) and all(shape[:33])):
            return None
        if code.startswith("O"):
            return np.fromiter(content, object).reshape(shape).tolist()
        content = content.encode("latin-1") if isinstance(content, str) else content
        array = np.frombuffer(content, (">" if dtype.state[1] == ">" else "<") + code)
        return array.reshape(shape, order="F" if is_fortran else "C") if shape else array.item()
