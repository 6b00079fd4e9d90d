"""The base of the panes that show the combined weights."""

from ....project.consensus import Proposal
from ...change import Change
from ...pane import Pane
from ...studio import Studio
from ...widgets import DataTable
from .desk import Desk


class DeskPane(Pane):
    """A pane that shows the proposal. ``show_place`` follows the link and expert in hand."""

    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self.desk = studio.shared(Desk)
        self.desk.recombined.connect(self.invalidate)
        self.desk.moved.connect(self._on_move)
        #: What the pane shows now, which may be a moment behind the document.
        self.shown: Proposal | None = None
        self._refreshing = False

    def follows(self, change: Change) -> bool:
        return change.altered("panel", "map")

    def refresh(self) -> None:
        self.shown = self.desk.proposal()
        self.setEnabled(self.shown is not None)
        if self.shown:
            self.show_proposal(self.shown)
            self._refreshing = True
            self.show_place()
            self._refreshing = False

    def show_proposal(self, proposal: Proposal) -> None:
        """Show new votes and weights."""

    def show_place(self) -> None:
        """Point at the link and expert in hand."""

    def point_at_link(self, table: DataTable) -> None:
        """Select the link in hand. New data alone do not scroll the table to it."""
        if self.desk.link not in table.selected_keys():
            position = table.verticalScrollBar().value()
            table.select_keys([self.desk.link])
            if self._refreshing:
                table.verticalScrollBar().setValue(position)

    def _on_move(self) -> None:
        if self.isVisible() and self.shown:
            self.show_place()
        else:
            self.invalidate()
