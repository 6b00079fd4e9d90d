"""The combined weights that depend on one term, shown beside its shape."""

import numpy as np

from ....engine.experts.scale import FIRST_TERM
from ....project.consensus import Proposal
from ...studio import Studio
from ...widgets import Column, DataTable, EmptyState, column
from .desk_pane import DeskPane
from .looks import link_column


class DependantsPane(DeskPane):
    def __init__(self, studio: Studio) -> None:
        super().__init__(studio)
        self._term = 0
        self.table = DataTable("Weights that depend on the term")
        self.table.picked.connect(self.desk.take_one_of)
        self._state = EmptyState(self.table)
        self.setLayout(column(self._state))

    def show_term(self, place: int) -> None:
        if place != self._term:
            self._term = place
            self.invalidate()

    def show_proposal(self, proposal: Proposal) -> None:
        panel, code = proposal.panel, FIRST_TERM + self._term
        rows = np.flatnonzero(panel.tallies[:, code : code + 1])
        if not len(rows):
            self._state.show_empty("No weight depends on this term yet.")
            return
        self._state.show_content()
        weights = proposal.combined[rows]
        columns = [
            link_column("Links with this term", panel, rows),
            Column(
                "Weight",
                weights,
                "The combined weight. Once applied, the map's weight follows the term's shape too.",
                signed=True,
                heat=lambda at: weights[at],
            ),
        ]
        self.table.show_columns(columns, proposal.keys(rows))

    def show_place(self) -> None:
        self.point_at_link(self.table)
