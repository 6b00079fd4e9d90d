"""Tab follows the eye. Qt's own order is that of making, and most panes are made on first use."""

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


def _takes_tab(widget: QWidget) -> bool:
    by_tab = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
    return bool(by_tab) and widget.isEnabled() and not widget.focusProxy()


def _stops_in(widget: QWidget, focused: QWidget | None) -> list[QWidget]:
    """Children without a stop are left out, since the docks' handles would close the gaps."""
    inner = {
        child: stops
        for child in widget.children()
        if isinstance(child, QWidget) and child.isVisible() and not child.isWindow()
        if (stops := _stops_in(child, focused))
    }
    own = [widget] if widget is focused or _takes_tab(widget) else []
    return own + [stop for child in _as_read(list(inner)) for stop in inner[child]]


def move_focus(window: QWidget, forwards: bool) -> bool:
    """Whether the focus went to the next field as they are read, or to the one before."""
    focused = window.focusWidget()
    stops = _stops_in(window, focused)
    if focused is None or focused not in stops:
        return False
    reason = Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason
    stops[(stops.index(focused) + (1 if forwards else -1)) % len(stops)].setFocus(reason)
    return True
