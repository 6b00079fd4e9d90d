"""A drop-down list that reports only what the user chose."""

from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

from .basics import named


class Choice(QComboBox):
    """A drop-down list of values, each with its words."""

    #: Carries the value.
    edited = Signal(object)

    def __init__(self, options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self._options: list[tuple[Any, str]] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.show_options(options or {})
        self.activated.connect(lambda: self.edited.emit(self.value))

    @property
    def value(self) -> Any:
        """None while nothing is chosen."""
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def show_options(self, options: Mapping[Any, str] | Iterable[tuple[Any, str]]) -> None:
        """Keeps the chosen value if it is still there, and otherwise takes the first."""
        listed = list(options.items() if isinstance(options, Mapping) else options)
        if listed != self._options:
            chosen, self._options = self.value, listed
            self.clear()
            self.addItems([words for _, words in listed])
            self.setCurrentIndex(max(0, self._place(chosen)) if listed else -1)

    def show_value(self, value: Any) -> None:
        self.setCurrentIndex(self._place(value))

    def _place(self, value: Any) -> int:
        return next((place for place, (each, _) in enumerate(self._options) if each == value), -1)

    def minimumSizeHint(self) -> QSize:
        """It gives way in a crowded row, where it would otherwise widen the window."""
        return super().minimumSizeHint().boundedTo(QSize(6 * self.fontMetrics().height(), 999))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long name off in the middle of a letter."""
        if self.currentIndex() < 0:
            super().paintEvent(event)
            return
        self.initStyleOption(option := QStyleOptionComboBox())
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideMiddle, self.width() - 28
        )
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a pane must not change a setting


def prompting_choice(name: str, prompt: str) -> Choice:
    """A list that shows ``prompt`` while nothing is chosen."""
    choice = named(Choice(), name, prompt.rstrip("…"))
    choice.setPlaceholderText(prompt)
    return choice


def tool_choice(title: str, options: Mapping[Any, str] | None = None, letters: int = 16) -> Choice:
    """A drop-down list for a row of tools, where no label stands beside it."""
    choice = Choice(options)
    choice.setAccessibleName(title)
    choice.setToolTip(title)
    choice.setMinimumContentsLength(letters)
    return choice
