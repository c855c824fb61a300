"""Naming the cause of a wrong table. One is named only if it gives every one of their numbers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from math import isclose, isnan
from typing import NamedTuple

from mcviz.common.wording import plain
from mcviz.homework.audit.explaining.inference import LEAST_GAMMA, Inquiry
from mcviz.homework.audit.explaining.mistakes import MISTAKES, Circumstances, Mistake
from mcviz.homework.audit.retracing.account import Account, assigned
from mcviz.homework.audit.retracing.slips import NO_SLIP, Slip
from mcviz.runs.recorded.verdict import Fault

_MOST_EFFORT = 120_000
"""A few seconds' worth. Ties can multiply the work where the table could not be watched."""


class Culprit(NamedTuple):
    fault: Fault
    mended: Account
    """The same program without the mistake."""
    slip: Slip = NO_SLIP


def find_culprit(inquiry: Inquiry) -> Culprit | None:
    if inquiry.transcript.never_changes:  # That much is seen, even where its starting values are not.
        mistake = next(each for each in MISTAKES if each.code == "nothing-learned")
        mended = assigned(inquiry.assignment, inquiry.starts[0])
        return Culprit(Fault(mistake.code, mistake.cause), mended, mistake.slips[0])
    # Where much is unseen, a mistake can fit a table that the same program without it fits too.
    suspects = (each for each in _suspects(inquiry) if not inquiry.confirm(each.mended))
    first = next(suspects, None)
    if first is None or not _has_odd_gamma(inquiry, first):
        return first
    return next((each for each in suspects if not _has_odd_gamma(inquiry, each)), first)


def _suspects(inquiry: Inquiry) -> Iterator[Culprit]:
    """The quick searches come first. But some mistakes look like an odd γ or ε, so that is blamed last."""
    yield from _mistakes_made(inquiry, fit=False)
    other = _other_options(inquiry)
    if other and other.fault.code not in ("other-discount", "other-epsilon"):
        yield other
    yield from _mistakes_made(inquiry, fit=True)
    if other:
        yield other


def _has_odd_gamma(inquiry: Inquiry, culprit: Culprit) -> bool:
    """Each step's ratio is often 2, so one mistake can pass for another with half the γ."""
    assignment = inquiry.assignment
    is_inferred = assignment.method.importance_sampling and "gamma" not in assignment.given
    return is_inferred and culprit.mended.gamma <= 0.5


def look_alike(inquiry: Inquiry, right: Account) -> Culprit | None:
    """A mistake that gives the same table as a right program with unusual options would."""
    disguises = {}
    # Values written to an action that is never played pass for starting values.
    if isnan(right.start) and not inquiry.confirm(replace(right, start=0.0)):
        disguises["both-actions-updated"] = replace(right, start=0.0)
    # Each step that counts has the same ratio, so leaving that out passes for a discount.
    chance = 1 - right.epsilon / 2 if inquiry.assignment.weighs_by_epsilon else 0.5
    if "gamma" not in inquiry.assignment.given and right.gamma <= chance and not right.weighted:
        disguises["ratio-left-out"] = replace(right, gamma=right.gamma / chance)
    for mistake in _possible(inquiry):
        for slip in mistake.slips if mistake.code in disguises else ():
            if inquiry.explains(replace(disguises[mistake.code], slip=slip)):
                return Culprit(Fault(mistake.code, mistake.cause), disguises[mistake.code], slip)
    return None


def _possible(inquiry: Inquiry) -> Iterator[Mistake]:
    assignment = inquiry.assignment
    case = Circumstances(assignment.method, len(inquiry.transcript.columns) > 1, assignment.weighs_by_epsilon)
    return (mistake for mistake in MISTAKES if mistake.applies(case))


def _mistakes_made(inquiry: Inquiry, fit: bool) -> Iterator[Culprit]:
    for mistake in _possible(inquiry):
        for slip in mistake.slips:
            if fit and inquiry.effort > _MOST_EFFORT:
                return
            nearest = [] if fit else [replace(inquiry.nearest, slip=slip)]
            for account in filter(inquiry.explains, chain(inquiry.accounts(slip, fit), nearest)):
                yield Culprit(Fault(mistake.code, mistake.cause), replace(account, slip=NO_SLIP), slip)


def _other_options(inquiry: Inquiry) -> Culprit | None:
    """The method is right, but under options that the assignment does not allow."""
    theirs = next(filter(inquiry.explains, inquiry.accounts(as_given=False)), None)
    if theirs is None:
        return None
    given, usual = inquiry.assignment.given, assigned(inquiry.assignment, theirs.start)
    keeps_gamma = "gamma" not in given and theirs.gamma >= LEAST_GAMMA
    keeps_alpha = "alpha" not in given and theirs.alpha < 1
    mended = replace(
        theirs,
        gamma=theirs.gamma if keeps_gamma else usual.gamma,
        alpha=theirs.alpha if keeps_alpha else usual.alpha,
        epsilon=usual.epsilon if "epsilon" in given else theirs.epsilon,
        weighted=usual.weighted if "sampling" in given else theirs.weighted,
    )
    return None if mended == theirs else Culprit(_difference(theirs, mended, given), mended)


def _difference(theirs: Account, mended: Account, given: frozenset[str]) -> Fault:
    gamma, alpha = plain(theirs.gamma), _step_size(theirs)
    if theirs.gamma != mended.gamma:
        if isclose(theirs.gamma, theirs.alpha, rel_tol=1e-4):
            return Fault("alpha-for-gamma", f"α stands in γ's place: what follows is discounted by {gamma}.")
        if theirs.alpha >= 0.8 and theirs.gamma < theirs.alpha:
            return Fault(
                "alpha-for-gamma", f"α and γ have changed places: the step is {alpha}, the discount {gamma}."
            )
        if "gamma" in given:
            return Fault("other-discount", f"The table is right for γ = {gamma}, not {plain(mended.gamma)}.")
        return Fault(
            "other-discount",
            f"The table is right only for γ = {gamma}, so that what follows a step hardly counts. "
            "If that is meant, give gamma.",
        )
    if theirs.alpha != mended.alpha:
        return Fault(
            "other-step-size", f"The table is right for a step of {alpha}, not {_step_size(mended)}."
        )
    if theirs.weighted != mended.weighted:
        kinds = ("weighted", "ordinary") if theirs.weighted else ("ordinary", "weighted")
        return Fault("other-sampling", "This is {} importance sampling, not {}.".format(*kinds))
    return Fault(
        "other-epsilon", f"The ratios are right for ε = {plain(theirs.epsilon)}, not {plain(mended.epsilon)}."
    )


def _step_size(account: Account) -> str:
    return plain(account.alpha) if account.alpha else "1/N"
