"""One link, explained: its votes, their shapes, the combined shape and the weight."""

import math

from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy

from ....engine.maps import LinkKey
from ....engine.phrases import count
from ....presentation.experts.scale import weight_colour
from ....presentation.experts.votes import link_chart
from ....presentation.tables import Column
from ....presentation.text import number
from ....project.consensus import Proposal, Standing
from ...core.context import AppContext
from ...render.plots import Plot
from ...widgets import Banner, DataTable, column, label, named, row
from .base import ExpertsPane


class LinkPane(ExpertsPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self.title, self.weight = label(role="heading", wrap=True), label(role="title")
        self._method, self.figures = label(role="muted"), label(role="muted", wrap=True)
        self.plot = Plot("link_plot")
        self.table = DataTable("Votes")
        self.comments = named(QPlainTextEdit(readOnly=True), "link_comments", "Comments")
        self.comments.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.status = Banner()
        content = column(
            self.title,
            row(self.weight, self._method, None, spacing=8),
            (self.plot, 5),
            (self.table, 3),
            (self.comments, 2),
            self.figures,
            self.status,
            margin=8,
            spacing=6,
        )
        self.set_content(content, "ray-start-arrow")

    def show_place(self) -> None:
        proposal, link = self.shown, self.state.link
        if not (proposal and link and all(end in proposal.entry.map.index_of_id for end in link)):
            self.content.show_empty(
                "Select a link on the canvas or in a table to see how its votes become a weight."
            )
            return
        self.content.show_content()
        cognitive_map, panel = proposal.entry.map, proposal.panel
        how, scale = proposal.entry.panel.combination, panel.scale
        cause, effect = (cognitive_map.concept(end).name for end in link)
        explained = panel.explain(cause, effect, how)
        self.title.setText(cognitive_map.link_label(link))
        self.weight.setText(number(explained.weight, signed=True))
        for part in (self.weight, self._method):
            part.setVisible(not math.isnan(explained.weight))
        self._method.setText("mean of centroids" if how.method == "mean" else "fuzzy method")
        self.plot.show_chart(link_chart(self.title.text(), explained, scale, how.method == "mean"))
        voters = explained.voters
        lines = [f"{len(names)} × {answer}: {', '.join(names)}" for answer, names in voters.items()]
        colours = [weight_colour(scale.values[scale.code(answer)]) for answer in voters]
        self.table.show_columns([Column("Who said what", lines, chip=colours.__getitem__)])
        self.table.setVisible(bool(lines))
        said = panel.comments(cause, effect)
        self.comments.setPlainText("\n\n".join(f"{name}: {each}" for name, each in said.items()))
        self.comments.setVisible(bool(said))
        self._show_standing(proposal, link)

    def _show_standing(self, proposal: Proposal, link: LinkKey) -> None:
        at, links = proposal.row_of(link), proposal.panel.link_agreement
        answers = 0 if at is None else int(links.answers[at])
        figures = f"{answers} of {count(len(proposal.panel.experts), 'expert')} answered."
        if at is not None and answers > 1:
            figures += (
                f" Agreement {links.agreement[at]:.2f}, entropy {links.entropy[at]:.2f} bits."
                + " They differ on the sign." * bool(links.sign_conflict[at])
            )
        self.figures.setText(figures)
        drawn = proposal.entry.map.link(link)
        in_map = f"The map has {number(drawn.weight, signed=True) if drawn else 'no such link'}"
        offer = "Apply", lambda: self.state.apply([link])
        if at is None or proposal.standing[at] == Standing.NO_ANSWER:
            self.status.say(f"{in_map}.")
        elif proposal.standing[at] == Standing.IN_STEP:
            self.status.say("The map matches these votes.", "good")
        elif proposal.standing[at] == Standing.NOT_APPLIED:
            self.status.say(f"{in_map}.", "info", offer)
        elif proposal.standing[at] == Standing.VOTES_CHANGED:
            self.status.say(f"{in_map}, which is out of date.", "warning", offer)
        else:
            applied = number(proposal.applied[at], signed=True)
            self.status.say(f"{in_map}, edited since {applied} was applied.", "warning", offer)
