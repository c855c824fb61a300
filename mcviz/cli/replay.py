"""``mcviz replay``"""

import json
import textwrap
from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.options import RunFile
from mcviz.core.blackjack import hand_of
from mcviz.core.narration import narrate
from mcviz.core.replay import Replay
from mcviz.core.states import STATES, card_name
from mcviz.core.wording import outcome, plain, q_values, why


def replay(
    file: RunFile,
    episode: Annotated[str, typer.Option(metavar="K", help="Which one, counting from 1.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of text.")] = False,
) -> None:
    """Print one hand of a saved run, and the update that it caused."""
    hand = api.load(file).replay(episode)
    print(json.dumps(hand.as_json()) if as_json else _as_text(hand))


def _as_text(hand: Replay) -> str:
    lines = [f"Episode {hand.episode:,}: {hand.setup.describe()}", ""]
    for name, cards in (("Player", hand.player_cards), ("Dealer", hand.dealer_cards)):
        lines.append(f"{name}  {' '.join(map(card_name, cards))}  ({hand_of(cards)})")
    lines.append("")
    for t, decision in enumerate(hand.decisions):
        lines.append(f"t = {t}  {STATES[decision.state]!s:<13} {why(decision)}.  {q_values(decision)}")
    lines += [f"{outcome(hand)}. Reward {plain(hand.reward)}.", "", "The update, from the last step back:"]
    for remark in narrate(hand):
        lines.append(textwrap.indent(remark.text, "" if remark.role == "return" else "  "))
    return "\n".join(lines)
