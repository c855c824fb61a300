"""HTML for a notebook. It takes the page's own colours, and every text in it stays text."""

from base64 import b64encode
from collections.abc import Collection, Iterable, Sequence
from html import escape

from mcviz.common.errors import InputError
from mcviz.common.files import printable
from mcviz.common.plots import Figure
from mcviz.notebook.picture import WIDEST, Illustration

GOOD, BAD, NEUTRAL = "#0f9d6c", "#e0315f", "#c98a1b"
"""These can be read on a light page and on a dark one."""
_MOST_ROWS = 60
_CELL = "text-align:left;padding:3px 14px 3px 6px;vertical-align:top;white-space:pre-wrap"


def page(title: str, *parts: str) -> str:
    # Without these classes, MathJax would typeset whatever stands between two dollar signs.
    whole = f'class="tex2jax_ignore mathjax_ignore" style="max-width:{WIDEST}px;line-height:1.45"'
    top = f'<div style="font-size:1.15em;font-weight:bold;margin:4px 0">{_text(title)}</div>' if title else ""
    return f"<div {whole}>{top}{''.join(parts)}</div>"


def heading(text: str) -> str:
    return f'<div style="font-weight:bold;margin:12px 0 2px">{_text(text)}</div>'


def prose(text: str) -> str:
    return f'<div style="margin:4px 0">{_text(text)}</div>' if text else ""


def callout(lead: str, text: str, colour: str) -> str:
    style = f"margin:6px 0;padding:6px 12px;border-left:4px solid {colour};background:{colour}1c"
    return f'<div style="{style}"><b style="color:{colour}">{_text(lead)}</b> {_text(text)}</div>'


def lines(texts: Iterable[str]) -> str:
    """With their indents kept."""
    style = "margin:2px 0;padding:6px 12px;background:#8882;font-family:monospace;white-space:pre-wrap"
    shown = list(texts)
    more = [f"… and {len(shown) - _MOST_ROWS:,} more lines"] if len(shown) > _MOST_ROWS else []
    return f'<div style="{style}">{"<br>".join(map(_text, [*shown[:_MOST_ROWS], *more]))}</div>'


def table(header: Sequence[str], rows: Sequence[Sequence[str]], wrong_rows: Collection[int] = ()) -> str:
    def cells(tag: str, texts: Sequence[str]) -> str:
        styles = [f"{_CELL};white-space:nowrap", *[_CELL] * (len(texts) - 1)]
        return "".join(
            f'<{tag} style="{each}">{_text(text)}</{tag}>' for each, text in zip(styles, texts, strict=True)
        )

    top = f"<thead><tr>{cells('th', header)}</tr></thead>" if header else ""
    marks = dict.fromkeys(wrong_rows, f' style="background:{BAD}2a;font-weight:bold"')
    body = "".join(
        f"<tr{marks.get(n, '')}>{cells('td', row)}</tr>" for n, row in enumerate(rows[:_MOST_ROWS])
    )
    more = prose(f"… and {len(rows) - _MOST_ROWS:,} more rows") if len(rows) > _MOST_ROWS else ""
    style = "margin:4px 0;font-size:inherit;table-layout:auto"
    return f'<table style="{style}">{top}<tbody>{body}</tbody></table>{more}'


def image(figure: Figure, width: int = WIDEST) -> str:
    """Where Qt cannot be loaded, it says so, and the rest of the page still shows."""
    try:
        source = f"data:image/png;base64,{b64encode(Illustration(figure).png).decode()}"
    except InputError as error:
        return callout("No picture.", str(error), NEUTRAL)
    style = "max-width:100%;margin:6px 0;border-radius:6px"
    return f'<img src="{source}" width="{width}" alt="{_text(figure.caption)}" style="{style}">'


def _text(text: str) -> str:
    return escape(printable(text))
