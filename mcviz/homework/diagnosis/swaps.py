"""Tables that fit Blackjack far better once two things are exchanged."""

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.diagnosis.findings import Code, Finding
from mcviz.homework.diagnosis.fitting import learned_values
from mcviz.homework.formats.grid import Holding
from mcviz.homework.layout.plausibility import typical
from mcviz.homework.submission import Submission
from mcviz.tasks.blackjack.states import IN_BOOK, states_by_card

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


def find_swaps(table: Submission) -> list[Finding]:
    if table.kind is Holding.Q:
        stick, hit = np.nan_to_num(learned_values(table)[_HARD[-20:]]).mean(axis=0)
        if stick > 0.4 and hit < -0.7:  # On hard 20 and 21. No swap leaves them so.
            return []
    return _swaps(table) or _impossible_soft_hands(table)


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
    squares = np.square(exact)
    as_given = least = _squared_errors(entries, exact, squares, ())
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
        trials = {swaps: _squared_errors(entries, exact, squares, swaps) for swaps in options}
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


def _squared_errors(entries: Floats, exact: Floats, squares: Floats, swaps: tuple[Code, ...]) -> Floats:
    """Of each known entry, from the nearest exact table once that has had these swaps."""
    # Each swap is its own inverse, so one table is swapped in place of all the exact ones.
    undone, tables = _swapped(entries, swaps).ravel(), exact.reshape(len(exact), -1)
    is_known = ~np.isnan(undone)
    distances = squares.reshape(tables.shape) @ is_known.astype(float) - 2 * (
        tables @ np.where(is_known, undone, 0)
    )
    errors: Floats = (entries - _swapped(exact[distances.argmin()], swaps)) ** 2
    return errors[~np.isnan(entries)]


def _swapped(table: Floats, swaps: tuple[Code, ...]) -> Floats:
    if Code.ACTIONS_SWAPPED in swaps:
        table = table[:, ::-1] if table.shape[1] == 2 else 1 - table
    if Code.ACE_SWAPPED in swaps:
        table = table.copy()
        table[_SOFT], table[_HARD] = table[_HARD], table[_SOFT]
    return -table if Code.REWARDS_NEGATED in swaps else table


def _impossible_soft_hands(table: Submission) -> list[Finding]:
    """This shows an inverted flag while the values are still mostly noise."""
    if not table.clues.soft_below_12 or table.estimates.visited[~IN_BOOK].any():
        return []
    title, _, advice = _SWAPS[Code.ACE_SWAPPED]
    count = table.clues.soft_below_12
    evidence = f"All {count} states below 12 have a usable ace, which none can have. {advice}"
    return [Finding(Code.ACE_SWAPPED, title, evidence, is_bug=True)]
