"""Finding the γ, α and other options under which a method gives someone's numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import product
from math import isnan, nan

from mcviz.engine.agent import PLAIN_AVERAGE
from mcviz.homework.audit.account import Account, assigned
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.newton import SMALLEST, solved
from mcviz.homework.audit.outset import possible_lowest_sums, possible_starts
from mcviz.homework.audit.shadow import Shadow, Tally
from mcviz.homework.audit.slips import NO_SLIP, Slip
from mcviz.homework.audit.transcript import Transcript

LEAST_GAMMA = 0.3
"""Anything less, like an α of 1, is taken for a mistake unless it was given."""
_FIRST_HANDS = 40


class Inquiry:
    """The accounts of one transcript. Each is tried on ever more hands, since most fail on a few."""

    def __init__(
        self,
        assignment: Assignment,
        transcript: Transcript,
        short_run: Callable[[], Transcript | None] = lambda: None,
    ) -> None:
        """A ``short_run`` of the same program stands in for the first hands, where none were watched."""
        self.assignment, self.transcript = assignment, transcript
        self.starts, self._lowest_sums = possible_starts(transcript), possible_lowest_sums(transcript)
        self._short_run, self._excerpt = short_run, transcript.excerpt()
        self.confirm, self._fitted = cache(self._confirm), cache(self._fit)

    def follow(self, account: Account, stop_if_wrong: bool = True) -> Shadow:
        return Shadow(self.assignment, account, self.transcript).go_through(stop_if_wrong)

    def explains(self, account: Account) -> bool:
        """Agreeing is not enough, since an account that knows no value agrees with anything."""
        stages = (self._few_hands, self._excerpt) if account.slip is not NO_SLIP else (self._excerpt,)
        for stage in stages:
            tally = self._attempt(stage, account, stop_if_wrong=True)
            if tally.wrong or tally.unchecked > 4 * tally.agreed + 10:
                return False
        if not (shadow := self.confirm(account)):
            return False
        starts_are_known = not isnan(account.start) or bool(self.transcript.opening)
        return shadow.tally.is_telling or (starts_are_known and not shadow.tally.unchecked)

    @cached_property
    def right(self) -> Shadow | None:
        """That of an account with no mistake, if one explains the table."""
        return next(map(self.confirm, filter(self.explains, self.accounts())), None)

    @cached_property
    def nearest(self) -> Account:
        """The account with no mistake that explains the most, where none explains all."""

        def explained(account: Account) -> tuple[int, int]:
            tally = self._attempt(self._excerpt, account)
            return tally.agreed_again, tally.agreed

        return max(self.accounts(), key=explained)

    def accounts(self, slip: Slip = NO_SLIP, fit: bool = True, as_given: bool = True) -> Iterator[Account]:
        """The simplest first. Unless ``as_given``, they may have any γ, α, ε and sampling."""
        assignment = self.assignment
        free = {"gamma", *assignment.method.options} - (assignment.given if as_given else set())
        if not assignment.weighs_by_epsilon:
            free.discard("epsilon")
        numbers = tuple(sorted(free & {"gamma", "epsilon"}))
        usual = replace(assigned(assignment, nan), slip=slip)
        samplings = [usual.weighted, not usual.weighted] if "sampling" in free else [usual.weighted]
        for start, lowest, weighted in product(self.starts, self._lowest_sums, samplings):
            account = replace(usual, start=start, lowest_sum=lowest, weighted=weighted)
            yield account
            searches = [(account, numbers)]
            if "alpha" in free:
                searches = [(replace(account, alpha=PLAIN_AVERAGE), numbers), (account, (*numbers, "alpha"))]
            for first, names in searches if fit else ():
                fitted = self._fitted(first, names)
                if fitted != account and (not as_given or self._is_allowed(fitted)):
                    yield fitted

    def _is_allowed(self, account: Account) -> bool:
        given = self.assignment.given
        return ("gamma" in given or account.gamma >= LEAST_GAMMA) and (
            "alpha" in given or not account.alpha or 10 * SMALLEST < account.alpha < 0.9999
        )

    @cached_property
    def _few_hands(self) -> Transcript:
        if self.transcript.watched:
            return self._excerpt.first(_FIRST_HANDS)
        return self._short_run() or self._excerpt

    def _confirm(self, account: Account) -> Shadow | None:
        """Its shadow, if it agrees with every value seen."""
        shadow = self.follow(account)
        return None if shadow.tally.wrong else shadow

    def _attempt(self, transcript: Transcript, account: Account, stop_if_wrong: bool = False) -> Tally:
        return Shadow(self.assignment, account, transcript).go_through(stop_if_wrong).tally

    def _fit(self, account: Account, names: tuple[str, ...]) -> Account:
        if not names:
            return account
        fitted = solved(account, names, partial(self._attempt, self._few_hands))
        tally = self._attempt(self._few_hands, fitted)
        # In a few hands, γ may never have come into play, or α only beside unknown starting values.
        is_promising = 4 * len(tally.wrong) <= tally.agreed if account.slip is NO_SLIP else not tally.wrong
        if is_promising and self._attempt(self._excerpt, fitted, stop_if_wrong=True).wrong:
            return solved(account, names, partial(self._attempt, self._excerpt))
        return fitted
