"""A verdict as a row of grades, and as a page for the student."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from itertools import count
from string import Template

from mcviz.common.files import csv_text, one_cell
from mcviz.common.resources import RESOURCES
from mcviz.runs.recorded.verdict import Verdict
from mcviz.runs.storage.outputs import VERDICT_COLUMNS
from mcviz.tasks.blackjack.states import ACTION_NAMES

_LONGEST_NAME = 150
"""In bytes."""
_FOOTER = (
    "mcviz ran your function on Gymnasium's Blackjack, and held its table against what the method makes of "
    "the same hands."
)


def grades_csv(verdicts: Iterable[tuple[str, Verdict]]) -> str:
    return csv_text(VERDICT_COLUMNS, [_row(name, verdict) for name, verdict in verdicts])


def page_names(names: Iterable[str]) -> Iterator[str]:
    """A file name for each, that no other has in any letter case."""
    taken: set[str] = set()
    for name in names:
        stem = re.sub(r"[^\w.-]+", "_", name).strip("._-").encode()[:_LONGEST_NAME].decode(errors="ignore")
        options = (f"{stem}-{n}.html" if n > 1 else f"{stem}.html" for n in count(1))
        page = next(each for each in options if each.casefold() not in taken)
        taken.add(page.casefold())
        yield page


def feedback_page(name: str, assignment: str, verdict: Verdict) -> str:
    """It needs no other file, and whatever came from the student is shown as text."""
    sections = [
        f"<h2>{escape(exhibit.title)}</h2>\n<div class='exhibit'>{''.join(map(_line, exhibit.lines))}</div>"
        for exhibit in verdict.exhibits
    ]
    if verdict.cause:
        sections.append(f"<h2>Likely cause</h2>\n<p class='cause'>{escape(verdict.cause)}</p>")
    if verdict.notes:
        sections.append(
            f"<h2>Notes</h2>\n<ul>{''.join(f'<li>{escape(note)}</li>' for note in verdict.notes)}</ul>"
        )
    tone = verdict.word.split()[0].lower()
    return filled_page(name, assignment, tone, verdict.word, verdict.summary, sections, _FOOTER)


def filled_page(
    name: str, assignment: str, tone: str, word: str, summary: str, sections: list[str], footer: str
) -> str:
    """Only the sections are HTML."""
    texts = {"name": name, "assignment": assignment, "word": word, "summary": summary, "footer": footer}
    return _template().substitute(
        {part: escape(text) for part, text in texts.items()}, tone=tone, sections="\n".join(sections)
    )


@cache
def _template() -> Template:
    return Template((RESOURCES / "feedback.html").read_text(encoding="utf-8"))


def _line(text: str) -> str:
    return f"<p class='{'inner' if text.startswith(' ') else 'outer'}'>{escape(text.strip())}</p>"


def _row(name: str, verdict: Verdict) -> list[object]:
    wrong = verdict.first_wrong
    update: list[object] = [None] * 5
    if wrong:
        action = None if wrong["action"] is None else ACTION_NAMES[wrong["action"]]
        update = [wrong["episode"], str(wrong["state"]), action, wrong["expected"], wrong["got"]]
    passed = {True: "true", False: "false", None: None}[verdict.passed]
    texts = [verdict.summary, verdict.cause, " ".join(verdict.notes)]
    return [
        one_cell(name),
        passed,
        verdict.word.lower(),
        " ".join(verdict.findings),
        *update,
        *map(one_cell, texts),
    ]
