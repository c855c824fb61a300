"""Hands played outside any run: by a class, or by an imported table."""

import random
from dataclasses import replace
from math import isnan

from mcviz.core.blackjack import DECK, cards_for, hand_of, payout, state_of
from mcviz.core.estimates import Estimates
from mcviz.core.methods import probability
from mcviz.core.replay import Deal, Decision
from mcviz.core.states import HIT, INDEX, STATES, Floats


def new_deal(deck: random.Random, state: int | None = None) -> Deal:
    up, hidden, *player = deck.choices(DECK, k=4)
    if state is not None:
        up, player = STATES[state].dealer_card, cards_for(STATES[state])
    return Deal(player, [up, hidden], [], 0.0, deck.getrandbits(64))


def waiting_in(deal: Deal) -> int:
    """The state in which an unfinished hand awaits its decision."""
    return INDEX[state_of(hand_of(deal.player_cards), deal.dealer_cards[0])]


def decide(
    deal: Deal,
    action: int,
    deck: random.Random,
    rules: str,
    known: Estimates,
    reason: str,
    chance: float = 1.0,
) -> Deal:
    state = waiting_in(deal)
    stick, hit = (None if isnan(value) else value for value in known.q[state].tolist())
    player, dealer = list(deal.player_cards), list(deal.dealer_cards)
    if action == HIT:
        player.append(deck.choice(DECK))
    else:
        while not hand_of(dealer).dealer_stands:
            dealer.append(deck.choice(DECK))
    decisions = [*deal.decisions, Decision(state, action, reason, chance, (stick, hit), known.weighted)]
    deal = replace(deal, player_cards=player, dealer_cards=dealer, decisions=decisions)
    return replace(deal, reward=payout(rules, hand_of(player), hand_of(dealer))) if deal.finished else deal


def played_by(policy: Floats, deal: Deal, deck: random.Random, rules: str, known: Estimates) -> Deal:
    while not deal.finished:
        hit_chance = float(policy[waiting_in(deal)])
        action = int(deck.random() < hit_chance)
        deal = decide(deal, action, deck, rules, known, "the table's choice", probability(hit_chance, action))
    return deal
