"""What people call things: the labels along an axis, the entries in cells, and the names of columns."""

import re
from functools import lru_cache
from math import nan

from mcviz.common.errors import InputError

Label = int | str
"""A whole number, or one of ``A``, ``soft``, ``hard``, ``hit`` and ``stick``."""

_LABELS: dict[str, Label] = {
    **dict.fromkeys(("a", "ace"), "A"),
    **dict.fromkeys(("t", "j", "q", "k", "ten", "jack", "queen", "king", "face"), 10),
    **{word: card for card, word in enumerate("two three four five six seven eight nine".split(), 2)},  # noqa: SIM905
    **dict.fromkeys(("true", "yes", "y", "wahr", "vrai", "verdadero"), "soft"),
    **dict.fromkeys(("false", "no", "n", "f", "falsch", "faux", "falso"), "hard"),
    "h": "hit",
    "s": "stick",
}
_HIT = {"hit", "hits", "draw", "twist"}
_STICK = {"stick", "stand", "stay", "hold", "sticks", "stop"}
_ACE = {"usable", "useable", "soft", "ace", "usableace"}
# This game has no doubling, surrender or splitting, so each code plays as its fallback, if it has one.
FALLBACKS = {
    **dict.fromkeys(("d", "dh", "db", "dd", "double", "doubledown"), "hit"),
    **dict.fromkeys(("r", "rh", "su", "sr", "sur", "surrender", "uh"), "hit"),
    **dict.fromkeys(("ds", "rs", "us"), "stick"),
}
_CODES = {"h": "hit", "s": "stick", "st": "stick", **FALLBACKS}
SPLITS = {"p", "sp", "split", "ph", "pd", "ps", "rp"}
_BLANKS = {"", "nan", "na", "none", "null", *SPLITS}
_NOT = {"no", "non", "not", "without", "false"}
_COLUMNS = (
    ("counts", {"n", "count", "counts", "visits", "visit"}),
    ("ace", {*_ACE, "type"}),
    ("dealer", {"dealer", "dealers", "upcard", "showing", "up", "dealercard"}),
    ("sum", {"player", "players", "sum", "total", "hand", "playersum"}),
    ("q", {"q", "qs", "qtable", "qvalue", "qvalues"}),
    ("v", {"v"}),
    ("value", {"value", "values", "val", "return", "estimate", "mean"}),
    ("chance", {"p", "prob", "probs", "probability", "probabilities", "chance"}),
    ("action", {"action", "actions", "policy", "pi", "move", "decision", "act", "strategy"}),
    ("state", {"state", "obs", "observation", "key"}),
    ("ace", {"hard"}),
)
_WRAPPERS = re.compile(r"(?:\b(?:np|numpy)\.)?\b[A-Za-z_]\w*\(|\b[A-Za-z_]+=|\b(?:np|numpy)\.")


@lru_cache(maxsize=4096)
def words_of(name: str) -> frozenset[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name[:200])
    return frozenset(re.findall(r"[a-z]+|\d", spaced.lower()))


def number_of(text: str) -> float:
    """NaN for anything else. A decimal comma, a typeset minus and a per cent sign are understood."""
    try:
        number = float(text.lstrip("'").replace(",", ".").replace("−", "-").removesuffix("%"))
    except ValueError:
        return nan
    return number / 100 if text.endswith("%") else number


def action_in(name: str) -> str | None:
    """The action in a name such as ``Q(hit)``."""
    hit, stick = (bool(words_of(name) & words) for words in (_HIT, _STICK))
    return None if hit == stick else "hit" if hit else "stick"


def softness_in(name: str) -> str | None:
    """``soft`` or ``hard``, from a name such as ``No usable ace``."""
    words = words_of(name)
    if words & {"hard", "unusable", "nonusable", "noace", "nousable"}:
        return None if "soft" in words else "hard"
    is_negated = words & _NOT or re.search(r"(?i)ace\W+0\b", name[:200])
    return ("hard" if is_negated else "soft") if words & _ACE else None


@lru_cache(maxsize=4096)
def label_of(text: str) -> Label | None:
    text = text.strip("()[]")  # What is left of a printed tuple that was split at its commas.
    number = number_of(text)
    if number.is_integer():
        return int(number)
    word = text.strip(" '\"_").lower()
    return _LABELS.get(word) or action_in(text) or softness_in(text)


@lru_cache(maxsize=4096)
def parts_of(text: str) -> tuple[str, ...]:
    """The items of a printed tuple or list, such as ``(np.int64(13), 2, True)`` or ``13_2_1``."""
    bare = _WRAPPERS.sub(" ", text[:200])
    return tuple(re.findall(r"[^\s,;|/:_()\[\]'\"]+", re.sub(r"(?<=\d)-(?=\w)", " ", bare)))


@lru_cache(maxsize=4096)
def key_of(text: str) -> tuple[Label, ...] | None:
    """The labels in a printed key; None if it is not one."""
    labels = [label_of(part) for part in parts_of(text)]
    if labels and None not in labels and not (len(labels) > 1 and re.fullmatch(r"\D*", text)):
        return tuple(label for label in labels if label is not None)
    whole = label_of(text)
    return None if whole is None else (whole,)


@lru_cache(maxsize=4096)
def entry_of(text: str) -> float | str:
    """What a cell holds: ``hit``, ``stick``, or a number, which is NaN if it is neither."""
    number = number_of(text)
    if number == number:
        return number
    label = label_of(text)
    if label in ("hit", "stick"):
        return str(label)
    return _CODES.get(code_of(text)) or {"true": 1.0, "false": 0.0}.get(text.lower(), nan)


@lru_cache(maxsize=4096)
def code_of(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def checked_entry(text: str, key: tuple[Label, ...]) -> float | str:
    """Like ``entry_of``, but text that is neither an entry nor a usual mark for a blank is refused."""
    entry = entry_of(text)
    if entry != entry and code_of(text) not in _BLANKS:
        where = ", ".join(map(str, key))
        raise InputError(
            f"it has '{text[:40]}' for ({where}), where a number, hit or stick was expected, "
            "or one of a chart's usual codes: H, S, D, Ds, R or P"
        )
    return entry


def meaning_of(name: str) -> str | None:
    """What a column or a member of an archive holds, going by its name."""
    words = words_of(name)
    if {"state", "value"} <= words and "action" not in words:
        return "v"
    if "action" in words and words & {"0", "1"}:
        return "value"
    return next((meaning for meaning, known in _COLUMNS if words & known), None)
