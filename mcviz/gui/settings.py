"""What the window remembers between launches."""

from contextlib import suppress

import msgspec

from mcviz.common.errors import InputError
from mcviz.common.files import write_whole
from mcviz.runs.storage.shelf import home


class Settings(msgspec.Struct):
    theme: str = ""
    """A ``Shade``; anything else follows the system."""
    geometry: bytes = b""
    splitters: dict[str, bytes] = {}
    recent: list[str] = []


def load_settings() -> Settings:
    """Damaged settings are not worth a message: the defaults serve."""
    try:
        return msgspec.json.decode((home() / "settings.json").read_bytes(), type=Settings)
    except (OSError, ValueError, RecursionError):
        return Settings()


def save_settings(settings: Settings) -> None:
    with suppress(OSError, InputError):
        home().mkdir(parents=True, exist_ok=True)
        write_whole(home() / "settings.json", msgspec.json.encode(settings))
