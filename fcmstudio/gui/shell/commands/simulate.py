"""The Simulate menu."""

from collections.abc import Callable

from ...core.context import AppContext
from . import Command, has_concepts


def _transport(method: str) -> Callable[[AppContext], None]:
    def run(context: AppContext) -> None:
        from ...workspaces.map.simulation import SimulationDock

        context.show_pane("simulation")
        getattr(context.find(SimulationDock), method)()

    return run


# fmt: off
COMMANDS = (
    Command("run", "Run or pause", "Simulate", 0, _transport("play_or_pause"),
            ("F5", "Ctrl+R"), "play", has_concepts),
    Command("step", "Step", "Simulate", 1, _transport("step"), ("F6",), "skip-next", has_concepts),
    Command("reset", "Reset", "Simulate", 2, _transport("reset"),
            ("Shift+F5",), "restore", has_concepts),
    Command("explain_step", "Explain this step", "Simulate", 10, lambda s: s.show_pane("explain"),
            ("Ctrl+E",), "function-variant", has_concepts),
    Command("show_behaviour", "Phase plot and end states", "Simulate", 11,
            lambda s: s.show_pane("behaviour_page"), (), "chart-scatter-plot", has_concepts),
)
# fmt: on
