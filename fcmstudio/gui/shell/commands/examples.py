"""File > Examples."""

from ....examples import EXAMPLES
from . import Command, lazily

_OPEN = "shell.gallery.opening:open_example"
COMMANDS = tuple(
    Command(f"example_{name}", example.title, "File/Examples", 2, lazily(_OPEN, example))
    for name, example in EXAMPLES.items()
)
