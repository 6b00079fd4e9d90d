"""File > Examples."""

from functools import partial

from ...examples import EXAMPLES, Example
from ..studio import Studio
from . import Command


def _open(example: Example, studio: Studio) -> None:
    from ..gallery.opening import open_example

    open_example(studio, example)


COMMANDS = tuple(
    Command(f"example_{name}", example.title, "File/Examples", 2, partial(_open, example))
    for name, example in EXAMPLES.items()
)
