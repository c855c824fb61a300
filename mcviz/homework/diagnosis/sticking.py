"""The value of sticking depends on no policy, discount or method, so it is a yardstick for any Q-table."""

from functools import cache
from math import sqrt
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Bools, Floats
from mcviz.homework.diagnosis.fitting import learned_values
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import DEALER_CARDS, IN_BOOK, STICK, SUMS, USABLE_ACES
from mcviz.tasks.values import Solution

HARD: Bools = IN_BOOK & (USABLE_ACES == 0)
"""Hard 12 to 21, which are met most often."""
RARE: Bools = (USABLE_ACES == 1) & (SUMS < 21)
"""Soft 12 to 20."""


class Regression(NamedTuple):
    slopes: Floats
    errors: Floats


class Trend(NamedTuple):
    """How some values follow the exact ones."""

    slope: float
    slope_error: float
    shift: float
    scatter: float
    """Around the line."""


def regress(values: Floats, *causes: Floats) -> Regression:
    """Least squares, with standard errors that allow each value its own noise."""
    design = np.stack(causes, axis=1)
    weights = np.linalg.pinv(design)
    slopes = weights @ values
    return Regression(slopes, np.sqrt(weights**2 @ (values - design @ slopes) ** 2))


def line_through(values: Floats, exact: Floats, states: Bools) -> Trend | None:
    """None if too few of those states have a value."""
    used = states & ~np.isnan(values)
    if used.sum() < 30:
        return None
    x, y = exact[used], values[used]
    mean_x, mean_y = float(x.sum()) / len(x), float(y.sum()) / len(y)
    x, y = x - mean_x, y - mean_y
    spread = max(float(x @ x), 1e-12)
    slope = float(x @ y) / spread
    squares = (y - slope * x) ** 2
    return Trend(slope, sqrt(x**2 @ squares) / spread, mean_y - slope * mean_x, sqrt(squares.sum() / len(y)))


def exact_sticks() -> Floats:
    return solver.best().q[:, STICK]


def yardstick(table: Submission, solution: Solution) -> Floats:
    """What a table's first column should hold: the value of sticking, or else V."""
    return exact_sticks() if table.kind is Holding.Q else solution.v


@cache
def draw_chances() -> Floats:
    finals = np.array([solver.dealer_outcomes(card, card == 1, 1) for card in range(1, 11)])
    return np.asarray(finals[DEALER_CARDS - 1, SUMS])


def stick_line(table: Submission, states: Bools = HARD) -> Trend | None:
    if table.kind is not Holding.Q:
        return None
    return line_through(learned_values(table)[:, STICK], exact_sticks(), states)


def sticks_as_in_blackjack(table: Submission) -> bool:
    """Whether sticking has Blackjack's values, at their full size, by sum and by dealer card."""
    line, low = stick_line(table), HARD & (SUMS <= 16)
    by_card = stick_line(table, low)
    if not (line and by_card):
        return False
    return abs(line.slope - 1) < 0.15 and abs(line.shift) < 0.12 and abs(by_card.slope - 1) < 0.6
