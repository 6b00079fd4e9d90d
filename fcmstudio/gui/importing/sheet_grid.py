"""A sheet as the file has it, tinted where it was used and marked where it has a problem."""

from collections.abc import Callable, Mapping

from ...engine.names import tidy
from ...formats.maps import Reading, Remark
from ...formats.tables import Sheet, column_letters
from ..widgets import Cell, MatrixTable

NAME_HEAT, VALUE_HEAT, PROBLEM_HEAT = 0.42, 0.14, -1.0

_ROWS_SHOWN = 6000
_COLUMNS_MEASURED = 80


class SheetGrid(MatrixTable):
    def __init__(self, edit: Callable[[Mapping[tuple[int, int], str]], object]) -> None:
        super().__init__("Cells of the file", cell_width=64)
        self.setObjectName("import_grid")
        self._on_edit = edit
        self._reading: Reading | None = None
        self._sheet = Sheet()
        self._problems: dict[tuple[int | None, int | None], Remark] = {}
        self._notes: dict[tuple[int | None, int | None], Remark] = {}

    def show_reading(self, reading: Reading, sheet: Sheet) -> None:
        self._reading, self._sheet = reading, sheet
        self._problems = {(each.row, each.column): each for each in reading.problems}
        self._notes = {(each.row, each.column): each for each in reading.notes}
        last_problem = max((each.row or 0 for each in reading.problems), default=0)
        height = min(len(sheet.rows), max(_ROWS_SHOWN, last_problem + 50))
        width = max(map(len, sheet.rows[:height]), default=0)
        numbers = [str(row + 1) for row in range(height)]
        self.show_matrix(
            numbers, list(map(column_letters, range(width))), self._cell, self._on_edit
        )
        advance = self.fontMetrics().horizontalAdvance
        for column in range(min(width, _COLUMNS_MEASURED)):
            longest = max((sheet.cell(row, column)[:40] for row in range(min(height, 60))), key=len)
            widest = 170 if column in reading.area.name_columns else 110 if width < 12 else 72
            self.setColumnWidth(column, min(max(advance(longest) + 18, 64), widest))

    def _cell(self, row: int, column: int) -> Cell:
        text = self._sheet.cell(row, column)
        shown = tidy(text[:200])
        if problem := self._problems.get((row, column)) or self._problems.get((row, None)):
            return Cell(f"⚠ {shown}", PROBLEM_HEAT, text, problem.text)
        heat = 0.0
        if self._reading:
            area = self._reading.area
            if column in area.name_columns and (row in area.rows or row == area.header):
                heat = NAME_HEAT
            elif column in area.value_columns:
                heat = NAME_HEAT if row == area.header else VALUE_HEAT * (row in area.rows)
        note = self._notes.get((row, column))
        return Cell(shown, heat, text, note.text if note else text[:500] or "Blank")
