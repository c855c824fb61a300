"""Exact values by dynamic programming.

It shares no logic with the simulators, so their agreement is evidence for both. A natural is solved as a
hidden flag: ace-ten and a drawn soft 21 look alike but are worth different amounts.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from mcviz.core.states import HANDS, HIT, STATE_COUNT, STICK, Floats

_CARD_CHANCES = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
_UP_CHANCES = np.array(list(_CARD_CHANCES.values()))
_SOFT_21 = HANDS.index((21, 1))
_DEALER_BUST, _DEALER_NATURAL = 0, 22
_DEALER_SCORES = np.minimum(np.arange(23), 21)
# Every hit leads to a hand earlier in this order.
_ORDER = sorted(
    range(len(HANDS)), key=lambda row: (not HANDS[row][1] and HANDS[row][0] <= 10, HANDS[row][1], -row)
)


def _best_total(pips: int, has_ace: bool) -> tuple[int, int]:
    return (pips + 10, 1) if has_ace and pips <= 11 else (pips, 0)


@cache
def _hit_matrix() -> Floats:
    """[hand, next hand] probabilities. What a row lacks of 1 is its chance to bust."""
    matrix = np.zeros((len(HANDS), len(HANDS)))
    for row, (total, soft) in enumerate(HANDS):
        for card, chance in _CARD_CHANCES.items():
            following = _best_total(total - 10 * soft + card, bool(soft) or card == 1)
            if following in HANDS:
                matrix[row, HANDS.index(following)] += chance
    return matrix


@cache
def dealer_outcomes(pips: int, has_ace: bool, cards: int) -> Floats:
    """Chances of each final total, with 0 for a bust and 22 for a natural."""
    total, _ = _best_total(pips, has_ace)
    if total >= 17:
        natural = total == 21 and cards == 2
        outcome = _DEALER_BUST if total > 21 else _DEALER_NATURAL if natural else total
        return np.where(np.arange(23) == outcome, 1.0, 0.0)
    following = (
        chance * dealer_outcomes(pips + card, has_ace or card == 1, min(cards + 1, 3))
        for card, chance in _CARD_CHANCES.items()
    )
    return sum(following, np.zeros(23))


@cache
def _outcomes_by_card() -> Floats:
    return np.array([dealer_outcomes(up, up == 1, 1) for up in _CARD_CHANCES])


@cache
def _stick_values(rules: str) -> tuple[Floats, Floats]:
    """The value of sticking: by [hand, dealer card], and on a natural by [dealer card]."""
    outcomes = _outcomes_by_card()
    totals = np.array([total for total, _ in HANDS])
    drawn = np.sign(totals[:, None] - _DEALER_SCORES) @ outcomes.T
    natural = {
        "sab": 1 - outcomes[:, _DEALER_NATURAL],
        "plain": drawn[_SOFT_21],
        "natural": 1.5 * drawn[_SOFT_21],
    }
    return drawn, natural[rules]


@dataclass(frozen=True)
class Starts:
    """How likely an episode is to begin in each state, with naturals kept apart."""

    drawn: Floats
    natural: Floats
    random_action: bool = False

    @property
    def chances(self) -> Floats:
        """By state, with the naturals among the soft 21s."""
        chances = self.drawn.copy()
        chances.reshape(-1, 10)[_SOFT_21] += self.natural
        return chances


@cache
def dealt() -> Starts:
    hands = np.zeros(len(HANDS))
    for first, first_chance in _CARD_CHANCES.items():
        for second, second_chance in _CARD_CHANCES.items():
            hands[HANDS.index(_best_total(first + second, 1 in (first, second)))] += (
                first_chance * second_chance
            )
    natural, hands[_SOFT_21] = hands[_SOFT_21], 0
    return Starts(np.outer(hands, _UP_CHANCES).ravel(), natural * _UP_CHANCES)


def forced(states: list[int]) -> Starts:
    """Each of these states equally often, and never as a natural."""
    return Starts(np.bincount(states, minlength=STATE_COUNT) / len(states), np.zeros(10))


@dataclass(frozen=True)
class Solution:
    """Exact values. Arrays are indexed by state number, and ``q`` then by action."""

    policy: Floats
    """Each state's probability of hitting: the policy evaluated, or the greedy one where it was optimised."""
    played: Floats
    """The same with any exploration mixed in: the policy whose values these are."""
    q: Floats
    expected_return: float
    """Of ``played``: per hand, over ordinary deals, discounted by gamma."""
    stick_on_soft_21: tuple[Floats, Floats]
    """The two values that ``q`` mixes in those ten cells: drawn, and natural."""
    rules: str
    gamma: float

    @property
    def v(self) -> Floats:
        """The value of ``policy``'s choice: V for a fixed policy, the larger Q for an optimised one."""
        return self.policy * self.q[:, HIT] + (1 - self.policy) * self.q[:, STICK]

    @property
    def values(self) -> Floats:
        """[state; Q stick, Q hit or V]"""
        return np.column_stack([self.q, self.v])

    @property
    def greedy_return(self) -> float:
        """The return of ``policy`` with no exploring."""
        return float(expected_returns(self.policy[None], self.rules, self.gamma)[0])

    def shared(self) -> "Solution":
        """Made read-only, as whatever a cache hands out must be."""
        for array in (self.policy, self.played, self.q, *self.stick_on_soft_21):
            array.flags.writeable = False
        return self

    def as_seen(self, starts: Starts, played: Floats) -> "Solution":
        """Mix soft 21 the way an agent meets it that starts and plays like this."""
        hit = played.reshape(-1, 10)[_SOFT_21]
        opening_stick = 0.5 if starts.random_action else 1 - hit
        opened_drawn = starts.drawn.reshape(-1, 10)[_SOFT_21]
        reached = visits(starts, played).reshape(-1, 10)[_SOFT_21] - opened_drawn - starts.natural
        naturals = starts.natural * opening_stick
        all_sticks = naturals + opened_drawn * opening_stick + reached * (1 - hit)
        share = np.divide(naturals, all_sticks, out=np.zeros(10), where=all_sticks > 0)
        drawn, natural = self.stick_on_soft_21
        q = self.q.copy()
        q.reshape(-1, 10, 2)[_SOFT_21, :, STICK] = drawn + share * (natural - drawn)
        return replace(self, q=q)


def soften(policy: Floats, epsilon: float | Floats) -> Floats:
    """The policy with a coin flip mixed in, a share epsilon of the time."""
    return epsilon / 2 + (1 - epsilon) * policy


def visits(starts: Starts, played: Floats) -> Floats:
    """The chance that an episode passes through each state."""
    hit = played.reshape(-1, 10)
    opening = starts.chances.reshape(-1, 10)
    reached = _hit_matrix().T @ (opening * (0.5 if starts.random_action else hit))
    for row in reversed(_ORDER):
        reached += np.outer(_hit_matrix()[row], reached[row] * hit[row])
    return np.ravel(opening + reached)


def evaluate(policy: Floats, rules: str = "sab", gamma: float = 1.0) -> Solution:
    """The values of a policy given as each state's probability of hitting."""
    rows = policy.reshape(-1, 10)
    return _solve(lambda row, advantage: rows[row], rules, gamma, 0.0)


@lru_cache(maxsize=512)
def best(rules: str = "sab", gamma: float = 1.0, epsilon: float = 0.0) -> Solution:
    """The best epsilon-soft policy, which at epsilon 0 is the optimal one."""
    return _solve(_greedy, rules, gamma, epsilon).shared()


def best_hit_values(rules: str, gamma: float, epsilons: Floats) -> Floats:
    """Q(hit) of the best epsilon-soft policy for many epsilons at once, as [epsilon, state]."""
    _, hit_values, _ = _sweep(_greedy, len(epsilons), rules, gamma, epsilons[:, None])
    return hit_values.swapaxes(0, 1).reshape(len(epsilons), -1)


def importance_variance(target: Floats, behaviour: Floats) -> Floats:
    """The variance of one ratio-scaled return from each state, under sab rules and with no discount.

    After n episodes, the mean squared error of ordinary importance sampling is this over n.
    """
    pi, b = target.reshape(-1, 10), behaviour.reshape(-1, 10)
    squares = np.zeros_like(pi)
    for row in _ORDER:
        moves = _hit_matrix()[row]
        if_stuck = _outcomes_by_card() @ (HANDS[row][0] != _DEALER_SCORES)
        if_hit = moves @ squares + 1 - moves.sum()
        squares[row] = pi[row] ** 2 / b[row] * if_hit + (1 - pi[row]) ** 2 / (1 - b[row]) * if_stuck
    return squares.ravel() - evaluate(target).as_seen(forced([0]), target).v ** 2


def expected_returns(policies: Floats, rules: str = "sab", gamma: float = 1.0) -> Floats:
    """The exact return per hand of many policies at once, given as [policy, state]."""
    rows = policies.reshape(len(policies), -1, 10).swapaxes(0, 1)
    return _sweep(lambda row, advantage: rows[row], len(policies), rules, gamma, 0.0)[2]


Choice = Callable[[int, Floats], Floats]
"""From a hand's row and the advantage of hitting against each dealer card, the chances of hitting."""


def _greedy(row: int, advantage: Floats) -> Floats:
    return np.where(advantage > 0, 1.0, 0.0)


def _solve(choose: Choice, rules: str, gamma: float, epsilon: float) -> Solution:
    policies, hit_values, returns = _sweep(choose, 1, rules, gamma, epsilon)
    stick, natural = _stick_values(rules)
    policy = policies.ravel()
    played = soften(policy, epsilon)
    q = np.stack([stick.ravel(), hit_values.ravel()], axis=1)
    on_soft_21 = stick[_SOFT_21].copy(), natural.copy()
    return Solution(policy, played, q, float(returns[0]), on_soft_21, rules, gamma).as_seen(dealt(), played)


def _sweep(
    choose: Choice, count: int, rules: str, gamma: float, epsilon: float | Floats
) -> tuple[Floats, Floats, Floats]:
    """Backward induction: policies and Q(hit) by [hand, policy, dealer card], and returns by [policy]."""
    stick, natural = _stick_values(rules)
    policy, played, hit, v = np.zeros((4, len(HANDS), count, 10))
    for row in _ORDER:
        moves = _hit_matrix()[row]
        hit[row] = gamma * (moves @ v.reshape(len(HANDS), -1)).reshape(count, 10) - (1 - moves.sum())
        policy[row] = choose(row, hit[row] - stick[row])
        played[row] = soften(policy[row], epsilon)
        v[row] = played[row] * hit[row] + (1 - played[row]) * stick[row]
    v_natural = played[_SOFT_21] * hit[_SOFT_21] + (1 - played[_SOFT_21]) * natural
    returns = np.einsum("hd,hpd->p", dealt().drawn.reshape(-1, 10), v) + v_natural @ dealt().natural
    return policy, hit, returns
