"""Choosing among a table's readings, or saying why none can be chosen."""

from dataclasses import replace

import numpy as np

from mcviz.common.errors import InputError
from mcviz.homework.formats.grid import Grid, Holding, NoEntries, NoTable
from mcviz.homework.layout.override import parse_layout
from mcviz.homework.layout.readings import Offer, Reading, holds_codes, ranked_readings

_CLEAR_LEAD = 5.0
"""In log-likelihood: the best reading must be 150 times as likely as the next."""
_LOOKS_LIKE_BLACKJACK = 5.0
_MOST_READINGS = 6


class AmbiguousLayout(InputError):
    """The table could be read in several ways."""

    def __init__(self, cause: str, readings: list[Offer]) -> None:
        listed = "".join(f'\n  --layout "{offer.override}"\n      {offer.words}' for offer in readings)
        super().__init__(f"{cause}. Say which is right:{listed}")
        self.cause, self.readings = cause, readings


def chosen_readings(grid: Grid, layout: object) -> list[Reading]:
    """The reading to use, and then the next best."""
    asked = parse_layout(layout)
    readings = _distinct(ranked_readings(_with_plain_action(grid, asked), asked), asked)
    if not readings:
        raise _why_unreadable(grid, layout)
    if _is_untouched(grid, asked):
        raise NoEntries("it holds nothing but its starting value")
    best, *others = readings
    rivals = sum(best.score - other.score < _CLEAR_LEAD for other in others)
    if others and best.score < _LOOKS_LIKE_BLACKJACK:
        doubt, offered = "it has too little in common with Blackjack to show its layout", readings
    elif rivals:
        doubt, offered = "several layouts fit it about equally well", readings[: rivals + 1]
    elif best.may_be_half and "axes" not in asked:
        doubt = (
            "it has no axis for the usable ace. If it is half of a table, give both halves, as "
            "np.stack([hard, soft]); otherwise confirm that the agent ignores the ace"
        )
        offered = [best]
    elif (
        best.roles[2:] == ("ace",) and [axis.keyed for axis in grid.axes] == [True, True, False] and not asked
    ):
        doubt, offered = "the pair under each key could be two kinds of hand, or two actions", readings
    elif best.leaves_much_out and "sums" not in asked:
        doubt = "its rows may not be sums: many that would be impossible hands hold values"
        offered = readings
    else:
        return readings
    raise AmbiguousLayout(doubt, [reading.offer for reading in offered])


def _with_plain_action(grid: Grid, asked: dict[str, str]) -> Grid:
    """Equal values would fit an ignored ace as well as an ignored action. By habit, the action is last."""
    if len(grid.axes) != 4 or grid.axes[-1].labels != (0, 1) or grid.axes[-1].role or "axes" in asked:
        return grid
    if not np.array_equal(grid.cells[..., 0], grid.cells[..., 1], equal_nan=True):
        return grid
    return replace(grid, axes=(*grid.axes[:-1], grid.axes[-1]._replace(role="action")))


def _is_untouched(grid: Grid, asked: dict[str, str]) -> bool:
    """One number throughout, unless that is a policy: an action, or an even chance."""
    numbers = np.unique(grid.cells[~np.isnan(grid.cells)])
    if len(numbers) != 1 or Holding.POLICY in (grid.kind, asked.get("kind")):
        return not len(numbers) and grid.kind in (Holding.Q, Holding.V)
    return bool(numbers[0] == 0 or (numbers[0] != 0.5 and grid.cells.ndim == 4))


def _distinct(ranked: list[Reading], asked: dict[str, str]) -> list[Reading]:
    """The best few that are possible, counting as one those that give the same table."""
    kept: dict[bytes, Reading] = {}
    for reading in ranked:
        guesses_flag = "soft" in reading.settings and "soft" not in asked
        if guesses_flag and reading.soft_below_12:
            continue
        if reading.takes_flag_for_action and not asked.keys() & {"axes", "kind", "hit"}:
            continue
        entries = reading.entries()
        blank = -2 if reading.kind is Holding.POLICY else 0
        kept.setdefault(np.where(np.isnan(entries), blank, entries).tobytes(), reading)
        if len(kept) == _MOST_READINGS:
            break
    return list(kept.values())


def _why_unreadable(grid: Grid, layout: object) -> InputError:
    sizes = [len(axis.labels) for axis in grid.axes]
    shape = "×".join(map(str, sizes)) or "1"
    are_codes = (grid.kind is Holding.POLICY or holds_codes(grid)) and (abs(grid.cells - 0.5) > 0.5).any()
    if len(sizes) == 4 and min(sizes) == 2 and 3 <= sorted(sizes)[1] <= 5:
        return InputError(
            f"its {shape} entries have a third action, such as doubling, and this game has only hit and stick"
        )
    if layout:
        return InputError(f"the layout '{layout}' does not suit its {shape} entries")
    if are_codes:
        return InputError(
            "a policy must hold hit and stick, 0 and 1, or probabilities, and NaN for a state it lacks. "
            "If these are state values, say so with --layout kind=v"
        )
    return (NoTable if len(sizes) < 2 else InputError)(
        f"its {shape} entries are not laid out by player sum (4 or 12 to 21), dealer card (ten of them), "
        "usable ace (two) and perhaps action (two)"
    )
