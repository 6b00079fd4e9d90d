"""Reading a sheet as a data set."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path

import numpy as np

from ...engine import limits
from ...engine.arrays import Ints
from ...engine.errors import InvalidValueError, UnknownNameError
from ...engine.monitor import UNWATCHED, Monitor
from ...engine.names import unused_name
from ...engine.phrases import count
from ..files import PathLike, read_bytes
from ..names import clean_name
from .cells import decimal_marks, decimal_question, is_missing, parse_number, reads_either_way
from .columns import NumberColumn, TextColumn, measured_number
from .delimited import DelimitedText
from .layout import find_layout, footer_length
from .records import Records, parse_records
from .sheet import BLOCK_CELLS, Origin, Row, SheetReader, column_letters, filled_cells
from .sources import open_sources, pasted_bytes
from .table import DataColumn, Table

_HEAD_ROWS = 200
_COLUMNS = limits.Limit(100_000, "columns")


def read_table(
    path: PathLike,
    *,
    sheet: str | int | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    percent: bool | None = None,
    monitor: Monitor = UNWATCHED,
) -> Table:
    """A data set from a CSV, TSV, XLSX, XLS or ODS file.

    Titles, totals and blank rows are left out. "<0.5" is read at its bound, and spellings of one
    category that differ in case or spacing are merged. What cannot be told raises an error that
    names the cell and the parameter that settles it.

    Parameters
    ----------
    path
        The file.
    sheet
        A name or a place. By default the first sheet that holds a table of numbers.
    header
        Whether a row names the columns. By default it is found from the cells.
    decimal
        "." or ",". By default it is found from the cells.
    encoding
        Such as "cp1251", for text that is not UTF-8, UTF-16 or Western.
    percent
        In a column with cells like "5%", whether a plain 7 is per cent too.
    monitor
        For progress and ``cancel()``.

    Returns
    -------
    Table
        ``table["Rain"]`` gives numbers, text or dates. ``notes`` says what was left out or changed.
    """
    return _read(
        read_bytes(path), Path(path).name, encoding, sheet, header, decimal, percent, monitor
    )


def table_from_text(
    text: str,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    percent: bool | None = None,
    monitor: Monitor = UNWATCHED,
) -> Table:
    """A data set from cells that were copied from a spreadsheet.

    Parameters
    ----------
    text
        Rows on lines, with tabs, commas or semicolons between the cells.
    header, decimal, percent, monitor
        As for `read_table`.
    """
    return _read(pasted_bytes(text), "", "utf_8", None, header, decimal, percent, monitor)


def _read(
    content: bytes,
    file: str,
    encoding: str | None,
    sheet: str | int | None,
    header: bool | None,
    decimal: str | None,
    percent: bool | None,
    monitor: Monitor,
) -> Table:
    if decimal not in (None, ".", ","):
        raise InvalidValueError(f"The decimal mark must be “.” or “,”, not “{decimal}”.", "decimal")
    sources = open_sources(content, file, encoding, monitor.part(0, 0))
    names = tuple(source.origin.name for source in sources)
    if isinstance(sheet, int) and -len(names) <= sheet < len(names):
        sources = [sources[sheet]]
    elif sheet in names:
        sources = [sources[names.index(sheet)]]
    elif sheet is not None:
        raise UnknownNameError.among("sheet", sheet, names)
    chosen: tuple[SheetReader, list[Row]] | None = None
    for source in sorted(sources, key=lambda each: each.hidden):
        head = _head(source, monitor.part(0, 0))
        if _holds_numbers(head):
            chosen = source, head
            break
        if any(map(any, head)) and (chosen is None or len(head) > len(chosen[1])):
            chosen = source, head
    if chosen is None:
        raise (sources[0].origin if len(sources) == 1 else Origin(file)).error("it is empty.")
    table = _TableReader(*chosen, header, decimal, percent).table(monitor)
    notes = table.notes
    if len(sources) > 1:
        notes = (f"Read the sheet “{table.origin.name}”, one of {len(names)}.", *notes)
    return replace(table, notes=notes, sheet_names=tuple(filter(None, names)))


def _head(source: SheetReader, monitor: Monitor) -> list[Row]:
    head: list[Row] = []
    filled = 0
    for block in source.blocks(monitor):
        head += block
        filled += sum(map(any, block))
        if filled >= _HEAD_ROWS:
            break
    return head


def _holds_numbers(head: Sequence[Row]) -> bool:
    wide = [row for row in head[:_HEAD_ROWS] if filled_cells(row) > 1]
    numeric = sum(any(parse_number(cell) is not None for cell in row[:50]) for row in wide)
    return numeric > 1 and 2 * numeric >= len(wide)


class _TableReader:
    def __init__(
        self,
        source: SheetReader,
        head: list[Row],
        header: bool | None,
        decimal: str | None,
        percent: bool | None,
    ) -> None:
        self._source, self._origin, self._head = source, source.origin, head
        _COLUMNS.check(max(map(len, head)), self._origin.place())
        self._layout = layout = find_layout(head, header)
        body = [row for row in head[layout.start :] if any(row)] or [()]
        self._header = () if layout.header is None else head[layout.header]
        # R's write.table leaves out the corner above its row names.
        if self._header and all(len(row) == len(self._header) + 1 and row[-1] for row in body):
            self._header = ("", *self._header)
        self._width = len(self._header) or max(map(len, body[:_HEAD_ROWS]))
        self._first_rows = body[:_HEAD_ROWS]
        self._decimal = decimal or self._find_decimal(body)
        self._percent = percent
        if not self._decimal:
            self._check_points()
        self._text_columns = {
            column
            for column, cells in enumerate(zip_longest(*body[:50], fillvalue=""))
            if not all(map(is_missing, cells)) and all(measured_number(c) is None for c in cells)
        }

    def _find_decimal(self, body: Iterable[Row]) -> str:
        """Empty if it is not known, so that a number which depends on it is refused."""
        separator = self._source.separator
        cells = list(islice(chain.from_iterable(body), BLOCK_CELLS))
        marks = decimal_marks(cells)
        if not marks and separator == ";":  # which is used where the comma is taken
            marks = {"," for cell in cells if "," in cell and reads_either_way(cell)}
        if marks == {","}:
            # A workbook's true numbers reach us with a point, beside any typed with a comma.
            stored = not separator and any("." in c and "," not in c for c in cells)
            return "" if stored else ","
        return "." if marks == {"."} or (not marks and separator == ",") else ""

    def _check_points(self) -> None:
        """Ask about "12.500" where nothing else shows the decimal mark, and something casts doubt.

        Semicolons do, and so does a number like "980" in a column that keeps its zeros.
        """
        body = self._head[self._layout.start :]
        if not self._source.separator or decimal_marks(islice(chain(*body), BLOCK_CELLS)):
            return
        for column, cells in enumerate(zip_longest(*body[:_HEAD_ROWS], fillvalue="")):
            doubtful = [cell for cell in cells if "." in cell and reads_either_way(cell)]
            keeps_zeros = any(cell.endswith("0") for cell in doubtful)
            if doubtful and (
                self._source.separator == ";" or (keeps_zeros and any(map(str.isdigit, cells)))
            ):
                row = self._layout.start + cells.index(doubtful[0])
                raise self._origin.error(decimal_question(doubtful[0]), row, column)

    def table(self, monitor: Monitor) -> Table:
        self._gather(monitor.part(0, 0.95))
        found_text = {at for at, column in enumerate(self._columns) if column.is_text}
        if not found_text <= self._text_columns:
            self._text_columns |= found_text
            self._gather(monitor.part(0.95, 0.99))
        if not self._rows:
            raise self._origin.error("there are column names, but no rows of data.")
        notes = self._layout_notes()
        names: set[str] = set()
        columns: list[DataColumn] = []
        for position, column in enumerate(self._columns):
            monitor.check()
            given = clean_name(self._header[position]) if position < len(self._header) else ""
            if column.is_empty:
                notes += [f"Left out the column “{given}”, which has no values."] * bool(given)
                continue
            name = unused_name(given or f"Column {len(columns) + 1}", names)
            if given and name != given:
                notes.append(f"Column {column_letters(position)} repeats a name; it is “{name}”.")
            names.add(name)
            columns.append(column.finish(name, notes, monitor))
        if not columns:
            raise self._origin.error("it holds no values.")
        has_header = self._layout.header is not None
        rows = np.concatenate(self._rows) + 1
        return Table(tuple(columns), rows, self._origin, has_header, tuple(notes))

    def _layout_notes(self) -> list[str]:
        layout = self._layout
        above = [
            index
            for index, row in enumerate(self._head[: layout.start])
            if any(row) and index != layout.header
        ]
        notes = []
        for rows, sort in (
            (above, "above the data"),
            (self._repeated_headers, "repeating the column names"),
            (self._footer, "of totals or remarks below the data"),
        ):
            if rows:
                numbers = ", ".join(str(row + 1) for row in rows[:5]) + ", …" * (len(rows) > 5)
                notes.append(f"Left out {count(len(rows), 'row')} {sort} (row {numbers}).")
        if self._blank_rows:
            notes.append(f"Left out {count(self._blank_rows, 'blank row')}.")
        return notes

    def _gather(self, monitor: Monitor) -> None:
        self._columns = [
            TextColumn(at, self._decimal)
            if at in self._text_columns
            else NumberColumn(self._origin, at, self._decimal, self._percent)
            for at in range(self._width)
        ]
        self._rows: list[Ints] = []
        self._repeated_headers: list[int] = []
        self._footer: list[int] = []
        self._blank_rows = 0
        for first, block in self._body(monitor):
            limits.CELLS.check(
                (first + len(block) - self._layout.start) * self._width, self._origin.place()
            )
            rows = np.arange(first, first + len(block))
            if isinstance(block, list):
                self._add_rows(block, rows)
            else:
                self._rows.append(rows)
                for column, name in zip(self._columns, block.dtype.names or (), strict=True):
                    column.add_parsed(block[name], rows)

    def _body(self, monitor: Monitor) -> Iterator[tuple[int, list[Row] | Records]]:
        """Blocks of rows between the header and the footer, each with its first row's index."""
        source, is_text = self._source, [at in self._text_columns for at in range(self._width)]
        blocks: Iterable[list[Row] | Records] = source.blocks(monitor)
        if isinstance(source, DelimitedText):
            blocks = source.parsed_blocks(
                monitor,
                lambda lines: parse_records(lines, source.separator, self._decimal, is_text),
            )
        held: list[Row] = []
        end = 0
        for block in blocks:
            first, end = end, end + len(block)
            block = block[max(self._layout.start - first, 0) :]
            # What looks like a footer waits until it is known whether more data follow.
            if isinstance(block, list):
                length = footer_length(block, self._layout, self._first_rows)
                body, footer = block[: len(block) - length], block[len(block) - length :]
                if body:
                    yield end - len(block) - len(held), held + body
                    held = []
                held += footer
            else:
                yield end - len(block) - len(held), held
                yield end - len(block), block
                held = []
        self._footer = [index for index, row in enumerate(held, end - len(held)) if any(row)]

    def _add_rows(self, block: list[Row], rows: Ints) -> None:
        width = self._width
        if not all(map(any, block)) or self._header in block:
            kept = [any(row) and row != self._header for row in block]
            self._blank_rows += len(block) - sum(map(any, block))
            self._repeated_headers += rows[[any(r) and r == self._header for r in block]].tolist()
            block = [row for row, keep in zip(block, kept, strict=True) if keep]
            rows = rows[kept]
        if not block:
            return
        if set(map(len, block)) != {width}:
            for index, row in zip(rows.tolist(), block, strict=True):
                if any(row[width:]):
                    raise self._origin.error(
                        f"it has {len(row)} cells, but the table has {count(width, 'column')}. "
                        f"Put quotes around any cell that holds “{self._source.separator or ','}”.",
                        index,
                    )
            block = [row[:width] + ("",) * (width - len(row)) for row in block]
        self._rows.append(rows)
        for column, cells in zip(self._columns, zip(*block, strict=True), strict=True):
            column.add(cells, rows)
