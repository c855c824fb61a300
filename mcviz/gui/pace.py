"""How fast the window trains."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple


class Pace(NamedTuple):
    name: str
    rate: Callable[[int], float]
    """Episodes a second at an episode count; 0 to wait for each hand's replay."""


PACES = [
    # Two hands in full, and then a power of ten every three seconds.
    Pace("Speeding up", lambda count: 0 if count < 2 else max(4, count * math.log(10) / 3)),
    Pace("Hand by hand", lambda count: 0),
    *(Pace(f"{rate:,} a second", partial(lambda rate, count: rate, rate)) for rate in (10, 1_000, 100_000)),
    Pace("Full speed", lambda count: math.inf),
]
FULL_SPEED = len(PACES) - 1
