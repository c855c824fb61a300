"""What a table holds under one reading: its estimates, and what lies around them."""

from typing import NamedTuple

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.engine.tables import V_COLUMN
from mcviz.homework.formats.grid import Holding
from mcviz.homework.layout.plausibility import MASK
from mcviz.homework.layout.readings import Reading
from mcviz.tasks.blackjack.states import HIT, STATE_COUNT, STICK, SUMS, both_ways, states_by_card
from mcviz.tasks.values import Estimates

BUST_SUMS = range(22, 32)
_AS_OBSERVED = {"sums": "0..", "dealer": "0..", "soft": "1"}


class Clues(NamedTuple):
    """Evidence that has no place among the estimates."""

    busts: Floats = np.empty((0, 1))
    """The entries for the bust sums, as [sum and dealer card; column]."""
    has_sums_below_4: bool = False
    soft_below_12: int = 0
    """How many states below 12 it had, if it called them all soft, which none can be."""
    infinities: int = 0
    lacks_ace: bool = False
    """Whether it has no place for the usable ace, and nobody has said that the agent ignores it."""
    is_guessed: bool = False
    """Whether the order of its states was."""
    guessed_0_hits: bool = False
    """Whether its numbered actions were taken the other way round from Gymnasium's."""


def clues_of(reading: Reading, asked: dict[str, str]) -> Clues:
    guesses = {name: value for name, value in reading.settings.items() if name not in asked}
    # An index that is the observation itself is as good as a key.
    is_guessed = any(not guesses.get(name, usual).startswith(usual) for name, usual in _AS_OBSERVED.items())
    is_guessed |= "soft" in guesses and any(axis.keyed for axis in reading.grid.axes)
    return Clues(
        busts=reading.hard_hands(BUST_SUMS),
        has_sums_below_4=int((abs(reading.hard_hands(range(1, 4))) > 0).sum()) >= 20,
        soft_below_12=reading.soft_below_12,
        infinities=int((abs(reading.entries()) >= MASK).sum()),
        lacks_ace="ace" not in reading.roles and "axes" not in asked,
        is_guessed=is_guessed,
        guessed_0_hits=reading.settings.get("hit") == "0" and "hit" not in asked,
    )


def no_estimates() -> Estimates:
    return Estimates(np.full((STATE_COUNT, 3), np.nan), np.full((STATE_COUNT, 2), np.nan))


def estimates_of(reading: Reading) -> Estimates:
    entries = reading.entries()
    extras = {name: reading.take(cells) for name, cells in reading.grid.extras.items()}
    values, policy = np.full((3, STATE_COUNT), np.nan), np.full(STATE_COUNT, np.nan)
    counts = (
        np.nan_to_num(extras["counts"].T)
        if "counts" in extras and reading.kind is not Holding.POLICY
        else None
    )
    if reading.kind is Holding.Q:
        finite = np.where(abs(entries) < MASK, entries, np.nan)
        known = np.asarray(np.nan_to_num(finite).any(axis=1))
        values[:V_COLUMN] = np.where(
            known if counts is None else known & ((counts > 0) | (entries.T != 0)), finite.T, np.nan
        )
        values[V_COLUMN] = np.fmax(values[STICK], values[HIT])
        # An untried action counts as 0, as in the book, unless the file says what is played there.
        policy[known] = (1 + np.sign(np.nan_to_num(entries[known]) @ [-1, 1])) / 2
        if "action" in extras:
            stated = extras["action"][:, 0]
            policy = np.where(known & np.isnan(entries).any(axis=1) & ~np.isnan(stated), stated, policy)
        if counts is not None:
            counts = np.vstack(
                [counts, np.where(values[V_COLUMN] == values[HIT], counts[HIT], counts[STICK])]
            )
    elif reading.kind is Holding.V:
        values[V_COLUMN] = np.where((entries != 0) & (abs(entries) < MASK), entries, np.nan)
        if counts is not None:
            counts = np.vstack([np.zeros((2, STATE_COUNT)), counts])
    else:
        policy = _carried_on(entries)
    if "v" in extras and reading.kind is not Holding.V:
        values[V_COLUMN] = np.where(np.isnan(policy), np.nan, extras["v"][:, 0])
    if reading.kind is Holding.Q and known.sum() >= 150 and not known[SUMS == 21].any():
        policy[SUMS == 21] = 0  # The program sticks there unasked.
    return Estimates(values.T, both_ways(policy), None if counts is None else counts.T)


def _carried_on(policy: Floats) -> Floats:
    """Charts leave out the obvious rows at both ends. Below 12 a lacking state hits anyway."""
    carried = policy.copy()
    for rows in map(states_by_card, (0, 1)):
        given = np.flatnonzero(~np.isnan(policy[rows]).all(axis=1))
        if given.size:
            carried[rows] = policy[rows[np.clip(np.arange(len(rows)), given[0], given[-1])]]
    return carried
