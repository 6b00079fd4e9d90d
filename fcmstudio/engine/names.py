"""Tidying, matching and ordering the names that people give things."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence

from .errors import InvalidValueError


def tidy(label: str) -> str:
    """A label on one line, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", label).split())


def name_key(label: str) -> str:
    """What labels share when they differ only in case and spacing."""
    return tidy(label).casefold()


def name_order(label: str) -> tuple[str, str]:
    """Sorts alphabetically, with "Zone 2" before "Zone 10"."""
    key = name_key(label)
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), key), key


def unused_name(wanted: str, taken: Container[str]) -> str:
    """``wanted``, or "wanted 2", "wanted 3" and so on if it is taken."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted} {number}"
    return name


def check_distinct(names: Sequence[str], kind: str) -> None:
    if len(set(names)) < len(names):
        repeated = Counter(names).most_common(1)[0][0]
        raise InvalidValueError(f"There is already {kind} named “{repeated}”.", "name")


def several(names: str | Iterable[str]) -> Iterable[str]:
    """Where a list of names is wanted, one name stands for itself and not for its letters."""
    return [names] if isinstance(names, str) else names


def matching_name(name: str, names: Iterable[str]) -> str | None:
    """The one of ``names`` that is meant. Case and spacing may differ, if only one then fits."""
    names = list(names)
    if name in names:
        return name
    wanted = name_key(name)
    alike = [each for each in names if name_key(str(each)) == wanted]
    return alike[0] if len(alike) == 1 else None


def paired_places(
    names: Sequence[str], known: Sequence[str], key: Callable[[str], str] = name_key
) -> list[int | None]:
    """Each name's place among the ``known``, none used twice: exact ones first, then by ``key``."""
    exact = {name: place for place, name in enumerate(known)}
    places = [exact.pop(name, None) for name in names]
    unclaimed = {key(name): place for name, place in exact.items()}
    return [
        unclaimed.pop(key(name), None) if place is None else place
        for name, place in zip(names, places, strict=True)
    ]
