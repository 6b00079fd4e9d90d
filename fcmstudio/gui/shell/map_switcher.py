"""The toolbar's list of maps, for the workspaces without a project tree."""

from ..core.context import AppContext
from ..core.pane import Pane
from ..widgets import Choice, named, row


class MapSwitcher(Pane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._choice = named(Choice(), "map_switcher", "Map in view")
        self._choice.setToolTip("The map in view")
        self._choice.edited.connect(self.document.show_map)
        self.setLayout(row(self._choice))
        self._choice.setMinimumContentsLength(18)
        # Or the workspaces' buttons would jump aside when a second map comes.
        (policy := self._choice.sizePolicy()).setRetainSizeWhenHidden(True)
        self._choice.setSizePolicy(policy)

    def refresh(self) -> None:
        entries, shown = self.document.project.entries, self.document.entry
        self._choice.show_options([(entry.id, entry.map.name) for entry in entries])
        self._choice.show_value(shown and shown.id)
        self._choice.setVisible(len(entries) > 1)
