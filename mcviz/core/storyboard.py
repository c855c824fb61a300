"""A hand cut into frames: card by card, and then line by line through its update."""

from dataclasses import dataclass, replace

from mcviz.core.blackjack import hand_of, state_of
from mcviz.core.narration import Remark, narrate
from mcviz.core.replay import Deal, Replay
from mcviz.core.states import HIT, INDEX, STATES
from mcviz.core.tables import Snapshot, Tables
from mcviz.core.wording import outcome, q_values, sentence, why


@dataclass(frozen=True)
class Frame:
    caption: str
    detail: str = ""
    player_cards: int = 2
    dealer_cards: int = 2
    hole_up: bool = False
    settled: bool = False
    """Whether the reward is known."""
    decided: int = 0
    state: int | None = None
    remark: Remark | None = None
    snapshot: Snapshot | None = None
    """The tables as they stand here, if the hand belongs to a run."""


def storyboard(deal: Deal) -> list[Frame]:
    before = deal.before if isinstance(deal, Replay) else None
    frames = [Frame("", snapshot=before)]

    def add(caption: str, detail: str = "", **changes: object) -> None:
        frames.append(replace(frames[-1], caption=caption, detail=detail, **changes))  # type: ignore[arg-type]

    def add_player_hand(cards: int, detail: str) -> None:
        hand = hand_of(deal.player_cards[:cards])
        state = INDEX.get(state_of(hand, deal.dealer_cards[0]))
        caption = f"{hand.total}: bust" if state is None else f"{sentence(str(STATES[state]))}: hit or stick?"
        add(caption, detail, player_cards=cards, state=state)

    hits = sum(decision.action == HIT for decision in deal.decisions)
    add_player_hand(len(deal.player_cards) - hits, "")
    for decided, decision in enumerate(deal.decisions, 1):
        add(why(decision), q_values(decision), decided=decided)
        if decision.action == HIT:
            cards = frames[-1].player_cards
            add_player_hand(cards + 1, f"The player draws {_a(deal.player_cards[cards])}.")
    if deal.finished:
        if not hand_of(deal.player_cards).bust:
            add(f"The dealer turns up {_a(deal.dealer_cards[1])}", hole_up=True)
            for cards in range(3, len(deal.dealer_cards) + 1):
                add(
                    f"The dealer draws {_a(deal.dealer_cards[cards - 1])}",
                    "The dealer draws up to 17.",
                    dealer_cards=cards,
                )
        add(outcome(deal), hole_up=True, settled=True, state=None)
    if isinstance(deal, Replay):
        for remark in narrate(deal):
            step, shown = deal.steps[remark.step], frames[-1].snapshot
            assert shown
            cells = step.tables.cells if remark.role in ("q", "v") else shown.tables.cells
            policy = step.tables.policy if remark.role == "improve" else shown.tables.policy
            add(
                outcome(deal),
                state=step.state,
                remark=remark,
                snapshot=Snapshot(shown.episodes, Tables(cells, policy)),
            )
        frames[-1] = replace(frames[-1], snapshot=deal.after)
    return frames[1:]


def _a(card: int) -> str:
    return {1: "an ace", 8: "an 8", 10: "a ten"}.get(card, f"a {card}")
