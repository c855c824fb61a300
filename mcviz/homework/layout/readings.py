"""Every way in which a grid could be a Blackjack table, each scored by how well it then fits the game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations, product
from math import prod
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Bools, Floats
from mcviz.homework.formats.grid import Axis, Grid, Holding, array_grid
from mcviz.homework.layout.meanings import ABSENT, ROLES, Meaning, Places, meanings_of, places_of
from mcviz.homework.layout.plausibility import plausibility
from mcviz.tasks.blackjack.states import DEALER_CARDS, HIT, IN_BOOK, STATE_COUNT, SUMS, USABLE_ACES

_NO_ACE = 12.0
"""High, because taking the flag of V for an action would accuse a correct agent."""
_KIND_WORDS = {Holding.Q: "Q-values", Holding.V: "State values", Holding.POLICY: "A policy"}


class Offer(NamedTuple):
    """A reading as it is put to the user."""

    override: str
    """The layout that asks for it."""
    clauses: list[str]

    @property
    def words(self) -> str:
        return f"{self.clauses[0]}, {'; '.join(self.clauses[1:])}"


@dataclass(frozen=True, eq=False)
class Reading:
    grid: Grid
    kind: Holding
    roles: tuple[str, ...]
    """Of the grid's axes, in order."""
    meanings: tuple[Meaning, ...]
    """One for each role; then, for a policy held as one number a state, the meaning of that number."""
    score: float = 0.0

    @property
    def settings(self) -> dict[str, str]:
        guessed = dict(meaning.setting for meaning in self.meanings if meaning.setting)
        return {"axes": ",".join(self.roles), **guessed, "kind": self.kind}

    @property
    def offer(self) -> Offer:
        override = " ".join(f"{name}={value}" for name, value in self.settings.items())
        parts = [f"{_KIND_WORDS[self.kind]} from {self.grid.form}", f"by ({', '.join(self.roles)})"]
        parts += [meaning.words for meaning in self.meanings]
        if "ace" not in self.roles:
            parts.append("no usable ace, so soft hands repeat the hard ones")
        if self._unfilled_low_sums(self.take(self.grid.cells)):
            parts.append("the zeros below 12 taken as unfilled")
        return Offer(override, parts)

    @property
    def may_be_half(self) -> bool:
        """People keep one plain array or list of V for each value of the flag, ready to plot."""
        is_plain = self.kind is Holding.V or not any(axis.keyed for axis in self.grid.axes)
        return "ace" not in self.roles and is_plain

    @property
    def leaves_much_out(self) -> bool:
        """In an array with a row for each hand, the soft hands would pass for bust sums."""
        sums = self.meanings[self.roles.index("sum")]
        if len(self.roles) != 3 or not sums.setting or len(sums.sums) in (10, 18, 22, 32):
            return False
        outside = np.isin(sums.sums, SUMS, invert=True)
        left_out = np.nan_to_num(self.grid.cells.compress(outside, self.roles.index("sum")))
        return self.kind is not Holding.POLICY and len(np.unique(left_out)) > 15

    def hard_hands(self, totals: range) -> Floats:
        """Like ``take``, for sums that are not the game's: [sum and dealer card; column]."""
        meanings, axis = list(self.meanings), self.roles.index("sum")
        meanings[axis] = _starting_at(meanings[axis], totals[0])
        return replace(self, meanings=tuple(meanings)).take(self.grid.cells)[: 10 * len(totals)]

    @property
    def soft_below_12(self) -> int:
        """How many states below 12 it has, if it has many and calls them all soft, which none can be."""
        is_keyed = any(axis.keyed for axis in self.grid.axes)
        if "ace" not in self.roles or (self.kind is Holding.POLICY and not is_keyed):  # There 0 is no blank.
            return 0
        meanings = list(self.meanings)
        ace = self.roles.index("ace")
        meanings[ace] = _flipped(meanings[ace])
        hard, soft = (
            int((abs(reading.take(self.grid.cells)[~IN_BOOK]) > 0).any(axis=1).sum())
            for reading in (self, replace(self, meanings=tuple(meanings)))
        )
        return soft if soft >= 10 and not hard else 0

    @property
    def takes_flag_for_action(self) -> bool:
        """An unnamed 0 or 1 that is always 0 below 12, where no hand is soft, is the ace flag of V."""
        if "ace" in self.roles or "action" not in self.roles:
            return False
        axis = self.roles.index("action")
        filled = (np.nan_to_num(self.take(self.grid.cells)[~IN_BOOK]) != 0).sum(axis=0)
        with_0, with_1 = filled[self.meanings[axis].places]
        unnamed = self.grid.axes[axis].role is None and self.grid.axes[axis].labels == (0, 1)
        return bool(unnamed and with_0 >= 10 and not with_1)

    def take(self, cells: Floats, as_scored: bool = False) -> Floats:
        """From an array shaped like the grid: [state, action], or [state, 1] with no axis for actions."""
        index, is_absent = _index(cells.shape, self.roles, self.meanings, as_scored)
        found = cells.take(index)
        found[is_absent] = np.nan
        return found

    def entries(self, as_scored: bool = False) -> Floats:
        """Q as [state, action]; V or the chance of hitting as [state]."""
        found = self.take(self.grid.cells, as_scored)
        if self.kind is Holding.Q:
            return found
        if self.kind is Holding.V:
            return found[:, 0]
        if "action" in self.roles:
            found = np.where(np.isnan(found).all(axis=1, keepdims=True), np.nan, np.nan_to_num(found))
            total = found.sum(axis=1)
            return found[:, HIT] / np.where(total > 0, total, np.nan)
        if self._unfilled_low_sums(found):
            found[~IN_BOOK] = np.nan
        number = self.meanings[-1]
        return found[:, 0] if number.places[HIT] != (as_scored and number.mistaken) else 1 - found[:, 0]

    def _unfilled_low_sums(self, found: Floats) -> bool:
        """An array of actions has no blank but 0, and an agent that always hits below 12 leaves it there."""
        is_array = not any(axis.keyed for axis in self.grid.axes) and not self.grid.names_choices
        return (
            self.kind is Holding.POLICY
            and is_array
            and "action" not in self.roles
            and bool((found[~IN_BOOK] == 0).all())
        )


@lru_cache(maxsize=2048)
def _index(
    shape: tuple[int, ...], roles: tuple[str, ...], meanings: tuple[Meaning, ...], as_scored: bool
) -> tuple[Places, Bools]:
    index: Places = np.zeros((STATE_COUNT, 1), np.intp)
    for axis, (role, meaning) in enumerate(zip(roles, meanings, strict=False)):
        places = 1 - meaning.places if as_scored and meaning.mistaken else meaning.places
        index = index + prod(shape[axis + 1 :]) * (places if role == "action" else places[:, None])
    if as_scored and "ace" not in roles:
        index = np.where(USABLE_ACES[:, None], ABSENT, index)
    return np.maximum(index, 0), index < 0


@lru_cache(maxsize=256)
def _flipped(meaning: Meaning) -> Meaning:
    return Meaning(1 - meaning.places)


@lru_cache(maxsize=256)
def _starting_at(meaning: Meaning, total: int) -> Meaning:
    return Meaning(places_of(meaning.sums, SUMS - SUMS[0] + total))


def ranked_readings(grid: Grid, asked: dict[str, str]) -> list[Reading]:
    """Those that the grid's names and the user's settings allow, best first."""
    ranked = []
    for shaped in _unfolded(grid, asked):
        for readings in _groups(shaped, asked):
            tables = np.array([reading.entries(as_scored=True).ravel() for reading in readings])
            for reading, fit in zip(readings, plausibility(tables, readings[0].kind).tolist(), strict=True):
                surprise = sum(meaning.surprise for meaning in reading.meanings)
                score = fit - surprise - (0 if "ace" in reading.roles else _NO_ACE)
                ranked.append(Reading(shaped, reading.kind, reading.roles, reading.meanings, score))
    return sorted(ranked, key=lambda reading: -reading.score)


def holds_codes(grid: Grid) -> bool:
    """Numbers such as -1, 0 and 1 for every state stand for actions: averages would have fractions."""
    known = grid.cells[~np.isnan(grid.cells)]
    return len(grid.axes) < 4 and known.size >= 100 and {*known} <= {-1, 0, 1, 2} and len({*known}) > 1


def _unfolded(grid: Grid, asked: dict[str, str]) -> Iterator[Grid]:
    """The grid; or if its first axis numbers whole states, each way of splitting that axis into three."""
    states = len(grid.axes[0].labels) if grid.axes else 0
    if states in (28, 29) and grid.cells.shape[1:] in ((10,), (10, 2)) and not grid.axes[0].keyed:
        yield _by_hand(grid)
    if states < 200 or len(grid.axes) > 2 or not all(isinstance(label, int) for label in grid.axes[0].labels):
        yield grid
        return
    if states == STATE_COUNT:
        yield from _listed(grid, asked)
    splits = {(states // (2 * cards), cards, 2) for cards in (10, 11) if states % (2 * cards) == 0}
    for shape in sorted({order for split in splits for order in permutations(split)}):
        cells = grid.cells.reshape(*shape, *grid.cells.shape[1:])
        axes = array_grid(cells).axes[:3] + grid.axes[1:]
        yield replace(
            grid,
            axes=axes,
            cells=cells,
            form=f"{grid.form} unfolded to {'×'.join(map(str, shape))}",
            extras={},
        )


def _by_hand(grid: Grid) -> Grid:
    """A row for each hand: hard 4 to 21, soft 12 to 21, and perhaps a natural."""
    cells = np.full((2, 18, *grid.cells.shape[1:]), np.nan)
    cells[0], cells[1, 8:] = grid.cells[:18], grid.cells[18:28]
    hands = Axis(("hard", "soft"), True, "ace"), Axis(tuple(range(4, 22)), True, "sum")
    return replace(grid, axes=hands + grid.axes[1:], cells=cells, form=f"{grid.form} of hands", extras={})


def _listed(grid: Grid, asked: dict[str, str]) -> Iterator[Grid]:
    """The 280 states alone, in each order that nested loops over them could give."""
    axes = {
        "sum": Axis(tuple(range(4, 22)), True, "sum"),
        "dealer": Axis(tuple(range(1, 11)), True, "dealer"),
        "ace": Axis((0, 1), False, "ace"),
    }
    for loops, aces in product(permutations(axes), (USABLE_ACES, 1 - USABLE_ACES)):
        if asked.get("axes", "").startswith(",".join(loops)) or "axes" not in asked:
            places = {"sum": SUMS - 4, "dealer": DEALER_CARDS - 1, "ace": aces}
            cells = np.full([len(axes[name].labels) for name in loops] + list(grid.cells.shape[1:]), np.nan)
            indices = zip(*sorted(zip(*(places[name] for name in loops), strict=True)), strict=True)
            cells[tuple(indices)] = grid.cells
            split = tuple(axes[name] for name in loops) + grid.axes[1:]
            yield replace(grid, axes=split, cells=cells, form=f"{grid.form} of sorted states", extras={})


def _groups(grid: Grid, asked: dict[str, str]) -> Iterator[list[Reading]]:
    """The readings for each assignment of roles to axes."""
    settings = frozenset(asked.items())
    named = all(axis.role for axis in grid.axes)
    options = [
        {role: meanings_of(axis, role, settings) for role in ROLES if axis.role in (None, role)}
        for axis in grid.axes[:5]
    ]
    for roles in permutations(ROLES, len(options)):
        if not {"sum", "dealer"} <= set(roles) or not (named or asked.get("axes") in (None, ",".join(roles))):
            continue
        axes = dict(zip(roles, grid.axes, strict=True))
        flagged = "ace" in axes and axes["ace"].keyed
        if "action" in axes and axes["action"].labels == ("hard", "soft") and not flagged:
            continue  # True and False stand for actions only beside another key for the ace.
        if "ace" in axes and "action" in axes and "axes" not in asked and not axes["action"].role:
            is_numbered = axes["action"].keyed and axes["action"].labels == (0, 1)
            if is_numbered and not flagged and roles.index("ace") == 3:
                continue  # Nobody keeps the action in the key, and the ace in a list.
        choices = [option.get(role, []) for option, role in zip(options, roles, strict=True)]
        kind = (
            _kind(grid, roles, Holding(asked["kind"]) if "kind" in asked else grid.kind)
            if all(choices)
            else None
        )
        if kind is Holding.POLICY and "action" not in roles:
            choices.append(
                meanings_of(Axis(("stick", "hit") if grid.names_choices else (0, 1)), "action", settings)
            )
        if kind:
            yield [Reading(grid, kind, roles, meanings) for meanings in product(*choices)]


def _kind(grid: Grid, roles: tuple[str, ...], stated: Holding | None) -> Holding | None:
    """What the numbers are if the axes have these roles; None if that goes against what is stated."""
    cells = np.nan_to_num(grid.cells)
    chances = bool(((cells >= 0) & (cells <= 1)).all())
    if chances and "action" in roles:
        totals = cells.sum(axis=roles.index("action"))
        chances = not grid.names_choices and bool(((totals == 0) | (abs(totals - 1) < 0.02)).all())
    of_values = Holding.Q if "action" in roles else Holding.V
    if stated:
        return stated if stated is of_values or (stated is Holding.POLICY and chances) else None
    return Holding.POLICY if chances else None if holds_codes(grid) else of_values
