"""What ``print`` makes of a table. It is parsed, and never evaluated."""

import ast
import re
import warnings

from mcviz.common.errors import InputError
from mcviz.homework.formats.columns import Rows
from mcviz.homework.formats.grid import MOST_CELLS

_OPENING = re.compile(r"(?:[^\n{\[(]*\n){0,5}\s*(?:[\w -]{1,40}[=:]\s*)?(?=[\w.]{1,40}\(|[{\[])")
_WITHOUT_COMMA = re.compile(r"(?<=[\d.\]nfe])\s+(?=[-\d\[nTFi])")
_NOT_CSV = re.compile(r"[:=]|->|[)\]] +[^\s,;|]")
_NAMED_VALUE = re.compile(
    r"(?i)(?:\b(?!true|false)([a-z][a-z _()-]{0,30})['\"]?\s{0,9}[:=]\s{0,9}['\"]?)?(?<![\w.])"
    r"(-?\d+(?:\.\d*)?(?:e[-+]?\d+)?|-?inf|nan|true|false|soft|hard|hit|stick|stand|stay|(?-i:[AHS]))(?!\w)"
)


def printed_object(text: str) -> object:
    """The dict or array that the text shows, perhaps below a title; None if it shows no single one."""
    opening = _OPENING.match(text)
    if not opening or len(re.findall(r"\W+", text)) > 5 * MOST_CELLS:
        return None
    shown = text[opening.end() : max(map(text.rfind, ")]}")) + 1]
    if re.search(r"\s\.\.\.[\s,]", shown):
        raise InputError("it was printed with '...' in place of most values. Save it with mcviz.save")
    # The first argument of a defaultdict is no Python, and nor are the spaces in an array.
    shown = _WITHOUT_COMMA.sub(", ", re.sub(r"(?<=\()<[^\n{]{1,200}>,", "", shown))
    try:
        with warnings.catch_warnings(action="ignore"):
            return _value(ast.parse(shown, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def printed_rows(text: str) -> Rows | None:
    """From lines such as ``(13, 2, True): [0.1 0.2]``, with any names as a header; None for other text."""
    if not any(mark in text for mark in ":=>)]"):
        return None
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    printed = [(number, line) for number, line in lines[:MOST_CELLS] if _NOT_CSV.search(line)]
    if 2 * len(printed) <= len(lines) or re.search(r'",\S|,"|;', printed[len(printed) // 2][1]):
        return None
    # In {0: x, 1: y} the keys say no more than the order does.
    found = [
        (number, _NAMED_VALUE.findall(re.sub(r"\{0:(.{1,40}), 1:", r"\1,", line[:400])))
        for number, line in printed
    ]
    header = [name for name, _ in found[len(found) // 2][1]]
    alike = [(number, items) for number, items in found if [name for name, _ in items] == header]
    return [(0, header), *((number, [value for _, value in items]) for number, items in alike)]


def _value(node: ast.expr | None) -> object:
    match node:
        case ast.Dict(keys, values):
            return {str(_value(key)): _value(value) for key, value in zip(keys, values, strict=True)}
        case ast.List(items):
            return list(map(_value, items))
        case ast.Tuple(items):
            return tuple(map(_value, items))
        case ast.Call(_, [only]):  # array([...]), np.float64(0.5) or defaultdict({...})
            return _value(only)
        case ast.Call(_, arguments, keywords):  # A named tuple.
            return tuple(map(_value, [*arguments, *(keyword.value for keyword in keywords)]))
        case ast.Constant(value):
            return value
    return ast.unparse(node) if node else None  # Such as -0.5, nan or np.True_
