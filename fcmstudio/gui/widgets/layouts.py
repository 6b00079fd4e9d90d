"""Putting widgets in rows, columns, forms and folds."""

from collections.abc import Mapping
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ..core.theme import icon
from .basics import label, named, switch_button

#: None stretches; a pair gives a stretch factor.
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
_Box = TypeVar("_Box", bound=QBoxLayout)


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


def holder(layout: QLayout) -> QWidget:
    """A plain widget round a layout, so that it can be hidden or sized as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolled(layout: QLayout) -> QScrollArea:
    """Lets content scroll up and down where it does not fit."""
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    return area


class Fold(QWidget):
    """A heading that shows and hides what is under it."""

    def __init__(self, title: str, content: QLayout, opened: bool = False) -> None:
        super().__init__()
        self._content = holder(content)
        self.toggle = switch_button(title, role="fold")
        self.toggle.toggled.connect(self._show)
        self.setLayout(column(self.toggle, self._content, spacing=4))
        self.toggle.setChecked(opened)
        self._show(opened)

    def _show(self, opened: bool) -> None:
        self.toggle.setIcon(icon("chevron-down" if opened else "chevron-right"))
        self._content.setVisible(opened)


def split(*parts: tuple[QWidget | QLayout, int], upright: bool = False) -> QSplitter:
    """Parts that the user can resize, each with its share of the room."""
    splitter = QSplitter(Qt.Orientation.Vertical if upright else Qt.Orientation.Horizontal)
    splitter.setChildrenCollapsible(False)
    for place, (part, share) in enumerate(parts):
        layout = column(part)
        before, after = 8 * (place > 0), 8 * (place < len(parts) - 1)
        layout.setContentsMargins(*((0, before, 0, after) if upright else (before, 0, after, 0)))
        splitter.addWidget(holder(layout))
        splitter.setStretchFactor(place, share)
    splitter.setSizes([1000 * share for _, share in parts])
    return splitter


def tabbed(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    tabs = named(QTabWidget(documentMode=True), name)
    for title, page in pages.items():
        tabs.addTab(page, title)
    return tabs
