"""What the window remembers between launches."""

from contextlib import suppress

import msgspec

from mcviz.core.errors import InputError
from mcviz.core.files import write_whole
from mcviz.core.shelf import home


class Settings(msgspec.Struct):
    theme: str = ""
    """Empty to follow the system."""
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
