"""A short list of named rows, each with its own fields and a button that removes it."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QWidget

from ...engine.names import tidy
from ..core.escaping import tooltip
from ..core.theme import themes
from .basics import label, tool_button
from .layouts import column, row, scrolled

_Key = TypeVar("_Key", bound=Hashable)
_Fields = TypeVar("_Fields", bound=QWidget)

_NAME_WIDTH, _LINK_WIDTH = 176, 290
# Widgets are slow to make, and nobody works with more sliders than this.
_MOST = 24


class _Row(NamedTuple, Generic[_Fields]):
    widget: QWidget
    name: QLabel
    fields: _Fields


class Rows(QWidget, Generic[_Key, _Fields]):
    """A row lives as long as its key does, so a slider survives the edits that it makes."""

    def __init__(
        self, make: Callable[[_Key], _Fields], remove: Callable[[_Key], object], in_sight: int
    ) -> None:
        super().__init__()
        self._make, self._remove, self._in_sight = make, remove, in_sight
        self._rows: dict[_Key, _Row[_Fields]] = {}
        self._list = column(spacing=0)
        self._more = label(role="muted")
        self._area = scrolled(column(self._more, self._list, None, spacing=0))
        self._area.verticalScrollBar().rangeChanged.connect(self._show_newest)
        self._one_added = False
        self.setLayout(column(self._area))
        self.hide()

    def show_rows(self, names: Mapping[_Key, str]) -> dict[_Key, _Fields]:
        """Returns the fields of the rows shown, for the caller to fill."""
        shown = list(names)[-_MOST:]
        if shown != list(self._rows):
            self._arrange(shown)
        self._more.setText(
            f"{len(names) - _MOST:,} more are not listed. Pick one again to bring it here."
        )
        self._more.setVisible(len(names) > _MOST)
        for key, (_, name, fields) in self._rows.items():
            if fields.accessibleDescription() != (text := tidy(names[key])):
                # A link has a line for each end. Other names wrap, which wastes some room.
                lines = text.replace(" → ", "\n→ ", 1).split("\n")
                width = round((_LINK_WIDTH if lines[1:] else _NAME_WIDTH) * themes().text_size)
                room = round(width * (1 if lines[1:] else 1.7))
                elide = name.fontMetrics().elidedText
                name.setFixedWidth(width)
                name.setText("\n".join(elide(x, Qt.TextElideMode.ElideMiddle, room) for x in lines))
                name.setToolTip(tooltip(text))
                fields.setAccessibleDescription(text)
                fields.setAccessibleName(text)
        return {key: each.fields for key, each in self._rows.items()}

    def _arrange(self, keys: list[_Key]) -> None:
        self._one_added = len(set(keys) - self._rows.keys()) == 1
        old, self._rows = self._rows, {}
        for place, key in enumerate(keys):
            self._rows[key] = each = old.pop(key, None) or self._new_row(key)
            self._list.insertWidget(place, each.widget)
        for each in old.values():
            each.widget.hide()
            each.widget.deleteLater()
        self.setVisible(bool(keys))
        if keys:
            height = self._rows[keys[0]].widget.sizeHint().height()
            self.setMinimumHeight(height)
            self.setMaximumHeight(height * min(len(keys), self._in_sight))

    def sizeHint(self) -> QSize:
        """All the rows in sight, unless the window is too short for that."""
        return QSize(0, self.maximumHeight() if self._rows else 0)

    def _new_row(self, key: _Key) -> _Row[_Fields]:
        widget, name, fields = QWidget(), label(wrap=True), self._make(key)
        name.setFixedHeight(2 * name.fontMetrics().height())
        remove = tool_button("close", "Remove", partial(self._remove, key), "remove_row")
        widget.setLayout(row(name, (fields, 1), remove))
        return _Row(widget, name, fields)

    def _show_newest(self, _: int, end: int) -> None:
        if self._one_added:
            self._area.verticalScrollBar().setValue(end)
