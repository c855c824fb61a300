"""Finding the γ, α and other options under which a method gives someone's numbers."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import product
from math import inf, isnan, nan

from mcviz.engine.agent import PLAIN_AVERAGE
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.explaining.newton import SMALLEST, solved
from mcviz.homework.audit.explaining.outset import (
    actions_below_12,
    constant_step,
    possible_lowest_sums,
    possible_starts,
)
from mcviz.homework.audit.retracing.account import Account, assigned
from mcviz.homework.audit.retracing.shadow import Shadow, Tally
from mcviz.homework.audit.retracing.slips import NO_SLIP, Slip
from mcviz.homework.audit.transcript import Transcript
from mcviz.tasks.blackjack.states import HIT

LEAST_GAMMA = 0.3
"""Anything less, like an α of 1, is taken for a mistake unless it was given."""
_FIRST_HANDS = 40
_AGREED_PER_UNCHECKED = 3
_USUAL_GAMMAS = (0.9, 0.99, 0.95, 0.8, 0.5)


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
        self._always_hits_below_12 = actions_below_12(transcript) == {HIT}
        self.effort = 0
        """How often the method has been run on a hand."""
        self._short_run, self._excerpt = short_run, transcript.excerpt()
        self.follow, self._fitted = cache(self._follow), cache(self._fit)

    def confirm(self, account: Account) -> Shadow | None:
        """Its shadow, if it agrees with every value seen."""
        shadow = self.follow(account)
        return None if shadow.tally.wrong else shadow

    def explains(self, account: Account) -> bool:
        """Agreeing is not enough, since an account that knows no value agrees with anything."""
        stages = (self._few_hands, self._excerpt) if account.slip is not NO_SLIP else (self._excerpt,)
        if not all(self._survives(stage, account) for stage in stages) or not (
            shadow := self.confirm(account)
        ):
            return False
        starts_are_known = not isnan(account.start) or len(self.transcript.opening) > 100
        # Naming a mistake takes more, since ties can leave unknown the very values that would show another.
        tally = shadow.tally
        margin = _AGREED_PER_UNCHECKED if account.slip is NO_SLIP else 1 if shadow.method.bootstraps else 6
        return tally.agreed > margin * tally.unchecked or (starts_are_known and not tally.unchecked)

    @cached_property
    def right(self) -> Shadow | None:
        """That of an account with no mistake, if one explains the table."""
        return next(map(self.confirm, filter(self.explains, self.accounts())), None)

    @cached_property
    def nearest(self) -> Account:
        """The account with no mistake that explains the most, where none explains all."""

        usual = set(self.accounts(fit=False))

        def explained(account: Account) -> tuple[int, int]:
            tally = self._attempt(self._excerpt, account)
            luck = 2 * (account not in usual)  # A number that was fitted always explains a value or two.
            return max(tally.agreed_again - luck, 0), tally.agreed - luck

        def right_until(account: Account) -> float:
            wrong = self.follow(account).tally.wrong
            return wrong[0].hand.number if wrong and wrong[0].hand else inf

        accounts = list(self.accounts())
        may_choose_step = "alpha" in set(self.assignment.method.options) - self.assignment.given
        if may_choose_step and (step := constant_step(self.transcript)):
            accounts += [replace(account, alpha=step) for account in accounts]
        best = max(accounts, key=explained)
        tally = self._attempt(self._excerpt, best)
        # Where even that explains little, its numbers are luck, and would blame an update that is right.
        is_luck = self.transcript.watched and 10 * tally.agreed < len(tally.wrong)
        return max(accounts, key=right_until) if is_luck else best

    @property
    def might_be_right(self) -> bool:
        """Whether an account with no mistake fits every value that can be checked, and as many as any."""
        most = self.follow(self.nearest, stop_if_wrong=False).tally.agreed
        hopeful = (each for each in self.accounts() if not self._attempt(self._excerpt, each, True).wrong)
        return any(shadow and shadow.tally.agreed >= most for shadow in map(self.confirm, hopeful))

    def accounts(self, slip: Slip = NO_SLIP, fit: bool = True, as_given: bool = True) -> Iterator[Account]:
        """The simplest first. Unless ``as_given``, they may have any γ, α, ε and sampling."""
        assignment = self.assignment
        free = {"gamma", *assignment.method.options} - (assignment.given if as_given else set())
        if not assignment.weighs_by_epsilon:
            free.discard("epsilon")
        numbers = tuple(sorted(free & {"gamma", "epsilon"}))
        usual = replace(assigned(assignment, nan), slip=slip)
        if assignment.method.importance_sampling and self._always_hits_below_12:
            usual = replace(usual, hits_below_12=True)
        samplings = [usual.weighted, not usual.weighted] if "sampling" in free else [usual.weighted]
        for start, lowest, weighted in product(self.starts, self._lowest_sums, samplings):
            account = replace(usual, start=start, lowest_sum=lowest, weighted=weighted)
            yield account
            searches = [(account, numbers)]
            if "alpha" in free:
                searches = [(replace(account, alpha=PLAIN_AVERAGE), numbers), (account, (*numbers, "alpha"))]
            if fit and "gamma" in free and assignment.method.importance_sampling:
                # Here γ moves the exits from the loop, which can lead Newton's method astray.
                yield from (replace(account, gamma=gamma) for gamma in _USUAL_GAMMAS)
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

    def _follow(self, account: Account, stop_if_wrong: bool = True) -> Shadow:
        return self._go_through(self.transcript, account, stop_if_wrong)

    def _attempt(self, transcript: Transcript, account: Account, stop_if_wrong: bool = False) -> Tally:
        return self._go_through(transcript, account, stop_if_wrong).tally

    def _go_through(self, transcript: Transcript, account: Account, stop_if_wrong: bool) -> Shadow:
        shadow = Shadow(self.assignment, account, transcript).go_through(stop_if_wrong)
        self.effort += shadow.effort
        return shadow

    def _fit(self, account: Account, names: tuple[str, ...]) -> Account:
        if not names:
            return account
        fitted = solved(account, names, partial(self._attempt, self._few_hands))
        tally = self._attempt(self._few_hands, fitted)
        # In a few hands, γ may never have come into play, or α only beside unknown starting values.
        is_promising = 4 * len(tally.wrong) <= tally.agreed if account.slip is NO_SLIP else not tally.wrong
        if is_promising and self._attempt(self._excerpt, fitted, stop_if_wrong=True).wrong:
            fitted = solved(account, names, partial(self._attempt, self._excerpt))
        if account.slip is NO_SLIP and self._survives(self._excerpt, fitted):
            # Where α is tiny or hits are rare, even those hands may not settle γ.
            for wrong in self.follow(fitted).tally.wrong[:1]:
                telling = self.transcript.excerpt(beside=wrong.place[0])
                refitted = solved(account, names, partial(self._attempt, telling))
                return refitted if self._survives(telling, refitted) else fitted
        return fitted

    def _survives(self, transcript: Transcript, account: Account) -> bool:
        tally = self._attempt(transcript, account, stop_if_wrong=True)
        return not tally.wrong and tally.unchecked <= 4 * tally.agreed + 10
