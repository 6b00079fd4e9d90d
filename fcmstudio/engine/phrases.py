"""Small pieces of wording that the engine, the files and the window share."""

from collections.abc import Container


def count(number: int, noun: str, plural: str = "") -> str:
    """``count(1200, "step")`` is "1,200 steps"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def unused_name(wanted: str, taken: Container[str]) -> str:
    """``wanted``, or "wanted 2", "wanted 3" and so on if it is taken."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted} {number}"
    return name
