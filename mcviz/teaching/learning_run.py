"""A run as a subject."""

from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from mcviz.common.wording import digits_to_tell, plain, sentence, signed, with_article
from mcviz.engine.tables import Snapshot
from mcviz.runs.history import History
from mcviz.runs.intervals import estimates_of, why_no_intervals
from mcviz.runs.scores import Score, error_name, played_name, scores
from mcviz.runs.setup import Setup
from mcviz.runs.targets import best_return, present_target, target_epsilon, target_moves, target_of
from mcviz.tasks.base import Task
from mcviz.tasks.values import Estimates
from mcviz.teaching.state_history import state_history
from mcviz.teaching.subject import PanelName, Standing, StateHistory, Subject

_SCORES: WeakKeyDictionary[Snapshot, Score] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class LearningRun(Subject):
    history: History
    snapshot: Snapshot
    position: int
    """The episode that the timeline is at. In mid-replay, the snapshot has not yet got there."""

    player = "agent"
    episode_heading = "Episode"

    @property
    def setup(self) -> Setup:
        return self.history.setup

    @property
    def learns_by(self) -> Setup:
        return self.setup

    @property
    def task(self) -> Task:
        return self.setup.task

    @property
    def gamma(self) -> float:
        return self.setup.gamma

    @property
    def caption(self) -> str:
        return f"{self.setup.describe()}; after {self.snapshot.episodes:,} episodes."

    @property
    def invitation(self) -> str:
        return f"Press Train, and watch it learn {self.task.episode_word} by {self.task.episode_word}."

    @property
    def controls(self) -> bool:
        return self.setup.method.controls

    @property
    def untrained(self) -> bool:
        return self.history.episodes == 0

    @property
    def estimates(self) -> Estimates:
        return _estimates(self.setup, self.snapshot)

    @property
    def score(self) -> Score:
        return self._scores_of([self.snapshot])[0]

    @property
    def curve(self) -> list[Score]:
        return self._scores_of(self.history.milestones)

    def answers(self) -> dict[str, Estimates]:
        limit = target_of(self.setup).as_estimates()
        if not target_moves(self.setup):
            return {"Exact": limit}
        epsilon = self.setup.epsilon_in(self.snapshot.episodes)
        now = present_target(self.setup, self.snapshot.episodes).as_estimates()
        return {f"Exact, ε {plain(epsilon, 2)}": now, "Exact, ε → 0": limit}

    def panels(self, presenting: bool) -> tuple[PanelName, ...]:
        pictures = (
            (PanelName.SURFACES, PanelName.MAPS) if self.task.pictures.map_modes else (PanelName.SURFACES,)
        )
        if presenting:
            return (*pictures, PanelName.EPISODE, PanelName.UPDATE)
        return (
            PanelName.SETUP,
            PanelName.INSPECTOR,
            *pictures,
            PanelName.CURVES,
            PanelName.EPISODE,
            PanelName.UPDATE,
        )

    def standings(self) -> list[Standing]:
        setup, score, total = self.setup, self.score, self.history.episodes
        episodes = Standing(f"{self.position:,}", "episodes" if self.position == total else f"of {total:,}")
        if not self.controls:
            seen = Standing(
                f"{score.visited:.0%}", f"of states {'estimated' if self.estimates.weighted else 'visited'}"
            )
            only_value = Standing(signed(self.estimates.v[0], 4), "estimate of V")
            error = Standing(f"{score.error:.4f}", f"error of {error_name(setup)}")
            return [episodes, only_value if len(self.task.states) == 1 else seen, error]
        each = with_article(self.task.episode_word)
        best = "" if self.answers_hidden else f"; best {signed(best_return(setup), 4)}"
        matching = "?" if self.answers_hidden else f"{score.matching}/{self.task.scored.sum()}"
        shown = [
            episodes,
            Standing(matching, "best ε-soft" if target_epsilon(setup) else "optimal"),
            Standing(signed(score.expected_return, 4), f"{each}, greedy{best}", "greedy return"),
        ]
        if name := played_name(setup):
            shown.append(Standing(signed(score.played_return, 4), f"{each}, {name}", name))
        return shown

    def verdict(self, state: int) -> str:
        known, actions = self.estimates, self.task.actions
        if not known.visited[state]:
            return "No visit has had a weight above 0 yet." if known.weighted else "Not visited yet."
        if not self.controls:
            return f"The policy is fixed: it {self.choice_in(state) or 'leaves it to chance'} here."
        choice = f"{self.choice_in(state)}{self._agreement(state)}"
        if self.setup.is_recorded:
            return f"Your table {choice}."
        if len(lacking := np.flatnonzero(np.isnan(known.q[state]))):
            why = "has had no weight yet" if known.weighted else "is untried"
            worth = (
                "" if known.initial is None else f", and counts as {signed(known.initial[state, lacking[0]])}"
            )
            return f"{sentence(actions[lacking[0]])} {why}{worth}: it {choice}."
        if known.gap is None:
            return f"It {choice}. No interval: {why_no_intervals(self.setup)}."
        low, high = known.gap.low[state], known.gap.high[state]
        digits = digits_to_tell(low, 0, high)
        standing = "Too close to call" if known.too_close[state] else "Settled"
        gap = f"{sentence(actions[known.gap.later[state]])} minus {actions[known.gap.earlier[state]]}"
        return f"{standing}: it {choice}. {gap} is {signed(low, digits)} to {signed(high, digits)}."

    def state_history(self, state: int) -> StateHistory | None:
        if self.untrained:
            return None
        return state_history(self.history, state, self.position, with_answers=not self.answers_hidden)

    def _agreement(self, state: int) -> str:
        agreements = [self.agrees(standard, state) for standard in self.shown_answers.values()]
        if not agreements:
            return ""
        if all(agreements):
            return ", as it should"
        if not any(agreements):
            return ", unlike the exact solution"
        return ", as it should for this ε" if agreements[0] else ", as it should in the limit"

    def _scores_of(self, snapshots: list[Snapshot]) -> list[Score]:
        missing = [snapshot for snapshot in snapshots if snapshot not in _SCORES]
        _SCORES.update(zip(missing, scores(self.setup, missing), strict=True))
        return [_SCORES[snapshot] for snapshot in snapshots]


@lru_cache(maxsize=2)
def _estimates(setup: Setup, snapshot: Snapshot) -> Estimates:
    """Several panels ask at every refresh."""
    return estimates_of(setup, snapshot.tables)
