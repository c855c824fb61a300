"""What ``mcviz.plot`` gives."""

from dataclasses import dataclass
from functools import cached_property

from mcviz.common.errors import InputError
from mcviz.common.files import PathLike, as_path
from mcviz.common.plots import PICTURE_SUFFIXES, Figure
from mcviz.notebook.studio import drawn
from mcviz.runs.storage.outputs import write_output

WIDEST = 900
"""In a notebook's pixels."""


@dataclass(frozen=True, eq=False, repr=False)
class Illustration:
    figure: Figure
    dark: bool = False

    def __repr__(self) -> str:
        return f"<Illustration: {self.figure.caption}>"

    @cached_property
    def png(self) -> bytes:
        return drawn(self.figure, self.dark, ".png")

    def save(self, path: PathLike) -> None:
        """The name's ending picks the format: .png, .svg or .pdf."""
        suffix = as_path(path).suffix.lower()
        if suffix not in PICTURE_SUFFIXES:
            raise InputError(f"Cannot save {path}: the name must end in {', '.join(PICTURE_SUFFIXES)}.")
        write_output(path, self.png if suffix == ".png" else drawn(self.figure, self.dark, suffix))

    def _repr_png_(self) -> bytes:
        return self.png

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, bytes], dict[str, dict[str, int]]]:
        """It has twice the pixels, so as to be sharp on any screen."""
        return {"image/png": self.png}, {"image/png": {"width": min(self.figure.size[0], WIDEST)}}
