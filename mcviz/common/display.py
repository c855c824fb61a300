"""Results that a notebook shows as pictures and tables."""

from importlib import import_module


class Displayed:
    def _repr_html_(self) -> str:
        # Found by name, since the pages are built far above the results that they show.
        html: str = import_module("mcviz.notebook.pages").page_of(self)
        return html
