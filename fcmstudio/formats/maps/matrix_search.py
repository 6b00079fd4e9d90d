"""Finding a matrix in a sheet, and pairing its rows with its columns by name."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from ...engine import limits
from ...engine.monitor import Monitor
from ..tables import Sheet, is_missing, parse_number
from ..tables.sheet import Row
from ..text import clean_name, name_key
from .draft import strength
from .headings import concept_role, is_summary

_ROWS_SEARCHED = 60
_LABEL_COLUMNS_SEARCHED = 8


class Corner(NamedTuple):
    header: int
    #: The column of row labels; None if the rows have none.
    labels: int | None
    first_column: int


def _key(text: str) -> str:
    return text if parse_number(text) is not None else name_key(text) or text


def _as_r_writes(text: str) -> str:
    """R puts an X before a name that does not start with a letter, and a dot after a keyword."""
    return name_key(text if text[0].isalpha() else "X" + text)


def pair_names(columns: dict[int, str], rows: dict[int, str]) -> dict[int, int]:
    """The row for each column that has one. Exact names pair first; repeats pair in order."""
    spellings: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
        (str, str),
        (clean_name, clean_name),
        (lambda text: clean_name(text).casefold(),) * 2,
        (lambda text: re.sub(r"\W", ".", text),) * 2,
        (name_key, name_key),
        (name_key, _as_r_writes),
        # R and pandas number a repeated column name.
        (lambda text: name_key(re.sub(r"\.\d+$", "", text)), name_key),
    ]
    paired: dict[int, int] = {}
    for of_column, of_row in spellings:
        if len(paired) == len(columns):
            break
        waiting: dict[str, deque[int]] = defaultdict(deque)
        used = set(paired.values())
        for row, text in rows.items():
            if row not in used:
                waiting[of_row(text)].append(row)
        for column, text in columns.items():
            if column not in paired and (key := of_column(text)) and waiting.get(key):
                paired[column] = waiting[key].popleft()
    return paired


def find_corner(sheet: Sheet, monitor: Monitor) -> Corner | None:
    """The row and the column that share the most names."""
    top = list(islice(sheet.filled_rows(), _ROWS_SEARCHED))
    if not top:
        return None
    body = list(islice(sheet.filled_rows(), limits.CONCEPTS.most + _ROWS_SEARCHED))
    starts = {next(at for at, cell in enumerate(row) if cell) for _, row in top}
    label_columns = sorted({at + step for at in starts for step in range(3)})
    best, best_score = None, 0
    for column in label_columns[:_LABEL_COLUMNS_SEARCHED]:
        last_row_of: dict[str, int] = {}
        labels = {row[column]: index for index, row in body if column < len(row) and row[column]}
        for label, index in labels.items():
            monitor.check()
            last_row_of[_key(label)] = last_row_of[_as_r_writes(label)] = index
        for index, row in top:
            monitor.check()
            if len(row) - row.count("") <= best_score:
                continue
            first = column if _lacks_corner(sheet, index, column) else column + 1
            names = [cell for cell in row[first:] if cell]
            distinct = set(names)
            shared = {name for name in distinct if last_row_of.get(_key(name), -1) > index}
            if len(shared) > best_score and _is_header(names, shared, labels, index):
                best, best_score = Corner(index, column, first), len(shared)
    return best or _unlabelled(sheet, top)


def _lacks_corner(sheet: Sheet, header: int, column: int) -> bool:
    """R's write.table starts the header above the row labels, one cell to the left."""
    below = sheet.rows[header + 1] if header + 1 < len(sheet.rows) else ()
    corner = sheet.cell(header, column)
    return (
        len(below) == len(sheet.rows[header]) + 1
        and bool(corner)
        and name_key(corner) == name_key(sheet.cell(header + 1, column))
    )


def _is_header(names: list[str], shared: set[str], labels: dict[str, int], header: int) -> bool:
    names = [name for name in names if name in shared or not _is_extra(name)]
    if all(strength(name) is not None for name in shared):
        # Weights match by chance, so concepts named by numbers have to match one for one.
        numbered = {label for label, row in labels.items() if row > header and _is_whole(label)}
        return len(names) > 1 and sorted(names) == sorted(numbered)
    # The first lines of a list of links repeat names too, but have weights among them.
    weights = sum(name not in shared and strength(name) is not None for name in names)
    below = sum(row > header for row in labels.values())
    return not weights and 2 * len(shared) >= min(len(set(names)), below)


def _is_whole(text: str) -> bool:
    return text.removeprefix("-").isdecimal()


def _is_extra(heading: str) -> bool:
    return bool(concept_role(heading)) or is_summary(heading)


def _are_weights(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(strength(cell) is not None for cell in filled) >= len(filled)


def _unlabelled(sheet: Sheet, top: list[tuple[int, Row]]) -> Corner | None:
    """A row of names above exactly as many rows of numbers."""
    for index, row in top:
        columns = [at for at, cell in enumerate(row) if cell and not _is_extra(cell)]
        if len(columns) < 2 or any(strength(row[at]) is not None for at in columns[:1]):
            continue
        rows = unlabelled_rows(sheet, index, columns)
        if len(rows) == len(columns) and all(
            _are_weights(sheet.cell(each, at) for each in rows) for at in columns[:3]
        ):
            return Corner(index, None, columns[0])
    return None


def unlabelled_rows(sheet: Sheet, header: int, columns: list[int]) -> list[int]:
    """The rows of a matrix without labels. Where 0 is left blank, a whole row may be."""
    size, span = len(columns), slice(columns[0], columns[-1] + 1)
    filled = [
        index
        for index, row in islice(sheet.filled_rows(header + 1), size + _ROWS_SEARCHED)
        if any(strength(cell) is not None for cell in row[span] if cell)
        and not is_summary(row[span.start])
    ]
    if not filled or len(filled) >= size:
        return filled
    block = range(header + 1, header + 1 + size)
    sparse = any(not sheet.cell(filled[0], at) for at in columns)
    fits = filled[-1] in block and block[-1] < len(sheet.rows)
    return list(block) if sparse and fits else filled
