"""Fields that report only what the user edited, never what the program put in them."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QSlider,
    QStyle,
    QToolTip,
    QWidget,
)

from ...engine.errors import InvalidValueError
from ..text import tooltip, typed_number
from ..theme import theme
from .basics import restyle, row

_HANDLE = 14


def complain(widget: QWidget, message: str, at: QPoint | None = None) -> None:
    """Say beside a field why its value was not taken."""
    place = widget.mapToGlobal(at or QPoint(0, widget.height() // 2))
    QToolTip.showText(place, tooltip(message), widget, msecShowTime=6000)


class TextField(QLineEdit):
    """Emits ``edited`` on Enter or on leaving, if the text changed. Escape takes it back."""

    edited = Signal(object)

    def __init__(self, placeholder: str = "") -> None:
        super().__init__()
        self.setPlaceholderText(placeholder)
        self._shown = self._taken = ""
        self.editingFinished.connect(self.commit)
        self.textEdited.connect(lambda: restyle(self, "invalid", False))

    def show_text(self, text: str) -> None:
        if text != self._shown or not (self._typing and self.hasFocus()):
            self._shown = self._taken = text
            restyle(self, "invalid", False)
            if text != self.text():
                self.setText(text)
                self.setCursorPosition(0)

    def refuse(self, message: str) -> None:
        restyle(self, "invalid", True)
        complain(self, message)

    def commit(self) -> None:
        """Take what has been typed so far, as Enter does."""
        if self._typing:
            self._taken = self.text()
            self._take(self._taken)

    @property
    def _typing(self) -> bool:
        return self.text() != self._taken

    def _take(self, text: str) -> None:
        self.edited.emit(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.text() != self._shown:
            self._taken = self.text()
            self.show_text(self._shown)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._typing:
            self.commit()  # without also pressing a dialog's default button
        else:
            super().keyPressEvent(event)


class NotesField(QPlainTextEdit):
    """Reports each keystroke, so notes are never lost. One visit is one gesture."""

    edited = Signal(str, object)

    def __init__(self) -> None:
        super().__init__(placeholderText="Notes", tabChangesFocus=True)
        self.setAccessibleName("Notes")
        self.setMinimumHeight(44)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._gesture, self._subject = object(), object()
        self._shown = ""
        self.textChanged.connect(self._report)

    def show_text(self, text: str, subject: object) -> None:
        """``subject`` tells whose notes these are."""
        if (text, subject) != (self._shown, self._subject):
            self._gesture, self._subject, self._shown = object(), subject, text
            self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(False)

    def _report(self) -> None:
        self._shown = self.toPlainText()
        self.edited.emit(self._shown, self._gesture)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._gesture = object()
        super().focusInEvent(event)


class NumberField(TextField):
    """A typed number that is never rounded behind the user's back. Up and Down step it."""

    def __init__(
        self,
        low: float = -math.inf,
        high: float = math.inf,
        step: float = 0.1,
        whole: bool = False,
    ) -> None:
        super().__init__()
        self.low, self.high, self._step, self._whole = low, high, 1 if whole else step, whole
        self.value: float = math.nan
        self.setMinimumWidth(52)

    def show_value(self, value: float) -> None:
        """NaN shows an empty field."""
        self.value = value
        self.show_text("" if math.isnan(value) else format(value, ".0f" if self._whole else "z.6g"))

    def _take(self, text: str) -> None:
        try:
            value = typed_number(text.replace(",", "") if self._whole else text)
            if self._whole and not value.is_integer():
                raise InvalidValueError("Enter a whole number.")
            if not self.low <= value <= self.high:
                bound = ("at least", self.low) if value < self.low else ("at most", self.high)
                raise InvalidValueError(f"Enter a number that is {bound[0]} {bound[1]:,.10g}.")
        except InvalidValueError as error:
            self.refuse(str(error))
        else:
            self._give(value)

    def _give(self, value: float) -> None:
        self.show_value(int(value) if self._whole else value)
        self.edited.emit(self.value)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.commit()
            step = self._step if event.key() == Qt.Key.Key_Up else -self._step
            moved = round((0 if math.isnan(self.value) else self.value) + step, 10)
            self._give(min(max(moved, self.low), self.high))
        else:
            super().keyPressEvent(event)


class Slider(QSlider):
    """Jumps to a click, ignores the wheel unless focused, and can carry a mark."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        #: From 0 to 1 along the groove.
        self.mark: float | None = None

    def _follow(self, event: QMouseEvent) -> None:
        along, span = round(event.position().x() - _HANDLE / 2), self.width() - _HANDLE
        self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), along, span))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self._follow(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._follow(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.mark is not None:
            x = _HANDLE / 2 + min(max(self.mark, 0), 1) * (self.width() - _HANDLE)
            with QPainter(self) as painter:
                painter.fillRect(
                    QRectF(x - 1, self.height() / 2 - 9, 2, 18), theme().colour("muted")
                )
        super().paintEvent(event)


class SliderField(QWidget):
    """A slider beside its number. ``typed`` is a wider range for numbers that are typed."""

    #: Carries the value and a gesture, which is one object throughout a drag.
    edited = Signal(float, object)

    def __init__(
        self, low: float, high: float, step: float = 0.01, typed: tuple[float, float] | None = None
    ) -> None:
        super().__init__()
        self._step = step
        self._gesture: object = None
        self.slider, self.field = Slider(), NumberField(step=step)
        self._fit_font()
        self.setLayout(row((self.slider, 1), self.field))
        self.setFocusProxy(self.field)
        self.set_range(low, high, typed)
        self.slider.sliderPressed.connect(self._begin)
        self.slider.valueChanged.connect(self._slid)
        self.field.edited.connect(self._typed)

    @property
    def value(self) -> float:
        return self.field.value

    def setAccessibleName(self, name: str) -> None:
        for part in (self.slider, self.field):
            part.setAccessibleName(name)

    def _fit_font(self) -> None:
        self.field.setFixedWidth(self.fontMetrics().horizontalAdvance("-0.0000") + 14)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_font()

    def set_range(self, low: float, high: float, typed: tuple[float, float] | None = None) -> None:
        self._low, self._high = low, high
        self.field.low, self.field.high = typed or (low, high)
        self.slider.blockSignals(True)
        self.slider.setRange(0, max(1, round((high - low) / self._step)))
        self.slider.blockSignals(False)
        self.show_value(self.value)

    def show_value(self, value: float) -> None:
        self.field.show_value(value)
        if not math.isnan(value):
            self.slider.blockSignals(True)
            within = min(max(value, self._low), self._high)
            self.slider.setValue(round((within - self._low) / self._step))
            self.slider.blockSignals(False)

    def show_mark(self, value: float | None) -> None:
        """Mark a value, such as the baseline, on the groove."""
        known = value is not None and math.isfinite(value) and self._high > self._low
        self.slider.mark = ((value or 0) - self._low) / (self._high - self._low) if known else None
        self.slider.update()

    def _begin(self) -> None:
        self._gesture = object()

    def _slid(self, position: int) -> None:
        self.field.show_value(min(round(self._low + position * self._step, 10), self._high))
        self.edited.emit(self.value, self._gesture if self.slider.isSliderDown() else None)

    def _typed(self, value: float) -> None:
        self.show_value(value)
        self.edited.emit(value, None)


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

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a pane must not change a setting
