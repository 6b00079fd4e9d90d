"""The combined weights that depend on one term, shown beside its shape."""

import numpy as np

from ....engine.experts.scale import FIRST_TERM
from ....presentation.experts.votes import end_columns
from ....presentation.tables import Column
from ....project.consensus import Proposal
from ...core.context import AppContext
from ...widgets import DataTable
from .base import ExpertsPane


class DependantsPane(ExpertsPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._term = 0
        self.table = DataTable("Weights that depend on the term")
        self.table.picked.connect(self.state.take_one_of)
        self.set_content(self.table)

    def show_term(self, place: int) -> None:
        if place != self._term:
            self._term = place
            self.invalidate()

    def show_proposal(self, proposal: Proposal) -> None:
        panel, code = proposal.panel, FIRST_TERM + self._term
        rows = np.flatnonzero(panel.tallies[:, code : code + 1])
        if not len(rows):
            self.content.show_empty("No weight depends on this term yet.")
            return
        self.content.show_content()
        weights = proposal.combined[rows]
        columns = [
            *end_columns(panel, rows),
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
