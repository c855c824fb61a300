"""Charts: hands down the side and the dealer's cards along the top, or the other way round."""

import re
from dataclasses import replace
from itertools import takewhile

from mcviz.common.errors import InputError
from mcviz.homework.formats.columns import Rows
from mcviz.homework.formats.grid import Grid, Key, Position, entries_grid
from mcviz.homework.formats.labels import (
    FALLBACKS,
    SPLITS,
    Label,
    checked_entry,
    code_of,
    entry_of,
    label_of,
    softness_in,
    words_of,
)

_CHART_HELP = (
    "A chart needs the dealer's cards along the top, a hand such as 16 or A7 at the start of each row, "
    "and the codes H and S in place of its own"
)
_NOT_PLAYED = {"pair", "pairs", "splits", "splitting"}
_WHETHER_TO_SPLIT = ("y", "n", "yn")
_NO_DECISION = {"bj", "blackjack", "natural", "bust"}
_CARD = r"(a|ace|10|[2-9tjqk])"


def chart_grid(rows: Rows) -> Grid | None:
    """None if the rows are not a chart."""
    if all(len(cells) < 10 for _, cells in rows):
        return None
    lacks_heading = sum(_holds_codes(cells) for _, cells in rows) >= 10
    if not any(_dealer_cards(cells) for _, cells in rows):
        rows = _stacked(rows) or _turned(rows)
    entries: list[tuple[Key, float | str]] = []
    pairs: list[tuple[Key, float | str]] = []
    blocks: list[int] = []
    cards: list[Label] = []
    named: set[Key] = set()
    section, start, block, has_split = None, 0, -1, False
    for line, cells in rows:
        if heading := _dealer_cards(cells):
            (start, cards), block = heading, block + 1
            section = _section(" ".join(cells[:start]), start) or section
        elif _is_title(cells) or not cards:
            section = _section(" ".join(cells), 1) or section
        else:
            # An unquoted "A,7" makes the row one cell longer.
            spill = int(
                cells[0].lower() == "a"
                or (len(cells) > start + len(cards) and cells[1].isdecimal() and bool(cells[-1]))
            )
            labels = cells[: start + spill]
            plays = ["" if code_of(cell) in _WHETHER_TO_SPLIT else cell for cell in cells[start + spill :]]
            hands, is_pair = _hands(labels, section)
            # Pairs are often named by one card, and come last, under no title.
            if not is_pair and any(code_of(cell) in SPLITS for cell in plays):
                hands, is_pair, has_split = [], True, True
            is_pair = is_pair or (has_split and not named.isdisjoint(hands))
            named.update(() if is_pair else hands)
            choices = sum(isinstance(entry_of(cell), str) for cell in plays)
            if hands and not is_pair and choices == len(plays) and abs(choices - len(cards)) == 1:
                raise InputError(f"line {line} has {choices} entries for {len(cards)} of the dealer's cards")
            if not (hands or is_pair) and choices > 4:  # Fewer are a legend.
                raise InputError(f"line {line} starts with '{' '.join(labels)[:40]}', which is not a hand")
            for hand in hands:
                keys = [(*hand, card) for card in cards]
                found = [(key, checked_entry(cell, key)) for key, cell in zip(keys, plays, strict=False)]
                (pairs if is_pair else entries).extend(found)
                blocks += [] if is_pair else [block] * len(found)
    if not entries:
        if lacks_heading:
            raise InputError(f"it looks like a strategy chart without a heading. {_CHART_HELP}")
        return None
    numbers = {play for _, play in entries if isinstance(play, float) and play == play}
    if all(number.is_integer() for number in numbers) and max(numbers, default=0) > 1:
        raise InputError(f"it is a chart in codes of its own. {_CHART_HELP}")
    roles = ["sum", "ace", "dealer", "action"][: len(entries[0][0])]
    if len(roles) == 4:
        entries = [((*key[:2], key[3], key[2]), play) for key, play in entries]
    elif set(blocks) == {0, 1} and all(key[1] == "hard" for key, _ in entries):
        # Two blocks without titles: which holds the soft hands is left to be worked out.
        entries = [
            ((key[0], Position(n), key[2]), play) for (key, play), n in zip(entries, blocks, strict=True)
        ]
    given = {key for key, _ in entries}
    grid = entries_grid(entries + [pair for pair in pairs if pair[0] not in given], "a chart", roles)
    if any(code_of(cell) in FALLBACKS for cell in {cell for _, cells in rows for cell in cells[1:]}):
        return replace(grid, form="a chart, where doubling and surrender play as hit (Ds and Rs as stick)")
    return grid


def _dealer_cards(cells: list[str]) -> tuple[int, list[Label]] | None:
    """If this row heads a chart: the column where its cards start, and the cards."""
    for start in range(min(4, len(cells) - 9)):
        labels = (label_of(re.sub(r"(?i)^(dealer|vs?|d(?=\d|a$))\W*_?", "", cell)) for cell in cells[start:])
        cards = [card for card in takewhile(lambda label: label in ("A", *range(1, 12)), labels) if card]
        is_each_once = len(cards) - cards.count(10) == 9
        if is_each_once and {1 if card in ("A", 11) else card for card in cards} == set(range(1, 11)):
            # With no corner cell, the rows below still begin with their hand.
            return None if any(map(str.isdecimal, cells[start + len(cards) :])) else (max(start, 1), cards)
    return None


def _holds_codes(cells: list[str]) -> bool:
    """A short code for each of the dealer's cards."""
    if not 10 <= len(cells) <= 15 or set(cells) <= {"0", "1"}:
        return False
    return sum(cell.isalnum() and len(cell) < 3 for cell in cells) >= 10


def _turned(rows: Rows) -> Rows:
    """The blocks that have the dealer's cards down the side, turned to have them along the top."""
    turned: Rows = []
    for place, (line, cells) in enumerate(rows[:60]):
        below = [row for _, row in rows[place + 1 : place + 11]]
        if len(cells) > 9 and _dealer_cards(["", *(row[0] for row in below)]):
            turned += [(line, list(column)) for column in zip(cells, *below, strict=False)]
        elif _is_title(cells):
            turned.append((line, cells))
    return turned


def _stacked(rows: Rows) -> Rows:
    """Blocks that stand side by side, put one below the other."""
    for _, heading in rows[:10]:
        for end in range(11, 15) if len(heading) > 21 else ():
            if _dealer_cards(heading[:end]) and label_of(heading[end]) not in ("A", 10):
                right = [(line, cells[end:]) for line, cells in rows if any(cells[end:])]
                return [(line, cells[:end]) for line, cells in rows if any(cells[:end])] + (
                    _stacked(right) or right
                )
    return []


def _is_title(cells: list[str]) -> bool:
    """One cell; or a title such as "No usable ace" that was split at its spaces or commas."""
    words = [cell for cell in cells if cell]
    names_a_hand = re.search(r"(?<!\d)\d\d?(?!\d)", " ".join(words[:2]))
    is_row = names_a_hand or len(words) > 10 or {"hit", "stick"} & set(map(entry_of, words))
    return len(words) == 1 or (not is_row and _section(" ".join(words), 1) is not None)


def _section(title: str, label_columns: int) -> str | None:
    if label_columns > 1:
        return None  # "Usable ace" heads a column here, and is no title.
    return "pairs" if words_of(title) & _NOT_PLAYED else softness_in(title)


def _hands(labels: list[str], section: str | None) -> tuple[list[Key], bool]:
    """The hands that a row is for, as (sum, softness and any action), and whether it is a row for a pair."""
    text = " ".join(labels).lower().strip(" *`")
    softness = section if section in ("soft", "hard") else "hard"
    if len(labels) > 1 and labels[0].lower() != "a":
        parts = [label_of(cell) for cell in labels]
        totals = [part for part in parts if isinstance(part, int) and part > 1]
        flags = [part in (1, "soft") for part in parts if part in (0, 1, "soft", "hard")]
        actions = [part for part in parts if part in ("hit", "stick")]
        if len(totals) == 1 and (flags or actions):
            return [(totals[0], ("hard", "soft")[flags[0]] if flags else softness, *actions[:1])], False
    two_cards = re.fullmatch(rf"{_CARD}\W*{_CARD}", text)
    if two_cards and (two_cards[1] == two_cards[2] or not two_cards[1].isdecimal() or two_cards[2] == "a"):
        values = [1 if (card := label_of(name)) == "A" else int(card or 0) for name in two_cards.groups()]
        hand = (sum(values) + 10, "soft") if 1 in values else (sum(values), "hard")
        return [hand], values[0] == values[1]
    if soft_range := re.fullmatch(r"a\W*(\d)\s*(?:(?:-|–|to)\s*a?\W*(\d\d?)|\+)", text):
        return [
            (11 + card, "soft") for card in range(int(soft_range[1]), int(soft_range[2] or 10) + 1)
        ], False
    if (
        "pairs" in (section, _section(text, 1))
        or re.match(r"p\W*(\d|[atjqk]\b)", text)
        or words_of(text) & _NO_DECISION
    ):
        return [], True
    numbers = [int(number) for number in re.findall(r"\d\d?", re.sub(r"[.,]0+$", "", text))]
    if not 1 <= len(numbers) <= 2:
        return [], False
    letter = re.search(r"(?<![a-z])[sh](?![a-z])", text)
    softness = softness_in(text) or ({"s": "soft", "h": "hard"}[letter[0]] if letter else softness)
    low = (
        4
        if re.search(r"<|≤|less|lower|under|below|-$", text)
        else min(numbers) + (">" in text and "=" not in text)
    )
    high = (
        21
        if re.search(r"\+|>|≥|more|higher|up|above", text)
        else max(numbers) - ("<" in text and "=" not in text)
    )
    return [(total, softness) for total in range(low, high + 1)], False
