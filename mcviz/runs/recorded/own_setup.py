"""The set-up of someone's own loop, as far as it is known."""

from dataclasses import dataclass

from mcviz.runs.setup import Setup


@dataclass(frozen=True)
class OwnSetup(Setup):
    """Its options give the exact answer. Its seed dealt no cards, and only tells recordings apart."""

    assignment: str
    """The method with the options that it is held to, in words; empty if none was named."""
    has_q: bool

    is_recorded = True

    @property
    def learns_q(self) -> bool:
        return self.has_q

    @property
    def batch(self) -> int:
        return 2**13

    def describe(self, with_seed: bool = True) -> str:
        return f"Your loop: {self.assignment}" if self.assignment else "Your loop"


def as_own(setup: Setup, assignment: str, has_q: bool) -> OwnSetup:
    return OwnSetup(**vars(setup), assignment=assignment, has_q=has_q)
