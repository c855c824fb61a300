"""The cases in which what can be observed does not settle the matter. Each gives the reason."""

from collections import defaultdict
from itertools import chain, pairwise
from math import isfinite, isnan

import numpy as np

from mcviz.common.wording import plain
from mcviz.homework.audit.explaining.inference import Inquiry
from mcviz.homework.audit.explaining.outset import last_steps, starts_vary
from mcviz.homework.audit.retracing.shadow import Shadow, Tally
from mcviz.homework.audit.transcript import Transcript
from mcviz.homework.harness.returned import Candidate
from mcviz.tasks.blackjack.states import STICK

_PLAINLY_ALIKE = 1.3


def doubt_about_right_table(right: Shadow, own_gamma: object = None) -> str | None:
    """``own_gamma`` is that of their code, if it can be seen."""
    account, assignment = right.account, right.assignment
    is_inferred = "gamma" not in assignment.given and own_gamma != account.gamma
    if assignment.method.bootstraps and is_inferred and account.gamma == account.alpha:
        return (
            f"The table is right for α = γ = {plain(account.gamma)}, but α in γ's place would give the same. "
            "Give gamma."
        )
    return None


def doubt_about_wrong_table(inquiry: Inquiry, candidate: Candidate, remembers: bool = False) -> str | None:
    """For one that neither a right account nor a known mistake explains."""
    assignment, indexing = inquiry.assignment, candidate.indexing
    free = set(assignment.method.options) - assignment.given
    tally = inquiry.follow(inquiry.nearest, stop_if_wrong=False).tally
    transcript, method = inquiry.transcript, assignment.method
    is_wrong_without_a_ratio = any(each.place[1] == STICK for each in tally.wrong)
    has_unseen_starts = (
        not (transcript.watched or transcript.opening)
        and starts_vary(transcript)
        and isnan(inquiry.starts[-1])
    )
    may_keep_its_starts = (assignment.setup.alpha or "alpha" in free) and 2 * tally.agreed < len(tally.wrong)
    exits_by_its_starts = method.controls and method.importance_sampling and not is_wrong_without_a_ratio
    if remembers:
        return (
            "Its table does not match, but it keeps that table from one call to the next, so what it started "
            "from is unknown. Create the table and its counts inside the function."
        )
    if decimals := _rounded_to(transcript, tally):
        return f"The table seems to be rounded to {decimals} decimals. Give it as it was learned."
    if inquiry.might_be_right or (has_unseen_starts and (may_keep_its_starts or exits_by_its_starts)):
        return (
            "Too much of the table depends on ties, or on starting values that could not be seen. "
            "Start from 0, and give the very table that is updated."
        )
    is_misread = 6 * tally.agreed < len(tally.wrong) and candidate.likeness < _PLAINLY_ALIKE
    if indexing.has_ace and not indexing.is_plain and (is_misread or indexing.oddities):
        return (
            f"The table does not match when it is read as {indexing.words}, but it may be indexed in another "
            "way. Index it by the observation, as Q[state][action] or V[state]."
        )
    if assignment.weighs_by_epsilon and "epsilon" in free and not is_wrong_without_a_ratio:
        return "Its ratios fit no constant ε. Keep ε constant, or give epsilon and decay."
    if assignment.method.bootstraps and "alpha" in free and _step_shrinks_oddly(inquiry.transcript):
        return "Its step size shrinks, and is not 1/N. mcviz can follow only 1/N or a constant α."
    return None


def _rounded_to(transcript: Transcript, tally: Tally) -> int | None:
    """The decimals that every value has, if those account for the differences."""
    values = [value for value in transcript.final.values() if isfinite(value)]
    for decimals in range(2, 6):
        if np.allclose(values, np.round(values, decimals), rtol=0, atol=1e-7):
            return decimals if tally.wrong and np.nanmax(np.abs(tally.gaps)) <= 10**-decimals else None
    return None


def _step_shrinks_oddly(transcript: Transcript) -> bool:
    """That is, not as 1/N."""
    steps_by_place, is_one_over_n = defaultdict(list), True
    for place, visit, step in last_steps(transcript):
        steps_by_place[place].append(round(step, 5))
        is_one_over_n &= abs(step - 1 / visit) < 1e-4
    if is_one_over_n:
        return False
    steps = set(chain(*steps_by_place.values()))
    changes = [later - earlier for each in steps_by_place.values() for earlier, later in pairwise(each)]
    return len(steps) > 5 and all(0 < step <= 1 for step in steps) and max(changes, default=0) < 1e-4
