"""Keeping a verdict on a recording up to date as it grows."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mcviz.homework.audit.actions.exploration import LONG_RUN
from mcviz.homework.audit.assignment import FEWEST_EPISODES, USUAL_EPISODES
from mcviz.homework.harness.indexing import by_observation
from mcviz.homework.harness.returned import Candidate
from mcviz.homework.watched.evidence import Brief, Evidence
from mcviz.homework.watched.excerpts import sampled_choices, transcript_of
from mcviz.homework.watched.hand_by_hand import Checker
from mcviz.homework.watched.opinion import (
    EPSILON_UNSETTLED,
    LAGS,
    Case,
    Opinion,
    first_opinion,
    later_verdict,
)
from mcviz.homework.watched.standard import columns_of, setup_for
from mcviz.homework.watched.stillness import SHORTEST_REST, Movement, Stillness
from mcviz.runs.recorded.marking import Marking
from mcviz.runs.recorded.own_setup import OwnSetup
from mcviz.runs.recorded.verdict import UNEXPLAINED, Verdict
from mcviz.runs.targets import target_name

Result = TypeVar("Result")

_FEWEST_TO_JUDGE = 30
_HANDS_THAT_SHOW_A_CAUSE = 2000
_OTHER_TABLE = (
    "If your loop learns in another table, or fills this one only later, give watch that other one."
)
_MAY_MEASURE = (
    f"If that hand only measured the policy, play it in another environment: fewer than {SHORTEST_REST} "
    "such hands in a row cannot be told from a mistake."
)


class Auditor:
    """The first hands are judged as by ``verify``. That gives an account, by which all hands are checked."""

    def __init__(self, brief: Brief, executor: Executor | None = None) -> None:
        """With an ``executor``, the slow Python runs there."""
        self._brief, self._executor, self._movement = brief, executor, Movement()
        self._opinion: Opinion | None = None
        self._case: Case | None = None
        self._checker: Checker | None = None
        self._later: tuple[tuple[int, int], Verdict] | None = None
        """With the first hand and the number of hands that it rests on."""

    def review(self, evidence: Evidence) -> tuple[OwnSetup, Marking]:
        stillness = self._movement.stillness(evidence.tape)
        if reason := self._why_unjudged(evidence, stillness):
            return setup_for(self._brief, evidence, None), Marking(Verdict(None, reason))
        if stillness.still.all():  # A table that never changes is not resting.
            never = np.zeros_like(stillness.still)
            stillness = Stillness(never, never, evidence.tape.episodes - 1)
        checker = self._check(evidence, stillness)
        verdict = self._verdict(evidence, stillness, checker)
        verdict = replace(verdict, notes=[*self._reading(evidence).notes, *verdict.notes])
        if checker is None or (checker.first_wrong and verdict.passed is None):
            return setup_for(self._brief, evidence, None), Marking(verdict)
        marking = Marking(verdict, checker.grades, checker.workings, bool(checker.account.lowest_sum))
        return setup_for(self._brief, evidence, checker.account), marking

    def _why_unjudged(self, evidence: Evidence, stillness: Stillness) -> str:
        hands = evidence.tape.episodes
        if not hands:
            return "No hand has been played to its end in the environment that watch returned."
        if not self._brief.is_named:
            target = target_name(setup_for(self._brief, evidence, None))
            return f"No method was named, so nothing is checked. The exact values are those of {target}."
        if evidence.obstacle:
            return evidence.obstacle
        if hands < _FEWEST_TO_JUDGE or (hands < FEWEST_EPISODES and stillness.still.all()):
            return f"Too few hands have been played to judge: it takes {FEWEST_EPISODES}."
        if not evidence.is_over and stillness.settled < _FEWEST_TO_JUDGE - 1:
            return "The table has hardly changed yet, so there is no update to check."
        return LAGS if hands >= FEWEST_EPISODES and 0 < (~stillness.still).sum() < _FEWEST_TO_JUDGE else ""

    def _check(self, evidence: Evidence, stillness: Stillness) -> Checker | None:
        """As far as the hands can be judged by now. None if no account of their program is known."""
        tape = evidence.tape
        # The last hand is left to the checker, since its update may have been cut short.
        usable = tape.episodes - 1 if evidence.is_over else stillness.settled
        numbers = _hands_from(1, usable, USUAL_EPISODES, stillness)
        judged = len(self._case.transcript.hands) if self._case else 0
        is_final = evidence.is_over or len(numbers) == USUAL_EPISODES
        if len(numbers) > judged and (is_final or len(numbers) >= 2 * judged):
            self._form_opinion(evidence, stillness, numbers)
        if (checker := self._checker) is None:
            return None
        checker.advance(tape, stillness, stillness.settled)
        if evidence.is_over:
            checker = checker.twin()
            checker.advance(tape, stillness, tape.episodes)
        assert self._case
        if (checker.first_wrong or 0) > self._case.transcript.hands[-1].number and len(numbers) > len(
            self._case.transcript.hands
        ):
            # Those few hands may not have shown its γ or α.
            self._form_opinion(evidence, stillness, numbers)
            return self._check(evidence, stillness)
        return checker

    def _form_opinion(self, evidence: Evidence, stillness: Stillness, numbers: list[int]) -> None:
        self._case = case = self._case_of(evidence, stillness, numbers)
        self._opinion = self._run(first_opinion, case)
        account, transcript = self._opinion.account, case.transcript
        self._checker = None
        if account:
            self._checker = Checker(case.assignment, account, transcript, evidence.tape)

    def _verdict(self, evidence: Evidence, stillness: Stillness, checker: Checker | None) -> Verdict:
        assert self._opinion
        verdict = self._opinion.verdict
        if checker and self._opinion.table_is_right:
            if stillness.still[: stillness.settled].sum() > max(stillness.settled / 2, FEWEST_EPISODES):
                return Verdict(None, LAGS)
            if checker.first_wrong:
                verdict = self._later_verdict(evidence, stillness, checker)
            else:
                verdict = self._clean_verdict(evidence, stillness, checker)
        if verdict.findings == [UNEXPLAINED] and evidence.left_out > 1:
            return Verdict(
                None,
                f"The table does not match, but {evidence.left_out:,} hands were not played to their "
                "end, and what it learned from those cannot be checked. Play each until it is terminated.",
            )
        if "nothing-learned" in verdict.findings:
            return replace(verdict, notes=[*verdict.notes, _OTHER_TABLE])
        wrong, tape = verdict.first_wrong, evidence.tape
        if (
            wrong
            and verdict.findings == [UNEXPLAINED]
            and not len(tape.changes[tape.rows("changes", wrong["episode"] - 1, wrong["episode"])])
        ):
            return replace(verdict, notes=[*verdict.notes, _MAY_MEASURE])
        return verdict

    def _later_verdict(self, evidence: Evidence, stillness: Stillness, checker: Checker) -> Verdict:
        assert checker.first_wrong
        assert self._case
        numbers = _hands_from(checker.first_wrong, checker.done, _HANDS_THAT_SHOW_A_CAUSE, stillness)
        is_final = evidence.is_over or len(numbers) == _HANDS_THAT_SHOW_A_CAUSE
        first, judged = self._later[0] if self._later else (0, 0)
        if first != numbers[0] or (len(numbers) > judged and (is_final or len(numbers) >= 4 * judged)):
            case = self._case_of(evidence, stillness, numbers)
            transcript = replace(
                case.transcript, tallies=checker.tallies, precision=self._case.transcript.precision
            )
            verdict = self._run(later_verdict, case._replace(transcript=transcript), checker.account)
            self._later = (numbers[0], len(numbers)), verdict
        assert self._later
        return self._later[1]

    def _clean_verdict(self, evidence: Evidence, stillness: Stillness, checker: Checker) -> Verdict:
        """Where every update is right."""
        assert self._opinion
        assert self._case
        verdict, tape, learned = self._opinion.verdict, evidence.tape, checker.done - checker.idle
        if verdict.summary == EPSILON_UNSETTLED and not evidence.is_over:
            return replace(
                verdict, summary="The updates are right so far. Its exploring is judged at the end."
            )
        if verdict.summary == EPSILON_UNSETTLED and learned >= LONG_RUN:
            sample = list(sampled_choices(tape, stillness.still))
            verdict = self._run(first_opinion, self._case, sample).verdict
        if checker.idle:
            note = f"In {checker.idle:,} hands it learned nothing. They were taken to measure the policy."
            verdict = replace(verdict, notes=[*verdict.notes, note])
        if not verdict.passed:
            return verdict
        which = f" in the first {USUAL_EPISODES:,}" if learned > USUAL_EPISODES else ""
        summary = (
            f"Over {learned:,} hands, your table is what {self._brief.assignment.method_in_words} makes of "
            f"them, and your actions{which} are those that it allows."
        )
        return replace(verdict, summary=summary)

    def _case_of(self, evidence: Evidence, stillness: Stillness, numbers: list[int]) -> Case:
        transcript = transcript_of(evidence.tape, numbers, columns_of(self._brief, evidence), stillness.still)
        return Case(self._brief.assignment, transcript, self._reading(evidence))

    def _reading(self, evidence: Evidence) -> Candidate:
        """A table that is still empty has none of its own."""
        return evidence.reading or Candidate((), by_observation(self._brief.answers[0]), 0.0, False, False)

    def _run(self, work: Callable[..., Result], *arguments: object) -> Result:
        return self._executor.submit(work, *arguments).result() if self._executor else work(*arguments)


def _hands_from(first: int, last: int, most: int, stillness: Stillness) -> list[int]:
    """The numbers of those that may have been learned from."""
    numbers: list[int] = (first + np.flatnonzero(~stillness.skipped[first - 1 : last])[:most]).tolist()
    return numbers
