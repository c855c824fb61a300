"""Numbers that remember how they were worked out."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from mcviz.engine.agent import Steps
from mcviz.engine.jit import compiled_as

MAX = "max"


class Place(NamedTuple):
    """Which estimate: a state's Q for an action, or in ``V_COLUMN``, its V."""

    state: int
    column: int


class Traced(float):
    """A number that remembers the sum that gave it, or the estimate that it was read from."""

    __array_ufunc__ = None  # NumPy's numbers then leave the arithmetic to this class.
    symbol = ""
    operands: tuple[float, ...] = ()
    source: Place | None = None


def _teach(name: str, symbol: str) -> None:
    calculate: Callable[[float, float], float] = getattr(operator, name)

    def remembering(left: float, right: float) -> Traced:
        result = Traced(calculate(float(left), float(right)))
        result.symbol, result.operands = symbol, (left, right)
        return result

    setattr(Traced, f"__{name}__", remembering)
    setattr(Traced, f"__r{name}__", lambda right, left: remembering(left, right))


for _name, _symbol in {"add": "+", "sub": "−", "mul": "×", "truediv": "/"}.items():
    _teach(_name, _symbol)


def sources_of(number: float) -> list[Place]:
    """The estimates that a sum drew on."""
    if not isinstance(number, Traced):
        return []
    return (
        [number.source] if number.source else [each for part in number.operands for each in sources_of(part)]
    )


@compiled_as(lambda first, second: max(first, second))
def larger(first: float, second: float) -> float:
    """``max``, for a traced number to remember."""
    if not isinstance(second, Traced):
        return max(first, second)
    result = Traced(max(first, second))
    earlier = first.operands if isinstance(first, Traced) and first.symbol == MAX else (first,)
    result.symbol, result.operands = MAX, (*earlier, second)
    return result


def with_traced_numbers(episode: Steps) -> Steps:
    return [step._replace(reward=Traced(step.reward), chance=Traced(step.chance)) for step in episode]
