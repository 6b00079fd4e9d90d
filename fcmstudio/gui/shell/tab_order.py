"""Tab follows the eye. Qt's own order is that of making, and most panes are made on first use."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def _bands(widgets: list[QWidget], across: bool) -> list[list[QWidget]]:
    """The rows, or the columns, that clear gaps divide these siblings into."""

    def span(widget: QWidget) -> tuple[int, int]:
        box = widget.geometry()
        return (box.left(), box.right()) if across else (box.top(), box.bottom())

    bands: list[list[QWidget]] = []
    reach = 0
    for widget in sorted(widgets, key=span):
        start, end = span(widget)
        if not bands or start > reach:
            bands.append([])
            reach = end
        bands[-1].append(widget)
        reach = max(reach, end)
    return bands


def _as_read(widgets: list[QWidget]) -> list[QWidget]:
    for across in (False, True):
        if len(bands := _bands(widgets, across)) > 1:
            return [widget for band in bands for widget in _as_read(band)]
    return sorted(widgets, key=lambda widget: (widget.y(), widget.x()))


def _shown_in(widget: QWidget) -> Iterator[QWidget]:
    yield widget
    children = [each for each in widget.children() if isinstance(each, QWidget)]
    for child in _as_read([each for each in children if each.isVisible() and not each.isWindow()]):
        yield from _shown_in(child)


def _takes_tab(widget: QWidget) -> bool:
    by_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    return bool(by_tab) and widget.isEnabled() and not widget.focusProxy()


def move_focus(window: QWidget, forwards: bool) -> bool:
    """Whether the focus went to the next field as they are read, or to the one before."""
    focused = window.focusWidget()
    stops = [each for each in _shown_in(window) if each is focused or _takes_tab(each)]
    if focused is None or focused not in stops:
        return False
    reason = Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason
    stops[(stops.index(focused) + (1 if forwards else -1)) % len(stops)].setFocus(reason)
    return True
