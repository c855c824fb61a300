"""Finding the table in what someone's function returned, perhaps beside a policy, counts or statistics."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mcviz.common.arrays import Floats
from mcviz.homework.audit.assignment import Q_COLUMNS
from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand, Sighting
from mcviz.homework.harness.addresses import addressed
from mcviz.homework.harness.indexing import Indexing, by_observation, indexings
from mcviz.tasks.blackjack.states import STATE_COUNT

_MOST_MEMBERS = 30
_MOST_RIVALS = 4
_CLOSE = 0.25


@dataclass(frozen=True, eq=False)
class Candidate:
    """A part of the result, and a way to read it."""

    path: tuple[object, ...]
    indexing: Indexing
    likeness: float
    """To a table of these hands' returns."""
    holds_values: bool
    """Whether its numbers are unlike a policy's and unlike counts."""
    has_losses: bool

    @property
    def rank(self) -> tuple[bool, float]:
        """Lowest for the one to blame. A wrong table is not very like the returns, so habit counts too."""
        return not self.holds_values, 0.5 * self.indexing.oddities - self.likeness - self.indexing.is_plain

    @property
    def notes(self) -> list[str]:
        return [] if self.indexing.is_plain else [f"The table was read as indexed by {self.indexing.words}."]

    def member_of(self, result: object) -> object:
        return dict(members(result)).get(self.path)

    def sighting(self, result: object) -> Sighting:
        table = addressed(self.member_of(result))
        return self.indexing.sighting(table.numbers if table else np.zeros(0))


def members(whole: object, path: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], object]]:
    """Itself, and what it holds by position, by name or as attributes."""
    yield path, whole
    parts: Mapping[Any, object] = {}
    if isinstance(whole, tuple | list) and len(whole) < 10:
        parts = dict(enumerate(whole))
    elif isinstance(whole, Mapping):
        parts = whole if all(isinstance(name, str) for name in whole) else {}
    elif not isinstance(whole, type):
        parts = getattr(whole, "__dict__", {})
    if len(path) < 2 and len(parts) <= _MOST_MEMBERS:
        for name, part in list(parts.items()):
            yield from members(part, (*path, name))


def candidates(result: object, columns: tuple[int, ...], hands: list[PlayedHand]) -> list[Candidate]:
    """Those for a table with these columns, the likeliest first."""
    tables = [(path, table) for path, member in members(result) if (table := addressed(member))]
    if not tables:  # An empty one has no shape to go by.
        empty = [path for path, member in members(result) if isinstance(member, Mapping) and not member]
        return [Candidate(path, by_observation(columns), 0.0, False, False) for path in empty[:1]]
    experience = _Experience(hands, columns)
    found: list[Candidate] = []
    for path, table in tables:
        for indexing in indexings(table, columns):
            values = indexing.read(table.numbers)
            likeness = experience.likeness(values)
            found.append(Candidate(path, indexing, likeness, _holds_values(values), bool((values < 0).any())))
            if indexing.is_plain and not table.is_array:
                break  # Its keys say what they are.
    # A pair of tables, such as V and its counts, has the shape of one with a further axis.
    whole_tables = {each.path[:-1] for each in found if each.path and each.indexing.has_ace}
    found = [each for each in found if each.path not in whole_tables]
    holders = {
        path[:-1] for path, _ in tables if path and isinstance(dict(members(result))[path[:-1]], tuple)
    }
    found = [
        each
        for each in found
        if each.path not in holders or each.indexing.words.startswith(("[ace", "[not ace"))
    ]
    if any(each.indexing.has_ace for each in found):
        found = [each for each in found if each.indexing.has_ace]
    if not found:
        return []
    first, *others = sorted(found, key=lambda each: each.rank)
    rivals = [
        each
        for each in others
        if each.holds_values == first.holds_values and each.likeness > first.likeness - _CLOSE
    ]
    return [first, *sorted(rivals, key=lambda each: -each.likeness)[:_MOST_RIVALS]]


def _holds_values(values: Floats) -> bool:
    rows = values[~np.isnan(values).all(axis=1)]
    numbers = rows[np.isfinite(rows)]
    are_chances = rows.shape[1] > 1 and np.allclose(np.nansum(rows, axis=1), 1)
    return bool((numbers < 0).any() or not (are_chances or (numbers % 1 == 0).all()))


class _Experience:
    """By [state, column]: how often each was played, and what came of it."""

    def __init__(self, hands: list[PlayedHand], columns: tuple[int, ...]) -> None:
        self.visits, self.returns, self.rewards = np.zeros((3, STATE_COUNT, len(columns)))
        for hand in hands:
            for turn in hand.turns:
                if turn.state != OUTSIDE:
                    place = turn.state, turn.action if columns == Q_COLUMNS else 0
                    self.visits[place] += 1
                    self.returns[place] += hand.turns[-1].reward
                    self.rewards[place] += turn.reward

    def likeness(self, values: Floats) -> float:
        """Up to 1 for changing just where it was played, and up to 1 for following the returns."""
        is_there = np.isfinite(values)
        values = np.where(is_there, values, 0).clip(-1e9, 1e9)
        played = self.visits > 0
        start = _commonest(values[is_there & ~played])
        changed = is_there & (values != start)
        likeness = _correlation(changed.ravel() * 1.0, played.ravel() * 1.0)
        if start is None:
            start = float(np.median(values))
        else:
            likeness -= min(0.5, 0.1 * (changed & ~played).sum())
        # A mean is near the returns at once. A small step gets there by degrees, and in TD, rewards first.
        references = (
            self.returns / np.maximum(self.visits, 1),
            self.returns - start * self.visits,
            self.rewards - start * self.visits,
        )
        weights = np.sqrt(self.visits[played])
        likeness += max(_correlation(values[played], each[played], weights) for each in references)
        return float(likeness - 0.5 * (abs(values - start) > 2).mean())  # Sums and counts soon grow large.


def _commonest(values: Floats) -> float | None:
    """None if no value comes twice, as with random ones."""
    value, count = Counter(values.tolist() or [0.0, 0.0]).most_common(1)[0]
    return value if count > 1 else None


def _correlation(first: Floats, second: ArrayLike, weights: Floats | None = None) -> float:
    if len(first) < 2:
        return 0.0
    (first_spread, shared), (_, second_spread) = np.cov(
        first, np.asarray(second, float), aweights=weights, ddof=0
    )
    return (
        float(shared / np.sqrt(first_spread * second_spread)) if first_spread * second_spread > 1e-20 else 0.0
    )
