"""One table that someone's function returns, and the further runs that can be made to study it."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite, isnan

from mcviz.homework.audit.assignment import Assignment
from mcviz.homework.audit.explaining.inference import Inquiry
from mcviz.homework.audit.explaining.outset import starts_vary
from mcviz.homework.audit.retracing.account import Account
from mcviz.homework.audit.retracing.shadow import Shadow
from mcviz.homework.audit.transcript import Sighting, Transcript, precision_of
from mcviz.homework.harness.addresses import fresh_values
from mcviz.homework.harness.calls import Call
from mcviz.homework.harness.live_table import WHOLE_LOOK_EVERY, LiveTable, find_live_tables
from mcviz.homework.harness.recorded_env import RecordedBlackjack
from mcviz.homework.harness.returned import Candidate
from mcviz.homework.harness.trials import Trial, run_trial, seeded

_GLIMPSE = 3
_SHORT_RUN = 80
_RUN_WITH_FEW_TIES = 800


@dataclass(eq=False)
class Specimen:
    call: Call
    assignment: Assignment
    trial: Trial
    candidate: Candidate
    spare_hands_count: bool
    """Whether it learns from any hands beyond those asked for, or only measures its policy in them."""

    def __post_init__(self) -> None:
        with seeded(0):
            self._fresh = fresh_values(self.candidate.member_of(self.trial.result))
        # Now, since another call may change a table that it keeps outside the function.
        self.first = Inquiry(self.assignment, self._transcript(self.trial), self._short_run)

    @property
    def notes(self) -> list[str]:
        """How the function was called and its table read, where that is not the plain way."""
        call, notes = self.call, self.candidate.notes
        if call.old_gym:
            notes.append(
                "It needs old Gym, whose reset gives only the state and whose step gives four values."
            )
        for role in {"gamma", "alpha"} & (call.values.keys() - self.assignment.given):
            notes.append(
                f"Its parameter {call.roles[role]} has no default, and was given {call.values[role]}."
            )
        return notes

    @cached_property
    def _live_tables(self) -> list[LiveTable]:
        return find_live_tables(self.trial.frames, self.first.transcript.final, self.candidate.indexing)

    @cached_property
    def live(self) -> LiveTable | None:
        """A copy that is taken now and then ends up the same as the real table, but changes less often."""
        if len(self._live_tables) > 1:
            return max(self._live_tables, key=self._changes_seen_in)
        return next(iter(self._live_tables), None)

    @cached_property
    def remembers(self) -> bool:
        """Whether a call goes on from where the last one ended."""
        _ = self._live_tables  # They must be found before anything can change them.
        final, again = self.first.transcript.final, self.rerun(_GLIMPSE, seed=1)
        learned = [
            place for place, visits in self.first.transcript.visits.items() if visits > 2 and place in final
        ]
        kept = {final[place] for place in learned if again and again.final[place] == final[place]}
        return (
            len(kept) > 10
            and again is not None
            and any(again.final[place] != final[place] and isfinite(final[place]) for place in learned)
        )

    @cached_property
    def watched(self) -> Inquiry | None:
        """Of a run with the table looked at after every hand."""
        transcript = self.rerun(self.assignment.episodes, watch=True) if self.live else None
        return Inquiry(self.assignment, transcript) if transcript else None

    @cached_property
    def second(self) -> Inquiry | None:
        """Of a run that leaves less open than the first: the watched one.

        Failing that, the first again, with its starting values; or in off-policy control, where ties pile
        up, a shorter one.
        """
        if self.watched and learns_as_it_goes(self.watched.transcript):
            return self.watched
        if opening := self._starting_values():
            return Inquiry(self.assignment, replace(self.first.transcript, opening=opening))
        method = self.assignment.method
        if method.controls and method.importance_sampling and (transcript := self.rerun(_RUN_WITH_FEW_TIES)):
            return Inquiry(self.assignment, transcript, self._short_run)
        return None

    def rerun(
        self,
        episodes: int,
        *,
        watch: bool = False,
        seed: int = 0,
        game: type[RecordedBlackjack] = RecordedBlackjack,
        call: Call | None = None,
    ) -> Transcript | None:
        """None if that goes wrong, as a very short run may."""
        live = self.live if watch else None
        trial = run_trial(call or self.call, self.assignment, episodes, seed=seed, game=game, live=live)
        return None if trial.error or not trial.hands else self._transcript(trial, watched=live is not None)

    def follow(self, account: Account, transcript: Transcript) -> Shadow:
        return Shadow(self.assignment, account, transcript).go_through()

    def _changes_seen_in(self, table: LiveTable) -> int:
        trial = run_trial(self.call, self.assignment, self.assignment.episodes, live=table)
        return 0 if trial.error else sum(self._transcript(trial, watched=True).changes)

    def _starting_values(self) -> Sighting:
        """Random ones, from a glimpse of a run, if the cells that the first never played show the same."""
        first = self.first.transcript
        if not starts_vary(first) or not (glimpse := self.rerun(_GLIMPSE)):
            return {}
        met = {turn.state for hand in glimpse.hands for turn in hand.turns}
        opening = {
            place: value for place, value in glimpse.final.items() if place[0] not in met and isfinite(value)
        }
        unplayed = [place for place in opening if not first.visits[place]]
        is_same = len({opening[place] for place in unplayed}) > 2 and all(
            opening[place] == first.final[place] for place in unplayed
        )
        return opening if is_same else {}

    def _short_run(self) -> Transcript | None:
        return None if self.remembers else self.rerun(_SHORT_RUN)

    def _transcript(self, trial: Trial, watched: bool = False) -> Transcript:
        hands = trial.hands if self.spare_hands_count else trial.hands[: trial.asked]
        final = self.candidate.sighting(trial.result)
        return Transcript(
            hands,
            self.candidate.indexing.columns,
            final,
            precision_of(final),
            trial.opening,
            watched,
            self._fresh,
        )


def needs_watching(right: Shadow) -> bool:
    """Whether a further run can be followed only if it is watched."""
    return right.transcript.watched and isnan(right.account.start)


def learns_as_it_goes(transcript: Transcript) -> bool:
    """A table that is filled in only at the end, or now and then, says nothing about a single update."""
    changes_often = sum(map(bool, transcript.changes)) > len(transcript.hands) / 5
    return transcript.never_changes or (changes_often and not _lags(transcript))


def _lags(transcript: Transcript) -> bool:
    """Whether values stay put after the hand that met them, and catch up with a later one.

    Only the first hands show this, since the whole table is looked at after each of them.
    """
    seen, waiting = dict(transcript.opening), set[tuple[int, int]]()
    prompt = late = 0
    for hand in transcript.hands[: WHOLE_LOOK_EVERY - 1]:
        met = set(map(transcript.place_of, hand.turns))
        changed = {
            place for place, value in hand.then.items() if isfinite(value) and value != seen.get(place)
        }
        prompt += len(changed & met)
        late += len((changed & waiting) - met)
        waiting = (waiting | met) - changed
        seen |= hand.then
    return 4 * late >= prompt
