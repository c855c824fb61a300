"""Numbers in words, the same on the screen and on the command line."""

from decimal import Decimal
from itertools import combinations
from math import isnan

NO_VALUE = "–"
RESIDUE = 1e-12
"""Anything smaller is left over from rounding, as when −0.2 + 1.2/6 comes to −3e−17."""


def signed(value: float | None, digits: int = 3) -> str:
    """With its sign, as in +0.435 and −0.601; a dash for no estimate."""
    if value is None or isnan(value):
        return NO_VALUE
    return f"{value:+z.{digits}f}".replace("-", "−")


def plain(value: float, digits: int = 4) -> str:
    """As it would be written in a sum: 2, 0.3333, −1, 0.00003, 1,048,576."""
    if abs(value) >= 1000:
        return f"{value:,.0f}".replace("-", "−")
    rounded = Decimal(f"{0 if abs(value) < RESIDUE else value:.{digits}g}")
    return f"{rounded:,f}".replace("-", "−")


def paid(reward: float) -> str:
    """+1, 0 or −1.5"""
    return f"+{plain(reward)}" if reward > 0 else plain(reward)


def digits_to_tell(*values: float) -> int:
    """The decimals, three at least, at which no two different values look the same."""
    for digits in range(3, 12):
        if all(
            abs(a - b) < RESIDUE or signed(a, digits) != signed(b, digits) for a, b in combinations(values, 2)
        ):
            return digits
    return 12


def sentence(text: str) -> str:
    """With a capital first letter, and the rest as it is."""
    return text[0].upper() + text[1:]


def without_estimate(weighted: bool) -> str:
    """Under weighted sampling, an action can be tried many times, each with a weight of 0."""
    return "no estimate" if weighted else "untried"


def visits_name(weighted: bool) -> str:
    return "visits, W > 0" if weighted else "visits"


def with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
