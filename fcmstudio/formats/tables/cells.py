"""What the text of one cell means."""

import math
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "#n/a", "nan", "<na>", "null", "none", "?", "-", "–", "—", "."]
)
_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y", "1", "1.0", "x", "wahr", "vrai", "verdadero"], True),
    **dict.fromkeys(["false", "f", "no", "n", "0", "0.0", "", "falsch", "faux", "falso"], False),
}
_MINUS_SIGNS = str.maketrans("−–—‐‑", "-----")
_NUMBER = re.compile(
    r"[$€£¥]? ?(?P<sign>[-+]?) ?[$€£¥]?(?P<digits>[.,]?\d[\d.,' ]*?)(?P<power>[eE][-+]?\d+)?"
    r" ?(?P<unit>[%$€£¥]?)",
    re.ASCII,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*")
_EITHER_WAY = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_STARTS_FORMULA = re.compile(r"['\s]*[-=+@]")
_PLAIN_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?%?")
_LONGEST_NUMBER = 400


def is_missing(text: str) -> bool:
    """Whether a cell is blank, or holds a usual mark for "no value" such as NA."""
    return text.casefold() in _MISSING


def parse_truth(text: str) -> bool | None:
    """True or false in the usual spellings; blank is false. None for anything else."""
    return _TRUTHS.get(unicodedata.normalize("NFKC", text).casefold().removesuffix("."))


def parse_number(text: str, decimal: str = "") -> float | None:
    """The finite number that a cell shows, or None.

    Reads 0.5, 0,5, −.5, (0.5), 50% and 1 234,5. In 1,234 and 1.234 the mark is the decimal one,
    unless ``decimal`` names the other.
    """
    try:
        if "_" in text or (decimal == "," and "." in text):
            raise ValueError
        value = float(text)
    except ValueError:
        value = _spelled_number(text, decimal) if len(text) < _LONGEST_NUMBER else math.nan
    return value if math.isfinite(value) else None


@lru_cache(4096)  # a column of signs or words has the same few texts throughout
def _spelled_number(text: str, decimal: str) -> float:
    # NFKC would also turn 10² into 102.
    if any(unicodedata.category(each) == "No" for each in text):
        return math.nan
    text = unicodedata.normalize("NFKC", text).translate(_MINUS_SIGNS).strip()
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    elif text.endswith("-"):
        text = "-" + text[:-1]
    match = _NUMBER.fullmatch(text)
    if not match:
        return math.nan
    digits = match["digits"]
    mark = _decimal_mark(digits)
    if decimal and mark != decimal and _EITHER_WAY.fullmatch(digits):
        mark = ""
    whole, _, fraction = digits.rpartition(mark) if mark else (digits, "", "")
    if grouped := _GROUPED.fullmatch(whole):
        whole = whole.replace(grouped[1], "")
    try:
        value = float(f"{match['sign']}{whole}.{fraction}{match['power'] or ''}")
    except ValueError:
        return math.nan
    return value / 100 if match["unit"] == "%" else value


def _decimal_mark(digits: str) -> str:
    """The last point or comma, unless it is repeated and so stands between thousands."""
    mark = max(".,", key=digits.rfind)
    return mark if digits.count(mark) == 1 else ""


def reads_either_way(text: str) -> bool:
    """Whether the one mark in a number could be the decimal mark or stand between thousands."""
    return bool(_EITHER_WAY.fullmatch(text)) and parse_number(text) is not None


def decimal_question(text: str) -> str:
    return (
        f"“{text}” could be {re.sub('[.,]', '', text)} or {text.replace(',', '.')}. Say which "
        "decimal mark the table uses, or save it without marks between thousands."
    )


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The decimal marks of the numbers that leave no doubt."""
    marks: set[str] = set()
    for cell in cells:
        mark = _decimal_mark(cell)
        if mark and mark not in marks and parse_number(cell) and not reads_either_way(cell):
            marks.add(mark)
    return marks


def guarded(text: str) -> str:
    """With an apostrophe in front if a spreadsheet would take the text for a formula."""
    if _STARTS_FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text):
        return "'" + text
    return text


def unguarded(text: str) -> str:
    """The reverse of ``guarded``."""
    return text[1:] if text.startswith("'") and _STARTS_FORMULA.match(text) else text
