"""``mcviz replay``"""

import json
from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.flags import RunFile
from mcviz.common.wording import plain
from mcviz.engine.agent import Timing
from mcviz.engine.showing import Act
from mcviz.runs.replay import Replay
from mcviz.teaching.narration import narrate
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
    is_backwards = shown.setup.method.timing is Timing.AFTER_EPISODE
    heading = "The update, from the last step back:" if is_backwards else "The update after each step:"
    remarks = []
    for remark in narrate(shown):
        first, *rest = remark.text.splitlines()
        opens_step = remark.event.act in (Act.RETURN, Act.ONE_STEP_RETURN)
        remarks += [first if opens_step else f"  {first}", *(f"  {line}" for line in rest)]
    blocks = [
        [f"Episode {shown.episode:,}: {shown.setup.describe()}"],
        played.overview(),
        [*decisions, f"{played.outcome}. Reward {plain(played.reward)}."],
        [heading, *remarks],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)
