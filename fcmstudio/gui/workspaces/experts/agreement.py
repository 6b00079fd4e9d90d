"""Where the experts agree and where they do not."""

from ....engine.maps import LinkKey
from ....presentation.experts.agreement import VIEWS, agreement_chart, disputes_table
from ....project.consensus import Proposal
from ...core.context import AppContext
from ...render.plots import Plot
from ...widgets import DataTable, button, column, label, row, split, tool_choice
from .base import ExpertsPane


class AgreementPane(ExpertsPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.summary = label(wrap=True)
        self.view = tool_choice("What the plot shows", VIEWS, 20)
        self.view.edited.connect(self.invalidate)
        self.plot = Plot("agreement_plot")
        self.plot.picked.connect(self._pick)
        self.table = DataTable("Most disputed links")
        self.table.picked.connect(self.state.take_one_of)
        colour = button(
            "Colour links by agreement",
            lambda: self.state.show_on_canvas("agreement"),
            "palette-outline",
            name="colour_by_agreement",
        )
        halves = split((self.plot, 2), (self.table, 1), upright=True)
        content = column(row(self.view, None, colour), self.summary, (halves, 1), margin=8)
        self.set_content(content, "handshake-outline")

    def show_proposal(self, proposal: Proposal) -> None:
        if not proposal.panel.link_agreement.answers.any():
            self.ask_for_opinions("see here where they disagree")
            return
        self.content.show_content()
        self.summary.setText(str(proposal.panel.summary(0)))
        self.plot.show_chart(agreement_chart(proposal, self.view.value))
        self.table.show_table(disputes_table(proposal))

    def show_place(self) -> None:
        self.point_at_link(self.table)

    def _pick(self, link: LinkKey | None) -> None:
        if link:
            self.state.take_link(link)
