"""Episode counts as people type and read them."""

import re
from decimal import Decimal

from mcviz.common.errors import InputError

MAX_EPISODES = 10**12
_SUFFIXES = {"": 1, "k": 10**3, "M": 10**6, "B": 10**9, "T": 10**12}
_COUNT = re.compile(r"(\d{1,3}(?:[,_ ]\d{3}){1,9}|\d{1,30}(?:\.\d{1,30})?(?:e\+?\d\d?)?) ?([kmbt]?)")


def parse_count(value: str | float, name: str = "episodes", least: int = 1) -> int:
    """Read ``500000``, ``500k``, ``10M``, ``1B``, ``1e6`` or ``1,000,000``."""
    typed = _COUNT.fullmatch(str(value).strip().lower())
    # 1.000 is a thousand to some and one to others.
    if typed and not re.fullmatch(r"\d+\.000", typed[0]):
        scale = next(scale for suffix, scale in _SUFFIXES.items() if suffix.lower() == typed[2])
        count = Decimal(re.sub("[,_ ]", "", typed[1])) * scale
        if least <= count <= MAX_EPISODES and count == int(count):
            return int(count)
    raise InputError(
        f"{name} must be a whole number from {least} to 10^12, such as 500000, 500k or 1e6; not '{value}'."
    )


def short_count(count: float) -> str:
    """Three significant digits at most: 950, 12.5k, 1B."""
    rounded = float(f"{count:.3g}")
    suffix = next((suffix for suffix, scale in reversed(_SUFFIXES.items()) if rounded >= scale), "")
    return f"{rounded / _SUFFIXES[suffix]:g}{suffix}"


def exact_count(count: int) -> str:
    """Short where that loses nothing: 100k, but 123,456."""
    short = short_count(count)
    return short if parse_count(short, least=0) == count else f"{count:,}"
