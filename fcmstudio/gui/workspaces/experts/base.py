"""The base of the panes that show the combined weights."""

from PySide6.QtWidgets import QLayout, QWidget

from ....project.consensus import Proposal
from ...core.change import Change
from ...core.context import AppContext
from ...core.pane import Pane
from ...widgets import DataTable, EmptyState, column
from .state import ExpertsState


class ExpertsPane(Pane):
    """A pane that shows the proposal. ``show_place`` follows the link and expert in hand."""

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.state = context.shared(ExpertsState)
        self.state.recombined.connect(self.invalidate)
        self.state.moved.connect(self._on_move)
        #: What the pane shows now, which may be a moment behind the document.
        self.shown: Proposal | None = None
        self._refreshing = False

    def set_content(self, content: QWidget | QLayout, symbol: str = "") -> None:
        self.content = EmptyState(content, symbol)
        self.setLayout(column(self.content))

    def ask_for_opinions(self, sentence: str) -> None:
        offer = "Enter opinions", lambda: self.context.show_pane("opinions")
        self.content.show_empty(f"Once the experts have answered, {sentence}.", offer)

    def follows(self, change: Change) -> bool:
        return change.altered("panel", "map")

    def refresh(self) -> None:
        self.shown = self.state.proposal()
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
        if self.state.link not in table.selected_keys():
            position = table.verticalScrollBar().value()
            table.select_keys([self.state.link])
            if self._refreshing:
                table.verticalScrollBar().setValue(position)

    def _on_move(self) -> None:
        if self.isVisible() and self.shown:
            self.show_place()
        else:
            self.invalidate()
