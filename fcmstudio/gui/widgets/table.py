"""A sortable list table that can be edited, copied and saved."""

from collections.abc import Collection, Hashable, Sequence
from itertools import islice
from typing import Any, Literal

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QTableView

from ...presentation.tables import Column, ResultTable, TableData
from ..core.selection import Selection
from ..core.theme import themes
from .grid_view import GridView, wrapped_height
from .table_model import ColumnModel

#: In pixels at the usual size of text.
_WIDEST, _NARROWEST_TEXT = 280, 90
#: Text of more letters is prose, which may be cut to save scrolling.
_LONGEST_NAME = 60
_ROWS_MEASURED, _CELLS_MEASURED = 60, 600
_MOST_WRAPPED_COLUMNS = 12
_ONE_LINE_TITLE = 130


def _widest() -> int:
    return round(_WIDEST * themes().text_size)


class DataTable(GridView):
    """Rows are known by their keys, so the selection survives sorting and new data."""

    #: The user selected other rows. Carries the list of their keys.
    picked = Signal(object)
    #: A row was double-clicked or entered. Carries its key.
    opened = Signal(object)

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self._model = ColumnModel(self)
        self._chosen: frozenset[Hashable] = frozenset()
        self._quiet = False
        self._widths: list[int] = []
        self._snug: list[int] = []
        #: For each column of text, the width of its longest cell and the width that a chip takes.
        self._text_widths: dict[int, tuple[int, int]] = {}
        self._rows_fitted: int | None = None
        #: The letters of the longest cell in each column, when it was measured.
        self._lengths: list[int] = []
        self._shared: tuple[Selection, str] | None = None
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setWordWrap(True)
        self.setIconSize(QSize(9, 9))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.horizontalHeader().setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self._model.refused.connect(self.refuse)
        self._model.modelReset.connect(self._restore_selection)
        self.horizontalHeader().sectionResized.connect(self._follow_drag)
        self.horizontalHeader().sortIndicatorChanged.connect(self._wrap)
        self.selectionModel().selectionChanged.connect(self._on_selection)
        self.activated.connect(self._open)

    def show_columns(self, columns: Sequence[Column], keys: Sequence[Any] | None = None) -> None:
        """Show new data. ``keys`` defaults to the row numbers."""
        if keys is None:
            keys = range(len(columns[0].values) if columns else 0)
        model, current = self._model, self.currentIndex()
        headings, old_keys = [column.title for column in model.columns], model.keys
        was_at = model.keys[model.order[current.row()]] if current.isValid() else None
        model.replace(columns, keys if isinstance(keys, range) else tuple(keys))
        if was_at is not None and not self.currentIndex().isValid() and was_at in model.keys:
            again = model.index(model.order.index(model.keys.index(was_at)), current.column())
            self.selectionModel().setCurrentIndex(again, QItemSelectionModel.SelectionFlag.NoUpdate)
        reshaped = headings != [column.title for column in columns] or model.keys != old_keys
        if reshaped or self._outgrown():
            self._measure()
        else:
            self._wrap()

    def show_table(self, table: ResultTable) -> None:
        self.show_columns(table.columns, table.keys)

    def share_selection(self, selection: Selection, kind: Literal["concepts", "links"]) -> None:
        """Keep in step with the other views. The keys must be concept ids or link keys."""
        self._shared = selection, kind
        selection.changed.connect(self._follow_shared)
        self._follow_shared()

    def selected_keys(self) -> list[Any]:
        return [self._model.keys[row] for row in self._selected_rows()]

    def select_keys(self, keys: Collection[Any]) -> None:
        """Select rows without emitting ``picked``."""
        if frozenset(keys) != self._chosen:
            self._chosen = frozenset(keys)
            if first := self._restore_selection():
                self.scrollTo(first)

    def start_editing(self, key: Any, column: int = 0) -> None:
        if key in self._model.keys:
            index = self._model.index(self._model.order.index(self._model.keys.index(key)), column)
            self.setFocus()
            self.setCurrentIndex(index)
            self.edit(index)

    def fit_height(self, rows: int) -> None:
        """Make a short table as high as its heading and rows."""
        self._rows_fitted = rows
        self._wrap()

    def table_data(self, selected_only: bool = False) -> TableData:
        columns = self._model.columns
        rows = (selected_only and self._selected_rows()) or self._model.order
        return TableData(
            [column.title for column in columns],
            ([column.value(row) for column in columns] for row in rows),
        )

    def _selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection()
        shown = {
            row
            for span in (spans.at(place) for place in range(spans.count()))
            for row in range(span.top(), span.bottom() + 1)
        }
        return [self._model.order[row] for row in sorted(shown)]

    def _restore_selection(self) -> QModelIndex | None:
        model, spans = self._model, list[list[int]]()
        for shown, row in enumerate(model.order if self._chosen else ()):
            if model.keys[row] in self._chosen:
                if spans and spans[-1][1] == shown - 1:
                    spans[-1][1] = shown
                else:
                    spans.append([shown, shown])
        selection = QItemSelection()
        for top, bottom in spans:
            selection.select(model.index(top, 0), model.index(bottom, len(model.columns) - 1))
        self._quiet = True
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._quiet = False
        return model.index(spans[0][0], 0) if spans else None

    def _on_selection(self) -> None:
        if not self._quiet:
            keys = self.selected_keys()
            self._chosen = frozenset(keys)
            if self._shared:
                self._shared[0].select(**{self._shared[1]: keys})
            self.picked.emit(keys)

    def _follow_shared(self) -> None:
        if self._shared:
            self.select_keys(getattr(*self._shared))

    def _open(self, index: QModelIndex) -> None:
        self.opened.emit(self._model.keys[self._model.order[index.row()]])

    def fit_font(self) -> None:
        super().fit_font()
        if self.model():
            self._measure()

    def _longest_cells(self) -> list[list[str]]:
        """A few for each column, from the first rows, with the longest last."""
        columns = self._model.columns
        most = min(_ROWS_MEASURED, _CELLS_MEASURED // max(len(columns), 1) + 1)
        rows = range(min(len(self._model.keys), most))
        return [
            sorted(["", *(column.text(row)[:400] for row in rows)], key=len)[-4:]
            for column in columns
        ]

    def _outgrown(self) -> bool:
        """Columns of numbers never shrink, or they would tremble during a run."""
        now = [len(cells[-1]) for cells in self._longest_cells()]
        return any(
            new != old if at in self._text_widths else new > old
            for at, (new, old) in enumerate(zip(now, self._lengths, strict=True))
        )

    def _measure(self) -> None:
        """Find the width that each column wants, and the least that cuts nothing."""
        advance, cells = self.fontMetrics().horizontalAdvance, self._longest_cells()
        self._widths, self._snug, self._text_widths = [], [], {}
        self._lengths = [len(longest[-1]) for longest in cells]
        least = self.horizontalHeader().minimumSectionSize()
        for place, (column, longest) in enumerate(zip(self._model.columns, cells, strict=True)):
            text, chip = max(map(advance, longest)), 16 * bool(column.chip)
            content, title = text + chip, advance(column.title)
            if title > _ONE_LINE_TITLE * themes().text_size:
                title = max(title // 2, *map(advance, column.title.split()))
            typed = 0
            if self._model.keys and isinstance(column.value(0), str):
                self._text_widths[place] = text, chip
                typed = advance("m" * 9) * bool(column.edit)  # room to type in an empty column
            self._widths.append(min(_widest(), max(content + 22, title + 26, least, typed)))
            self._snug.append(min(_widest(), max(content + 16, title + 14, least)))
        self._fit()

    def _fit(self) -> None:
        """Spare width goes to cut text. Otherwise all share it, to keep a row together."""
        widths, room = list(self._widths), self.viewport().width()
        spare, texts = room - sum(widths), list(self._text_widths)
        if spare > 0:
            if not (cut := [at for at in texts if widths[at] == _widest()]):
                widths = [width + min(spare // len(widths), width) for width in widths]
            spare = room - sum(widths)
            for place in cut or texts:
                widths[place] += spare // len(cut or texts)
        else:
            widths = self._squeezed(room)
        for place, width in enumerate(widths):
            self.setColumnWidth(place, width)
        self._wrap()

    def _follow_drag(self) -> None:
        if QGuiApplication.mouseButtons() and self.horizontalHeader().underMouse():
            self._wrap()

    def _wrap(self) -> None:
        """Text is wrapped before it is cut."""
        columns = self._model.columns
        titles = ((each.title, self.columnWidth(at) - 12) for at, each in enumerate(columns))
        self.horizontalHeader().setFixedHeight(
            heading := wrapped_height(self.fontMetrics(), titles)
        )
        self._fit_rows()
        if (rows := self._rows_fitted) is not None:
            usual = self.verticalHeader().defaultSectionSize()
            heights = (self.rowHeight(row) or usual for row in range(rows))
            self.setFixedHeight(heading + 4 + sum(heights))

    def _row_height(self, row: int) -> int:
        columns, shown = self._model.columns, self._model.order[row]
        cells = (
            (columns[at].text(shown), self.columnWidth(at) - chip - 12)
            for at, (_, chip) in islice(self._text_widths.items(), _MOST_WRAPPED_COLUMNS)
            if at < len(columns)  # a reset scrolls before new columns are measured
        )
        return wrapped_height(self.fontMetrics(), cells)

    def _squeezed(self, room: int) -> list[int]:
        """Padding goes first and then the longest texts, if that saves scrolling."""
        spare, padding = room - sum(self._snug), sum(self._widths) - sum(self._snug)
        if spare >= 0:
            pairs = zip(self._snug, self._widths, strict=True)
            return [snug + (wide - snug) * spare // max(padding, 1) for snug, wide in pairs]
        # Names keep the width that three lines need.
        least = {
            at: (chip + 14 + text * 2 // 5) * (self._lengths[at] <= _LONGEST_NAME)
            for at, (text, chip) in self._text_widths.items()
        }
        # Where it must scroll after all, there is no call to squeeze hard.
        narrowest = round(_NARROWEST_TEXT * themes().text_size)
        for most in (*range(_widest(), narrowest - 1, -10), _widest() // 2):
            widths = [min(w, max(most, least.get(at, w))) for at, w in enumerate(self._snug)]
            if sum(widths) <= room:
                break
        return widths

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit()
        else:
            self._fit_rows()
