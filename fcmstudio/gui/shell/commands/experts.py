"""Asking experts: by survey, and about chosen links."""

from ....engine.maps import LinkKey
from ...core.context import AppContext
from . import Command, lazily

_SURVEYS = "workspaces.experts.surveys"


def _to_ask(context: AppContext) -> list[LinkKey]:
    """The selected links, or else all whose size nobody gave."""
    return list(context.selection.links) or [k.key for k in context.document.map.links if k.unsized]


def _ask(context: AppContext) -> None:
    from ...workspaces.experts.state import ExpertsState

    links = _to_ask(context)
    context.show_workspace("experts")
    context.shared(ExpertsState).ask_about(links)


# fmt: off
COMMANDS = (
    Command("import_surveys", "Import surveys…", "File", 14, lazily(f"{_SURVEYS}:import_surveys")),
    Command("export_survey", "Blank survey…", "File/Export", 28,
            lazily(f"{_SURVEYS}:export_blank_survey"),
            enabled=lambda s: len(s.document.map.concepts) > 1),
    Command("ask_experts", "Ask the experts", "Map", 18, _ask, enabled=lambda s: bool(_to_ask(s))),
)
# fmt: on
