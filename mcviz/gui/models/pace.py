"""How fast the window trains."""

import math
from enum import StrEnum


class Pace(StrEnum):
    SPEEDING_UP = "Speeding up"
    ONE_BY_ONE = "One by one"
    TEN = "10 a second"
    THOUSAND = "1,000 a second"
    HUNDRED_THOUSAND = "100,000 a second"
    FULL_SPEED = "Full speed"

    def rate(self, episodes: int) -> float:
        """Episodes a second, once there are that many; 0 to wait for each one's replay."""
        if self is Pace.SPEEDING_UP:
            # Two episodes in full, and then a power of ten every three seconds.
            return 0 if episodes < 2 else max(4, episodes * math.log(10) / 3)
        return _RATES[self]


_RATES = {
    Pace.ONE_BY_ONE: 0,
    Pace.TEN: 10,
    Pace.THOUSAND: 1_000,
    Pace.HUNDRED_THOUSAND: 100_000,
    Pace.FULL_SPEED: math.inf,
}
