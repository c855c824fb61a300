"""The table inside someone's running function, which shows each update as it is made."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import isnan
from types import CodeType, FrameType, FunctionType, ModuleType

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand, Sighting
from mcviz.homework.harness.addresses import Route, addressed, number_at, route_to
from mcviz.homework.harness.indexing import Indexing, indexings
from mcviz.tasks.blackjack.states import STATE_COUNT

WHOLE_LOOK_EVERY = 100
"""Hands; and after each of the first that many."""
_DEEPEST = 3


@dataclass(frozen=True, eq=False)
class LiveTable:
    code: CodeType
    """Of the function that has it."""
    names: tuple[str, ...]
    """A variable there, and then attributes."""
    columns: tuple[int, ...]
    routes: dict[tuple[int, int], Route | None]
    """To each state's value in each column, if the table has room for it."""

    def look(self, frames: list[FrameType], hand: PlayedHand | None, seen: Sighting) -> Sighting:
        """The values of that hand's states; and now and then, all others that differ from those ``seen``."""
        frame = next((frame for frame in frames if frame.f_code is self.code), None)
        table = _variable(frame, self.names) if frame else None
        if table is None:
            return {}
        states = {turn.state for turn in hand.turns} - {OUTSIDE} if hand else set()
        sighting = {place: self.at(table, place) for place in product(states, self.columns)}
        if hand is None or hand.number < WHOLE_LOOK_EVERY or hand.number % WHOLE_LOOK_EVERY == 0:
            for place in self.routes:
                if not isnan(value := self.at(table, place)) and value != seen.get(place):
                    sighting[place] = value
        seen.update(sighting)
        return sighting

    def at(self, table: object, place: tuple[int, int]) -> float:
        route = self.routes[place]
        return number_at(table, route) if route else np.nan


def find_live_tables(frames: list[FrameType], final: Sighting, indexing: Indexing) -> list[LiveTable]:
    """Among the variables of a call that has returned, those that hold the numbers that it returned."""
    wanted = np.reshape(list(final.values()), (STATE_COUNT, -1))
    by_identity: dict[int, LiveTable] = {}
    for frame in frames:
        for names, value in _reachable(frame):
            table = addressed(value)
            for each in (indexing, *indexings(table, indexing.columns)) if table else ():
                assert table
                found = each.read(table.numbers)
                if _holds(found, wanted):
                    live = LiveTable(frame.f_code, names, each.columns, routes_of(each, table.route))
                    # Keys that are words or objects cannot be made from a state's numbers.
                    looked_up = [live.at(value, place) for place in final]
                    if np.array_equal(looked_up, found.ravel(), equal_nan=True):
                        by_identity.setdefault(id(value), live)
                        break
    return list(by_identity.values())


def _holds(found: Floats, wanted: Floats) -> bool:
    """What is returned may leave out the entries that were never learned, or fill them in."""
    shared = ~np.isnan(found) & ~np.isnan(wanted)
    variety = len(np.unique(wanted[~np.isnan(wanted)]))
    return bool((found[shared] == wanted[shared]).all()) and len(np.unique(found[shared])) >= max(
        variety - 1, 2
    )


def routes_of(indexing: Indexing, like: Route) -> dict[tuple[int, int], Route | None]:
    addresses = indexing.addresses.reshape(len(indexing.addresses), -1).T.tolist()
    return {
        place: route_to(iter(address), like) if min(address) >= 0 else None
        for place, address in zip(product(range(STATE_COUNT), indexing.columns), addresses, strict=True)
    }


def _reachable(frame: FrameType) -> Iterator[tuple[tuple[str, ...], object]]:
    """Its variables and the globals that it names, and then what those hold."""
    if frame.f_globals.get("__name__", "").startswith(("mcviz.", "gymnasium.")):
        return
    named = {name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals}
    level: list[tuple[tuple[str, ...], object]]
    level = [((name,), value) for name, value in (named | dict(frame.f_locals)).items()]
    for _ in range(_DEEPEST):
        yield from level
        level = [((*names, name), part) for names, value in level for name, part in _parts_of(value).items()]


def _variable(frame: FrameType, names: tuple[str, ...]) -> object:
    value = frame.f_locals.get(names[0], frame.f_globals.get(names[0]))
    for name in names[1:]:
        value = _parts_of(value).get(name)
    return value


def _parts_of(value: object) -> dict[str, object]:
    """An object's attributes, the variables that a function closes over, or a small dict's named parts."""
    if isinstance(value, FunctionType):
        cells = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
        return {name: cell.cell_contents for name, cell in cells if cell != type(cell)()}
    if type(value) is dict:
        return value if len(value) < 30 and all(isinstance(name, str) for name in value) else {}
    if isinstance(value, type | ModuleType) or type(value).__module__.startswith(("mcviz.", "gymnasium.")):
        return {}
    return getattr(value, "__dict__", {})
