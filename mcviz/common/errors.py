"""The errors that mcviz raises on purpose."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause and is fit to show."""


class Cancelled(Exception):
    """Raised from a progress callback to abandon a long computation."""


def require_callable(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise InputError(f"{name} must be a function; not {value!r:.80}.")
