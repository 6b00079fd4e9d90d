"""The Help menu."""

from PySide6.QtGui import QKeySequence

from ..studio import Studio
from . import Command


def _show(studio: Studio, page: str = "") -> None:
    from ..help import show_help

    show_help(studio, page)


def _about(studio: Studio) -> None:
    from ..help.about import About

    About(studio.window).open()


# fmt: off
COMMANDS = (
    Command("help", "Help on this view", "Help", 0, _show,
            ("F1", QKeySequence.StandardKey.HelpContents), "help-circle-outline"),
    Command("tutorial", "Tutorial", "Help", 1, lambda s: _show(s, "docs/tutorial.md"),
            icon="school-outline"),
    Command("shortcuts", "Keyboard shortcuts", "Help", 2, lambda s: _show(s, "shortcuts.md"),
            ("Ctrl+/",), "keyboard-outline"),
    Command("about", "About FCM Studio", "Help", 10, _about, icon="information-outline"),
)
# fmt: on
