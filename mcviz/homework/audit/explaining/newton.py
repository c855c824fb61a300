"""Solving for the γ, α or ε at which an account gives someone's numbers."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.audit.retracing.account import Account
from mcviz.homework.audit.retracing.shadow import Tally
from mcviz.homework.audit.retracing.slips import NO_SLIP

SMALLEST = 1e-6
_FIRST_GUESSES = {"gamma": 1.0, "alpha": 0.2, "epsilon": 0.2}
_NUDGE = -1e-7


def solved(account: Account, names: tuple[str, ...], attempt: Callable[[Account], Tally]) -> Account:
    """By Newton's method on the gaps between the tables, with the shortest decimals that do as well."""

    def with_numbers(numbers: Floats) -> Account:
        values = dict(zip(names, numbers.tolist(), strict=True))
        return replace(
            account,
            gamma=values.get("gamma", account.gamma),
            alpha=values.get("alpha", account.alpha),
            epsilon=values.get("epsilon", account.epsilon),
        )

    def gaps(numbers: Floats) -> Floats:
        return np.nan_to_num(attempt(with_numbers(numbers)).gaps, posinf=0, neginf=0).clip(-1e9, 1e9)

    def misfit(numbers: Floats) -> float:
        return float(np.minimum(abs(gaps(numbers)), 1e-3).sum())  # A wrong value counts, but not its size.

    numbers, earlier = np.array([_FIRST_GUESSES[name] for name in names]), np.inf
    for _ in range(10):
        now = gaps(numbers)
        if account.slip is not NO_SLIP and abs(now).sum() > 0.6 * earlier:
            if earlier > 1e-3:
                return with_numbers(numbers)  # The mistake that was really made would be closing in.
            break
        slopes = np.array([gaps(numbers + _NUDGE * axis) - now for axis in np.eye(len(names))]).T / _NUDGE
        moved = (numbers + _least_deviations(slopes, -now)).clip(numbers / 20, 1).clip(SMALLEST)
        numbers, earlier, is_settled = moved, abs(now).sum(), abs(moved - numbers).max() < 1e-7
        if is_settled:
            break
    least = misfit(numbers)
    allowed = least + min(least, 1e-4) + 1e-9

    def will_do(shorter: Floats) -> bool:
        # In 32 bits, many cells round alike, so the best fit can lie a little beside the true number.
        is_beside = np.allclose(shorter, numbers, rtol=1e-4, atol=0)
        return misfit(shorter) <= allowed or (is_beside and not attempt(with_numbers(shorter)).wrong)

    return with_numbers(_shortened(numbers, will_do))


def _least_deviations(slopes: Floats, gaps: Floats) -> Floats:
    """The move that closes most of the gaps exactly. Least squares would be pulled off by the wrong ones."""
    weights = np.ones(len(gaps))
    for _ in range(25):
        move = np.asarray(np.linalg.lstsq(slopes * weights[:, None], gaps * weights)[0], float)
        weights = np.maximum(abs(slopes @ move - gaps), 1e-10) ** -0.5
    return move


def _shortened(numbers: Floats, will_do: Callable[[Floats], bool]) -> Floats:
    """So that 0.8999999 is reported as 0.9."""
    for place, number in enumerate(numbers):
        rounded = [float(f"{number:.{digits}g}") for digits in range(1, 6)]
        for simple in (*rounded[:2], float(Fraction(number).limit_denominator(12)), *rounded[2:]):
            shorter = numbers.copy()
            shorter[place] = simple
            if shorter[place] == number or (
                abs(shorter[place] - number) < 0.01 * number and will_do(shorter)
            ):
                numbers = shorter
                break
    return numbers
