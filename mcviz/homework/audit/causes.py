"""Naming the cause of a wrong table. One is named only if it gives every one of their numbers."""

from collections.abc import Iterator
from dataclasses import replace
from math import isclose, isnan
from typing import NamedTuple

from mcviz.common.wording import plain
from mcviz.homework.audit.account import Account, assigned
from mcviz.homework.audit.inference import LEAST_GAMMA, Inquiry
from mcviz.homework.audit.mistakes import MISTAKES, Circumstances, Mistake
from mcviz.homework.audit.slips import NO_SLIP
from mcviz.homework.audit.verdict import Fault


class Culprit(NamedTuple):
    fault: Fault
    mended: Account
    """The same program without the mistake."""


def find_culprit(inquiry: Inquiry) -> Culprit | None:
    """The quick searches come first."""
    mistakes = list(_possible(inquiry))
    return (
        _among(mistakes, inquiry, fit=False) or _other_options(inquiry) or _among(mistakes, inquiry, fit=True)
    )


def hidden_culprit(inquiry: Inquiry) -> Culprit | None:
    """Values written to an action that is never played can pass for random starting values."""
    mistakes = [mistake for mistake in _possible(inquiry) if mistake.code == "both-actions-updated"]
    culprit = _among(mistakes, inquiry, fit=False)
    return culprit if culprit and not isnan(culprit.mended.start) else None


def _possible(inquiry: Inquiry) -> Iterator[Mistake]:
    assignment = inquiry.assignment
    case = Circumstances(assignment.method, len(inquiry.transcript.columns) > 1, assignment.weighs_by_epsilon)
    return (mistake for mistake in MISTAKES if mistake.applies(case))


def _among(mistakes: list[Mistake], inquiry: Inquiry, fit: bool) -> Culprit | None:
    for mistake in mistakes:
        for slip in mistake.slips:
            accounts = [] if fit else [replace(inquiry.nearest, slip=slip)]
            for account in dict.fromkeys([*inquiry.accounts(slip, fit), *accounts]):
                if inquiry.explains(account):
                    return Culprit(Fault(mistake.code, mistake.cause), replace(account, slip=NO_SLIP))
    return None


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
    return Culprit(_difference(theirs, mended, given), mended)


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
