"""The gallery: a card for each example, in as many columns as fit."""

from typing import cast

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLayout, QScrollArea, QSizePolicy, QToolButton, QWidget

from ....examples import EXAMPLES, Example
from ...core.context import AppContext
from ...core.keys import ENTER
from ...core.theme import Theme, theme, themes
from ...widgets import column, label, named

_NARROWEST = 232
_GAP = 12
_MOST_COLUMNS = 4
#: The least and greatest height of a thumbnail.
_THUMBNAIL = 104, 230


class _Thumbnail(QWidget):
    """Drawn in its turn and not while painting, so the page never waits for all of them."""

    def __init__(self, example: Example, turns: QTimer) -> None:
        super().__init__()
        self.setMinimumHeight(_THUMBNAIL[0])
        self.setMaximumHeight(_THUMBNAIL[1])
        self._example, self._turns = example, turns
        self._pixmap = QPixmap()
        self._drawn_for: tuple[QSize, float, Theme] | None = None

    def _wanted(self) -> tuple[QSize, float, Theme]:
        return self.size(), self.devicePixelRatioF(), theme()

    @property
    def stale(self) -> bool:
        return self._drawn_for != self._wanted()

    def draw(self) -> None:
        from .thumbnails import paint_thumbnail

        size, ratio, colours = self._drawn_for = self._wanted()
        self._pixmap = QPixmap(size * ratio)
        self._pixmap.setDevicePixelRatio(ratio)
        self._pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(self._pixmap) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_thumbnail(painter, self._example, QRectF(self.rect()), colours)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawPixmap(self.rect(), self._pixmap)
        if self.stale:
            self._turns.start()


class _Card(QToolButton):
    def __init__(self, example: Example, turns: QTimer) -> None:
        super().__init__()
        named(self, f"card_{example.name}", example.title)
        self.setAccessibleDescription(example.summary)
        self.setProperty("role", "card")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.thumbnail = _Thumbnail(example, turns)
        self._summary = summary = label(example.summary, "muted", wrap=True)
        summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        layout = column((self.thumbnail, 1), label(example.title, "heading"), summary, spacing=2)
        layout.setContentsMargins(10, 6, 10, 6)
        self.setLayout(layout)
        self.fit_text()

    def fit_text(self) -> None:
        self._summary.setFixedHeight(2 * self._summary.fontMetrics().lineSpacing() + 2)
        (layout := cast(QLayout, self.layout())).invalidate()
        self.setMinimumHeight(layout.minimumSize().height())
        self.setMaximumHeight(self.minimumHeight() + _THUMBNAIL[1] - _THUMBNAIL[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        elif event.key() == Qt.Key.Key_Space:
            super().keyPressEvent(event)
        else:
            event.ignore()  # the gallery moves the focus


class Gallery(QScrollArea):
    def __init__(self, context: AppContext) -> None:
        super().__init__(widgetResizable=True)
        named(self, "gallery", "Examples")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._turns = QTimer(self, interval=0)
        self._turns.timeout.connect(self._draw_next)
        self._grid, self._columns = QGridLayout(), 0
        self._grid.setSpacing(_GAP)
        self.cards = [_Card(example, self._turns) for example in EXAMPLES.values()]
        for name, card in zip(EXAMPLES, self.cards, strict=True):
            card.clicked.connect(context.actions[f"example_{name}"].trigger)
        content, layout = QWidget(), column((self._grid, 1))
        layout.addStretch(0)
        content.setLayout(layout)
        self._arrange(_MOST_COLUMNS)
        self.setWidget(content)
        themes().changed.connect(self._fit_text)

    @property
    def drawn(self) -> bool:
        """Whether every thumbnail suits the present size, screen and theme."""
        return not any(card.thumbnail.stale for card in self.cards)

    def _draw_next(self) -> None:
        if self.drawn or not self.isVisible():
            self._turns.stop()
        else:
            next(card.thumbnail for card in self.cards if card.thumbnail.stale).draw()

    def _arrange(self, columns: int) -> None:
        if columns != self._columns:
            self._columns = columns
            for place, card in enumerate(self.cards):
                self._grid.addWidget(card, *divmod(place, columns))
            for place in range(_MOST_COLUMNS):
                self._grid.setColumnStretch(place, int(place < columns))
            # Or the area sizes its content for the old rows, and the last row is lost.
            if content := self.widget():
                cast(QLayout, content.layout()).activate()

    def _fit_text(self) -> None:
        for card in self.cards:
            card.fit_text()
        columns = (self.width() + _GAP) // round(_NARROWEST * themes().text_size + _GAP)
        self._arrange(min(max(columns, 1), _MOST_COLUMNS))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_text()
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, focused = Qt.Key, self.focusWidget()
        moves: dict[int, int] = {
            key.Key_Left: -1,
            key.Key_Right: 1,
            key.Key_Up: -self._columns,
            key.Key_Down: self._columns,
        }
        if event.key() not in moves or not isinstance(focused, _Card):
            super().keyPressEvent(event)
        elif 0 <= (place := self.cards.index(focused) + moves[event.key()]) < len(self.cards):
            self.cards[place].setFocus()
            self.ensureWidgetVisible(self.cards[place], 0, 0)
