"""Menu actions, declared as data. Each module of this package lists its own as ``COMMANDS``.

These modules load at start-up, so they reach what is slow to import through ``lazily``.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

from PySide6.QtGui import QKeySequence

from ...core.context import AppContext

Shortcut = str | QKeySequence.StandardKey


@dataclass(frozen=True)
class Command:
    #: The action's object name.
    name: str
    text: str
    #: "File", "Edit", "View", "Map", "Simulate", "Train" or "Help"; "File/Export" for a submenu.
    menu: str
    #: Orders the menu, with a separator between each ten.
    order: int
    run: Callable[[AppContext], object]
    shortcuts: tuple[Shortcut, ...] = ()
    icon: str = ""
    #: Asked again after every change of the document or the selection.
    enabled: Callable[[AppContext], bool] | None = None
    checked: Callable[[AppContext], bool] | None = None
    #: The object name of the widget that must have the focus for the shortcut to work.
    scope: str = ""


def lazily(function: str, *arguments: object) -> Callable[[AppContext], object]:
    """Calls "module:function" of ``gui`` with the context and these, importing it only then."""
    return lambda context: resolve_name(f"fcmstudio.gui.{function}")(context, *arguments)


def has_map(context: AppContext) -> bool:
    return context.document.entry is not None


def has_concepts(context: AppContext) -> bool:
    return bool(context.document.map.concepts)
