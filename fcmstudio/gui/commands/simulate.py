"""The simulation dock's transport, from the menu and the keyboard."""

from collections.abc import Callable

from ..studio import Studio
from . import Command, has_concepts


def _transport(method: str) -> Callable[[Studio], None]:
    def run(studio: Studio) -> None:
        from ..panels.editor.simulation import SimulationDock

        studio.show_pane("simulation")
        getattr(studio.find(SimulationDock), method)()

    return run


# fmt: off
COMMANDS = (
    Command("run", "Run or pause", "Simulate", 0, _transport("play_or_pause"),
            ("F5", "Ctrl+R"), "play", has_concepts),
    Command("step", "Step", "Simulate", 1, _transport("step"), ("F6",), "skip-next", has_concepts),
    Command("reset", "Reset", "Simulate", 2, _transport("reset"),
            ("Shift+F5",), "restore", has_concepts),
)
# fmt: on
