"""The errors we raise on purpose. Their text is written for the user and shown as it is."""

import difflib
from collections.abc import Iterable


class FCMError(Exception):
    """Root of all our errors."""


class InvalidValueError(FCMError, ValueError):
    """A value that cannot be used. ``field`` names the setting, so a form can point at it."""

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class UnknownNameError(InvalidValueError):
    """A name that matches nothing. The message suggests the nearest one that does."""

    @classmethod
    def among(cls, kind: str, name: object, known: Iterable[str]) -> "UnknownNameError":
        nearest = nearest_name(str(name), known)
        advice = "" if nearest is None else f" Did you mean “{nearest}”?"
        return cls(f"There is no {kind} named “{name}”.{advice}")


class LimitError(InvalidValueError):
    """Input past one of the stated limits."""


class FileError(FCMError):
    """A file that cannot be opened or written."""


class FormatError(FileError, ValueError):
    """A file whose content cannot be understood."""


def nearest_name(name: str, known: Iterable[str], cutoff: float = 0.5) -> str | None:
    """The known name most like ``name``, ignoring case, or None if none is close."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    matches = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None
