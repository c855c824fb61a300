"""What the window has to say."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from mcviz.common.files import printable
from mcviz.gui.models.aspects import Announce, Aspect


class Notice(NamedTuple):
    text: str
    error: bool = False
    offer: tuple[str, Callable[[], object]] | None = None
    """A button's label, and what it does."""
    progress: float | None = None
    lasting: bool = False
    """Stays until it is dismissed or training starts."""


@dataclass
class Messages:
    _announce: Announce
    notice: Notice | None = None
    busy: Notice | None = None
    """The progress of slow work."""

    def tell(self, notice: Notice | None) -> None:
        self.notice = notice
        self._announce(Aspect.NOTICE)

    def complain(self, error: object) -> None:
        self.tell(Notice(printable(str(error)), error=True))

    def show_progress(self, notice: Notice | None) -> None:
        self.busy = notice
        self._announce(Aspect.NOTICE)
