"""Exact values by dynamic programming.

It shares no logic with the simulators, so their agreement is evidence for both. A natural is solved as a
hidden flag: ace-ten and a drawn soft 21 look alike but are worth different amounts. In here, a policy is
each state's chance of hitting.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from mcviz.common.arrays import Floats
from mcviz.tasks.base import Goal, Starts
from mcviz.tasks.blackjack.states import HANDS, HIT, STATE_COUNT, both_ways
from mcviz.tasks.values import Solution

_CARD_CHANCES = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
_UP_CHANCES = np.array(list(_CARD_CHANCES.values()))
_SOFT_21 = HANDS.index((21, 1))
_DEALER_BUST, _DEALER_NATURAL = 0, 22
_DEALER_SCORES = np.minimum(np.arange(23), 21)
_MOST_ROUNDS = 10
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
class FirstHands:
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
def dealt() -> FirstHands:
    hands = np.zeros(len(HANDS))
    for first, first_chance in _CARD_CHANCES.items():
        for second, second_chance in _CARD_CHANCES.items():
            hands[HANDS.index(_best_total(first + second, 1 in (first, second)))] += (
                first_chance * second_chance
            )
    natural, hands[_SOFT_21] = hands[_SOFT_21], 0
    return FirstHands(np.outer(hands, _UP_CHANCES).ravel(), natural * _UP_CHANCES)


def forced(states: Sequence[int]) -> FirstHands:
    """Each of these states equally often, and never as a natural."""
    return FirstHands(np.bincount(states, minlength=STATE_COUNT) / len(states), np.zeros(10))


def openings_for(starts: Starts) -> FirstHands:
    return replace(forced(starts.states) if starts.states else dealt(), random_action=starts.random_action)


def stick_on_soft_21(rules: str) -> tuple[Floats, Floats]:
    """The two values that those ten states hide: drawn, and natural."""
    drawn, natural = _stick_values(rules)
    return drawn[_SOFT_21].copy(), natural.copy()


def _mixed_stick_values(rules: str, starts: FirstHands, played: Floats) -> Floats:
    """[hand, dealer card], with soft 21 mixed the way an agent meets it that starts and plays like this."""
    hit = played.reshape(-1, 10)[_SOFT_21]
    opening_stick = 0.5 if starts.random_action else 1 - hit
    opened_drawn = starts.drawn.reshape(-1, 10)[_SOFT_21]
    reached = visits(starts, played).reshape(-1, 10)[_SOFT_21] - opened_drawn - starts.natural
    naturals = starts.natural * opening_stick
    all_sticks = naturals + opened_drawn * opening_stick + reached * (1 - hit)
    share = np.divide(naturals, all_sticks, out=np.zeros(10), where=all_sticks > 0)
    drawn, natural = _stick_values(rules)
    mixed = drawn.copy()
    mixed[_SOFT_21] += share * (natural - drawn[_SOFT_21])
    return mixed


def as_learned(solution: Solution, rules: str, goal: Goal) -> Solution:
    """The true values, as an agent that cannot tell a natural from a drawn soft 21 comes to see them.

    Monte Carlo mixes the two in those states alone. A method that bootstraps carries the mix back into every
    hand that can draw to soft 21, which may change its policy, and so the mix again.
    """
    starts, policy = openings_for(goal.starts), solution.policy

    def mix(policy: Floats) -> Floats:
        return _mixed_stick_values(rules, starts, goal.plays(both_ways(policy))[:, HIT])

    if not goal.bootstraps:
        return replace(solution, q=np.column_stack([mix(policy).ravel(), solution.q[:, HIT]]))
    choose = _greedy if goal.policy is None else _following(policy)
    for _ in range(_MOST_ROUNDS):
        stick, earlier = mix(policy), policy
        policies, hit_values, _ = _sweep(choose, 1, (stick, stick[_SOFT_21]), goal.gamma, goal.epsilon)
        policy = policies.ravel()
        if (policy == earlier).all():
            break
    true_return = expected_returns(_soften(policy, goal.epsilon)[None], rules, goal.gamma)[0]
    return _solution(policy, stick, hit_values, float(true_return), rules, goal.gamma, goal.epsilon)


def _soften(policy: Floats, epsilon: float) -> Floats:
    return epsilon / 2 + (1 - epsilon) * policy


def visits(starts: FirstHands, played: Floats) -> Floats:
    """The chance that an episode passes through each state."""
    hit = played.reshape(-1, 10)
    opening = starts.chances.reshape(-1, 10)
    reached = _hit_matrix().T @ (opening * (0.5 if starts.random_action else hit))
    for row in reversed(_ORDER):
        reached += _hit_matrix()[row, :, None] * (reached[row] * hit[row])
    return np.ravel(opening + reached)


def evaluate(policy: Floats, rules: str = "sab", gamma: float = 1.0) -> Solution:
    """The values of a policy given as each state's probability of hitting."""
    return _solve(_following(policy), rules, gamma, 0.0)


@lru_cache(maxsize=512)
def best(rules: str = "sab", gamma: float = 1.0, epsilon: float = 0.0) -> Solution:
    """The best epsilon-soft policy, which at epsilon 0 is the optimal one."""
    return _solve(_greedy, rules, gamma, epsilon)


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
    stick, _ = _stick_values("sab")  # A forced start is never a natural.
    return squares.ravel() - (target * evaluate(target).q[:, HIT] + (1 - target) * stick.ravel()) ** 2


def expected_returns(policies: Floats, rules: str = "sab", gamma: float = 1.0) -> Floats:
    """The exact return per hand of many policies at once, given as [policy, state]."""
    rows = policies.reshape(len(policies), -1, 10).swapaxes(0, 1)
    return _sweep(lambda row, advantage: rows[row], len(policies), _stick_values(rules), gamma, 0.0)[2]


Chooser = Callable[[int, Floats], Floats]
"""From a hand's row and the advantage of hitting against each dealer card, the chances of hitting."""


def _greedy(row: int, advantage: Floats) -> Floats:
    return np.where(advantage > 0, 1.0, 0.0)


def _following(policy: Floats) -> Chooser:
    rows = policy.reshape(-1, 10)
    return lambda row, advantage: rows[row]


def _solve(choose: Chooser, rules: str, gamma: float, epsilon: float) -> Solution:
    policies, hit_values, returns = _sweep(choose, 1, _stick_values(rules), gamma, epsilon)
    policy = policies.ravel()
    stick = _mixed_stick_values(rules, dealt(), _soften(policy, epsilon))
    return _solution(policy, stick, hit_values, float(returns[0]), rules, gamma, epsilon)


def _solution(
    policy: Floats, stick: Floats, hit: Floats, played_return: float, rules: str, gamma: float, epsilon: float
) -> Solution:
    greedy_return = float(expected_returns(policy[None], rules, gamma)[0]) if epsilon else played_return
    q = np.stack([stick.ravel(), hit.ravel()], axis=1)
    return Solution(both_ways(policy), both_ways(_soften(policy, epsilon)), q, played_return, greedy_return)


def _sweep(
    choose: Chooser, count: int, stick_values: tuple[Floats, Floats], gamma: float, epsilon: float
) -> tuple[Floats, Floats, Floats]:
    """Backward induction: policies and Q(hit) by [hand, policy, dealer card], and returns by [policy]."""
    stick, natural = stick_values
    policy, played, hit, v = np.zeros((4, len(HANDS), count, 10))
    for row in _ORDER:
        moves = _hit_matrix()[row]
        hit[row] = gamma * (moves @ v.reshape(len(HANDS), -1)).reshape(count, 10) - (1 - moves.sum())
        policy[row] = choose(row, hit[row] - stick[row])
        played[row] = _soften(policy[row], epsilon)
        v[row] = played[row] * hit[row] + (1 - played[row]) * stick[row]
    v_natural = played[_SOFT_21] * hit[_SOFT_21] + (1 - played[_SOFT_21]) * natural
    returns = np.einsum("hd,hpd->p", dealt().drawn.reshape(-1, 10), v) + v_natural @ dealt().natural
    return policy, hit, returns
