"""Faults that no correct agent shows, however short its run. Each test must beat the table's own noise."""

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.wording import plain, signed
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import Fit, learned_values
from mcviz.homework.diagnosis.noise import share_of_short_averages
from mcviz.homework.diagnosis.sticking import (
    HARD,
    RARE,
    draw_chances,
    exact_sticks,
    regress,
    stick_line,
    sticks_as_in_blackjack,
)
from mcviz.homework.diagnosis.swaps import find_swaps
from mcviz.homework.formats.grid import Holding
from mcviz.homework.submission import Submission
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, STICK, SUMS, USABLE_ACES, states_by_card

_SURE = 4.0
"""Standard errors."""
_SOFT, _HARD = states_by_card(1).ravel(), states_by_card(0).ravel()
_HARD_21 = HARD & (SUMS == 21)


def plain_bugs(table: Submission) -> list[Finding]:
    """Those that show however the states are laid out. They would fool the other tests."""
    return _nothing_learned(table) or _both_actions_updated(table) or _last_return_only(table)


def patterned_bugs(table: Submission, target: Fit | None) -> list[Finding]:
    """Those that show in where the values lie."""
    found = _next_state_credited(table) or [*find_swaps(table), *_ace_ignored(table)]
    if target:
        found += _too_large(table, target)
    if table.kind is Holding.Q and not found:
        found += _return_not_carried(table, target) or [*_bust_not_a_loss(table), *_draws_miscounted(table)]
    return found


def outside_range(table: Submission) -> Floats:
    """The values that no average of returns can have. Only soft 21, as a natural, can pay 1.5."""
    values = learned_values(table)
    highest = np.where((SUMS == 21) & (USABLE_ACES == 1), 1.5, 1.0)[:, None]
    return values[(values < -1 - 1e-6) | (values > highest + 1e-6)]


def _bug(code: Code, title: str, evidence: str) -> list[Finding]:
    return [Finding(code, title, evidence, is_bug=True)]


def _nothing_learned(table: Submission) -> list[Finding]:
    if table.reading:
        return []
    evidence = (
        "It has no entries, or one value throughout, so no update has reached it. Check that the table that "
        "is saved is the one that was trained, and that it is not an array of integers."
    )
    return _bug(Code.NOTHING_LEARNED, "The table is empty", evidence)


def _both_actions_updated(table: Submission) -> list[Finding]:
    if table.kind is not Holding.Q or not table.reading or "ace" not in table.reading.roles:
        return []
    stick, hit = learned_values(table).T
    equal, known = stick == hit, ~(np.isnan(stick) & np.isnan(hit))
    if equal.sum() < max(30, 0.95 * known.sum()) or len(np.unique(stick[equal])) < 8:
        return []
    evidence = (
        f"Hit and stick have the same value in {equal.sum()} of {known.sum()} states. Update Q[s][a] and not "
        "Q[s], and give each action an entry of its own."
    )
    return _bug(Code.BOTH_ACTIONS_UPDATED, "Both actions have the same value", evidence)


def _last_return_only(table: Submission) -> list[Finding]:
    """By the time that so many states have been met, some have been met often."""
    if table.kind is Holding.POLICY:
        return []
    values = learned_values(table)
    first = values[:, 0][~np.isnan(values[:, 0])]  # V, or sticking, which no discount changes.
    is_whole = np.isin(values, (-1, 1, 1.5)) | np.isnan(values)
    met = (~np.isnan(values)).any(axis=1).sum()
    if met < 150 or min((first == -1).sum(), (first == 1).sum()) < 10 or not is_whole[:, 0].all():
        return []
    if not is_whole.all() and len(first) < 100:
        return []
    which = "value" if is_whole.all() else "value of sticking"
    evidence = (
        f"Every {which} in {met} states is −1, 0 or 1, which is one hand's return and no average. Each new "
        "return probably overwrites the estimate, or the count is reset."
    )
    return _bug(Code.LAST_RETURN_ONLY, f"Every {which} is −1, 0 or 1", evidence)


def _next_state_credited(table: Submission) -> list[Finding]:
    """A right program may give the bust sums −1 too, so the loss must also be missing from its place."""
    busts, values = np.nan_to_num(table.clues.busts), learned_values(table)
    busts = busts[busts.any(axis=1)]
    if table.kind is Holding.POLICY or len(busts) < 20:
        return []
    if table.kind is Holding.V:
        # No hit leads to soft 12, so only its own first step can credit it.
        soft = np.nan_to_num(values[states_by_card(1), 0])
        is_shown = (busts < 0).all() and len(np.unique(soft[0])) == 1 and len(np.unique(soft[2])) >= 8
    else:
        gaps = busts @ [-1, 1]
        lower = int(np.median(gaps) < 0)
        on_21, loss = np.nan_to_num(values[_HARD_21, lower]).mean(), busts[:, lower].mean()
        is_shown = abs(np.sign(gaps).mean()) > 0.8 and loss < min(0, 2 * on_21)
    if not is_shown:
        return []
    evidence = (
        f"{len(busts)} states with a sum over 21 hold learned values, though no action is taken there. "
        "Credit the state in which the action was chosen, and not the one that it led to."
    )
    return _bug(Code.NEXT_STATE_CREDITED, "Bust sums hold learned values", evidence)


def _ace_ignored(table: Submission) -> list[Finding]:
    entries = table.estimates.policy[:, None] if table.kind is Holding.POLICY else learned_values(table)
    soft, hard = entries[_SOFT], entries[_HARD]
    both = ~np.isnan(soft) & ~np.isnan(hard)
    if table.kind is Holding.POLICY:
        # A fixed policy such as stick-20 ignores the ace on purpose, and the dealer too.
        varied = (np.ptp(np.nan_to_num(hard).reshape(10, 10), axis=1) > 0.5).sum() >= 3 and both.sum() >= 80
    elif table.kind is Holding.Q:
        varied = len(np.unique(hard[both[:, HIT], HIT])) >= 15
    else:
        # Sticking is worth the same on a soft hand as on a hard one, so exact values may well agree.
        varied = len(np.unique(hard[both])) >= 15 and not np.allclose(
            hard[both[:, 0], 0], exact_sticks()[_HARD][both[:, 0]], atol=1e-3
        )
    if is_half(table):
        if not _mixes_soft_with_hard(table):
            return []
        evidence = "It has one kind of hand, whose values of hitting are a mix of soft and hard ones."
    elif varied and (soft == hard)[both].all():
        evidence = f"In {both.any(axis=1).sum()} states, a soft hand is not told from a hard one."
    else:
        return []
    advice = "A soft hand cannot bust, so the state must include the usable ace."
    return _bug(Code.ACE_IGNORED, "The usable ace is ignored", f"{evidence} {advice}")


def is_half(table: Submission) -> bool:
    """Whether it has one kind of hand only."""
    fewer, more = sorted(int(table.estimates.visited[half].sum()) for half in (_SOFT, _HARD))
    return table.clues.lacks_ace or (fewer == 0 and more >= 70)


def _mixes_soft_with_hard(table: Submission) -> bool:
    """Hitting on 21 always loses with a hard hand, and is about even with a soft one."""
    if table.kind is not Holding.Q or not sticks_as_in_blackjack(table):
        return False
    hit = np.fmax(*learned_values(table)[[_SOFT, _HARD], HIT]).reshape(10, 10)
    on_21, high = hit[-1][~np.isnan(hit[-1])], hit[-4:-1][~np.isnan(hit[-4:-1])]
    if len(on_21) < 5 or len(high) < 15 or high.mean() > -0.45:
        return False
    # A step size stops short of −1 too, but gives no plain averages, and does no better on 18 to 20.
    are_averages = (on_21 > -1).sum() >= 4 and share_of_short_averages(np.append(on_21, high)) > 0.8
    return bool(are_averages or high.mean() < on_21.mean() - 0.1)


def _too_large(table: Submission, target: Fit) -> list[Finding]:
    """Optimistic starting values also leave the range, but on one side only. Ordinary importance sampling
    leaves it on both, but is right on average."""
    outside = outside_range(table)
    if len(outside) < 10 or not outside.min() < 0 < outside.max():
        return []
    # Column 0 is V, or else sticking, which ends the hand and so carries no importance weight.
    values, exact = learned_values(table)[:, 0], target.exact(table.kind)[:, 0]
    used = ~np.isnan(values) if table.kind is Holding.Q else IN_BOOK
    # Clipped, so that a few huge sums do not hide the rest in their noise.
    (slope, _), (error, _) = regress(
        np.clip(np.nan_to_num(values[used]), -5, 5), exact[used], np.ones(used.sum())
    )
    if used.sum() < 30 or abs(slope) - 1.2 < _SURE * error:
        return []
    evidence = (
        f"{len(outside)} values lie outside −1 to +1, the furthest at {plain(max(outside, key=abs))}, and "
        "no hand wins or loses that much. Check that returns are averaged rather than summed, and that "
        "each reward is counted once."
    )
    return _bug(Code.OUT_OF_RANGE, "Values are outside the possible range", evidence)


def _return_not_carried(table: Submission, target: Fit | None) -> list[Finding]:
    hit, stick = table.estimates.q[:, HIT], learned_values(table)[:, STICK]
    cannot_bust = ((USABLE_ACES == 1) | ~IN_BOOK) & ~np.isnan(stick)
    busts_seen = (hit[_HARD] < 0).sum() >= 70
    if not (
        target and target.gamma and busts_seen and cannot_bust.sum() >= 60 and (hit[cannot_bust] == 0).all()
    ):
        return []
    evidence = (
        f"Hitting is worth exactly 0 in all {cannot_bust.sum()} states where it cannot bust, so it is "
        "credited with its own reward only. Each step should get the return G of the rest of the hand."
    )
    return _bug(Code.RETURN_NOT_CARRIED, "Only the last step gets the reward", evidence)


def _bust_not_a_loss(table: Submission) -> list[Finding]:
    """Hitting on hard 21 always busts. A step size also stops short of −1, but far less so against a ten,
    which comes four times as often; and it leaves the rare values of sticking as far short of theirs."""
    hit = table.estimates.q[:, HIT]
    if not hit[_HARD_21][-1] > -0.94 or is_half(table):
        return []
    rare = stick_line(table, RARE | ~IN_BOOK)
    if not (rare and sticks_as_in_blackjack(table)):
        return []
    on_21, on_20 = hit[_HARD_21], hit[HARD & (SUMS == 20)]
    usual, against_ten = np.median(on_21[:-1]) + 1, on_21[-1] + 1
    unexplained = usual - max(1 - rare.slope + rare.shift, 0)
    is_partly_lost = (
        unexplained > max(0.12, 2.5 * rare.slope_error) and usual < 0.7 and against_ten > usual**2.5
    )
    is_free = (on_21 == 0).all() and (on_20 > 0).sum() >= 7 and (hit[HARD & (SUMS >= 17)] >= 0).mean() > 0.9
    if not (is_partly_lost or is_free):
        return []
    evidence = (
        f"Hitting on hard 21 always busts, yet it is worth about {signed(usual - 1, 2)}, while sticking has "
        "reached its true values. A bust must pay −1 at once, whatever the dealer holds, and nothing may be "
        "added to that from the state after it."
    )
    return _bug(Code.BUST_NOT_A_LOSS, "Busting is not always worth −1", evidence)


def _draws_miscounted(table: Submission) -> list[Finding]:
    stick = learned_values(table)[:, STICK]
    used = ~np.isnan(stick) & HARD & (SUMS < 21)
    if used.sum() < 60:
        return []
    causes = exact_sticks()[used], np.ones(used.sum()), draw_chances()[used]
    (scale, shift, draw), errors = regress(stick[used], *causes)
    if abs(scale - 1) > 0.15 or abs(shift) > 0.08 or abs(draw) < max(0.6, (_SURE + 1) * errors[2]):
        return []
    evidence = (
        f"The values of sticking on 17 to 20 are those of a game in which a draw pays {signed(draw, 1)}. "
        "It should pay 0."
    )
    return _bug(Code.DRAWS_MISCOUNTED, f"Draws count as {'wins' if draw > 0 else 'losses'}", evidence)
