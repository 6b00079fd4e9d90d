"""Finding a data set among the titles, units and totals around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from statistics import median_high

from ...engine.models.columns import BOUND_SIGNS
from ...engine.models.dates import is_date
from ..names import bare_key
from .cells import is_missing, parse_number
from .sheet import Row, filled_cells

_ROWS_SEARCHED = 40
_WHOLE, _YEAR = re.compile(r"[0-9]{1,4}"), re.compile(r"(19|20)[0-9]{2}")
_SUMMARY = re.compile(r"(grand|sub)?(totals?|sums?|summe|means?|averages?|gesamt)")


@dataclass(frozen=True)
class TableLayout:
    #: The index of the row of names, if there is one, and of the first row of data.
    header: int | None
    start: int
    #: The columns that mostly hold numbers or dates.
    measured: frozenset[int]


def _is_value(cell: str) -> bool:
    return parse_number(cell.lstrip(BOUND_SIGNS)) is not None or is_date(cell)


def find_layout(head: Sequence[Row], header: bool | None) -> TableLayout:
    """``head`` is the first rows, not all blank. ``header`` forces a row of names, or none."""
    is_value = cache(_is_value)
    indexes = [index for index, row in enumerate(head) if any(row)][: 2 * _ROWS_SEARCHED]
    lower = [head[index] for index in indexes[len(indexes) // 2 :]]
    usual = median_high(map(filled_cells, lower))
    balance = [0] * max(map(len, head))
    for row in lower:
        for column, cell in enumerate(row):
            if not is_missing(cell):
                balance[column] += 2 if is_value(cell) else -1
    measured = frozenset(column for column, lead in enumerate(balance) if lead > 0)

    def tally(row: Row) -> tuple[int, int]:
        """The values and the words in the measured columns."""
        cells = [row[at] for at in measured if at < len(row) and not is_missing(row[at])]
        values = sum(map(is_value, cells))
        return values, len(cells) - values

    found: int | None = None
    first_data: int | None = None
    widest_data = 0
    for index in indexes[:_ROWS_SEARCHED]:
        row = head[index]
        values, words = tally(row)
        width = len(set(row) - {""})
        if (
            words
            and words >= values
            and filled_cells(row) > widest_data
            and 2 * filled_cells(row) >= usual
        ):
            best = 0 if found is None else len(set(head[found]) - {""})
            after_preamble = index > 0 and not any(head[index - 1])
            after_preamble |= found is not None and head[found][0].startswith("# ")
            if width > best or (
                width == best and after_preamble and not any(map(_starts_number, row))
            ):
                found, first_data = index, None
        elif values and (not words or filled_cells(row) >= usual):
            first_data = index if first_data is None else first_data
            widest_data = max(widest_data, filled_cells(row))
            if widest_data >= usual:
                break

    first_full = next(index for index in indexes if filled_cells(head[index]) >= min(usual, 2))
    if found is None:
        top = first_full if first_data is None else first_data
        rest = [head[index] for index in indexes if index > top]
        if header or (header is None and _names_columns(head[top], rest, measured)):
            return TableLayout(top, top + 1, measured)
        return TableLayout(None, top, measured)
    if header is False:
        return TableLayout(None, found, measured)
    # One line of words or dashes under the names gives their units.
    below = head[found + 1] if found + 1 < len(head) else ()
    values, words = tally(below)
    dashes = set(below) - {""} == {"-"}
    has_units = (words or dashes) and not values and not _recurs(below, head[found + 2 :])
    has_units = has_units and (words > 1 or not any(map(_starts_number, below)))
    return TableLayout(found, found + (2 if has_units else 1), measured)


def _recurs(row: Row, rest: Sequence[Row]) -> bool:
    """Whether one of a row's cells comes again in its column, as those of data do."""
    pairs = (pair for each in rest if each != row for pair in zip(row, each, strict=False))
    return any(own == other and not is_missing(own) for own, other in pairs)


def _starts_number(cell: str) -> bool:
    return any(parse_number(word) is not None for word in cell.split())


def _names_columns(row: Row, rest: Sequence[Row], measured: frozenset[int]) -> bool:
    """Whether a row is a header, though it has no words above numbers to show it."""
    if not measured:
        return row not in rest and not _recurs(row, rest)
    names = [row[at] for at in sorted(measured) if at < len(row) and _WHOLE.fullmatch(row[at])]
    if len(names) < len(measured) or not rest:
        return False
    steps, last = {int(b) - int(a) for a, b in pairwise(names)}, max(measured)
    fractions = all("." in "".join(each[last : last + 1]) for each in rest[:10])
    if all(map(_YEAR.fullmatch, names)) and len(row) > 1 and min(steps, default=1) > 0:
        below = (each[at] for each in rest for at in measured if at < len(each))
        if not any(map(_YEAR.fullmatch, below)):
            return fractions or bool(steps)
    # Years, or the numbers that pandas gives unnamed columns, count up above fractions.
    return steps == {1} and fractions


def footer_length(rows: Sequence[Row], layout: TableLayout, first_rows: Sequence[Row]) -> int:
    """How many of the last rows are blank, totals or remarks. ``first_rows`` are of data."""
    usual = median_high(map(filled_cells, first_rows))
    labels = {cell for row in first_rows[: len(first_rows) // 2] for cell in row[:3]}
    length = 0
    for row in reversed(rows):
        if not any(row):
            length += 1
            continue
        cells = [cell for cell in row if cell]
        is_total = _SUMMARY.fullmatch(bare_key(cells[0])) and cells[0] not in labels
        is_remark = len(cells) == 1 < usual and layout.measured and not _is_value(cells[0])
        if not is_total and not is_remark:
            break
        length += 1
    return length
