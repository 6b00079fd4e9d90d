"""The Aggregate dock: whose maps, by which rule, and who drew the selected link."""

from PySide6.QtWidgets import QFormLayout, QMenu

from ....engine.phrases import count
from ....engine.study.aggregation import EVERYONE
from ....engine.study.settings import Aggregation
from ....presentation.study.evidence import conflicts_overlay, link_evidence
from ....presentation.text import map_size, sentences
from ....project import MapEntry
from ....project.aggregate_merge import without_structural_edits
from ....project.evidence import Evidence, evidence_of
from ....project.study import SavedAggregate
from ...core import dialogs
from ...core.change import Change
from ...core.context import AppContext
from ...widgets import (
    Banner,
    Choice,
    JobBar,
    SettingsForm,
    add_item,
    column,
    drop_menu,
    label,
    named,
    row,
    tick_box,
    tool_button,
)
from . import enrolling
from .base import AggregatePane
from .who_drew_it import WhoDrewIt

_MOST_NOTICES = 3


class AggregateDock(AggregatePane):
    invitation = "Merge the participants' maps into one that you can simulate."
    symbol = "set-merge"
    page_after = "canvas_page"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._evidence = Evidence()
        self._which = named(Choice(), "which_aggregate", "Aggregate")
        self._which.edited.connect(self.document.show_map)
        self._add = tool_button("plus", "Another aggregate", self._offer_groups, "add_aggregate")
        delete = tool_button(
            "delete-outline", "Delete this aggregate", self._delete, "delete_aggregate"
        )
        self._form = SettingsForm(Aggregation())
        # A rule's name needs the dock's whole width.
        self._form.basic.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapAllRows)
        self._form.edited.connect(self._set_settings)
        self._summary = named(label(role="muted", wrap=True), "aggregate_summary")
        self._notices, self._edits = Banner(), Banner()
        self._marks = tick_box("Mark conflicts on the canvas", "mark_conflicts", True)
        self._marks.toggled.connect(self._mark)
        self._drawn = WhoDrewIt()
        self.set_content(
            column(
                row((self._which, 1), self._add, delete, spacing=2),
                self._form,
                self._summary,
                JobBar(self.updater.job, self.updater.update),
                self._notices,
                self._edits,
                self._marks,
                (self._drawn, 1),
            )
        )
        self.updater.link_chosen.connect(self._show_link)

    def follows(self, change: Change) -> bool:
        same_study = change.before.study is change.after.study
        only_moved = same_study and bool(change.concepts) and not change.affects_results
        return not only_moved and super().follows(change)

    def show_invitation(self) -> None:
        if self.updater.current:
            self.show_study()
        else:
            self.state.show_empty(
                "The merged map is made here, once there are participants.",
                ("Add participants…", lambda: enrolling.import_files(self.context)),
            )

    def show_aggregate(self, entry: MapEntry, saved: SavedAggregate) -> None:
        project = self.document.project
        self._which.show_options(
            [(e.id, e.map.name) for e in project.entries if project.study.aggregate(e.id)]
        )
        self._which.show_value(entry.id)
        self._form.show_settings(saved.settings)
        offer = ("Show all", self._list_notices) if saved.notices[_MOST_NOTICES:] else None
        self._notices.say(sentences(saved.notices, _MOST_NOTICES), "warning", offer)
        self.state.show_content()
        self.job.start(lambda monitor: evidence_of(project, entry.id, monitor), self._show)

    def _show(self, evidence: Evidence) -> None:
        self._evidence = evidence
        assert self.updater.current
        entry, saved = self.updater.current
        people = len(evidence.aggregate.tally.members) if evidence.aggregate else 0
        conflicts = len(evidence.conflicts)
        self._summary.setText(
            f"{map_size(entry.map, ' and ')} from {count(people, 'participant')}"
            + (f" in {saved.group}." if saved.group else ".")
            + (f" Signs conflict on {count(conflicts, 'link')}." if conflicts else "")
        )
        edits = len(evidence.edited)
        edits += len(saved.computed.index_of_id.keys() - entry.map.ids)
        words = f"You made {count(edits, 'edit')}, kept through updates." if edits else ""
        self._edits.say(words, "info", ("Discard", self._discard))
        self._mark()
        self._show_link()

    @property
    def _in_view(self) -> bool:
        current = self.updater.current
        return current is not None and current[0] is self.document.entry

    def _mark(self) -> None:
        evidence, current = self._evidence, self.updater.current
        if not (current and self._in_view and self._marks.isChecked()):
            self.set_overlay(None)
            return
        self.set_overlay(conflicts_overlay(evidence, current[0].map, current[1].computed.notes))

    def _show_link(self) -> None:
        current = self.updater.current
        if not current or not self.isVisible():
            return
        if not self._in_view:
            offer = "Show the aggregate", lambda: self._show_map(current[0].id)
            self._drawn.show_empty("Another map is in view.", offer)
            return
        if not self.updater.links:
            self._drawn.show_empty(
                "Select a link or a path, on the canvas or under Links, to see who drew it."
            )
        elif said := link_evidence(self._evidence, self.updater.links):
            self._drawn.show_evidence(said)
        else:
            self._drawn.show_empty("This link is your own; it does not come from the participants.")

    def _show_map(self, map_id: int) -> None:
        self.document.show_map(map_id)
        self.context.show_pane("canvas_page")

    def _list_notices(self) -> None:
        if current := self.updater.current:
            dialogs.tell(self, "The last update", "\n".join(current[1].notices), problem=False)

    def _set_settings(self, settings: Aggregation, gesture: object) -> None:
        if current := self.updater.current:
            changed = self.saved.with_aggregate(current[1].replace(settings=settings))
            self.edit("Change aggregation", changed, gesture)

    def _discard(self) -> None:
        if current := self.updater.current:
            self.document.edit_entry("Discard edits", without_structural_edits(*current))
            self.updater.update()

    def _delete(self) -> None:
        if current := self.updater.current:
            project = self.document.project.without_maps([current[0].id])
            self.document.apply("Delete aggregate", project)

    def _offer_groups(self) -> None:
        def fill(menu: QMenu) -> None:
            for group in (None, *self.saved.groups):
                add_item(menu, group or EVERYONE, self.updater.add, group)

        drop_menu(self._add, fill)
