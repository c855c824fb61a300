"""``mcviz verify``"""

import ast
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mcviz import api
from mcviz.cli.class_output import harmless, mention, pages_in
from mcviz.cli.flags import Layout, with_options
from mcviz.cli.printing import is_standard_output, require_outputs, write_csv
from mcviz.common.errors import InputError
from mcviz.common.files import shell_line
from mcviz.homework.audit.assignment import USUAL_EPISODES
from mcviz.homework.handins.classroom import Classroom, HandIn
from mcviz.homework.handins.feedback import feedback_page, grades_csv
from mcviz.homework.handins.statements import names_in
from mcviz.methods import METHODS
from mcviz.runs.recorded.verdict import Verdict
from mcviz.runs.setup import OPTIONS
from mcviz.runs.storage.outputs import Kind, write_output

if TYPE_CHECKING:
    from mcviz.homework.handins.isolation import Order

_OWN_HELP = {
    "policy": "The policy to evaluate: stick-N, optimal, random or a table's file.  [usually: stick-20]",
    "gamma": "The discount that it must use.  [usually: inferred]",
    "alpha": "The step size that it must use: a number, or 1/N.  [usually: inferred]",
    "epsilon": "The constant ε that it must use.  [usually: any schedule]",
    "sampling": "The importance sampling that it must use: weighted or ordinary.  [usually: inferred]",
    "initial": "Accepted as for train. Any starting values pass.",
    "source": "Accepted as for train. The cards always come from Gymnasium.",
    "task": "Only blackjack can be verified.",
}


@with_options(*(name for name in OPTIONS if name not in _OWN_HELP), **_OWN_HELP)
def verify(
    method: Annotated[str, typer.Argument(metavar="METHOD", help=", ".join(METHODS))],
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="A .py file, a notebook, or a folder or zip of them."),
    ],
    function: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="The function f(env, episodes) to verify, or a lambda that calls it."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each file.")] = False,
    csv: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write the grades; - for standard output.")
    ] = None,
    feedback: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Write a page there for each file.")
    ] = None,
    episodes: Annotated[str, typer.Option(metavar="N", help="How many it is asked to play.")] = str(
        USUAL_EPISODES
    ),
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", min=1, max=3600, help="For each file.")
    ] = 60,
    memory_limit: Annotated[
        int, typer.Option(metavar="MB", min=256, max=2**20, help="For each file.")
    ] = 2048,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Files at a time.  [usually: all cores]")
    ] = None,
    layout: Layout = None,
    **options: str | None,
) -> None:
    """Run students' code, and find its first wrong update.

    This is the only command that runs code from a file, and it is no sandbox: the code can do whatever you
    can. Each file gets its own process, with limits on time and memory. For code that you do not trust, use a
    container or a spare account. The exit status is 0 only if all pass.

    \b
    mcviz verify on-policy homework.ipynb --function mc_control --epsilon 0.1
    mcviz verify sarsa class.zip --function sarsa --csv grades.csv --feedback pages
    """
    from mcviz.homework.handins.isolation import Order  # It loads Gymnasium.

    order = Order(
        _expression(function),
        api.assignment_from(method, episodes, layout=layout, **options),
        time_limit,
        memory_limit,
    )
    if as_json and is_standard_output(csv):
        raise InputError("--json and --csv - would share standard output. Give --csv a file.")
    with tempfile.TemporaryDirectory(prefix="mcviz-") as scratch:
        classroom = Classroom(names_in(order.function)[1], Path(scratch))
        handins = classroom.collect(paths)
        require_outputs((csv, Kind.VERDICTS), inputs=[*paths, *api.policy_files(options)])
        pages = [] if feedback is None else pages_in(feedback, (each.own_name for each in handins))
        mention("Not code, so not verified", classroom.passed_over)
        results: list[tuple[str, Verdict]] = []
        unprinted: OSError | None = None
        with closing(_verdicts(handins, order, workers)) as verdicts:
            for handin, verdict in zip(handins, verdicts, strict=True):
                results.append((handin.name, verdict))
                if pages:
                    page = feedback_page(handin.own_name, order.assignment.describe(), verdict)
                    write_output(pages[len(results) - 1], page.encode(errors="replace"))
                try:
                    if as_json:
                        print(json.dumps({"file": handin.name} | verdict.as_json()), flush=True)
                    elif not is_standard_output(csv):
                        print(_as_text(handin.name, verdict, is_alone=len(handins) == 1), flush=True)
                except OSError as error:
                    unprinted = error  # A reader such as head has gone, and the grades may still be wanted.
                    if csv is None and not pages:
                        raise
    if csv is not None:
        write_csv(csv, grades_csv(results))
    if unprinted:
        raise unprinted
    if len(results) > 1:
        words = Counter(verdict.word.lower() for _, verdict in results)
        print(
            f"{len(results)} in all: {', '.join(f'{n} {word}' for word, n in words.most_common())}.",
            file=sys.stderr,
        )
    if not all(verdict.passed for _, verdict in results):
        raise typer.Exit(1)


def _expression(function: str) -> str:
    try:
        node = ast.parse(function.strip(), mode="eval").body
    except (SyntaxError, ValueError):
        node = None
    if not isinstance(node, ast.Name | ast.Lambda):
        raise InputError(
            "--function takes a name such as mc_control, or a lambda such as "
            f"{shell_line('lambda env, n: Agent(env).train(n)')}; not '{function}'."
        )
    return ast.unparse(node)


def _verdicts(handins: list[HandIn], order: "Order", workers: int | None) -> Generator[Verdict, None, None]:
    from mcviz.homework.handins.isolation import verify_files

    with closing(
        verify_files([each.path for each in handins if not each.problem], order, workers)
    ) as verdicts:
        for handin in handins:
            yield Verdict(None, handin.problem) if handin.problem else next(verdicts)


def _as_text(name: str, verdict: Verdict, is_alone: bool) -> str:
    if is_alone:
        return harmless(str(verdict))
    why = (
        ""
        if verdict.passed
        else f"\n    {verdict.summary}" + (f"\n    {verdict.cause}" if verdict.cause else "")
    )
    return harmless(f"{name}: {verdict.word.lower()}{why}")
