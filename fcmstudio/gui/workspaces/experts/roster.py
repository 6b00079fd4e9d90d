"""The experts, their credibilities, and the way in and out for surveys."""

from functools import partial

from ....engine.experts import Expert
from ....engine.names import tidy
from ....presentation.tables import Column
from ....project.consensus import Proposal
from ...core.context import AppContext
from ...widgets import DataTable, button, column, row
from .base import ExpertsPane
from .surveys import export_blank_survey, import_surveys


class RosterPane(ExpertsPane):
    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._import = partial(import_surveys, context)
        self._export = partial(export_blank_survey, context)
        self.table = DataTable("Experts")
        self.table.picked.connect(self._pick)
        self.table.delete_pressed.connect(self._remove)
        tools = row(
            (button("Add expert", self.state.add_expert, "plus", name="add_expert"), 1),
            (button("Remove", self._remove, "delete-outline", name="remove_expert"), 1),
        )
        surveys = row(
            (button("Blank survey…", self._export, name="blank_survey"), 1),
            (button("Import surveys…", self._import, name="read_surveys"), 1),
        )
        content = column((self.table, 1), tools, surveys, margin=8, spacing=6)
        self.set_content(content, "account-voice")

    def show_proposal(self, proposal: Proposal) -> None:
        panel = proposal.panel
        if not panel.experts:
            self.content.show_empty(
                "Collect several people's judgements in words.",
                ("Add expert", self.state.add_expert),
                ("Import surveys…", self._import),
                ("Export blank survey…", self._export),
            )
            return
        self.content.show_content()
        names, answers = panel.expert_names, panel.answer_counts
        columns = [
            Column("Name", names, edit=self._rename),
            Column(
                "Credibility",
                panel.credibility,
                "An expert with 2 counts twice as much as one with 1. With 0, not at all.",
                decimals=2,
                edit=self._set_credibility,
            ),
            Column("Links", answers, "How many links the expert has answered."),
        ]
        self.table.show_columns(columns)

    def show_place(self) -> None:
        if self.state.expert not in self.table.selected_keys():
            self.table.select_keys([self.state.expert])

    def _pick(self, places: list[int]) -> None:
        if len(places) == 1:
            self.state.take_expert(places[0])

    def _is_current(self) -> bool:
        """False for the moment in which a large panel's table still lists other experts."""
        return self.shown is not None and len(self.shown.panel.experts) == len(
            self.state.saved.experts
        )

    def _rename(self, place: int, name: str) -> None:
        if self._is_current():
            saved = self.state.saved
            expert = Expert(tidy(name), saved.experts[place].credibility)
            self.state.edit("Rename expert", saved.with_expert(place, expert))

    def _set_credibility(self, place: int, credibility: float) -> None:
        if self._is_current():
            saved = self.state.saved
            expert = Expert(saved.experts[place].name, credibility)
            self.state.edit("Set credibility", saved.with_expert(place, expert))

    def _remove(self) -> None:
        if self._is_current() and (places := self.table.selected_keys()):
            self.table.select_keys([])
            label = "Remove expert" if len(places) == 1 else "Remove experts"
            self.state.edit(label, self.state.saved.without_experts(places))
