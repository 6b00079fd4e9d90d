"""A grid of cells, and how to point at one of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product
from typing import Self

from ...engine.errors import FormatError
from ...engine.monitor import Monitor

Row = tuple[str, ...]
#: The row and column of the first cell, and of the last.
MergedCells = tuple[tuple[int, int], tuple[int, int]]

#: Work is done in blocks of about this many cells, which take a few milliseconds each.
BLOCK_CELLS = 30_000
#: What spreadsheets call a new sheet in various languages, before its number.
DEFAULT_SHEET_NAMES = "sheet|tabelle|feuille|feuil|hoja|blad|foglio|planilha|ark"


def filled_cells(row: Row) -> int:
    return len(row) - row.count("")


def column_letters(column: int) -> str:
    """0 is "A" and 26 is "AA"."""
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def address(row: int, column: int) -> str:
    """``address(10, 1)`` is "B11"."""
    return f"{column_letters(column)}{row + 1}"


@dataclass(frozen=True)
class Origin:
    """Where cells came from. ``name`` is the sheet's, and is empty outside a workbook."""

    file: str = ""
    name: str = ""

    def place(self, row: int | None = None, column: int | None = None) -> str:
        """Words for a message: “a.xlsx”, sheet “P1”, cell B3 (row 3, column 2)."""
        parts = [f"“{self.file}”" if self.file else "The pasted text"]
        if self.name:
            parts.append(f"sheet “{self.name}”")
        if row is not None and column is not None:
            parts.append(f"cell {address(row, column)} (row {row + 1}, column {column + 1})")
        elif row is not None:
            parts.append(f"row {row + 1}")
        elif column is not None:
            parts.append(f"column {column_letters(column)}")
        return ", ".join(parts)

    def error(self, problem: str, row: int | None = None, column: int | None = None) -> FormatError:
        return FormatError(f"{self.place(row, column)}: {problem}")


@dataclass
class SheetReader:
    """Gives one sheet a block of rows at a time, so that a large one is never held as text."""

    origin: Origin
    rows: Sequence[Row] = ()
    hidden: bool = False
    #: Known once the blocks have been read.
    merged: Sequence[MergedCells] = ()
    #: What stands between the cells of a line of text; empty in a workbook.
    separator: str = ""

    def blocks(self, monitor: Monitor) -> Iterator[list[Row]]:
        return (list(self.rows[chunk]) for chunk in monitor.chunks(len(self.rows), 500))


@dataclass(frozen=True)
class Sheet(Origin):
    """Cells as text without padding; "" is blank. ``rows[0][0]`` is A1. Rows differ in length."""

    rows: Sequence[Row] = field(default=(), repr=False)
    hidden: bool = False
    merged: Sequence[MergedCells] = ()

    @cached_property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    def cell(self, row: int, column: int) -> str:
        """Blank outside the grid."""
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        return self.rows[row][column] if inside else ""

    def filled_rows(self, start: int = 0) -> Iterator[tuple[int, Row]]:
        """The index and cells of each row that is not blank."""
        rows = self.rows
        return ((index, rows[index]) for index in range(start, len(rows)) if any(rows[index]))

    def with_cells(self, texts: Mapping[tuple[int, int], str]) -> Self:
        """With other text in some cells of the rows that it has."""
        changed: dict[int, list[str]] = {}
        for (row, column), text in texts.items():
            if row < len(self.rows):
                cells = changed[row] = changed.get(row) or list(self.rows[row])
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
        if not changed:
            return self
        rows = [tuple(changed[at]) if at in changed else row for at, row in enumerate(self.rows)]
        return replace(self, rows=rows)

    def unmerged(self, start: int) -> Self:
        """From the row ``start`` on, with a merged cell's text in each cell that it covers."""
        covered = self.covered_cells().items()
        return self.with_cells({cell: text for cell, text in covered if cell[0] >= start})

    def covered_cells(self) -> dict[tuple[int, int], str]:
        """The blank cells that a merged cell covers, with its text."""
        covered = (
            (cell, text)
            for (top, left), (bottom, right) in self.merged
            if (text := self.cell(top, left))
            for cell in product(
                range(top, min(bottom + 1, len(self.rows))), range(left, min(right + 1, self.width))
            )
        )
        most = len(self.rows) * self.width if self.merged else 0
        return {cell: text for cell, text in islice(covered, most) if not self.cell(*cell)}
