"""Labels, buttons, layouts and notices. Text given to any of them is shown as plain text."""

from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..text import menu_text, tooltip
from ..theme import icon

Action = Callable[[], object]
#: None stretches; a pair gives a stretch factor.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
Tone = Literal["info", "good", "warning", "error"]

_Part = TypeVar("_Part", bound=QObject)
_Box = TypeVar("_Box", bound=QBoxLayout)
_TONE_ICONS = {
    "info": ("information-outline", "accent"),
    "good": ("check-circle-outline", "good"),
    "warning": ("alert-outline", "warning"),
    "error": ("alert-circle-outline", "error"),
}


def named(part: _Part, name: str, spoken: str = "") -> _Part:
    """Give a stable object name, and the name that a screen reader speaks."""
    part.setObjectName(name)
    if spoken and isinstance(part, QWidget):
        part.setAccessibleName(spoken)
    return part


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet reads."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """``role`` is "muted", "error", "heading" or "title"."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    if wrap:
        widget.setMinimumWidth(40)  # one long word must not widen its dock
    return widget


def button(
    text: str, on_click: Action, symbol: str = "", primary: bool = False, name: str = ""
) -> QPushButton:
    widget = QPushButton(menu_text(text), autoDefault=False)
    widget.setObjectName(name)
    widget.setProperty("primary", primary)
    if symbol:
        widget.setIcon(icon(symbol, "on_accent" if primary else "muted"))
    widget.clicked.connect(lambda: on_click())
    return widget


def tool_button(symbol: str, hint: str, on_click: Action, name: str = "") -> QToolButton:
    """A flat button that shows only an icon."""
    widget = QToolButton()
    widget.setObjectName(name)
    widget.setIcon(icon(symbol))
    widget.setIconSize(QSize(18, 18))
    widget.setToolTip(tooltip(hint))
    widget.setAccessibleName(hint)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.clicked.connect(lambda: on_click())
    return widget


def _filled(layout: _Box, parts: tuple[Part, ...], margin: int, spacing: int) -> _Box:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def form_layout(*rows: tuple[str, QWidget]) -> QFormLayout:
    """Labelled fields. Each label also names its field for screen readers."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        field.setAccessibleName(title)
        layout.addRow(label(title, "muted"), field)
    return layout


def scrolled(layout: QLayout) -> QScrollArea:
    """Lets content scroll up and down where it does not fit."""
    content = QWidget()
    content.setLayout(layout)
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def popup(parent: QWidget, at: QPoint, fill: Callable[[QMenu], object]) -> None:
    """Show a menu at a point on the screen, without blocking. It deletes itself."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    menu.popup(at)


class Banner(QFrame):
    """A tinted notice, hidden while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self._symbol, self._text = QLabel(), label(wrap=True)
        self._symbol.setFixedWidth(18)
        self._action: Action | None = None
        self._button = button("", lambda: self._action and self._action())
        self.setLayout(row(self._symbol, (self._text, 1), self._button, margin=7))
        self.hide()

    @property
    def text(self) -> str:
        return self._text.text()

    def say(self, text: str, tone: Tone = "info", offer: tuple[str, Action] | None = None) -> None:
        """``offer`` adds a button with that text and action."""
        restyle(self, "banner", tone)
        self._symbol.setPixmap(icon(*_TONE_ICONS[tone]).pixmap(18, 18))
        self._text.setText(text)
        self._action = offer[1] if offer else None
        self._button.setText(menu_text(offer[0]) if offer else "")
        self._button.setVisible(offer is not None)
        self.setVisible(bool(text))

    def clear(self) -> None:
        self._text.clear()
        self.hide()


class EmptyState(QStackedWidget):
    """Shows ``content``, or one sentence on what to do and the buttons that do it."""

    def __init__(self, content: QWidget | QLayout, symbol: str = "") -> None:
        super().__init__()
        if isinstance(content, QLayout):
            holder = QWidget()
            holder.setLayout(content)
            content = holder
        self._symbol_name = symbol
        self._symbol = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self._sentence = label(role="muted", wrap=True)
        self._sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = column(spacing=6)
        self._offers: tuple[tuple[str, Action], ...] = ()
        empty = QWidget()
        buttons = row(None, self._buttons, None)
        empty.setLayout(column(None, self._symbol, self._sentence, buttons, None, margin=16))
        self.addWidget(content)
        self.addWidget(empty)

    @property
    def is_empty(self) -> bool:
        return self.currentIndex() == 1

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def show_empty(self, sentence: str, *offers: tuple[str, Action]) -> None:
        if self._symbol_name:
            self._symbol.setPixmap(icon(self._symbol_name, "faint").pixmap(36, 36))
        self._sentence.setText(sentence)
        same = [text for text, _ in offers] == [text for text, _ in self._offers]
        self._offers = offers
        if not same:
            while (item := self._buttons.takeAt(0)) and (old := item.widget()):
                old.hide()
                old.deleteLater()
            for place, (text, _) in enumerate(offers):
                self._buttons.addWidget(button(text, self._taker(place), primary=place == 0))
        self.setCurrentIndex(1)

    def _taker(self, place: int) -> Action:
        return lambda: self._offers[place][1]()


class Fold(QWidget):
    """A heading that shows and hides what is under it."""

    def __init__(self, title: str, content: QLayout, opened: bool = False) -> None:
        super().__init__()
        self._content = QWidget()
        self._content.setLayout(content)
        self.toggle = QToolButton()
        self.toggle.setText(menu_text(title))
        self.toggle.setCheckable(True)
        self.toggle.setProperty("role", "fold")
        self.toggle.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.toggled.connect(self._show)
        self.setLayout(column(self.toggle, self._content, spacing=4))
        self.toggle.setChecked(opened)
        self._show(opened)

    def _show(self, opened: bool) -> None:
        self.toggle.setIcon(icon("chevron-down" if opened else "chevron-right"))
        self._content.setVisible(opened)
