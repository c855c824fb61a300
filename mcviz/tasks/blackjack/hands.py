"""A hand as it is told, card by card; and hands played by people."""

import random
from dataclasses import dataclass, replace

from mcviz.common.errors import InputError
from mcviz.common.wording import sentence
from mcviz.engine.agent import Step, Steps
from mcviz.tasks.base import Practice
from mcviz.tasks.blackjack.rules import DECK, cards_for, hand_of, payout, state_of
from mcviz.tasks.blackjack.states import HIT, INDEX, STATES, STICK, card_name
from mcviz.tasks.story import Episode, Moment


@dataclass(frozen=True)
class Spread(Moment):
    """The cards on the table."""

    player_cards: int = 2
    dealer_cards: int = 2
    hole_up: bool = False


@dataclass(frozen=True, eq=False)
class Deal(Episode):
    """Cards are in the order received; the dealer's first is the one showing."""

    player_cards: list[int]
    dealer_cards: list[int]
    looks: int
    """A seed for the suits and faces, which the game ignores."""

    @property
    def waiting_in(self) -> int | None:
        if any(step.action == STICK for step in self.steps):
            return None
        return self._state_with(len(self.player_cards))

    @property
    def outcome(self) -> str:
        player, dealer = hand_of(self.player_cards), hand_of(self.dealer_cards)
        if player.bust:
            return f"Bust with {player.total}"
        if player.natural and self.reward > 0:
            return "A natural wins"
        if dealer.bust:
            return f"The dealer busts with {dealer.total}"
        verdict = "Win" if self.reward > 0 else "Loss" if self.reward < 0 else "Draw"
        return f"{verdict}, {player.total} against {dealer.total}"

    def moments(self) -> list[list[Spread]]:
        held = len(self.player_cards) - sum(step.action == HIT for step in self.steps)
        moments = [[self._holding(held)]]
        for step in self.steps:
            if step.action == HIT:
                held += 1
                moments.append([self._holding(held, f"The player draws {_a(self.player_cards[held - 1])}.")])
            else:
                moments.append(self._dealers_turn(moments[-1][-1]))
        if self.waiting_in is None:
            ending = replace(moments[-1][-1], caption=self.outcome, detail="", state=None, settled=True)
            moments[-1].append(replace(ending, hole_up=True))
        return moments

    def particulars(self) -> dict[str, object]:
        return {"player_cards": self.player_cards, "dealer_cards": self.dealer_cards}

    def overview(self) -> list[str]:
        seats = {"Player": self.player_cards, "Dealer": self.dealer_cards}
        return [
            f"{name}  {' '.join(map(card_name, cards))}  ({hand_of(cards)})" for name, cards in seats.items()
        ]

    def _state_with(self, cards: int) -> int | None:
        """None for a bust."""
        return INDEX.get(state_of(hand_of(self.player_cards[:cards]), self.dealer_cards[0]))

    def _holding(self, cards: int, detail: str = "") -> Spread:
        state = self._state_with(cards)
        if state is None:
            return Spread(f"{hand_of(self.player_cards[:cards]).total}: bust", detail, player_cards=cards)
        return Spread(f"{sentence(str(STATES[state]))}: hit or stick?", detail, state, player_cards=cards)

    def _dealers_turn(self, stuck: Spread) -> list[Spread]:
        turned = replace(
            stuck, caption=f"The dealer turns up {_a(self.dealer_cards[1])}", detail="", hole_up=True
        )
        drawn = [
            replace(
                turned,
                caption=f"The dealer draws {_a(card)}",
                detail="The dealer draws up to 17.",
                dealer_cards=n,
            )
            for n, card in enumerate(self.dealer_cards[2:], 3)
        ]
        return [turned, *drawn]


def recorded_deal(steps: Steps, cards: list[int], looks: int) -> Deal:
    """``cards`` are how many the player ended with, those cards, and then the dealer's."""
    held, *rest = cards or [0]
    dealt = held - sum(step.action == HIT for step in steps)
    player, dealer = rest[:held], rest[held:]
    if not (player[: max(dealt, 0)] and dealer):
        raise InputError("The cards of this hand are missing from the recording.")
    if not set(player[:dealt]) <= set(DECK):  # An exploring start may set a bare sum in place of cards.
        player[:dealt] = cards_for(STATES[steps[0].state])
    player, dealer = ([min(max(card, 1), 10) for card in hand] for hand in (player, dealer))
    if len(dealer) < 2 and steps[-1].action == STICK:
        raise InputError("The dealer's cards of this hand are missing from the recording.")
    return Deal(steps, player, dealer, looks)


def _a(card: int) -> str:
    return {1: "an ace", 8: "an 8", 10: "a ten"}.get(card, f"a {card}")


@dataclass(frozen=True)
class Croupier(Practice):
    rules: str
    keys = (("S", "Take no more cards."), ("H", "Take a card."))

    def begin(self, luck: random.Random, state: int | None = None) -> Deal:
        up, hidden, *player = luck.choices(DECK, k=4)
        if state is not None:
            up, player = STATES[state].dealer_card, cards_for(STATES[state])
        return Deal([], player, [up, hidden], luck.getrandbits(64))

    def take(self, episode: Episode, action: int, chance: float, luck: random.Random) -> Deal:
        assert isinstance(episode, Deal)
        assert episode.waiting_in is not None
        player, dealer = list(episode.player_cards), list(episode.dealer_cards)
        if action == HIT:
            player.append(luck.choice(DECK))
        else:
            while not hand_of(dealer).dealer_stands:
                dealer.append(luck.choice(DECK))
        is_over = action == STICK or hand_of(player).bust
        reward = payout(self.rules, hand_of(player), hand_of(dealer)) if is_over else 0.0
        steps = [*episode.steps, Step(episode.waiting_in, action, reward, chance)]
        return Deal(steps, player, dealer, episode.looks)
