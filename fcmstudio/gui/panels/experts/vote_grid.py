"""A grid of answers that can be filled by keyboard alone, and the row of terms above it."""

import textwrap
from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractItemDelegate, QSizePolicy, QToolButton, QWidget

from ....engine.errors import FCMError
from ....engine.experts import Scale
from ....engine.experts.scale import UNSURE
from ...text import menu_text, number, tooltip
from ...theme import theme, themes
from ...widgets import MatrixTable, row

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def quick_keys(scale: Scale) -> dict[str, str]:
    """The answer that each key gives at one stroke. Digits are free unless terms need them."""
    names = [scale.names[place] for place in scale.ascending]
    digits_free = len(names) <= 9 and not any(name[0].isdigit() for name in names)
    keys = {str(digit): name for digit, name in enumerate(names, 1)} if digits_free else {}
    return keys | {"?": scale.labels[UNSURE]}


class TermBar(QWidget):
    #: Carries the answer that was clicked.
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._row = row(spacing=3)
        self.setLayout(self._row)
        self._scale: Scale | None = None
        self._buttons: list[QToolButton] = []
        self.answers: list[str] = []
        themes().changed.connect(self._restyle)

    def show_scale(self, scale: Scale) -> None:
        if scale == self._scale:
            return
        self._scale = scale
        self.answers = [*(scale.names[place] for place in scale.ascending), scale.labels[UNSURE]]
        while len(self._buttons) < len(self.answers):
            self._add_button(len(self._buttons))
        key_of = {answer: key for key, answer in quick_keys(scale).items()}
        for button, answer in zip(self._buttons, self.answers, strict=False):
            key, weight = key_of.get(answer, ""), scale.values[scale.code(answer)]
            lines = textwrap.wrap(f"{key} {answer}".strip(), 12, max_lines=2, placeholder="…")
            button.setText("\n".join(map(menu_text, lines)))
            button.setAccessibleName(answer)
            hint = (
                f"{answer}: {number(weight, signed=True)}" if weight == weight else "Not an answer"
            )
            button.setToolTip(tooltip(hint + f"\nKey: {key}" * bool(key)))
        for place, button in enumerate(self._buttons):
            button.setVisible(place < len(self.answers))
        self._restyle()

    def _add_button(self, place: int) -> None:
        button = QToolButton()
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        button.clicked.connect(lambda: self.chosen.emit(self.answers[place]))
        self._buttons.append(button)
        self._row.addWidget(button, 1)

    def _restyle(self) -> None:
        scale, colours = self._scale, theme()
        for button, answer in zip(self._buttons, self.answers, strict=False):
            weight = scale.values[scale.code(answer)] if scale else 0
            fill = colours.signed(round(weight, 1) if abs(weight) > 0 else 0).name()
            style = (
                f"QToolButton {{ background: {fill}; color: {colours.text}; padding: 1px;"
                f" border: 1px solid {colours.border}; border-radius: 4px; }}"
                f"QToolButton:hover {{ border-color: {colours.accent}; }}"
            )
            if style != button.styleSheet():
                button.setStyleSheet(style)


class VoteGrid(MatrixTable):
    """After each answer, the cursor moves on to the next cell."""

    def __init__(self, paste_with_headings: Callable[[str], bool]) -> None:
        super().__init__("Opinions", cell_width=112)
        self.setObjectName("vote_grid")
        self.keys: Mapping[str, str] = {}
        self.skips_diagonal = False
        self._paste_with_headings = paste_with_headings
        self._refused = False

    def answer(self, text: str) -> None:
        """Give one answer to all the selected cells."""
        cells = [(r, c) for rows, columns in self._blocks() for r in rows for c in columns]
        self._apply(dict.fromkeys(cells, text))
        if len(cells) == 1:
            self._advance()
        self.setFocus()

    def _advance(self) -> None:
        model, current = self.model(), self.currentIndex()
        cell = current.row() * model.columnCount() + current.column() + 1
        if self.skips_diagonal and cell % (model.columnCount() + 1) == 0:
            cell += 1
        if cell < model.rowCount() * model.columnCount():
            self.setCurrentIndex(model.index(*divmod(cell, model.columnCount())))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == MatrixTable.State.EditingState
        if event.text() in self.keys and not editing:
            self.answer(self.keys[event.text()])
        elif event.key() in (*_ENTER, Qt.Key.Key_Space) and not editing:
            self._advance()
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and not self._refused:
            self._advance()

    def commitData(self, editor: QWidget) -> None:
        self._refused = False
        super().commitData(editor)

    def _refuse(self, message: str) -> None:
        self._refused = True
        super()._refuse(message)

    def _paste(self) -> None:
        try:
            if not self._paste_with_headings(QGuiApplication.clipboard().text()):
                super()._paste()
        except FCMError as error:
            self._refuse(str(error))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        # Among tinted cells, the tint of the selection alone does not show where the cursor is.
        with QPainter(self.viewport()) as painter:
            painter.setPen(QPen(theme().colour("text" if self.hasFocus() else "faint"), 2))
            painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def fit(self, rows: Sequence[str], answers: Sequence[str], widest: int) -> None:
        """Make room for the rows' names, up to ``widest``, and for the longest answer."""
        longest_answer = max(map(self.fontMetrics().horizontalAdvance, answers))
        self.horizontalHeader().setDefaultSectionSize(min(max(longest_answer + 12, 76), 180))
        longest = max(rows[:2000], key=len, default="")
        width = min(self.fontMetrics().horizontalAdvance(longest) + 24, widest)
        self.verticalHeader().setFixedWidth(width)
        self.updateGeometries()
