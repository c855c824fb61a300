"""``show``: how a method points out a result to the replay. In training it costs nothing."""

from collections.abc import Callable
from contextvars import ContextVar
from enum import IntEnum, auto
from typing import TypeVar, cast

from mcviz.engine.jit import compiled_as

Value = TypeVar("Value", bound=float)


class Act(IntEnum):
    """The things that a method does. A line of its pseudocode names those that it stands for."""

    PLAY = auto()
    GO_BACK = auto()
    RETURN = auto()
    ONE_STEP_RETURN = auto()
    TEST_PAIR = auto()
    TEST_STATE = auto()
    UPDATE_Q = auto()
    UPDATE_V = auto()
    IMPROVE = auto()
    TEST_GREEDY = auto()
    RATIO = auto()
    TEST_ZERO = auto()


AUDIENCE: ContextVar[Callable[[Act, float], float] | None] = ContextVar("audience", default=None)


@compiled_as(lambda act, value: value)
def show(act: Act, value: Value) -> Value:
    """Returns the value. A replay also takes note of it, and of how it was worked out."""
    audience = AUDIENCE.get()
    return cast(Value, audience(act, value)) if audience else value
