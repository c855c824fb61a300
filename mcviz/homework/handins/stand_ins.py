"""What takes the place of libraries that homework imports, but that have no part in its learning."""

import sys
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from types import ModuleType
from typing import Self

import gymnasium


def stand_in_for_old_gym() -> None:
    """Such files import gym, and ask it for a Blackjack-v0 that they may use for the number of actions."""
    if "gym" not in sys.modules and not find_spec("gym"):
        sys.modules |= {"gym": gymnasium, "gym.spaces": gymnasium.spaces}
    gymnasium.register("Blackjack-v0", gymnasium.spec("Blackjack-v1").entry_point)


def stand_in_for_progress_bars() -> None:
    """Nobody would see them, and a grade must not depend on whether tqdm and its widgets are installed."""
    tqdm = ModuleType("tqdm")
    vars(tqdm).update(dict.fromkeys(("tqdm", "tqdm_notebook"), _SilentBar))
    vars(tqdm).update(dict.fromkeys(("trange", "tnrange"), _silent_range))
    sys.modules["tqdm"] = tqdm
    for part in ("auto", "autonotebook", "notebook", "rich", "std"):
        sys.modules[f"tqdm.{part}"] = vars(tqdm)[part] = tqdm


class _SilentBar:
    n = 0

    def __init__(self, iterable: Iterable[object] = (), *looks: object, **more_looks: object) -> None:
        self._iterable = iterable

    def __iter__(self) -> Iterator[object]:
        return iter(self._iterable)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        pass

    @staticmethod
    def write(*text: object, **looks: object) -> None:
        pass

    def __getattr__(self, name: str) -> Callable[..., None]:
        """Such as update, or set_description."""
        return self.write


def _silent_range(*limits: int, **looks: object) -> _SilentBar:
    return _SilentBar(range(*limits))
