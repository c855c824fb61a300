"""A table's report as rich text: in full, and in short pieces for a narrow panel."""

from html import escape

from mcviz.homework.diagnosis.findings import Finding
from mcviz.homework.report import Report
from mcviz.homework.submission import CHECKED_TASK
from mcviz.render.theme import Theme

FULL_REPORT = "full"
"""The link to it. Any other link is a state's number."""
_COSTLIEST = 3
_LISTED = 12


def brief_report(report: Report, theme: Theme) -> tuple[str, list[str], str]:
    """What opens it, what may follow as far as there is room, and what ends it."""
    colour = theme.alert if report.bug else theme.ink
    headline = _paragraph(f'<b style="color:{colour}">{escape(report.headline)}</b>')
    pieces = [
        _paragraph(escape(text)) for text in (*report.remarks, *(each.evidence for each in report.findings))
    ]
    if report.wrong_cells:
        pieces.append(_section("Costliest, per hand", _wrong_cells(report, theme, _COSTLIEST), theme.ink))
    pieces.append(_section("Read as", escape(report.layout), theme.ink))
    caution = "Only mcviz verify can show that the code is right. " if report.caution else ""
    ending = (
        f'<span style="color:{theme.muted}">{caution}</span>{_link(FULL_REPORT, "Full&nbsp;report…", theme)}'
    )
    return headline, pieces, f'<p style="margin:0">{ending}</p>'


def full_report(report: Report, theme: Theme) -> str:
    parts = [_paragraph(f"<b>{escape(report.verdict)}</b>")]
    parts += [
        _section(each.title, escape(each.evidence), _colour_of(each, theme)) for each in report.findings
    ]
    if cells := report.wrong_cells:
        more = f"<br>and {len(cells) - _LISTED} more" if len(cells) > _LISTED else ""
        parts.append(
            _section("Wrong cells, by cost per hand", _wrong_cells(report, theme, _LISTED) + more, theme.ink)
        )
    return "".join(
        [*parts, *(_section(name, escape(text), theme.ink) for name, text in report.facts.items())]
    )


def _colour_of(finding: Finding, theme: Theme) -> str:
    return theme.alert if finding.is_bug else theme.ink


def _wrong_cells(report: Report, theme: Theme, most: int) -> str:
    return "<br>".join(
        f"{_link(CHECKED_TASK.states.index(state), str(state), theme)}: {cost:.5f}"
        + (", a near-tie" if near_tie and most > _COSTLIEST else "")
        for state, cost, near_tie in (report.wrong_cells or [])[:most]
    )


def _link(target: object, text: str, theme: Theme) -> str:
    return f'<a href="#{target}" style="color:{theme.accent};text-decoration:none">{text}</a>'


def _section(title: str, body: str, colour: str) -> str:
    return _paragraph(f'<b style="color:{colour}">{escape(title)}</b><br>{body}')


def _paragraph(body: str) -> str:
    return f'<p style="margin:0 0 9px 0">{body}</p>'
