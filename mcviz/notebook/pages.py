"""Each kind of result as a page for a notebook."""

from dataclasses import replace

from mcviz.common.plots import Figure
from mcviz.common.wording import paid
from mcviz.homework.graded_table import GradedTable
from mcviz.homework.report import Report
from mcviz.notebook.drawable import as_result, moment_of, solution_board, with_standard
from mcviz.notebook.markup import BAD, GOOD, NEUTRAL, callout, heading, image, lines, page, prose, table
from mcviz.runs.comparison import Comparison
from mcviz.runs.recorded.verdict import Verdict
from mcviz.runs.replay import Grade, Replay
from mcviz.runs.run import Run
from mcviz.runs.solved import TitledSolution
from mcviz.tasks.views import View
from mcviz.teaching.figures.compared import caution, describe, race_figure, summary_table
from mcviz.teaching.figures.reel import Reel, frame_plot
from mcviz.teaching.figures.tableau import overview_figure, run_overview
from mcviz.teaching.narration import update_heading, update_lines
from mcviz.teaching.reckoning import reckoning_of
from mcviz.teaching.storyboard import known_then, storyboard, why
from mcviz.teaching.summaries import run_facts, solution_facts


def page_of(result: object) -> str:
    match result:
        case Verdict():
            return page("", *_verdict_parts(result))
        case Replay():
            return _replay_page(result)
    match result := as_result(result, None, None, None):
        case Run():
            return _run_page(result)
        case Report():
            return _report_page(result)
        case TitledSolution():
            picture = overview_figure(
                result.task, solution_board(result), View(), f"{result.describe()}: exact."
            )
            return page(result.describe(), table([], solution_facts(result)), image(picture))
        case Comparison():
            return _comparison_page(result)


def _run_page(run: Run) -> str:
    subject = moment_of(run)
    picture = replace(run_overview(subject, View()), caption=with_standard(subject, of_policy=True))
    verdict = [] if subject.judgement is None else _verdict_parts(subject.judgement)
    return page(run.setup.describe(), *verdict, table([], run_facts(run)), image(picture))


def _verdict_parts(verdict: Verdict) -> list[str]:
    parts = [
        callout(f"{verdict.word}.", verdict.summary, {True: GOOD, False: BAD, None: NEUTRAL}[verdict.passed])
    ]
    for exhibit in verdict.exhibits:
        parts += [heading(exhibit.title), lines(exhibit.lines)]
    if verdict.cause:
        parts += [heading("Likely cause"), prose(verdict.cause)]
    if verdict.notes:
        parts += [heading("Notes"), *map(prose, verdict.notes)]
    return parts


def _report_page(report: Report) -> str:
    subject = GradedTable(report)
    parts = [
        callout("", report.verdict, BAD if report.bug else NEUTRAL),
        table([], list(report.facts.items())),
    ]
    for finding in report.findings:
        parts += [heading(finding.title), prose(finding.evidence)]
    caption = with_standard(subject, of_policy=True) if subject.controls else subject.caption
    parts.append(image(overview_figure(subject.task, subject.board, View(), caption)))
    if report.wrong_cells:
        parts += [
            heading("The costliest cells"),
            table(["State", "Plays", "Cost per hand"], report.costliest),
        ]
    return page(subject.name, *parts)


def _comparison_page(comparison: Comparison) -> str:
    figure, summary = race_figure(comparison), summary_table(comparison)
    rows = [(f"{number}. {name}", *rest) for number, (name, *rest) in enumerate(summary.rows, 1)]
    # The picture's own table is its legend, and needs only the names.
    legend = replace(summary, header=summary.header[:1], rows=[row[:1] for row in summary.rows])
    picture = replace(figure, rows=[figure.rows[0], [legend]], size=(1000, 520))
    return page(describe(comparison), table(summary.header, rows), prose(caution(comparison)), image(picture))


def _replay_page(replay: Replay) -> str:
    played, frames = replay.played, storyboard(replay)
    ending = Figure([[frame_plot(Reel(replay, frames, len(frames) - 1))]], size=(560, 370))
    decisions = [
        (
            str(t),
            str(replay.task.states[each.state]),
            why(replay, each),
            known_then(replay, each),
            paid(step.reward),
        )
        for t, (each, step) in enumerate(zip(replay.decisions, played.steps, strict=True))
    ]
    parts = [image(ending, 480), table(["t", "State", "Action", "Known then", "Reward"], decisions)]
    if replay.events:
        parts += [heading(update_heading(replay)), lines(update_lines(replay))]
    if replay.actual:
        own = reckoning_of(replay)
        colour = {Grade.RIGHT: GOOD, Grade.WRONG: BAD}.get(own.grade, NEUTRAL)
        parts += [callout("", own.text, colour), table(own.header, own.rows, own.wrong_rows)]
    return page(f"Episode {replay.episode:,}. {replay.setup.describe()}", *parts)
