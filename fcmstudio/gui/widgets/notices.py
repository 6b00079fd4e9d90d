"""What a pane says beside its content, or in place of it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLayout, QStackedWidget, QWidget

from ...presentation.content import Tone
from ..core.escaping import menu_text
from ..core.theme import icon
from .basics import Action, button, label, restyle
from .layouts import column, holder, row

_TONE_ICONS = {
    "info": ("information-outline", "accent"),
    "good": ("check-circle-outline", "good"),
    "warning": ("alert-outline", "warning"),
    "error": ("alert-circle-outline", "error"),
}


class _Symbol(QWidget):
    """Painted from its icon, since a label's picture would keep the colours of the last theme."""

    def __init__(self, size: int, shown: QIcon) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.icon = shown

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.icon.paint(painter, self.rect())


class Banner(QFrame):
    """A tinted notice, hidden while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self._symbol, self._text = _Symbol(18, QIcon()), label(wrap=True)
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
        self._symbol.icon = icon(*_TONE_ICONS[tone])
        self._symbol.update()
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
        self._sentence = label(role="muted", wrap=True)
        self._sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._buttons = column(spacing=6)
        self._offers: tuple[tuple[str, Action], ...] = ()
        buttons = row(None, self._buttons, None)
        picture = [row(None, _Symbol(36, icon(symbol, "faint")), None)] if symbol else []
        empty = holder(column(None, *picture, self._sentence, buttons, None, margin=16))
        self.addWidget(page := QWidget() if isinstance(content, QLayout) else content)
        if isinstance(content, QLayout):
            page.setLayout(content)  # last, or its widgets would be restyled twice
        self.addWidget(empty)

    @property
    def is_empty(self) -> bool:
        return self.currentIndex() == 1

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def show_empty(self, sentence: str, *offers: tuple[str, Action]) -> None:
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
