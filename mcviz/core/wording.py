"""Numbers and hands in words, the same on the screen and on the command line."""

from math import isnan

from mcviz.core.blackjack import hand_of
from mcviz.core.replay import Deal, Decision
from mcviz.core.states import ACTION_NAMES, HIT, STICK

NO_VALUE = "–"


def signed(value: float | None, digits: int = 3) -> str:
    """With its sign, as in +0.435 and −0.601; a dash for no estimate."""
    if value is None or isnan(value):
        return NO_VALUE
    return f"{value:+z.{digits}f}".replace("-", "−")


def plain(value: float, digits: int = 4) -> str:
    """As it would be written in a sum: 2, 0.3333, −1, 1,048,576."""
    return (f"{value:,.0f}" if abs(value) >= 1000 else f"{value:z.{digits}g}").replace("-", "−")


def why(decision: Decision) -> str:
    """A decision's reason, as in ``Hit: exploring (chance 0.05)``."""
    chance = "" if decision.chance == 1 else f" (chance {plain(decision.chance, 3)})"
    reason = "as the policy says" if decision.reason == "policy" else decision.reason
    return f"{ACTION_NAMES[decision.action].title()}: {reason}{chance}"


def q_values(q: tuple[float | None, float | None]) -> str:
    stick, hit = ("untried" if q[action] is None else signed(q[action]) for action in (STICK, HIT))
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
