"""Numbers and hands in words, the same on the screen and on the command line."""

from decimal import Decimal
from itertools import combinations
from math import isnan

from mcviz.core.blackjack import hand_of
from mcviz.core.replay import Deal, Decision
from mcviz.core.states import ACTION_NAMES

NO_VALUE = "–"
RESIDUE = 1e-12
"""Anything smaller is left over from rounding, as when −0.2 + 1.2/6 comes to −3e−17."""


def signed(value: float | None, digits: int = 3) -> str:
    """With its sign, as in +0.435 and −0.601; a dash for no estimate."""
    if value is None or isnan(value):
        return NO_VALUE
    return f"{value:+z.{digits}f}".replace("-", "−")


def plain(value: float, digits: int = 4) -> str:
    """As it would be written in a sum: 2, 0.3333, −1, 0.00003, 1,048,576."""
    if abs(value) >= 1000:
        return f"{value:,.0f}".replace("-", "−")
    rounded = Decimal(f"{0 if abs(value) < RESIDUE else value:.{digits}g}")
    return f"{rounded:,f}".replace("-", "−")


def digits_to_tell(*values: float) -> int:
    """The decimals, three at least, at which no two different values look the same."""
    for digits in range(3, 12):
        if all(
            abs(a - b) < RESIDUE or signed(a, digits) != signed(b, digits) for a, b in combinations(values, 2)
        ):
            return digits
    return 12


def sentence(text: str) -> str:
    """With a capital first letter, and the rest as it is."""
    return text[0].upper() + text[1:]


def without_estimate(weighted: bool) -> str:
    """Under weighted sampling, an action can be tried many times, each with a weight of 0."""
    return "no estimate" if weighted else "untried"


def visits_name(weighted: bool) -> str:
    return "visits, W > 0" if weighted else "visits"


def why(decision: Decision) -> str:
    """A decision's reason, as in ``Hit: exploring (chance 0.05)``."""
    chance = "" if decision.chance == 1 else f" (chance {plain(decision.chance, 3)})"
    reason = "as the policy says" if decision.reason == "policy" else decision.reason
    return f"{ACTION_NAMES[decision.action].title()}: {reason}{chance}"


def q_values(decision: Decision) -> str:
    stick, hit = (without_estimate(decision.weighted) if q is None else signed(q) for q in decision.q)
    return f"Q(stick) {stick}   Q(hit) {hit}"


def outcome(deal: Deal) -> str:
    player, dealer = hand_of(deal.player_cards), hand_of(deal.dealer_cards)
    if player.bust:
        return f"Bust with {player.total}"
    if player.natural and deal.reward > 0:
        return "A natural wins"
    if dealer.bust:
        return f"The dealer busts with {dealer.total}"
    verdict = "Win" if deal.reward > 0 else "Loss" if deal.reward < 0 else "Draw"
    return f"{verdict}, {player.total} against {dealer.total}"
