"""One line of judgement on a recording, which keeps up with it as it grows."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from mcviz.homework.audit.actions.exploration import LONG_RUN
from mcviz.homework.audit.assignment import USUAL_EPISODES
from mcviz.homework.watched.conclusions import with_right_updates
from mcviz.homework.watched.evidence import Brief, LoopEvidence
from mcviz.homework.watched.excerpts import sampled_choices, transcript_of
from mcviz.homework.watched.hand_by_hand import Checker
from mcviz.homework.watched.opinion import EPSILON_UNSETTLED, Case, Opinion, first_opinion, later_opinion
from mcviz.homework.watched.standard import reading_of
from mcviz.homework.watched.stillness import Stillness
from mcviz.runs.recorded.verdict import Verdict

Result = TypeVar("Result")

_HANDS_THAT_SHOW_A_CAUSE = 2000


@dataclass
class _Judged:
    case: Case
    opinion: Opinion

    def is_outgrown(self, numbers: list[int], is_final: bool) -> bool:
        """Judging is slow, so it is done again only with twice the hands, or with all that it will get."""
        hands = self.case.transcript.hands
        has_grown = len(numbers) > len(hands) and (is_final or len(numbers) >= 2 * len(hands))
        return has_grown or numbers[0] != hands[0].number


class Inspection:
    """The first hands are judged as by ``verify``. That gives an account, by which all hands are checked."""

    def __init__(self, brief: Brief, executor: Executor | None) -> None:
        self._brief, self._executor = brief, executor
        self._first: _Judged | None = None
        self._later: _Judged | None = None
        """The hands from the first wrong one, if the first few thousand were right."""
        self._checker: Checker | None = None

    def judge(self, evidence: LoopEvidence, stillness: Stillness) -> tuple[Verdict, Checker | None]:
        # The last hand is left to the checker, since its update may have been cut short.
        usable = evidence.tape.episodes - 1 if evidence.is_over else stillness.settled
        numbers = _hands_from(1, usable, USUAL_EPISODES, stillness)
        checker = self._check(evidence, stillness, numbers, is_final=evidence.is_over)
        if checker and checker.first_wrong:  # The few hands that were judged may not have shown γ or α.
            checker = self._check(evidence, stillness, numbers, is_final=self._is_past_the_first(checker))
        assert self._first
        opinion = self._first.opinion
        if not (checker and opinion.table_is_right):
            return opinion.verdict, checker
        if checker.first_wrong:
            later = self._judge_later(evidence, stillness, checker)
            if not later.table_is_right:
                return later.verdict, checker
            self._adopt(_Judged(self._first.case, later), evidence)
            return self.judge(evidence, stillness)
        learned = checker.done - checker.idle
        if opinion.verdict.summary == EPSILON_UNSETTLED and evidence.is_over and learned >= LONG_RUN:
            sample = list(sampled_choices(evidence.tape, stillness.still))
            opinion = self._run(first_opinion, self._first.case, sample)
            if opinion.verdict.passed:
                self._first.opinion = opinion
        return with_right_updates(self._brief, evidence, opinion.verdict, checker), checker

    def _check(
        self, evidence: LoopEvidence, stillness: Stillness, numbers: list[int], is_final: bool
    ) -> Checker | None:
        """As far as the hands can be judged by now. None if no account of their program is known."""
        if not self._first or self._first.is_outgrown(numbers, is_final or len(numbers) == USUAL_EPISODES):
            case = self._case_of(evidence, stillness, numbers)
            self._adopt(_Judged(case, self._run(first_opinion, case)), evidence)
        if (checker := self._checker) is not None:
            checker.advance(evidence.tape, stillness, stillness.settled)
            if evidence.is_over:
                checker = checker.twin()
                checker.advance(evidence.tape, stillness, evidence.tape.episodes)
        return checker

    def _is_past_the_first(self, checker: Checker) -> bool:
        assert self._first
        return (checker.first_wrong or 0) > self._first.case.transcript.hands[-1].number

    def _adopt(self, first: _Judged, evidence: LoopEvidence) -> None:
        (assignment, transcript, _), account = first.case, first.opinion.account
        self._first = first
        self._checker = Checker(assignment, account, transcript, evidence.tape) if account else None

    def _judge_later(self, evidence: LoopEvidence, stillness: Stillness, checker: Checker) -> Opinion:
        assert self._first
        assert checker.first_wrong
        numbers = _hands_from(checker.first_wrong, checker.done, _HANDS_THAT_SHOW_A_CAUSE, stillness)
        is_final = evidence.is_over or len(numbers) == _HANDS_THAT_SHOW_A_CAUSE
        # Another account is tried only once, or two could take turns for ever.
        may_revise = not (self._later and self._later.opinion.table_is_right)
        if not (self._later and may_revise) or self._later.is_outgrown(numbers, is_final):
            case, first = self._case_of(evidence, stillness, numbers), self._first.case
            transcript = replace(
                case.transcript, tallies=checker.tallies, precision=first.transcript.precision
            )
            case = case._replace(transcript=transcript)
            opinion = self._run(later_opinion, case, checker.account, first if may_revise else None)
            self._later = _Judged(case, opinion)
        return self._later.opinion

    def _case_of(self, evidence: LoopEvidence, stillness: Stillness, numbers: list[int]) -> Case:
        reading = reading_of(self._brief, evidence)
        transcript = transcript_of(evidence.tape, numbers, reading.indexing.columns, stillness.still)
        return Case(self._brief.assignment, transcript, reading)

    def _run(self, work: Callable[..., Result], *arguments: object) -> Result:
        return self._executor.submit(work, *arguments).result() if self._executor else work(*arguments)


def _hands_from(first: int, last: int, most: int, stillness: Stillness) -> list[int]:
    """The numbers of those that may have been learned from."""
    numbers: list[int] = (first + np.flatnonzero(~stillness.skipped[first - 1 : last])[:most]).tolist()
    return numbers
