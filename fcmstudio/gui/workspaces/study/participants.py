"""Who takes part, in which group and with what weight, and the structure of their maps."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from ....engine.monitor import Monitor
from ....engine.names import name_key
from ....engine.phrases import count
from ....engine.study.summaries import GroupSummary, summarise_groups
from ....presentation.study.participants import group_rows, participants_table
from ....presentation.tables import Column, ResultTable, on_one_line
from ....project import Project
from ....project.aggregates import study_of
from ....project.pseudonyms import participant_numbers
from ...core.context import AppContext
from ...widgets import DataTable, add_item, button, column, label, menu_button, named, row, split
from . import enrolling
from .assigning import offer_names, pasted_pairs
from .base import StudyPane

_Measured = tuple[ResultTable, list[GroupSummary]]


def _measure(project: Project, monitor: Monitor) -> _Measured:
    summaries = summarise_groups(study_of(project, monitor), monitor=monitor)
    return participants_table(project, monitor), summaries


class Participants(StudyPane):
    invitation = "A study merges many people's maps into one. Start with a map from each of them."

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._table = named(DataTable("Participants"), "participants_table")
        self._groups = named(DataTable("Group summaries"), "groups_table")
        self._table.extend_menu = self._fill_menu
        self._table.picked.connect(self._enable)
        self._table.delete_pressed.connect(self._remove)
        self._table.paste_pressed.connect(self._paste)
        self._count = label(role="muted")
        add = menu_button("Add maps", self._fill_maps, "plus", "add_participants")
        group = menu_button("Group", self._fill_groups, "account-multiple", "set_group")
        self._open = button("Open map", self._open_map, "graph-outline", name="open_participant")
        self._drop = button("Remove", self._remove, "minus", name="remove_participants")
        self._drop.setToolTip("Take the selected maps out of the study. They stay in the project.")
        summary = column(label("Groups", "heading"), self._groups, spacing=4)
        self.set_content(
            column(
                row(add, group, self._open, self._drop, None, self._count),
                (split((self._table, 2), (summary, 1), upright=True), 1),
            )
        )

    def show_study(self) -> None:
        self.compute(_measure, self._show)

    def _show(self, measured: _Measured) -> None:
        table, summaries = measured
        people, (use, name, group, weight, *measures) = self.saved.participants, table.columns
        numbers = participant_numbers(self.document.project)
        columns = [
            replace(use, edit=partial(self._change, "included")),
            name,
            replace(
                on_one_line(group, 20),
                edit=partial(self._change, "group"),
                choices=self.saved.groups,
            ),
            replace(weight, edit=partial(self._change, "weight")),
            *measures,
            Column(
                "No.", [numbers[key] for key in table.keys], "A report says “Participant” and this."
            ),
        ]
        self._table.show_columns(columns, table.keys)
        self._groups.show_table(group_rows(summaries))
        left_out = len(people) - summaries[0].participants
        self._count.setText(
            count(len(people), "participant") + (f", {left_out:,} left out" if left_out else "")
        )
        self._enable()
        self.state.show_content()

    def _enable(self) -> None:
        for each in (self._open, self._drop):
            each.setEnabled(bool(self._table.selected_keys()))

    def _change(self, field: str, map_id: int | None, value: Any) -> None:
        """An edit in one of several selected rows goes to all of them."""
        chosen = self._table.selected_keys()
        ids = chosen if map_id is None or map_id in chosen else [map_id]
        verb = f"Set {field}" if field != "included" else "Use map" if value else "Leave map out"
        self.edit(verb, self.saved.with_changed(ids, **{field: value}))

    def _remove(self) -> None:
        chosen = self._table.selected_keys()
        self.edit("Remove from the study", self.saved.without_participants(chosen))

    def _open_map(self) -> None:
        self.document.show_map(self._table.selected_keys()[0])
        self.context.show_pane("canvas_page")

    def _fill_maps(self, menu: QMenu) -> None:
        for words, action in enrolling.offers(self.context):
            menu.addAction(words, action)
        present = enrolling.unenrolled_maps(self.document.project)
        if len(present) > 1:
            some = menu.addMenu("Use one map of this project")
            for entry in present:
                add_item(some, entry.map.name, enrolling.enrol, self.context, [entry])

    def _fill_groups(self, menu: QMenu) -> None:
        if self._table.selected_keys():
            give = partial(self._change, "group", None)
            offer_names(self.context, menu, "group", self.saved.groups, give)
        menu.addAction("Paste groups from a spreadsheet", self._paste)

    def _paste(self) -> None:
        saved, enrolled = self.saved, {each.map_id for each in self.saved.participants}
        entries = (each for each in self.document.project.entries if each.id in enrolled)
        ids = {name_key(each.map.name): each.id for each in entries}
        groups = pasted_pairs(self.context, "group", lambda name: ids.get(name_key(name)))
        for group in dict.fromkeys(groups.values()):
            saved = saved.with_changed((at for at in groups if groups[at] == group), group=group)
        self.edit("Paste groups", saved)

    def _fill_menu(self, menu: QMenu) -> None:
        if self._table.selected_keys():
            menu.addAction("Open map", self._open_map)
            self._fill_groups(menu.addMenu("Group"))
            menu.addAction("Use", lambda: self._change("included", None, True))
            menu.addAction("Leave out", lambda: self._change("included", None, False))
            menu.addAction("Remove from the study", self._remove)
