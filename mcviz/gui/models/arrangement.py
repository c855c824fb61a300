"""Which page and which panels are on show."""

from dataclasses import dataclass
from enum import StrEnum

from mcviz.gui.models.aspects import Announce, Aspect
from mcviz.teaching.subject import PanelName


class Page(StrEnum):
    LEARN = "learn"
    FIGURES = "figures"
    COMPARE = "compare"


@dataclass
class Arrangement:
    _announce: Announce
    page: Page = Page.LEARN
    only: tuple[PanelName, ...] = ()
    """The panels to show alone; none for the whole layout."""
    presenting: bool = False

    def show_page(self, page: Page, only: tuple[PanelName, ...] = ()) -> None:
        self.page, self.only = page, only
        self._announce(Aspect.LAYOUT | Aspect.STATUS)

    def toggle_presenting(self) -> None:
        self.presenting = not self.presenting
        self._announce(Aspect.LAYOUT | Aspect.VIEW)
