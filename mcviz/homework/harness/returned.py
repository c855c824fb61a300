"""Finding the table in what someone's function returned, perhaps beside a policy, counts or statistics."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.audit.assignment import Q_COLUMNS
from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand, Sighting
from mcviz.homework.harness.addresses import addressed
from mcviz.homework.harness.indexing import Indexing, by_observation, indexings
from mcviz.tasks.blackjack.states import STATE_COUNT

_MOST_MEMBERS = 30
_INDEXINGS_KEPT = 3


@dataclass(frozen=True, eq=False)
class Candidate:
    """A part of the result, and a way to read it."""

    path: tuple[object, ...]
    indexing: Indexing
    likeness: float
    """To a table of these hands' returns."""
    holds_values: bool
    """Whether it is plainly no policy and no count, since it has a negative number."""

    def member_of(self, result: object) -> object:
        return dict(members(result)).get(self.path)

    def sighting(self, result: object) -> Sighting:
        table = addressed(self.member_of(result))
        return self.indexing.sighting(table.numbers if table else np.zeros(0))


def members(whole: object, path: tuple[object, ...] = ()) -> Iterator[tuple[tuple[object, ...], object]]:
    """Itself, and what it holds by position, by name or as attributes."""
    yield path, whole
    parts: Mapping[object, object] | Mapping[str, object] = {}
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
    visits, means = _mean_returns(hands, columns)
    found: list[Candidate] = []
    tables = [(path, table) for path, member in members(result) if (table := addressed(member))]
    for path, table in tables:
        readings = []
        for place, indexing in enumerate(indexings(table, columns)):
            values = indexing.read(table.numbers)
            likeness = _likeness(values, visits, means) + 0.15 * indexing.is_plain - 1e-6 * place
            readings.append(Candidate(path, indexing, likeness, bool((values < 0).any())))
        if not table.is_array and readings and readings[0].indexing.is_plain:
            readings = readings[:1]  # Its keys say what they are.
        found += sorted(readings, key=lambda each: -each.likeness)[:_INDEXINGS_KEPT]
    if not tables:  # An empty one has no shape to go by.
        return [
            Candidate(path, by_observation(columns), 0.0, False)
            for path, member in members(result)
            if isinstance(member, Mapping) and not member
        ][:1]
    # A pair of tables, such as V and its counts, has the shape of one with a further axis.
    whole_tables = {each.path[:-1] for each in found if each.path and each.indexing.has_ace}
    found = [each for each in found if each.path not in whole_tables]
    if any(each.indexing.has_ace for each in found):
        found = [each for each in found if each.indexing.has_ace]
    return sorted(found, key=lambda each: (not each.holds_values, -each.likeness))


def _mean_returns(hands: list[PlayedHand], columns: tuple[int, ...]) -> tuple[Floats, Floats]:
    visits, totals = np.zeros((2, STATE_COUNT, len(columns)))
    for hand in hands:
        for turn in hand.turns:
            if turn.state != OUTSIDE:
                place = turn.state, turn.action if columns == Q_COLUMNS else 0
                visits[place] += 1
                totals[place] += hand.turns[-1].reward
    return visits, totals / np.maximum(visits, 1)


def _likeness(values: Floats, visits: Floats, means: Floats) -> float:
    """Up to 1 for changing just where it was played, and up to 1 for rising and falling with the returns."""
    values = np.nan_to_num(values, posinf=0, neginf=0).clip(-1e9, 1e9)
    numbers, counts = np.unique(values, return_counts=True)
    changed, played = values != numbers[counts.argmax()], visits > 0
    likeness = _correlation(changed.ravel() * 1.0, played.ravel() * 1.0)
    likeness += _correlation(values[played], means[played], np.sqrt(visits[played]))
    return likeness - 0.5 * float((abs(values) > 2).mean())  # Sums and counts soon grow large.


def _correlation(first: Floats, second: Floats, weights: Floats | None = None) -> float:
    if len(first) < 2:
        return 0.0
    (first_spread, shared), (_, second_spread) = np.cov(first, second, aweights=weights, ddof=0)
    return (
        float(shared / np.sqrt(first_spread * second_spread)) if first_spread * second_spread > 1e-20 else 0.0
    )
