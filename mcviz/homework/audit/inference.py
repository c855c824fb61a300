"""Finding the γ, α and other options under which a method gives someone's numbers."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product
from math import isfinite, isnan, nan

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.engine.agent import PLAIN_AVERAGE
from mcviz.homework.audit.account import Account, assigned
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.shadow import Shadow, Tally
from mcviz.homework.audit.slips import NO_SLIP, Slip
from mcviz.homework.audit.transcript import Transcript
from mcviz.tasks.blackjack.states import IN_BOOK

LEAST_GAMMA = 0.3
"""Anything less, like an α of 1, is taken for a mistake unless it was given."""
BOOKS_LOWEST_SUM = 12
_FIRST_GUESSES = {"gamma": 0.95, "alpha": 0.2, "epsilon": 0.2}
_SMALLEST = 1e-6


class Inquiry:
    """The accounts of one transcript. Each is tried on an excerpt first, which takes a fiftieth of the time."""

    def __init__(self, assignment: Assignment, transcript: Transcript) -> None:
        self.assignment, self.transcript, self._excerpt = assignment, transcript, transcript.excerpt()
        self._fits: dict[tuple[Account, tuple[str, ...]], Account] = {}

    def follow(self, account: Account, stop_if_wrong: bool = True) -> Shadow:
        with np.errstate(all="ignore"):
            return Shadow(self.assignment, account, self.transcript).go_through(stop_if_wrong)

    def confirm(self, account: Account) -> Shadow | None:
        """Its shadow, if it agrees with every value seen."""
        if self._try(account, stop_if_wrong=True).wrong:
            return None
        shadow = self.follow(account)
        return None if shadow.tally.wrong else shadow

    @cached_property
    def right(self) -> Shadow | None:
        """That of an account with no mistake, if one agrees with the table and most of it could be checked."""
        shadows = filter(None, map(self.confirm, self.accounts()))
        return next((shadow for shadow in shadows if shadow.tally.is_telling), None)

    def accounts(self, slip: Slip = NO_SLIP, fit: bool = True, as_given: bool = True) -> Iterator[Account]:
        """The simplest first. Unless ``as_given``, they may have any γ, α and sampling."""
        assignment, options = self.assignment, self.assignment.method.options
        given = assignment.given if as_given else frozenset()
        usual = replace(assigned(assignment, nan), slip=slip)
        numbers = [
            name for name in ("gamma", "epsilon")[: 1 + assignment.weighs_by_epsilon] if name not in given
        ]
        samplings = [usual.weighted, not usual.weighted][: 1 + ("sampling" in set(options) - given)]
        for start, lowest, weighted in product(self.starts, self.lowest_sums, samplings):
            account = replace(usual, start=start, lowest_sum=lowest, weighted=weighted)
            yield account
            searches = [(account, numbers)]
            if "alpha" in set(options) - given:
                searches = [(replace(account, alpha=PLAIN_AVERAGE), numbers), (account, [*numbers, "alpha"])]
            for first, names in searches if fit else ():
                fitted = self._fitted(first, tuple(names))
                if fitted != account and (not as_given or self._is_allowed(fitted)):
                    yield fitted

    def _is_allowed(self, account: Account) -> bool:
        given = self.assignment.given
        return ("gamma" in given or account.gamma >= LEAST_GAMMA) and (
            "alpha" in given or not account.alpha or 10 * _SMALLEST < account.alpha < 1
        )

    @cached_property
    def nearest(self) -> Account:
        """The account with no mistake that explains the most, where none explains all."""

        def explained(account: Account) -> tuple[int, int]:
            tally = self._try(account)
            return tally.agreed_again, tally.agreed

        return max(self.accounts(), key=explained)

    @cached_property
    def visits(self) -> Counter[tuple[int, int]]:
        return Counter(
            self.transcript.place_of(turn) for hand in self.transcript.hands for turn in hand.turns
        )

    @cached_property
    def starts(self) -> list[float]:
        """The starting values worth trying: one number, and an unknown one unless the table shows that."""
        untouched = [value for value in self.transcript.opening.values() if isfinite(value)] or [
            value
            for place, value in self.transcript.final.items()
            if isfinite(value) and not self.visits[place]
        ]
        value, count = Counter(untouched or [0.0]).most_common(1)[0]
        if count == len(untouched) >= 10:
            return [value]
        return [value if 3 * count > len(untouched) > 2 else 0.0, nan]

    @cached_property
    def lowest_sums(self) -> list[int]:
        low = {value for (state, _), value in self.transcript.final.items() if not IN_BOOK[state]}
        learned = len({value for value in low if not isnan(value)})
        # Random starting values would hide that nothing was learned there.
        return [0, BOOKS_LOWEST_SUM] if learned <= 2 or self.starts_vary else [0]

    @cached_property
    def starts_vary(self) -> bool:
        """Whether the cells with few samples hold too many different values for one starting value."""
        rare = [
            value
            for place, value in self.transcript.final.items()
            if isfinite(value) and self.visits[place] <= 2
        ]
        return len(rare) >= 4 and len(set(rare)) > 0.8 * len(rare)

    def _try(self, account: Account, stop_if_wrong: bool = False) -> Tally:
        with np.errstate(all="ignore"):
            return Shadow(self.assignment, account, self._excerpt).go_through(stop_if_wrong).tally

    def _fitted(self, account: Account, names: tuple[str, ...]) -> Account:
        """Newton's method on the gaps between the tables, then the shortest decimals that do as well."""
        if not names:
            return account
        if (account, names) in self._fits:
            return self._fits[account, names]

        def with_numbers(numbers: Floats) -> Account:
            values = dict(zip(names, numbers.tolist(), strict=True))
            return replace(
                account,
                gamma=values.get("gamma", account.gamma),
                alpha=values.get("alpha", account.alpha),
                epsilon=values.get("epsilon", account.epsilon),
            )

        def gaps(numbers: Floats) -> Floats:
            return np.nan_to_num(self._try(with_numbers(numbers)).gaps, posinf=0, neginf=0).clip(-1e9, 1e9)

        numbers, earlier = np.array([_FIRST_GUESSES[name] for name in names]), np.inf
        for _ in range(10):
            now = gaps(numbers)
            if account.slip is not NO_SLIP and abs(now).sum() > 0.7 * earlier:
                break  # The mistake that was really made would be closing in faster.
            slopes = np.array([gaps(numbers + 1e-7 * nudge) - now for nudge in np.eye(len(names))]).T / 1e-7
            moved = (numbers + _least_deviations(slopes, -now)).clip(numbers / 20, 1).clip(_SMALLEST)
            numbers, earlier, is_settled = moved, abs(now).sum(), abs(moved - numbers).max() < 1e-7
            if is_settled:
                break
        wrong = len(self._try(with_numbers(numbers)).wrong)
        if not wrong or account.slip is NO_SLIP:
            numbers = _shortened(numbers, lambda each: len(self._try(with_numbers(each)).wrong) <= wrong)
        return self._fits.setdefault((account, names), with_numbers(numbers))


def _least_deviations(slopes: Floats, gaps: Floats) -> Floats:
    """The move that closes most of the gaps exactly. Least squares would be pulled off by the wrong ones."""
    weights, move = np.ones(len(gaps)), np.zeros(slopes.shape[1])
    for _ in range(25):
        move = np.linalg.lstsq(slopes * weights[:, None], gaps * weights)[0]
        weights = np.maximum(abs(slopes @ move - gaps), 1e-10) ** -0.5
    return move


def _shortened(numbers: Floats, will_do: Callable[[Floats], bool]) -> Floats:
    """So that 0.8999999 is reported as 0.9."""
    for place, number in enumerate(numbers):
        for digits in range(1, 5):
            shorter = numbers.copy()
            shorter[place] = float(f"{number:.{digits}g}")
            if abs(shorter[place] - number) < 0.02 * number and will_do(shorter):
                numbers = shorter
                break
    return numbers
