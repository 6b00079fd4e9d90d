"""Deciding whether a sheet is a matrix, an edge list, or no map at all."""

import re
from pathlib import PurePath

from ...engine.monitor import Monitor
from ...engine.phrases import count
from ..tables import Sheet
from ..tables.sheet import DEFAULT_SHEET_NAMES
from .bare_matrix import read_bare_matrix
from .draft import quoted
from .edge_list import EdgeColumns, EdgeListReader, find_columns, guess_columns
from .findings import ImportOptions, Reading
from .matrix import MatrixReader
from .matrix_search import Corner, are_weights, find_corner, headings

_DEFAULT_NAME = re.compile(rf"({DEFAULT_SHEET_NAMES}) ?1?", re.I)


def read_sheet(sheet: Sheet, options: ImportOptions, monitor: Monitor, name: str = "") -> Reading:
    if not name and not _DEFAULT_NAME.fullmatch(sheet.name):
        name = sheet.name
    if not name:
        name = PurePath(sheet.file).stem or "Pasted map"
    columns = find_columns(sheet)
    corner = find_corner(sheet, monitor.part(0, 0.1))
    if corner and (columns is None or _are_concepts(sheet, columns, corner)):
        reading = MatrixReader(sheet, corner, options).read(name, monitor.part(0.1, 1))
    elif columns := columns or guess_columns(sheet):
        reading = EdgeListReader(sheet, columns, options).read(name, monitor.part(0.1, 1))
    else:
        return read_bare_matrix(sheet, options, name, monitor.part(0.1, 1)) or Reading(sheet)
    if reading.area.rows:
        _list_rows_left_out(sheet, reading, monitor)
    return reading


def _are_concepts(sheet: Sheet, columns: EdgeColumns, corner: Corner) -> bool:
    """Whether the words that look like an edge list's header belong to a matrix."""
    if corner.labels is None or columns.header is None:
        return False
    if columns.header != corner.header and "weight" in columns.roles:
        return False
    labels = {sheet.cell(row, corner.labels) for row in range(corner.header + 1, len(sheet.rows))}
    names = list(headings(sheet, corner).values())
    below = (sheet.cell(row, columns.roles["target"]) for row in range(columns.header + 1, 60))
    if columns.header == corner.header and not are_weights(below):
        return False
    return sum(name in labels for name in names) >= max(2, len(names) - 1)


def _list_rows_left_out(sheet: Sheet, reading: Reading, monitor: Monitor) -> None:
    """One note for each run of filled rows that had no use."""
    accounted = {reading.area.header, *(problem.row for problem in reading.problems)}
    runs: list[list[int]] = []
    for index, _ in sheet.filled_rows():
        monitor.check()
        if index not in reading.area.rows and index not in accounted:
            if runs and runs[-1][1] == index - 1:
                runs[-1][1] = index
            else:
                runs.append([index, index])
    for first, last in runs:
        column, text = next((at, cell) for at, cell in enumerate(sheet.rows[first]) if cell)
        rows = "the row that starts" if first == last else f"{count(last - first + 1, 'row')} from"
        reading.note(f"Left out {rows} {quoted(text)}.", first, column)
