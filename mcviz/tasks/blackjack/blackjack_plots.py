"""Blackjack's plots: the book's surfaces and maps, and the table with a hand on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from mcviz.common.arrays import Bools, Floats
from mcviz.common.plots import Figure, Plot
from mcviz.engine.tables import V_COLUMN
from mcviz.tasks.blackjack.states import HIT, STICK, card_name, states_by_card
from mcviz.tasks.values import Estimates
from mcviz.tasks.views import Board, MapMode, Pictures, Stage, SurfaceMode, View

ACE_TITLES = {1: "Usable ace", 0: "No usable ace"}
_COLUMNS = {
    SurfaceMode.V: [V_COLUMN],
    SurfaceMode.ACTION_0: [STICK],
    SurfaceMode.ACTION_1: [HIT],
    SurfaceMode.ALL: [STICK, HIT],
}
_NAMES = {V_COLUMN: "V", STICK: "Q(stick)", HIT: "Q(hit)"}


@dataclass(frozen=True, eq=False)
class Surface(Plot):
    title: str
    usable_ace: int
    values: Floats
    """By state number; NaN where there is no estimate."""
    exact: Floats | None = None
    lowest_sum: int = 12
    top: float = 1.0

    def without_answers(self) -> Plot:
        return replace(self, exact=None)


@dataclass(frozen=True, eq=False)
class Map(Plot):
    title: str
    usable_ace: int
    estimates: Estimates
    exact: Estimates | None = None
    shows: MapMode = MapMode.POLICY
    lowest_sum: int = 12
    marks_close_calls: bool = False
    top: float = 1.0
    shows_starting_policy: bool = False
    """In the states that have no estimate."""

    def without_answers(self) -> "Map":
        return replace(self, exact=None)


@dataclass(frozen=True, eq=False)
class MapKey(Plot):
    """The legend of a map."""

    map: Map

    def without_answers(self) -> Plot:
        return replace(self, map=self.map.without_answers())


@dataclass(frozen=True, eq=False)
class Felt(Plot):
    stage: Stage


def _lowest_sum(view: View) -> int:
    return 4 if view.every_state else 12


class BlackjackPictures(Pictures):
    surface_modes: ClassVar = {
        SurfaceMode.V: ("V", "State values: the policy's value, or for control the larger Q."),
        SurfaceMode.ACTION_0: ("Q stick", "The value of sticking."),
        SurfaceMode.ACTION_1: ("Q hit", "The value of hitting."),
        SurfaceMode.ALL: ("All four Q", "Both actions, with and without a usable ace."),
    }
    map_modes: ClassVar = {
        MapMode.POLICY: (
            "Policy",
            "The action in each state, marked where it differs from the exact target.",
        ),
        MapMode.VALUES: ("Values", "The estimated value of each state."),
        MapMode.ERROR: ("Error", "Each estimate minus its exact value."),
        MapMode.VISITS: ("Visits", "How many samples have been averaged in each state."),
    }

    def values(self, board: Board, view: View) -> Figure:
        # Before any learning, the wireframe shows what there is to find.
        exact = board.exact if view.wireframe or board.untrained else None
        lead = "Exact " if board.untrained and exact else ""
        rows = [
            [
                Surface(
                    f"{lead}{_NAMES[column]}, {title.lower()}",
                    ace,
                    board.estimates.values[:, column],
                    exact.values[:, column] if exact else None,
                    _lowest_sum(view),
                    board.value_range[1],
                )
                for ace, title in ACE_TITLES.items()
            ]
            for column in _COLUMNS[view.surface if board.has_q else SurfaceMode.V]
        ]
        return Figure(rows, "The wireframe is exact." if exact else "", size=(1200, 160 + 300 * len(rows)))

    def maps(self, board: Board, view: View, stacked: bool = False, narrow: bool = False) -> Figure:
        known = board.estimates
        maps = [
            Map(
                title,
                ace,
                known,
                board.exact if board.controls or view.map is not MapMode.POLICY else None,
                view.map,
                _lowest_sum(view),
                marks_close_calls=board.controls and known.gap is not None,
                top=board.value_range[1],
                shows_starting_policy=board.controls and known.initial is not None,
            )
            for ace, title in ACE_TITLES.items()
        ]
        key = MapKey(maps[0], width=0.55 if narrow and not stacked else 0.33)
        rows: list[list[Plot]] = [[each, key] for each in maps] if stacked else [[*maps, key]]
        return Figure(rows, size=(1200, 700 if view.every_state else 500))

    def policies(self, boards: Sequence[Board]) -> list[list[Plot]]:
        rows: list[list[Plot]] = []
        for ace, title in ACE_TITLES.items():
            maps = [
                Map(f"{n}. {title}", ace, board.estimates, board.exact) for n, board in enumerate(boards, 1)
            ]
            rows.append([*maps, MapKey(maps[0], width=0.13 * len(maps))])
        return rows

    def episode(self, stage: Stage) -> Plot:
        return Felt(stage)

    def policy_text(self, policy: Floats, known: Bools, marked: Bools) -> str:
        """The book's 200 states as two blocks of H and S."""

        def cell(state: int) -> str:
            letter = {0.0: "S", 1.0: "H"}.get(policy[state, HIT], "~") if known[state] else "."
            return f" {letter}{'*' if marked[state] else ' '}"

        dealer = "".join(f"{card_name(card):>2} " for card in range(1, 11))
        lines = [f"    {'Usable ace':<34}No usable ace", f"   {dealer}    {dealer}"]
        rows = zip(range(12, 22), states_by_card(1), states_by_card(0), strict=True)
        for total, soft, hard in reversed(list(rows)):
            lines.append(f"{total} {''.join(map(cell, soft))} {total} {''.join(map(cell, hard))}")
        return "\n".join(line.rstrip() for line in lines)
