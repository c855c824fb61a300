"""How plots are being looked at."""

from dataclasses import dataclass
from typing import NamedTuple

from mcviz.render.theme import THEMES, Shade, Theme


class Camera(NamedTuple):
    """Degrees round and above the surfaces."""

    azimuth: float = -32.0
    elevation: float = 27.0
    zoom: float = 1.0

    def turned(self, around: float, up: float) -> "Camera":
        return self._replace(azimuth=self.azimuth + around, elevation=min(max(self.elevation + up, 5), 89))

    def zoomed(self, factor: float) -> "Camera":
        return self._replace(zoom=min(max(self.zoom * factor, 0.6), 3))


@dataclass(frozen=True)
class Look:
    theme: Theme
    camera: Camera = Camera()  # noqa: RUF009 (a tuple)
    selected: int | None = None
    hovered: int | None = None
    lit: int | None = None
    lit_action: int | None = None
    """The state that the replay is at, and the action under discussion."""

    def unmarked(self, keep_pointer: bool = False) -> "Look":
        return Look(self.theme, self.camera, hovered=self.hovered if keep_pointer else None)


def plain_look(dark: bool) -> Look:
    return Look(THEMES[Shade.DARK if dark else Shade.LIGHT])
