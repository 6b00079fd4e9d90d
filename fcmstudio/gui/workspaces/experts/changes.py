"""The combined weights beside the map's, with the votes behind each."""

import numpy as np

from ....engine.maps import LinkKey
from ....presentation.experts.votes import weights_table, what_applying_does
from ....project.consensus import Proposal
from ...core.context import AppContext
from ...widgets import DataTable, button, column, label, row, tick_box
from .base import ExpertsPane


class ChangesPane(ExpertsPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.table = DataTable("Combined weights")
        self.table.picked.connect(self._pick)
        self.summary = label(wrap=True)
        self._only_changes = tick_box("Only changes", "only_changes")
        self._only_changes.toggled.connect(self.invalidate)
        self._apply = button("Apply selected", self._apply_selected, name="apply_selected")
        on_canvas = button("Show on canvas", lambda: self.state.show_on_canvas("combined"))
        top = row((self.summary, 1), self._only_changes, on_canvas, self._apply)
        self.set_content(column(top, (self.table, 1), margin=8), "scale-balance")

    def show_proposal(self, proposal: Proposal) -> None:
        if not len(proposal.combined):
            self.ask_for_opinions("the weights that they give appear here")
            return
        self.content.show_content()
        self.summary.setText(what_applying_does(proposal))
        rows = np.flatnonzero(proposal.changes | (not self._only_changes.isChecked()))
        self.table.show_table(weights_table(proposal, rows))

    def show_place(self) -> None:
        self.point_at_link(self.table)
        self._apply.setEnabled(self.table.selectionModel().hasSelection())

    def _pick(self, links: list[LinkKey]) -> None:
        self._apply.setEnabled(bool(links))
        self.state.take_one_of(links)

    def _apply_selected(self) -> None:
        self.state.apply(self.table.selected_keys())
