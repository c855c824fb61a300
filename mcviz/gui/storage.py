"""What is remembered between launches: settings, and a shelf of earlier runs."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from mcviz.core.errors import InputError
from mcviz.core.files import write_whole
from mcviz.core.history import History
from mcviz.core.runfile import SUFFIX, save_history

SHELF_SIZE = 40


def home() -> Path:
    return Path(os.environ.get("MCVIZ_HOME") or platformdirs.user_data_dir("mcviz", appauthor=False))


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


def shelved_runs() -> list[Path]:
    """Newest first. A file's name says what it holds."""
    dated = []
    with suppress(OSError):
        for path in (home() / "runs").glob(f"*{SUFFIX}"):
            with suppress(OSError):  # Another copy of mcviz may have just removed it.
                dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def shelf_label(path: Path) -> str:
    return path.stem.rpartition(" #")[0] or path.stem


def describe_run(history: History) -> str:
    return f"{history.setup.describe()}, {history.episodes:,} episodes"


def shelve(history: History) -> None:
    """Any thread may call this."""
    folder = home() / "runs"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    label = "".join(letter for letter in describe_run(history) if letter.isalnum() or letter in " ,.-")[:150]
    digest = hashlib.sha256(msgspec.json.encode([history.setup, history.episodes])).hexdigest()[:8]
    save_history(history, folder / f"{label} #{digest}{SUFFIX}")
    for old in shelved_runs()[SHELF_SIZE:]:
        with suppress(OSError):
            old.unlink()
