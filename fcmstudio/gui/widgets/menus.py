"""Menus that pop up."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from ..core.escaping import menu_text
from .basics import button


def popup(parent: QWidget, at: QPoint, fill: Callable[[QMenu], object]) -> None:
    """Show a menu at a point on the screen, without blocking. It deletes itself."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    menu.popup(at)


def drop_menu(opener: QWidget, fill: Callable[[QMenu], object]) -> None:
    """Show a menu under a button."""
    popup(opener, opener.mapToGlobal(opener.rect().bottomLeft()), fill)


def menu_button(text: str, fill: Callable[[QMenu], object], symbol: str, name: str) -> QPushButton:
    made: QPushButton = button(text, lambda: drop_menu(made, fill), symbol, name=name)
    return made


def add_item(menu: QMenu, text: str, action: Callable[..., object], *given: object) -> QAction:
    """A menu item that calls ``action(*given)``. Its text may be the user's."""
    return menu.addAction(menu_text(text), lambda: action(*given))
