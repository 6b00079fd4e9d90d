"""The Help menu."""

from PySide6.QtGui import QKeySequence

from . import Command, lazily

_SHOW = "shell.help:show_help"

# fmt: off
COMMANDS = (
    Command("help", "Help on this view", "Help", 0, lazily(_SHOW),
            ("F1", QKeySequence.StandardKey.HelpContents), "help-circle-outline"),
    Command("tutorial", "Tutorial", "Help", 1, lazily(_SHOW, "docs/guide/tutorial.md"),
            icon="school-outline"),
    Command("shortcuts", "Keyboard shortcuts", "Help", 2, lazily(_SHOW, "shortcuts.md"),
            ("Ctrl+/",), "keyboard-outline"),
    Command("about", "About FCM Studio", "Help", 10, lazily("shell.help.about:show_about"),
            icon="information-outline"),
)
# fmt: on
