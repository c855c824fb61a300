"""Whether ε-greedy play explored as much as it should. With two actions, a share ε/2 is not greedy."""

from collections.abc import Callable
from math import sqrt

import numpy as np

from mcviz.common.arrays import Bools, Floats
from mcviz.common.wording import plain
from mcviz.engine.behaviour import epsilon_at
from mcviz.homework.audit.actions.odds import BEYOND_DOUBT, odds_against, odds_of_more
from mcviz.homework.audit.retracing.shadow import Choice
from mcviz.runs.recorded.verdict import Fault, Verdict, failure
from mcviz.tasks.blackjack.states import HIT

Rerun = Callable[[int], list[Choice] | None]
"""The choices of a new run of that many hands, where the best is plain; None if it cannot be followed."""

LONG_RUN = 24_000
"""Enough to see ε fall, if it is multiplied by 0.99999 after each hand."""
_SHORT_RUN, _SHORT_RUNS = 20, 60
"""A schedule such as 1/k explores only in the first few hands of a run."""
_SUSPICIOUS = 10
_NEVER = Fault("never-explores", "It always takes the greedy action, so it never tries the other.")
_INVERTED = Fault(
    "epsilon-inverted", "The ε test is the wrong way round: it should explore when the draw is below ε."
)
UNSETTLED = Verdict(
    None,
    f"The updates are right, but its ε can be judged only in a run of {LONG_RUN:,} hands, and that was too "
    "slow or went another way. Take out whatever depends on the number of episodes, or is slow.",
)


class Detours:
    """Of the choices in which one action was clearly better, which took the other."""

    def __init__(self, choices: list[Choice]) -> None:
        self.clear = [choice for choice in choices if choice.greedy is not None]
        self.taken: Bools = np.array([choice.action != choice.greedy for choice in self.clear], bool)

    def __str__(self) -> str:
        return f"{self.taken.sum():,} of {len(self.taken):,} clear choices"

    @property
    def epsilon(self) -> float:
        return _epsilon(self.taken)

    @property
    def margin(self) -> float:
        """Two standard errors of that."""
        return 2 * sqrt(self.epsilon * (2 - self.epsilon) / len(self.taken))

    @property
    def early(self) -> Bools:
        return self.taken[: len(self.taken) // 3]

    @property
    def late(self) -> Bools:
        return self.taken[2 * len(self.taken) // 3 :]

    @property
    def fall(self) -> float:
        """From the first third to the last, in standard errors."""
        share = _epsilon(self.taken) / 2
        spread = sqrt(2 * share * (1 - share) / max(len(self.early), 1))
        return (_epsilon(self.early) - _epsilon(self.late)) / 2 / spread if spread else 0.0

    def halves(self) -> dict[str, Bools]:
        hit_is_best = np.array([choice.greedy == HIT for choice in self.clear], bool)
        is_first = np.array([choice.t == 0 for choice in self.clear], bool)
        return {
            "where hitting was better": hit_is_best,
            "where sticking was better": ~hit_is_best,
            "at the first step of a hand": is_first,
            "after the first step of a hand": ~is_first,
        }

    def chances(self, epsilon: float, decay_rate: float) -> Floats:
        return np.array([epsilon_at(epsilon, decay_rate, choice.hand.number) / 2 for choice in self.clear])


def judge_given_epsilon(choices: list[Choice], epsilon: float, decay_rate: float, rerun: Rerun) -> Verdict:
    detours = Detours(choices)
    chances = detours.chances(epsilon, decay_rate)
    if epsilon and (lopsided := _lopsided(detours)) is not None:
        return lopsided
    for where, half in {"": np.ones_like(detours.taken), **detours.halves()}.items():
        if odds_against(detours.taken[half], chances[half]) > BEYOND_DOUBT:
            return _other_epsilon(detours.taken[half], where, epsilon)
    if odds_of_more(detours.early, chances[: len(detours.early)]) > BEYOND_DOUBT:
        return _other_epsilon(detours.early, "in the first third of the hands", epsilon)
    if epsilon and (odds_against(detours.taken, chances) > _SUSPICIOUS or chances.sum() < 20):
        if (more := rerun(LONG_RUN)) is None:
            return UNSETTLED
        never, detours = not detours.taken.any(), Detours(more)
        if never and not detours.taken.any() and epsilon / 2 * LONG_RUN > 50:
            return _never_explores(len(choices) + len(more))
        if odds_against(detours.taken, detours.chances(epsilon, decay_rate)) > BEYOND_DOUBT:
            return _other_epsilon(detours.taken, "", epsilon)
    return Verdict(
        True, "", notes=[f"It took the worse action in {detours}, which fits ε = {plain(epsilon)}."]
    )


def judge_any_epsilon(choices: list[Choice], rerun: Rerun) -> Verdict:
    """Any schedule will do, if it explores at all and does not stay above 1/2."""
    detours = Detours(choices)
    if not detours.taken.any():
        return _explores_at_all(len(choices), rerun)
    if (lopsided := _lopsided(detours)) is not None:
        return lopsided
    measured = f"{detours.epsilon:.2g} ± {detours.margin:.1g}"
    note = f"Inferred: ε is {measured} on average, since it took the worse action in {detours}."
    if abs(detours.fall) > 4:
        early, late = _epsilon(detours.early), _epsilon(detours.late)
        note = (
            f"Inferred: ε is about {early:.2g} in the first third of the hands, and {late:.2g} in the last."
        )
    if _epsilon(detours.late) > 0.44 and detours.fall < 6:
        if (more := rerun(LONG_RUN)) is None:
            return UNSETTLED
        detours = Detours(more)
        if detours.fall > 4.5:
            note += f" In a longer run it falls to {_epsilon(detours.late):.2g}."
        elif odds_of_more(detours.late, 0.25) > BEYOND_DOUBT:
            return _too_much(detours)
    return Verdict(True, "", notes=[note])


def _epsilon(taken: Bools) -> float:
    return 2 * float(taken.mean()) if len(taken) else 0.0


def _lopsided(detours: Detours) -> Verdict | None:
    """A schedule can make detours rarer in some choices than in others, but not absent."""
    for where, half in detours.halves().items():
        chance_of_missing_it = (1 - half.mean() / 2) ** detours.taken.sum() if half.any() else 1
        if not detours.taken[half].any() and chance_of_missing_it < 1 / BEYOND_DOUBT:
            return failure(
                Fault("explores-unevenly", "Each step should explore with chance ε, among both actions."),
                f"The updates are right, and it explored in {detours}, but never {where}.",
            )
    return None


def _other_epsilon(taken: Bools, where: str, epsilon: float) -> Verdict:
    choices = f"{taken.sum():,} of {len(taken):,} clear choices {where}".strip()
    summary = (
        f"The updates are right, but it took the worse action in {choices}: {taken.mean():.1%}, "
        f"where ε = {plain(epsilon)} gives {epsilon / 2:.1%}."
    )
    if not taken.any():
        return failure(_NEVER, summary)
    if odds_against(taken, (1 - epsilon) / 2) < _SUSPICIOUS:
        return failure(_INVERTED, summary)
    cause = f"It explores as if ε were about {_epsilon(taken):.2g}."
    if epsilon and odds_against(taken, epsilon) < _SUSPICIOUS:
        cause += " That happens when exploring always takes the other action, instead of either at random."
    return failure(Fault("other-epsilon", cause), summary)


def _explores_at_all(choices: int, rerun: Rerun) -> Verdict:
    for hands in (*[_SHORT_RUN] * _SHORT_RUNS, LONG_RUN):
        more = rerun(hands)
        if more is None and hands == LONG_RUN:
            return UNSETTLED
        if Detours(more or []).taken.any():
            return Verdict(True, "", notes=["It explores so little that most states never try both actions."])
        choices += len(more or [])
    return _never_explores(choices)


def _never_explores(choices: int) -> Verdict:
    return failure(
        _NEVER, f"The updates are right, but it was not seen to explore once in {choices:,} choices."
    )


def _too_much(detours: Detours) -> Verdict:
    summary = (
        f"The updates are right, but after {LONG_RUN:,} hands it still explores as if ε were "
        f"{min(_epsilon(detours.late), 1):.2g}. If that is meant, give epsilon."
    )
    if odds_against(detours.taken, 0.5) < _SUSPICIOUS:
        cause = "It plays at random, whatever its table says: the policy is never improved, or ε is 1."
        return failure(Fault("policy-never-improves", cause), summary)
    cause = "It explores more often than not, as when the ε test is the wrong way round."
    return failure(_INVERTED._replace(cause=cause), summary)
