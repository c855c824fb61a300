"""``mcviz train`` and ``mcviz resume``"""

import sys
from typing import Annotated

import typer

from mcviz import api
from mcviz.cli.options import Csv, Gamma, Rules, RunFile, Seed
from mcviz.cli.output import progress_bar, report, require_outputs
from mcviz.cli.summaries import run_summary
from mcviz.core.counts import parse_count
from mcviz.core.errors import InputError
from mcviz.core.history import History
from mcviz.core.methods import METHODS
from mcviz.core.run import Run
from mcviz.core.runfile import SUFFIX
from mcviz.core.table_csv import table_csv

Out = Annotated[str | None, typer.Option(metavar="RUN", help="Save the run as *.mcviz, also on Ctrl-C.")]


def _option(metavar: str, help_text: str) -> object:
    return typer.Option(metavar=metavar, help=help_text)


def train(
    method: Annotated[str, typer.Argument(metavar="METHOD", help=", ".join(METHODS))],
    episodes: Annotated[str, _option("N", "Such as 500k, 10M, 1B or 1e6.")] = str(api.DEFAULT_EPISODES),
    seed: Seed = 0,
    gamma: Gamma = 1.0,
    rules: Rules = "sab",
    source: Annotated[str, _option("S", "builtin or gymnasium.")] = "builtin",
    policy: Annotated[
        str | None, _option("P", "To evaluate: stick-20 (default), stick-N, optimal, random or a table file.")
    ] = None,
    behaviour: Annotated[
        str | None, _option("B", "Off-policy: random (default), epsilon-greedy or a policy.")
    ] = None,
    epsilon: Annotated[float | None, _option("E", "The share of random actions; 0.1 by default.")] = None,
    decay: Annotated[
        str | None, _option("K", "Use epsilon * (1 + k/K)^(-1/4) in episode k; try 100k.")
    ] = None,
    alpha: Annotated[float | None, _option("A", "A constant step size in place of averaging.")] = None,
    visit: Annotated[str | None, _option("V", "Prediction: first (default) or every.")] = None,
    sampling: Annotated[
        str | None, _option("S", "Off-policy prediction: weighted (default) or ordinary.")
    ] = None,
    starts: Annotated[
        str | None,
        _option(
            "S",
            "Exploring starts: uniform (default) or dealt. Prediction: dealt or a state, as 13,2,1.",
        ),
    ] = None,
    out: Out = None,
    csv: Csv = None,
) -> None:
    """Train a method, and summarise it against the exact answer."""
    setup = api.setup_from(
        method, seed=seed, gamma=gamma, rules=rules, source=source, policy=policy, behaviour=behaviour,
        epsilon=epsilon, decay=decay, alpha=alpha, visit=visit, sampling=sampling, starts=starts,
    )  # fmt: skip
    total = parse_count(episodes)
    require_outputs(out, csv, spare=tuple(name for name in (policy, behaviour) if name))
    _train_and_report(Run(History.begin(setup)), total, out, csv)


def resume(
    file: RunFile,
    episodes: Annotated[str, _option("TOTAL", "The count to reach, with those already saved.")],
    out: Out = None,
    csv: Csv = None,
) -> None:
    """Continue a saved run. The result is the same as if it had never stopped."""
    if out is None and csv is None:
        raise InputError("The result would be lost. Give --out (which may be RUN itself), --csv, or both.")
    total, run = parse_count(episodes), api.load(file)
    if total < run.episodes:
        raise InputError(
            f"{file} already has {run.episodes:,} episodes. --episodes is the total, not {total:,} more."
        )
    require_outputs(out, csv)
    require_outputs(csv, spare=(file,))
    _train_and_report(run, total, out, csv)


def _train_and_report(run: Run, total: int, out: str | None, csv: str | None) -> None:
    if out is not None and not out.lower().endswith(SUFFIX):
        raise InputError(
            f"--out names a run file, which ends in {SUFFIX}; not '{out}'. For a table, use --csv."
        )
    with progress_bar(run.setup.kind.title, total, run.episodes) as progress:
        try:
            run.advance(total - run.episodes, progress)
        except KeyboardInterrupt:
            if out:
                run.save(out)
            saved = f" Saved; continue with: mcviz resume {out} --episodes {total} --out {out}" if out else ""
            print(f"Interrupted after {run.episodes:,} episodes.{saved}", file=sys.stderr)
            raise
        if out:
            run.save(out)
    report(run_summary(run) + f"\n\nSaved as {out}." * bool(out), csv, lambda: table_csv(run.estimates))
