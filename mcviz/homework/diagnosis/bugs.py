"""Faults that no correct agent shows, however short its run. Each test must beat the table's own noise."""

from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.common.wording import plain, signed
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import Fit, learned_values
from mcviz.homework.formats.grid import Holding
from mcviz.homework.layout.plausibility import typical
from mcviz.homework.submission import Submission
from mcviz.tasks.blackjack import solver
from mcviz.tasks.blackjack.states import (
    DEALER_CARDS,
    HIT,
    IN_BOOK,
    STATES,
    STICK,
    SUMS,
    USABLE_ACES,
    states_by_card,
)

_SURE = 4.0
"""Standard errors."""
_SOFT, _HARD = states_by_card(1).ravel(), states_by_card(0).ravel()
_SWAPS = {
    Code.ACTIONS_SWAPPED: (
        "Hit and stick are swapped",
        "hit and stick exchanged",
        "In Gymnasium 0 sticks and 1 hits.",
    ),
    Code.ACE_SWAPPED: (
        "The usable ace is inverted",
        "soft and hard hands exchanged",
        "The flag should be true when an ace counts as 11.",
    ),
    Code.REWARDS_NEGATED: (
        "The rewards have the wrong sign",
        "every sign reversed",
        "A win should count +1.",
    ),
}


def find_bugs(table: Submission, target: Fit | None) -> list[Finding]:
    found = [*(_swaps(table) or _impossible_soft_hands(table)), *_ace_ignored(table)]
    if target:
        found += _too_large(table, target)
    if table.kind is Holding.Q and not found:
        found += [*_return_not_carried(table, target), *_draws_miscounted(table)]
    return found


def outside_range(table: Submission) -> Floats:
    """The values that no average of returns can have. Only soft 21, as a natural, can pay 1.5."""
    values = learned_values(table)
    highest = np.where((SUMS == 21) & (USABLE_ACES == 1), 1.5, 1.0)[:, None]
    return values[(values < -1 - 1e-6) | (values > highest + 1e-6)]


def _swaps(table: Submission) -> list[Finding]:
    """Undo each swap, and see whether the table then fits Blackjack far better."""
    entries = (
        table.greedy[:, None] if table.kind is Holding.POLICY else np.clip(learned_values(table), -1.5, 1.5)
    )
    exact = typical(table.kind).reshape(-1, *entries.shape)
    if table.kind is Holding.POLICY:
        exact = exact[(exact != 0.5).all(axis=(1, 2))]  # A coin flip is fairly near to any policy.
    excluded = {Holding.V: {Code.ACTIONS_SWAPPED}, Holding.POLICY: {Code.REWARDS_NEGATED}}.get(
        table.kind, set()
    )
    if table.kind is Holding.V and table.estimates.visited[~IN_BOOK].any():
        excluded.add(Code.ACE_SWAPPED)  # Hard hands below 12 vouch for the flag better than V can.
    codes = [code for code in _SWAPS if code not in excluded]
    chosen: tuple[Code, ...] = ()
    as_given = least = _squared_errors(entries, exact, ())
    if len(least) < 20:
        return []
    # A swap must give a good table, not merely a less odd one. Values must fit better than a constant does,
    # for that is how they start; and V clearly so, since it has no second action to confirm a pattern.
    limit = (
        0.25 if table.kind is Holding.POLICY else np.nanvar(entries) / (2 if table.kind is Holding.V else 1)
    )
    # Negation is tried alone: with an inverted flag it mimics optimistic starting values that linger in
    # the rarely met soft hands.
    rounds: list[list[tuple[Code, ...]]] = [[(code,) for code in codes]]
    if table.kind is not Holding.V:
        rounds.append([(Code.ACTIONS_SWAPPED, Code.ACE_SWAPPED)])
    for options in rounds:
        trials = {swaps: _squared_errors(entries, exact, swaps) for swaps in options}
        swaps = min(trials, key=lambda swaps: trials[swaps].mean())
        gains = least - trials[swaps]
        good = trials[swaps].mean() < limit
        if good and gains.mean() > max(_SURE * gains.std() / np.sqrt(len(gains)), 0.1 * least.mean()):
            chosen, least = swaps, trials[swaps]
    return [
        Finding(
            code,
            _SWAPS[code][0],
            f"With {' and '.join(_SWAPS[each][1] for each in chosen)}, the table's distance from the nearest "
            f"exact one falls from {np.sqrt(as_given.mean()):.2f} to {np.sqrt(least.mean()):.2f}. "
            + _SWAPS[code][2],
            is_bug=True,
        )
        for code in chosen
    ]


def _squared_errors(entries: Floats, exact: Floats, swaps: tuple[Code, ...]) -> Floats:
    """Of each known entry, from the nearest exact table once that has had these swaps."""
    if Code.ACTIONS_SWAPPED in swaps:
        exact = exact[..., ::-1] if entries.shape[1] == 2 else 1 - exact
    if Code.ACE_SWAPPED in swaps:
        order = np.arange(len(STATES))
        order[_SOFT], order[_HARD] = _HARD, _SOFT
        exact = exact[:, order]
    known = ~np.isnan(entries)
    errors = (entries[known] - (-1 if Code.REWARDS_NEGATED in swaps else 1) * exact[:, known]) ** 2
    nearest: Floats = errors[errors.sum(axis=1).argmin()]
    return nearest


def _impossible_soft_hands(table: Submission) -> list[Finding]:
    """This shows an inverted flag while the values are still mostly noise."""
    if not table.soft_below_12 or table.estimates.visited[~IN_BOOK].any():
        return []
    title, _, advice = _SWAPS[Code.ACE_SWAPPED]
    evidence = f"All {table.soft_below_12} states below 12 have a usable ace, which none can have. {advice}"
    return [Finding(Code.ACE_SWAPPED, title, evidence, is_bug=True)]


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
            hard[both], solver.best().q[_HARD, :1][both], atol=1e-3
        )
    halves = sorted(int((~np.isnan(half)).any(axis=1).sum()) for half in (soft, hard))
    if varied and (soft == hard)[both].all():
        evidence = f"In {both.any(axis=1).sum()} states, a soft hand is not told from a hard one."
    elif table.kind is not Holding.POLICY and halves[0] == 0 and halves[1] >= 95:
        evidence = "The flag has one value throughout, though about one hand in seven is dealt soft."
    else:
        return []
    advice = "A soft hand cannot bust, so the state must include the usable ace."
    return [Finding(Code.ACE_IGNORED, "The usable ace is ignored", f"{evidence} {advice}", is_bug=True)]


class _Regression(NamedTuple):
    slopes: Floats
    errors: Floats


def _regress(values: Floats, *causes: Floats) -> _Regression:
    """Least squares, with standard errors that allow each value its own noise."""
    design = np.stack(causes, axis=1)
    weights = np.linalg.pinv(design)
    slopes = weights @ values
    return _Regression(slopes, np.sqrt(weights**2 @ (values - design @ slopes) ** 2))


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
    (slope, _), (error, _) = _regress(
        np.clip(np.nan_to_num(values[used]), -5, 5), exact[used], np.ones(used.sum())
    )
    if used.sum() < 30 or abs(slope) - 1.2 < _SURE * error:
        return []
    evidence = (
        f"{len(outside)} values lie outside −1 to +1, the furthest at {plain(max(outside, key=abs))}, and "
        "no hand wins or loses that much. Check that returns are averaged rather than summed, and that "
        "each reward is counted once."
    )
    return [Finding(Code.OUT_OF_RANGE, "Values are outside the possible range", evidence, is_bug=True)]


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
    return [Finding(Code.RETURN_NOT_CARRIED, "Only the last step gets the reward", evidence, is_bug=True)]


def _draws_miscounted(table: Submission) -> list[Finding]:
    """The value of sticking depends on no policy, discount or method, so it can be checked closely."""
    stick, exact = learned_values(table)[:, STICK], solver.best().q[:, STICK]
    used = ~np.isnan(stick) & IN_BOOK & (SUMS < 21) & (USABLE_ACES == 0)
    if used.sum() < 60:
        return []
    finals = np.array([solver.dealer_outcomes(card, card == 1, 1) for card in range(1, 11)])
    draws = finals[DEALER_CARDS - 1, SUMS]
    (scale, shift, draw), errors = _regress(stick[used], exact[used], np.ones(used.sum()), draws[used])
    if abs(scale - 1) > 0.15 or abs(shift) > 0.08 or abs(draw) < max(0.6, (_SURE + 1) * errors[2]):
        return []
    evidence = (
        f"The values of sticking on 17 to 20 are those of a game in which a draw pays {signed(draw, 1)}. "
        "It should pay 0."
    )
    return [
        Finding(
            Code.DRAWS_MISCOUNTED, f"Draws count as {'wins' if draw > 0 else 'losses'}", evidence, is_bug=True
        )
    ]
