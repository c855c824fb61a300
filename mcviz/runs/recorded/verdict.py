"""The result of verifying someone's code, for people and for programs."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from mcviz.common.display import Displayed

UNEXPLAINED = "unexplained"
_WIDTH = 100


class Fault(NamedTuple):
    code: str
    cause: str


class FirstWrong(TypedDict):
    episode: int
    """From 1."""
    state: tuple[int, int, int]
    action: int | None
    """None for V."""
    expected: float
    got: float | None
    """None where the table holds no finite number."""


@dataclass(frozen=True)
class Exhibit:
    """Something to look at: a hand and its sums, or a line of their code."""

    title: str
    lines: list[str]


@dataclass(frozen=True, repr=False)
class Verdict(Displayed):
    passed: bool | None
    """None where it cannot tell."""
    summary: str
    findings: list[str] = field(default_factory=list)
    first_wrong: FirstWrong | None = None
    exhibits: list[Exhibit] = field(default_factory=list)
    cause: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def word(self) -> str:
        return {True: "Passed", False: "Failed", None: "Cannot tell"}[self.passed]

    def __bool__(self) -> bool:
        """So that ``assert mcviz.verify(...)`` needs a pass."""
        return self.passed is True

    def as_json(self) -> dict[str, object]:
        return {
            "passed": self.passed,
            "findings": self.findings,
            "first_wrong": self.first_wrong,
            "notes": self.notes,
            "summary": self.summary,
            "cause": self.cause or None,
        }

    def __str__(self) -> str:
        blocks = [_wrapped(f"{self.word}. {self.summary}", "", "")]
        for exhibit in self.exhibits:
            blocks.append(
                "\n".join([exhibit.title, *(_wrapped(line, "  ", "    ") for line in exhibit.lines)])
            )
        if self.cause:
            blocks.append(f"Likely cause\n{_wrapped(self.cause, '  ', '  ')}")
        if self.notes:
            blocks.append("\n".join(["Notes", *(_wrapped(note, "  - ", "    ") for note in self.notes)]))
        return "\n\n".join(blocks)

    def __repr__(self) -> str:
        return _wrapped(f"<{self.word}. {self.summary} {self.cause}".rstrip() + ">", "", " ")


def failure(fault: Fault, summary: str, exhibits: Sequence[Exhibit] = ()) -> Verdict:
    return Verdict(False, summary, [fault.code], exhibits=list(exhibits), cause=fault.cause)


def _wrapped(text: str, first: str, rest: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=rest, break_long_words=False)
