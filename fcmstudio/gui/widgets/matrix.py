"""A heat-map grid of cells that can be edited, pasted into, copied and saved."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, product, starmap
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QRect,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView

from ...engine.errors import FCMError
from ...presentation.tables import TableData
from ...presentation.text import number
from ..core.escaping import tooltip
from ..core.theme import theme
from .grid_view import CHOICES_ROLE, LEFT, GridView, Index, Role, wrapped_height
from .table_export import pasted_rows

#: Takes the text typed or pasted for each (row, column), as one edit. "" clears a cell.
EditCells = Callable[[Mapping[tuple[int, int], str]], object]

_ROOT = QModelIndex()
_WRAPPED = Qt.AlignmentFlag(Qt.TextFlag.TextWordWrap.value)
_HEADING_ROOM, _UPRIGHT_ROOM = 150, 140
#: Over cells this wide, a long heading is wrapped and does not stand upright.
_WIDE_CELL = 96
#: How much wider the heading of the row in hand is.
_BOLD = 1.15


class Cell(NamedTuple):
    text: str = ""
    #: The background, from -1 to 1.
    heat: float = 0.0
    #: What is edited, copied and saved, where that is not the text.
    value: Any = None
    hint: str = ""

    @property
    def content(self) -> Any:
        return self.text if self.value is None else self.value


class Filled(Mapping[tuple[int, int], str]):
    """One text for blocks of cells, which may be too many to list on the window's thread."""

    def __init__(self, blocks: Sequence[tuple[range, range]], text: str) -> None:
        self._blocks, self.text = blocks, text

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return chain.from_iterable(starmap(product, self._blocks))

    def __len__(self) -> int:
        return sum(len(rows) * len(columns) for rows, columns in self._blocks)

    def __getitem__(self, at: tuple[int, int]) -> str:
        for rows, columns in self._blocks:
            if at[0] in rows and at[1] in columns:
                return self.text
        raise KeyError(at)


def weight_cell(weight: float, signed: bool = False) -> Cell:
    """A weight of 0 is left blank."""
    weight = float(weight)
    return Cell(number(weight, 2, signed) if weight else "", weight, weight)


class _MatrixModel(QAbstractTableModel):
    edited = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: Sequence[str] = ()
        self.columns: Sequence[str] = ()
        self.cell: Callable[[int, int], Cell] = lambda row, column: Cell()
        self.choices: Sequence[str] = ()
        self.item_flags = Qt.ItemFlag.NoItemFlags
        self._by_role: dict[int, Callable[[int, int], Any]] = {
            Role.DisplayRole: lambda *at: self.cell(*at).text,
            Role.EditRole: lambda *at: str(self.cell(*at).content),
            Role.BackgroundRole: lambda *at: (
                theme().signed(heat) if (heat := self.cell(*at).heat) else None
            ),
            Role.TextAlignmentRole: lambda *_: Qt.AlignmentFlag.AlignCenter,
            Role.ToolTipRole: lambda *at: tooltip(self.cell(*at).hint or self.name(*at)),
            CHOICES_ROLE: lambda *_: list(self.choices),
        }

    def name(self, row: int, column: int) -> str:
        return f"{self.rows[row]} → {self.columns[column]}"

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        names = self.columns if orientation == Qt.Orientation.Horizontal else self.rows
        if not 0 <= section < len(names):
            return None
        if role == Role.ToolTipRole:
            return tooltip(names[section])
        return names[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        shown = self._by_role.get(role)
        return shown(index.row(), index.column()) if shown else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return self.item_flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.edited.emit({(index.row(), index.column()): str(value).strip()})
        return True


def _on_two_lines(metrics: QFontMetrics, name: str, width: int) -> str:
    """What is still too long loses its middle, since names that begin alike end differently."""
    first, *rest = name.split() or [""]
    while rest and metrics.horizontalAdvance(f"{first} {rest[0]}") <= width:
        first += f" {rest.pop(0)}"
    lines = filter(None, (first, " ".join(rest)))
    return "\n".join(
        metrics.elidedText(each, Qt.TextElideMode.ElideMiddle, width) for each in lines
    )


class _Headings(QHeaderView):
    """Column headings that stand upright where they are too long to lie flat."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)
        self.upright = False

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        if not self.upright:
            super().paintSection(painter, rect, section)
            return
        name = self.model().headerData(section, Qt.Orientation.Horizontal)
        painter.save()
        painter.fillRect(rect, theme().colour("window"))
        painter.setPen(theme().colour("border"))
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.setPen(theme().colour("muted"))
        painter.translate(rect.bottomLeft())
        painter.rotate(-90)
        room = QRect(6, 0, rect.height() - 8, rect.width())
        painter.drawText(room, LEFT, _on_two_lines(self.fontMetrics(), name, room.width()))
        painter.restore()


class MatrixTable(GridView):
    #: The user moved to a cell. Carries its row and column.
    picked = Signal(int, int)

    def __init__(self, title: str, cell_width: int = 48) -> None:
        super().__init__(title)
        self._model, self._headings = _MatrixModel(self), _Headings()
        self._edit: EditCells | None = None
        self.setHorizontalHeader(self._headings)
        self.setModel(self._model)
        self._headings.setDefaultSectionSize(cell_width)
        self._headings.setDefaultAlignment(_WRAPPED | Qt.AlignmentFlag.AlignHCenter)
        self.verticalHeader().setDefaultAlignment(_WRAPPED | LEFT)
        self._model.edited.connect(self._apply)
        self.delete_pressed.connect(self.fill_selected)
        self.paste_pressed.connect(self.paste)
        self.selectionModel().currentChanged.connect(self._moved)

    def show_matrix(
        self,
        rows: Sequence[str],
        columns: Sequence[str],
        cell: Callable[[int, int], Cell],
        edit: EditCells | None = None,
        choices: Sequence[str] = (),
    ) -> None:
        """``cell`` is asked only for what is in sight. An ``FCMError`` from ``edit`` is shown."""
        model = self._model
        reshaped = (tuple(rows), tuple(columns)) != (model.rows, model.columns)
        if reshaped:
            model.beginResetModel()
        model.rows, model.columns = tuple(rows), tuple(columns)
        model.cell, model.choices, self._edit = cell, choices, edit
        model.item_flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if edit:
            model.item_flags |= Qt.ItemFlag.ItemIsEditable
        if reshaped:
            model.endResetModel()
            self._fit_headings()
        self.viewport().update()

    def set_cell_width(self, width: int) -> None:
        if width != self._headings.defaultSectionSize():
            self._headings.setDefaultSectionSize(width)
            self._fit_headings()

    def go_to(self, row: int, column: int) -> None:
        """Move to a cell without emitting ``picked``."""
        with QSignalBlocker(self):
            self.setCurrentIndex(self._model.index(row, column))

    def table_data(self, selected_only: bool = False) -> TableData:
        model, cell = self._model, self._model.cell
        if selected_only and (block := self._selected_block()):
            lines = ([cell(row, column).content for column in block[1]] for row in block[0])
            return TableData(next(lines), lines)
        columns = range(len(model.columns))
        return TableData(
            ["", *model.columns],
            (
                [name, *(cell(row, column).content for column in columns)]
                for row, name in enumerate(model.rows)
            ),
        )

    def _heading_length(self, names: Sequence[str]) -> int:
        widest = max(map(self.fontMetrics().horizontalAdvance, sorted(names, key=len)[-8:] or [""]))
        return widest + 18

    def _row_height(self, row: int) -> int:
        side = self.verticalHeader()
        heading = self._model.rows[row], round((side.width() - 12) / _BOLD)
        return max(wrapped_height(self.fontMetrics(), [heading]), side.defaultSectionSize())

    def _fit_headings(self) -> None:
        """Long names take the room that the cells leave, and a fair share where they leave none."""
        rows, columns, side = self._model.rows, self._model.columns, self.verticalHeader()
        cell_width, length = self._headings.defaultSectionSize(), self._heading_length(columns)
        # Three lines hold a name, up to half of the width.
        wanted = round(self._heading_length(rows) * _BOLD)
        fair = max(_HEADING_ROOM, self.width() // 4, min(wanted * 2 // 5, self.width() // 2))
        across = max(self.width() - len(columns) * cell_width - 24, fair)
        spare = self.height() - len(rows) * side.defaultSectionSize() - 24
        down = max(min(max(spare, self.height() // 4), length * 3 // 5), _UPRIGHT_ROOM)  # two lines
        upright = length > cell_width < _WIDE_CELL
        flat = ((name, cell_width - 12) for name in sorted(columns, key=len)[-8:])
        self._headings.upright = upright
        self._headings.setFixedHeight(
            min(length, down) if upright else wrapped_height(self.fontMetrics(), flat)
        )
        side.setFixedWidth(min(wanted, across))
        self._fit_rows()
        self.updateGeometries()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_headings()

    def _blocks(self) -> list[tuple[range, range]]:
        spans = self.selectionModel().selection()
        return [
            (range(span.top(), span.bottom() + 1), range(span.left(), span.right() + 1))
            for span in (spans.at(place) for place in range(spans.count()))
        ]

    def _selected_block(self) -> tuple[range, range] | None:
        return next(reversed(self._blocks()), None)

    def _moved(self, current: QModelIndex) -> None:
        if current.isValid():
            self.picked.emit(current.row(), current.column())

    def _apply(self, texts: Mapping[tuple[int, int], str]) -> None:
        try:
            if self._edit and texts:
                self._edit(texts)
        except FCMError as error:
            self.refuse(str(error))

    def fill_selected(self, text: str = "") -> int:
        """Enter one text in every selected cell, and return how many there are."""
        self._apply(cells := Filled(self._blocks(), text))
        return len(cells)

    def paste(self) -> None:
        if block := self._selected_block():
            texts = {
                (row, column): text
                for row, line in enumerate(pasted_rows(), block[0].start)
                for column, text in enumerate(line, block[1].start)
            }
            if any(r >= len(self._model.rows) or c >= len(self._model.columns) for r, c in texts):
                self.refuse("The pasted cells run past the edge of the grid.")
            else:
                self._apply(texts)
