"""Following someone's learning hand by hand, with mcviz's own method, and comparing the tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf, isfinite, isnan, nan
from typing import NamedTuple, cast

import numpy as np

from mcviz.engine.agent import END, ActionValues, Agent, StateValues, Step, Timing
from mcviz.engine.behaviour import Behaviour, epsilon_at
from mcviz.engine.lockstep import learn_afterwards
from mcviz.engine.showing import AUDIENCE, Act
from mcviz.homework.audit.assignment import Q_COLUMNS, Assignment
from mcviz.homework.audit.retracing.account import Account
from mcviz.homework.audit.retracing.slips import NO_SLIP, SlippingCell
from mcviz.homework.audit.retracing.ways import Belief, Forks, Scratch, StateView, Way
from mcviz.homework.audit.transcript import OUTSIDE, PlayedHand, Sighting, Transcript, Turn
from mcviz.tasks.blackjack.states import HIT, IN_BOOK, INDEX, STATES, STICK

_MOST_BELIEFS = 12
_MOST_WAYS = 48
"""Past either of these, a value counts as unknown."""
_UNKNOWN = Belief(nan, nan, nan, nan)


class Choice(NamedTuple):
    """An action, beside the one that was greedy then."""

    hand: PlayedHand
    t: int
    state: int
    action: int
    greedy: int | None
    """None unless both actions had been learned from, and one was clearly better."""
    values: tuple[float, float]


class Discrepancy(NamedTuple):
    hand: PlayedHand | None
    """The one after which it was seen; None for the table that was returned."""
    place: tuple[int, int]
    got: float


@dataclass
class Tally:
    """The comparisons made so far."""

    wrong: list[Discrepancy] = field(default_factory=list)
    agreed: int = 0
    """Of values that had been updated since they were last seen, and differ from the start."""
    agreed_again: int = 0
    """Of those, the ones with several samples, which show the step size."""
    unchecked: int = 0
    idle: int = 0
    """Hands that were plainly not learned from, where that is allowed."""
    gaps: list[float] = field(default_factory=list)
    """For every value seen, the nearest right one less theirs."""


class Shadow:
    """It keeps every value that a right program could hold in each cell."""

    def __init__(self, assignment: Assignment, account: Account, transcript: Transcript) -> None:
        self.assignment, self.account, self.transcript = assignment, account, transcript
        self.method = account.slip.method or assignment.method
        self.beliefs: dict[tuple[int, int], list[Belief]] = defaultdict(lambda: [Belief(account.start)])
        self.tally, self.effort = Tally(), 0
        self.choices: list[Choice] = []
        self._precision, self._agent = transcript.precision, _agent_for(assignment, account)
        self._played, self._last_seen = transcript.visits, dict[tuple[int, int], float]()
        self._forgets_start = not (account.alpha or self.method.bootstraps)

    @np.errstate(all="ignore")
    def go_through(self, stop_if_wrong: bool = True) -> "Shadow":
        for _ in self.hand_by_hand():
            if stop_if_wrong and self.tally.wrong:
                break
        return self

    def hand_by_hand(self) -> Iterator[PlayedHand]:
        """Gives each hand just before it is learned from."""
        for place, value in self.transcript.opening.items():
            if isfinite(value):
                N, C = self.transcript.tallies.get(place, (0.0, 0.0))
                self.beliefs[place] = [Belief(value, N, C, value * (C or N))]
        for hand in self.transcript.hands:
            yield hand
            self.learn_from(hand)
            self.compare(hand.then, hand)
        self.compare(self.transcript.final, None)

    def turns_of(self, hand: PlayedHand) -> list[Turn]:
        """Those that are learned from."""
        lowest = self.account.lowest_sum
        if not lowest:
            return hand.turns
        return [turn for turn in hand.turns if turn.state == OUTSIDE or STATES[turn.state][0] >= lowest]

    def chances_of(self, turn: Turn, number: int) -> tuple[float, ...]:
        """What b(a|s) may have been."""
        assignment = self.assignment
        if not self.method.importance_sampling or turn.state == OUTSIDE:
            return (1.0,)
        if self.account.hits_below_12 and not IN_BOOK[turn.state]:
            return (1.0,)
        if assignment.own_behaviour is not None:
            return (float(assignment.own_behaviour[turn.state, turn.action]) or nan,)
        epsilon = epsilon_at(self.account.epsilon, assignment.setup.decay_rate, number)
        if not self.method.controls:
            return (epsilon / 2 + (1 - epsilon) * float(assignment.target[turn.state, turn.action]),)
        # Until a state has been learned from, its policy is whatever they began with.
        is_begun = any(self.beliefs[turn.state, action][0].N for action in Q_COLUMNS)
        greedy = self._better_action(turn.state) if is_begun else None
        if greedy is None:
            return 1 - epsilon / 2, epsilon / 2, 0.5
        return (1 - epsilon / 2 if turn.action == greedy else epsilon / 2,)

    def learn_from(self, hand: PlayedHand) -> None:
        turns, retell = self.turns_of(hand), self.account.slip.retell
        if not turns:
            return
        if self.method.controls and self.account.slip is NO_SLIP and not hand.may_be_idle:
            self.choices += [self._choice(hand, t, turn) for t, turn in enumerate(turns)]
        turns = retell(turns) if retell else turns
        chances = [self.chances_of(turn, hand.number) for turn in turns]
        if self.method.controls:
            chances[0] = chances[0][:1]  # The first step's is never used.
        forks, ways = Forks(), []
        for _ in forks:
            self.effort += 1
            ways.append(self._one_way(turns, chances, forks))
            if len(ways) > _MOST_WAYS:
                for turn in turns:
                    self.beliefs[self.transcript.place_of(turn)] = [_UNKNOWN]
                return
        if hand.may_be_idle and self._has_stayed_put(hand.then):
            if all(map(self._moves_a_value, ways)):
                self.tally.idle += 1
                return
            if self.account.slip is NO_SLIP:  # A mistake may itself be why nothing moves.
                ways.append(Way(self._agent, [], forks, self._fetch, self._precision))
        self._take_in(ways)

    def compare(self, sighting: Sighting, hand: PlayedHand | None) -> None:
        """Their values are then taken over, so that rounding cannot build up and one slip counts once."""
        tally, agree = self.tally, self._precision.agree
        for place, got in sighting.items():
            beliefs = self.beliefs[place]
            if not isfinite(got) and not all(belief.N for belief in beliefs):
                tally.gaps.append(0.0)
                continue
            number = 0.0 if isnan(got) else got  # An entry that is left out can only stand for 0.
            nearest = min(beliefs, key=lambda each: abs(each.value - number)) if beliefs[1:] else beliefs[0]
            tally.gaps.append(nearest.value - number)
            is_news, self._last_seen[place] = self._last_seen.get(place, 0.0) != nearest.N, nearest.N
            if isnan(nearest.value):
                # A mistake is not confirmed by the values that it leaves alone, if they might be anything.
                tally.unchecked += is_news or (self.account.slip is not NO_SLIP and place in self._played)
            elif not agree(nearest.value, number):
                tally.wrong.append(Discrepancy(hand, place, got))
            else:
                beliefs = [belief for belief in beliefs if agree(belief.value, number)]
                if is_news and number != self.account.start:
                    tally.agreed += 1
                    tally.agreed_again += nearest.N > 1
            self.beliefs[place] = _distinct([Belief(number, *belief[1:]) for belief in beliefs])

    def _one_way(self, turns: list[Turn], chances: list[tuple[float, ...]], forks: Forks) -> Way:
        steps = [
            Step(turn.state, turn.action, turn.reward, forks.pick(chance))
            for turn, chance in zip(turns, chances, strict=True)
        ]
        way = self._way = Way(self._agent, steps, forks, self._fetch, self._precision)
        revisits = len(steps) > 1 and len({step.state for step in steps}) < len(steps)
        agent = Agent(cast(ActionValues, way), cast(StateValues, StateView(way)), *self._agent[2:])
        if revisits and not self.account.every_visit:
            agent = agent._replace(revisits=True)
        token = AUDIENCE.set(self._shown)
        try:
            if self.method.timing is Timing.AFTER_EPISODE:
                learn_afterwards(self.method.learn, agent, steps)
            else:
                self._step_by_step(agent, way, turns)
        finally:
            AUDIENCE.reset(token)
        return way

    def _step_by_step(self, agent: Agent, way: Way, turns: list[Turn]) -> None:
        for t, (s, a, r, next_s) in enumerate(turns):
            way.t = t
            if t + 1 < len(turns):
                next_a = turns[t + 1].action
            elif self.account.slip.past_the_end:
                next_a = way.forks.pick(Q_COLUMNS) if self.method.timing is Timing.AFTER_NEXT_CHOICE else 0
            else:
                next_s, next_a = END, 0
            takes_max = self.method.off_policy and next_s != END
            if takes_max and any(isnan(way[next_s, each].value) for each in Q_COLUMNS):
                r = nan  # Python's max would pass over the unknown value.
            self.method.learn(agent, s, a, r, next_s, next_a)

    def _shown(self, act: Act, value: float) -> float:
        way, instead = self._way, self.account.slip.results.get(act)
        if instead:
            value = instead(way, value)
        elif act is Act.TEST_GREEDY and way.t:
            value = way.is_greedy()
        if act is Act.GO_BACK:
            way.t = int(value)
        elif act is Act.RATIO:
            way.W = value
        elif act is Act.RETURN or act is Act.ONE_STEP_RETURN:
            way.G = value
        return value

    def _fetch(self, way: Way, place: tuple[int, int]) -> Scratch:
        belief, slip = way.forks.pick(self.beliefs[place]), self.account.slip.update
        if slip and place[1] in self.transcript.columns:
            return SlippingCell(belief, self._forgets_start, way, slip)
        return Scratch(belief, self._forgets_start)

    def _take_in(self, ways: list[Way]) -> None:
        if len(ways) == 1:
            self.beliefs |= {place: [cell.outcome()] for place, cell in ways[0].items()}
            return
        for place in {place for way in ways for place in way}:
            outcomes = [way[place].outcome() for way in ways if place in way]
            if len(outcomes) < len(ways):
                outcomes += self.beliefs[place]
            self.beliefs[place] = _distinct(outcomes)

    def _has_stayed_put(self, sighting: Sighting) -> bool:
        earlier = ((self.beliefs[place][0].value, got) for place, got in sighting.items())
        return all(isnan(value - got) or self._precision.agree(value, got) for value, got in earlier)

    def _moves_a_value(self, way: Way) -> bool:
        return any(
            isfinite(cell.belief.value - cell.value)
            and not self._precision.agree(cell.belief.value, cell.value)
            for (_, column), cell in way.items()
            if column in self.transcript.columns
        )

    def _better_action(self, state: int) -> int | None:
        gaps = [
            0.0 if self._precision.agree(stick.value, hit.value) else hit.value - stick.value
            for stick in self.beliefs[state, STICK]
            for hit in self.beliefs[state, HIT]
        ]
        return HIT if all(gap > 0 for gap in gaps) else STICK if all(gap < 0 for gap in gaps) else None

    def _choice(self, hand: PlayedHand, t: int, turn: Turn) -> Choice:
        stick, hit = self.beliefs[turn.state, STICK][0], self.beliefs[turn.state, HIT][0]
        greedy = self._better_action(turn.state) if stick.N and hit.N and turn.state != OUTSIDE else None
        return Choice(hand, t, turn.state, turn.action, greedy, (stick.value, hit.value))


def _distinct(beliefs: list[Belief]) -> list[Belief]:
    if len(beliefs) == 1:
        return beliefs
    kept = {
        (inf if isnan(each.value) else round(each.value, 11), round(each.C or each.N, 9)): each
        for each in beliefs
    }
    if len(kept) > _MOST_BELIEFS or any(isnan(each.N) for each in beliefs):
        return [_UNKNOWN]
    if any(isnan(each.value) for each in beliefs):
        return [each._replace(value=nan) for each in kept.values()]
    return list(kept.values())


def _agent_for(assignment: Assignment, account: Account) -> Agent:
    """With a row for ``OUTSIDE``, where it acts as on 21, and as yet no tables."""
    pi = np.vstack([assignment.target, assignment.target[INDEX[21, 10, 0]]])
    return Agent(
        Q=cast(ActionValues, None),
        V=cast(StateValues, None),
        pi=pi,
        behaviour=Behaviour(pi, Q_COLUMNS, account.epsilon, 0.0, False, assignment.method.controls),
        gamma=account.gamma,
        alpha=account.alpha,
        every_visit=account.every_visit,
        weighted=account.weighted,
        tie_break=np.zeros(len(pi), np.uint32),
        revisits=False,
        first_seen=np.zeros((len(pi), len(Q_COLUMNS) + 1), int),
        changed=np.zeros(1, np.uint64),
    )
