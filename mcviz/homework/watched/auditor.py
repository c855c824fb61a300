"""From the evidence on a loop so far, its set-up and its assessment."""

from concurrent.futures import Executor
from dataclasses import replace
from math import inf

from mcviz.homework.watched.conclusions import hedged, verdict_at_sight
from mcviz.homework.watched.evidence import Brief, LoopEvidence
from mcviz.homework.watched.hand_by_hand import Checker
from mcviz.homework.watched.inspection import Inspection
from mcviz.homework.watched.opinion import LAGS
from mcviz.homework.watched.standard import reading_of, setup_for
from mcviz.homework.watched.stillness import Movement, Stillness
from mcviz.runs.recorded.assessment import Assessment
from mcviz.runs.recorded.own_setup import OwnSetup
from mcviz.runs.recorded.verdict import UNEXPLAINED, Verdict

_LONG_RIGHT = 100
"""Hands."""


class Auditor:
    """It remembers its work, so each review costs only what is new."""

    def __init__(self, brief: Brief, executor: Executor | None = None) -> None:
        """With an ``executor``, the slow Python runs there."""
        self._brief, self._executor, self._movement = brief, executor, Movement()
        self._usual, self._after_a_trial = Inspection(brief, executor), Inspection(brief, executor)

    def review(self, evidence: LoopEvidence) -> tuple[OwnSetup, Assessment]:
        brief, stillness = self._brief, self._movement.stillness(evidence.tape)
        if (verdict := verdict_at_sight(brief, evidence, stillness)) is not None:
            return setup_for(brief, evidence, None), Assessment(verdict)
        verdict, checker = self._inspect(evidence, stillness)
        verdict = hedged(verdict, evidence)
        verdict = replace(verdict, notes=[*reading_of(brief, evidence).notes, *verdict.notes])
        if checker is None or (checker.first_wrong and verdict.passed is None):
            return setup_for(brief, evidence, None), Assessment(verdict)
        assessment = Assessment(verdict, checker.grades, checker.workings, bool(checker.account.lowest_sum))
        return setup_for(brief, evidence, checker.account), assessment

    def _inspect(self, evidence: LoopEvidence, stillness: Stillness) -> tuple[Verdict, Checker | None]:
        if stillness.still.all():  # A table that never changes is not resting. But it may yet begin.
            return Inspection(self._brief, self._executor).judge(evidence, stillness.without_rests())
        verdict, checker = self._usual.judge(evidence, stillness)
        is_explained = bool(set(verdict.findings) - {UNEXPLAINED, "nothing-learned"})
        if stillness.is_sporadic and not is_explained:
            return Verdict(None, LAGS), None
        if stillness.lead and not is_explained and (checker is None or checker.first_wrong):
            # People try a hand or two before their loop begins.
            other, other_checker = self._after_a_trial.judge(evidence, stillness.with_first_rest())
            is_long_right = (
                other_checker and (other_checker.first_wrong or inf) > stillness.lead + _LONG_RIGHT
            )
            if is_long_right or set(other.findings) - {UNEXPLAINED}:
                return other, other_checker
        return verdict, checker
