"""Every way in which a grid could be a Blackjack table, each scored by how well it then fits the game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product
from math import prod
from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.formats.grid import Axis, Grid, Holding, array_grid
from mcviz.homework.layout.meanings import ABSENT, MEANINGS, Meaning, Places, action_meanings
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
        """People keep V and the policy as one plain array for each value of the flag, ready to plot."""
        return len(self.roles) == 2 and not any(axis.keyed for axis in self.grid.axes)

    @property
    def soft_below_12(self) -> int:
        """How many states below 12 it has, if it has many and calls them all soft, which none can be."""
        is_keyed = any(axis.keyed for axis in self.grid.axes)
        if "ace" not in self.roles or (self.kind is Holding.POLICY and not is_keyed):  # There 0 is no blank.
            return 0
        meanings = list(self.meanings)
        ace = self.roles.index("ace")
        meanings[ace] = Meaning(1 - meanings[ace].places)
        hard, soft = (
            int(np.nan_to_num(reading.take(self.grid.cells)[~IN_BOOK]).any(axis=1).sum())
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
        index: Places = np.zeros((STATE_COUNT, 1), np.intp)
        for axis, (role, meaning) in enumerate(zip(self.roles, self.meanings, strict=False)):
            places = 1 - meaning.places if as_scored and meaning.mistaken else meaning.places
            index = index + prod(cells.shape[axis + 1 :]) * (places if role == "action" else places[:, None])
        if as_scored and "ace" not in self.roles:
            index = np.where(USABLE_ACES[:, None], ABSENT, index)
        return np.where(index < 0, np.nan, cells.ravel()[np.maximum(index, 0)])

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


def ranked_readings(grid: Grid, asked: dict[str, str]) -> list[Reading]:
    """Those that the grid's names and the user's settings allow, best first."""
    ranked = []
    for shaped in _unfolded(grid, asked):
        for readings in _groups(shaped, asked):
            tables = np.array([reading.entries(as_scored=True).ravel() for reading in readings])
            for reading, fit in zip(readings, plausibility(tables, readings[0].kind).tolist(), strict=True):
                surprise = sum(meaning.surprise for meaning in reading.meanings)
                ranked.append(
                    replace(reading, score=fit - surprise - (0 if "ace" in reading.roles else _NO_ACE))
                )
    return sorted(ranked, key=lambda reading: -reading.score)


def holds_codes(grid: Grid) -> bool:
    """Numbers such as -1, 0 and 1 for every state stand for actions: averages would have fractions."""
    known = grid.cells[~np.isnan(grid.cells)]
    return len(grid.axes) < 4 and known.size >= 100 and {*known} <= {-1, 0, 1, 2} and len({*known}) > 1


def _unfolded(grid: Grid, asked: dict[str, str]) -> Iterator[Grid]:
    """The grid; or if its first axis numbers whole states, each way of splitting that axis into three."""
    states = len(grid.axes[0].labels) if grid.axes else 0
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
    named = all(axis.role for axis in grid.axes)
    options = [
        {role: meanings(axis, asked) for role, meanings in MEANINGS.items() if axis.role in (None, role)}
        for axis in grid.axes[:5]
    ]
    for roles in permutations(MEANINGS, len(options)):
        if not {"sum", "dealer"} <= set(roles) or not (named or asked.get("axes") in (None, ",".join(roles))):
            continue
        axes = dict(zip(roles, grid.axes, strict=True))
        flagged = "ace" in axes and axes["ace"].keyed
        if "action" in axes and axes["action"].labels == ("hard", "soft") and not flagged:
            continue  # True and False stand for actions only beside another key for the ace.
        choices = [option.get(role, []) for option, role in zip(options, roles, strict=True)]
        kind = (
            _kind(grid, roles, Holding(asked["kind"]) if "kind" in asked else grid.kind)
            if all(choices)
            else None
        )
        if kind is Holding.POLICY and "action" not in roles:
            choices.append(action_meanings(Axis(("stick", "hit") if grid.names_choices else (0, 1)), asked))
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
