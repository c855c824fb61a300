"""Checking every hand of a recording, under one account of their program."""

from copy import copy
from dataclasses import replace
from itertools import product
from math import isnan

import numpy as np
from numpy.typing import NDArray

from mcviz.common.arrays import Bools, Floats, Records
from mcviz.engine.agent import STEP
from mcviz.engine.parts import make_greedy
from mcviz.engine.tables import V_COLUMN, Cell, Tables, starting_tables
from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.retracing.account import Account
from mcviz.homework.audit.retracing.shadow import Shadow, Tally
from mcviz.homework.audit.retracing.ways import Belief
from mcviz.homework.audit.transcript import PlayedHand, Transcript
from mcviz.homework.watched.excerpts import SHAPE, played_hand
from mcviz.homework.watched.quick_check import Desk, cell_at, lay_out, quick_check
from mcviz.homework.watched.stillness import Stillness, stretches_in
from mcviz.runs.assembly import agent_for
from mcviz.runs.recorded.assessment import GRADE, WORKING
from mcviz.runs.recorded.tape import Pile, Tape, with_changes
from mcviz.runs.replay import Grade
from mcviz.tasks.blackjack.states import IN_BOOK, STATE_COUNT

_LONGEST_HAND = 32


class Checker:
    """The compiled method clears what it can. Only the shadow of ``verify`` finds the first wrong hand."""

    def __init__(self, assignment: Assignment, account: Account, opening: Transcript, tape: Tape) -> None:
        """``opening`` is that of the first hands, from which the account was inferred."""
        columns, precision = opening.columns, opening.precision
        self.account, self._columns = account, columns
        self.done = self.idle = 0
        self.first_wrong: int | None = None
        self.tallies: dict[tuple[int, int], tuple[float, float]] = {}
        """Each estimate's N and C, just before the first wrong hand."""
        self._grades, self._workings = Pile(GRADE), Pile(WORKING)
        self._shadow = Shadow(assignment, account, Transcript([], columns, {}, precision))
        epsilon = account.epsilon if assignment.weighs_by_epsilon else 0.0
        self._setup = replace(account.as_setup(assignment.setup), epsilon=epsilon)
        theirs = tape.values_after(0, SHAPE)
        self._take_up(starting_tables(np.where(np.isnan(theirs), account.start, theirs), assignment.target))
        self._desk = Desk(
            theirs,
            theirs.copy(),
            np.zeros(_LONGEST_HAND, STEP),
            is_skipped=~IN_BOOK & bool(account.lowest_sum),
            is_certain=~IN_BOOK & account.hits_below_12,
            is_open=np.zeros(STATE_COUNT, np.bool_),
            has_q=V_COLUMN not in columns,
            weighs=assignment.method.importance_sampling,
            typical=precision.typical,
            floor=precision.floor,
        )

    @property
    def grades(self) -> NDArray[np.uint8]:
        return self._grades.rows[: self.done]

    @property
    def workings(self) -> Records:
        return self._workings.rows

    @property
    def lost_track(self) -> int:
        """How many estimates can no longer be followed, since ties have left their counts unknown."""
        tables = self._agent.tables
        return int(np.isnan((tables.Q if self._desk.has_q else tables.V)["N"]).sum()) * (
            not self.account.alpha
        )

    def twin(self) -> "Checker":
        """One that can go on to hands of which more may yet be seen, and leave this one where it is."""
        twin, desk = copy(self), self._desk
        twin._take_up(self._agent.tables)
        twin._desk = desk._replace(
            theirs=desk.theirs.copy(), following=desk.following.copy(), is_open=desk.is_open.copy()
        )
        twin._shadow = copy(self._shadow)
        twin._shadow.beliefs = copy(self._shadow.beliefs)
        return twin

    def advance(self, tape: Tape, stillness: Stillness, total: int) -> None:
        self._grades.extend(np.zeros(max(total - len(self._grades.rows), 0), GRADE))
        self._workings.extend(
            np.zeros(max(tape.end_of("moves", total) - len(self._workings.rows), 0), WORKING)
        )
        for start, end in stretches_in(stillness.still[self.done : total], self.done):
            self._learn_until(tape, start)
            if self._is_at_rest(tape, end):
                self._rest_until(tape, end, stillness.skipped)
        self._learn_until(tape, total)

    def _learn_until(self, tape: Tape, stop: int) -> None:
        while self._clear_quickly(tape, stop) < stop:
            self._settle(tape, may_be_idle=False)

    def _is_at_rest(self, tape: Tape, stop: int) -> bool:
        """In importance sampling, the method itself can go many hands without changing a value."""
        trial = self.twin()
        trial.first_wrong = None
        while not trial.first_wrong and trial._clear_quickly(tape, stop) < stop:
            trial._settle(tape, may_be_idle=False)
        return trial.first_wrong is not None

    def _rest_until(self, tape: Tape, stop: int, skipped: Bools) -> None:
        while self.done < stop:
            if skipped[self.done]:
                self._skip(tape, self.done + int(skipped[self.done : stop].sum()))
            else:
                self._settle(tape, may_be_idle=True)

    def _take_up(self, tables: Tables) -> None:
        agent = agent_for(self._setup, tables)
        self._agent = agent._replace(tie_break=np.zeros_like(agent.tie_break))

    def _clear_quickly(self, tape: Tape, stop: int) -> int:
        if self.done < stop:
            check, is_strict = quick_check(self._setup.method), self.first_wrong is None
            self.done = check(
                self._agent, self._desk, tape, self._grades.rows, self.workings, self.done, stop, is_strict
            )
        return self.done

    def _skip(self, tape: Tape, stop: int) -> None:
        desk = self._desk
        self._grades.rows[self.done : stop] = Grade.IDLE
        self.workings[tape.rows("moves", self.done, stop)] = np.nan, 1
        new_entries = tape.changes[tape.rows("changes", self.done, stop)]
        desk.theirs[:] = desk.following[:] = with_changes(desk.theirs, new_entries)
        self.idle, self.done = self.idle + stop - self.done, stop

    def _settle(self, tape: Tape, may_be_idle: bool) -> None:
        """The next hand, by the shadow."""
        shadow, desk, number = self._shadow, self._desk, self.done + 1
        rows, before = tape.rows("moves", self.done, number), desk.theirs.copy()
        if may_be_idle:  # Otherwise the quick check has done this, before it gave up.
            lay_out(self._agent, desk, tape.moves[rows], self.workings[rows], number)
        hand = played_hand(tape, number, self._columns, desk.theirs)
        hand.may_be_idle, desk.following[:] = may_be_idle, desk.theirs
        self._brief_the_shadow(hand, before, self.workings["tally"][rows].tolist())
        earlier = {place: shadow.beliefs[place][0] for place in hand.then}
        with np.errstate(all="ignore"):
            shadow.learn_from(hand)
            shadow.compare(hand.then, hand)
        # Stopping in mid-update leaves some of the last hand's values as they were.
        is_unfinished = number == tape.episodes and all(
            np.nan_to_num(got) == np.nan_to_num(before[place]) for _, place, got in shadow.tally.wrong
        )
        grade = Grade.IDLE if shadow.tally.idle else Grade.RIGHT
        if shadow.tally.wrong:
            grade = Grade.UNCHECKED if is_unfinished else Grade.WRONG
        if grade is Grade.WRONG and self.first_wrong is None:
            self.first_wrong, desk.is_open[:] = number, False
            places = product(range(STATE_COUNT), self._columns)
            self.tallies = {
                place: (float(self._cell(place).N), float(self._cell(place).C)) for place in places
            }
            self.tallies |= {place: (belief.N, belief.C) for place, belief in earlier.items()}
        self._hear_the_shadow(hand)
        self._grades.rows[self.done] = grade
        self.idle, self.done = self.idle + shadow.tally.idle, number

    def _brief_the_shadow(self, hand: PlayedHand, before: Floats, tallies: list[float]) -> None:
        """The quick check may already have counted the hand, so the played cells' counts come from before."""
        shadow = self._shadow
        shadow.tally, shadow.choices = Tally(), []
        played = dict(zip(map(shadow.transcript.place_of, hand.turns), tallies, strict=True))
        for place in hand.then:
            if not self._desk.is_open[place[0]]:
                N, C = float(self._cell(place).N), float(self._cell(place).C)
                if (tally := played.get(place)) is not None:
                    N, C = (float(np.sign(tally)), tally) if self.account.weighted else (tally, 0.0)
                value = before.item(place)
                shadow.beliefs[place] = [
                    Belief((0.0 if N else self.account.start) if isnan(value) else value, N, C)
                ]

    def _hear_the_shadow(self, hand: PlayedHand) -> None:
        beliefs, agent = self._shadow.beliefs, self._agent
        for place in hand.then:
            cell = self._cell(place)
            cell.value, cell.N, cell.C, _ = beliefs[place][0]
        for state, *_ in hand.turns:
            is_open = any(len(beliefs[state, column]) > 1 for column in self._columns)
            self._desk.is_open[state] = is_open and self.first_wrong is None
            if self._setup.method.controls:
                make_greedy(agent, state)

    def _cell(self, place: tuple[int, int]) -> Cell:
        return cell_at(self._agent, self._desk, *place)
