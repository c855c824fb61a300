"""How a model says that it has changed."""

from collections.abc import Callable
from enum import Flag, auto


class Aspect(Flag):
    """What has changed."""

    TABLES = auto()
    EPISODE = auto()
    MOTION = auto()
    SELECTION = auto()
    POINTER = auto()
    VIEW = auto()
    STATUS = auto()
    LAYOUT = auto()
    STUDY = auto()
    NOTICE = auto()


Announce = Callable[[Aspect], None]
