"""Menus that pop up."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget


def popup(parent: QWidget, at: QPoint, fill: Callable[[QMenu], object]) -> None:
    """Show a menu at a point on the screen, without blocking. It deletes itself."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    menu.popup(at)
