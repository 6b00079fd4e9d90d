"""A grid of answers that can be filled by keyboard alone."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from ....engine.errors import FCMError
from ...core.keys import ENTER
from ...core.theme import theme
from ...widgets import MatrixTable

_COMMANDS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.MetaModifier
    | Qt.KeyboardModifier.AltModifier
)


class VoteGrid(MatrixTable):
    """After each answer, the cursor moves on to the next cell."""

    def __init__(self, paste_with_headings: Callable[[str], bool]) -> None:
        super().__init__("Opinions", cell_width=112)
        self.setObjectName("vote_grid")
        self.keys: Mapping[str, str] = {}
        self.skips_diagonal = False
        self._paste_with_headings = paste_with_headings

    def answer(self, text: str) -> None:
        """Give one answer to all the selected cells."""
        if self.fill_selected(text) == 1:
            self._advance()
        self.setFocus()

    def _advance(self) -> None:
        model, current = self.model(), self.currentIndex()
        cell = current.row() * model.columnCount() + current.column() + 1
        if self.skips_diagonal and cell % (model.columnCount() + 1) == 0:
            cell += 1
        if cell < model.rowCount() * model.columnCount():
            self.setCurrentIndex(model.index(*divmod(cell, model.columnCount())))

    def event(self, event: QEvent) -> bool:
        """Claims plain typing, which on macOS would otherwise fire the menus' one-letter keys."""
        typed = (
            event.text()
            if isinstance(event, QKeyEvent) and not event.modifiers() & _COMMANDS
            else ""
        )
        if event.type() == QEvent.Type.ShortcutOverride and typed and typed.isprintable():
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == MatrixTable.State.EditingState
        if event.text() in self.keys and not editing:
            self.answer(self.keys[event.text()])
        elif event.key() in (*ENTER, Qt.Key.Key_Space) and not editing:
            self._advance()
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and not self._refused:
            self._advance()

    def paste(self) -> None:
        try:
            if not self._paste_with_headings(QGuiApplication.clipboard().text()):
                super().paste()
        except FCMError as error:
            self.refuse(str(error))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # Among tinted cells, the tint of the selection alone does not show where the cursor is.
        with QPainter(self.viewport()) as painter:
            painter.setPen(QPen(theme().colour("text" if self.hasFocus() else "faint"), 2))
            painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))
