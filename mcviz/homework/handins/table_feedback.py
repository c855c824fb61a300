"""A student's graded tables as one page."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

import numpy as np

from mcviz.homework.handins.feedback import filled_page
from mcviz.homework.report import Report
from mcviz.tasks.blackjack.states import INDEX, card_name, states_by_card

_FOOTER = "mcviz held what you handed in against the exact solution of Blackjack. It ran none of your code."
_LEGEND = (
    "<p class='legend'><span class='hit'>H</span> hit <span class='stick'>S</span> stick "
    "<span class='hit wrong'>H</span> not optimal <span class='blank'>?</span> a tie, or no entry</p>"
)


class PagePart(NamedTuple):
    """One table's part of a page."""

    name: str
    tone: str
    word: str
    summary: str
    html: str


def part_of(name: str, report: Report) -> PagePart:
    parts = [
        f"<h2>{escape(each.title)}</h2>\n<p class='cause'>{escape(each.evidence)}</p>"
        for each in report.findings
    ]
    if report.wrong_cells is not None:
        maps = _policy_map(report, "Hard hands", 0, 4) + _policy_map(report, "Soft hands", 1, 12)
        parts.append(f"<h2>Your policy</h2>\n<div class='maps'>{maps}</div>\n{_LEGEND}")
    if report.wrong_cells:
        parts.append(
            f"<h2>The costliest cells</h2>\n{_table(report.costliest, ('State', 'Plays', 'Cost per hand'))}"
        )
    parts.append(f"<h2>Details</h2>\n{_table(report.facts.items())}")
    tone, word = ("failed", "Probably a bug") if report.bug else ("cannot", "In doubt")
    if not (report.bug or report.is_in_doubt):
        tone, word = "ink", "No known bug"
    return PagePart(name, tone, word, report.verdict, "\n".join(parts))


def unread_part(name: str, cause: str) -> PagePart:
    advice = "mcviz.save(Q, &quot;q.csv&quot;) writes a table in a form that can always be read."
    return PagePart(name, "cannot", "Not read", cause, f"<h2>What to do</h2>\n<p class='cause'>{advice}</p>")


def table_page(assignment: str, parts: Sequence[PagePart]) -> str:
    """The gravest comes first."""
    first, *others = sorted(parts, key=lambda part: (part.tone != "failed", part.word == "Not read"))
    further = [
        f"<hr><header><b>{escape(each.name)}</b></header>\n"
        f"<h1 style='color:var(--{each.tone})'>{each.word}</h1>\n"
        f"<p class='summary'>{escape(each.summary)}</p>\n{each.html}"
        for each in others
    ]
    return filled_page(
        first.name, assignment, first.tone, first.word, first.summary, [first.html, *further], _FOOTER
    )


def _policy_map(report: Report, title: str, usable_ace: int, lowest: int) -> str:
    wrong, greedy = {INDEX[cell.state] for cell in report.wrong_cells or []}, report.table.greedy.tolist()

    def cell(state: int) -> str:
        look, letter = {0: ("stick", "S"), 1: ("hit", "H")}.get(greedy[state], ("blank", "?"))
        return f"<td class='{look}{' wrong' * (state in wrong)}'>{letter}"

    states = np.flipud(states_by_card(usable_ace, lowest)).tolist()
    rows = [f"<tr><th>{21 - row}{''.join(map(cell, cards))}" for row, cards in enumerate(states)]
    cards = "".join(f"<th>{card_name(card)}" for card in range(1, 11))
    caption = f"<caption>{title}: your sum, by the dealer's card</caption>"
    return f"<table class='map'>{caption}<tr><th>{cards}\n{chr(10).join(rows)}</table>"


def _table(rows: Iterable[Sequence[str]], header: Sequence[str] = ()) -> str:
    lines = ["".join(f"<th>{name}" for name in header)] if header else []
    lines += ["".join(f"<td>{escape(text)}" for text in row) for row in rows]
    return f"<table class='list'>{''.join(f'<tr>{line}' for line in lines)}</table>"
