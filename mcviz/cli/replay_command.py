"""``mcviz replay``"""

import json
from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.flags import RunFile
from mcviz.cli.printing import in_columns
from mcviz.common.wording import plain
from mcviz.runs.replay import Replay
from mcviz.teaching.narration import update_heading, update_lines
from mcviz.teaching.reckoning import reckoning_of
from mcviz.teaching.storyboard import known_then, why


def replay(
    file: RunFile,
    episode: Annotated[str, typer.Option(metavar="K", help="Which one, counting from 1.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of text.")] = False,
) -> None:
    """Print one episode of a saved run, and the update that it caused."""
    shown = api.load(file).replay(episode)
    print(json.dumps(shown.as_json()) if as_json else _as_text(shown))


def _as_text(shown: Replay) -> str:
    played = shown.played
    decisions = [
        f"t = {t}  {shown.task.states[each.state]!s:<13} {why(shown, each)}.  {known_then(shown, each)}"
        for t, each in enumerate(shown.decisions)
    ]
    blocks = [
        [f"Episode {shown.episode:,}: {shown.setup.describe()}"],
        played.overview(),
        [*decisions, f"{played.outcome}. Reward {plain(played.reward)}."],
        [update_heading(shown), *update_lines(shown)] if shown.events else [],
        _own_update(shown) if shown.actual else [],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _own_update(shown: Replay) -> list[str]:
    own = reckoning_of(shown)
    return [own.text, in_columns([own.header, *own.rows])]
