"""The short text with which a user says how a table is laid out."""

import re

from mcviz.common.errors import InputError

LAYOUT_HELP = (
    "Any of: axes=sum,dealer,ace,action (in the table's order) sums=12..21 dealer=1..10 (2..11 has the ace "
    "last) soft=1 (the usable ace's number) hit=1 (hit's number) kind=q|v|policy"
)
_ROLE, _RANGE = "(sum|dealer|ace|action)", r"\d\d?\.\.\d\d?"
_SETTINGS = {
    "axes": f"{_ROLE}(,{_ROLE}){{1,3}}",
    "sums": _RANGE,
    "dealer": _RANGE,
    "soft": "[01]",
    "hit": "[01]",
    "kind": "q|v|policy",
}


def parse_layout(layout: object) -> dict[str, str]:
    settings = {}
    text = "" if layout is None else str(layout).lower()
    for setting in re.sub(r"\s*([=,])\s*", r"\1", text).replace(";", " ").split():
        name, _, value = setting.partition("=")
        if name not in _SETTINGS or not re.fullmatch(_SETTINGS[name], value):
            raise InputError(f"'{setting}' is not part of a layout. {LAYOUT_HELP}.")
        settings[name] = value
    return settings
