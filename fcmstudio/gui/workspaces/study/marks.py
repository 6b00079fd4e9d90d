"""Marking every participant's map against a reference."""

from collections.abc import Sequence

from ....presentation.content import Prose, ResultContent
from ....presentation.study.marks import marks_content
from ....project import MapEntry
from ....project.study_results import mark_class
from ...core.change import Change
from ...core.context import AppContext
from ...render.pieces import show_body
from ...widgets import (
    Banner,
    DataTable,
    EmptyState,
    button,
    column,
    label,
    named,
    prompting_choice,
    row,
    split,
)
from . import enrolling
from .base import StudyPane


class Marks(StudyPane):
    invitation = "Import a class's maps, to mark them all against your own."
    symbol = "school-outline"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._reference = prompting_choice("marking_reference", "Choose a map…")
        self._reference.edited.connect(self._set_reference)
        self._names = Banner()
        self._summary = named(label(role="muted", wrap=True), "marks_summary")
        self._marks = named(DataTable("Marks"), "marks_table")
        self._marks.setToolTip("Double-click a map to see it beside the reference.")
        self._marks.opened.connect(self._compare)
        self._errors = named(DataTable("Commonest errors"), "errors_table")
        self._save = button(
            "Save marks…", self._marks.save_data, "table-arrow-right", name="save_marks"
        )
        errors = column(label("Commonest errors", "heading"), self._errors, spacing=4)
        tables = split((self._marks, 3), (errors, 2), upright=True)
        self._result = EmptyState(column(self._names, self._summary, (tables, 1)), self.symbol)
        importing = button("Import…", self._import, name="import_reference")
        tools = row(label("Reference", "muted"), (self._reference, 1), importing, None, self._save)
        self.set_content(column(tools, (self._result, 1)))

    def follows(self, change: Change) -> bool:
        return change.before is not change.after

    def show_study(self) -> None:
        project = self.document.project
        enrolled = {each.map_id for each in self.saved.participants}
        entries = sorted(project.entries, key=lambda entry: entry.id in enrolled)
        self._reference.show_options([(each.id, each.map.name) for each in entries])
        self._reference.show_value(self.saved.reference)
        self._save.setEnabled(False)
        self.state.show_content()
        if self.saved.reference is None:
            self._result.show_empty(
                "Choose the map that is right, and all the others are marked against it.",
                ("Choose a map…", self._reference.showPopup),
                ("Import a reference…", self._import),
            )
        else:
            self.compute(lambda p, m: marks_content(mark_class(p, m)), self._show)

    def _show(self, content: ResultContent) -> None:
        if not content.pieces:
            self._result.show_empty(content.message, *enrolling.offers(self.context)[:2])
            return
        if isinstance(waiting := content["names"].body, Prose):
            offer = "Check the names", lambda: self.context.show_pane("study_names")
            self._names.say(waiting.text, "warning", offer)
        self._summary.setText(content.message)
        show_body(self._marks, content["marks"].body)
        show_body(self._errors, content["errors"].body)
        self._save.setEnabled(True)
        self._result.show_content()

    def _set_reference(self, map_id: int) -> None:
        self.edit("Choose the reference", self.saved.replace(reference=map_id))

    def _import(self) -> None:
        def take(entries: Sequence[MapEntry]) -> None:
            project = self.document.project.with_maps(entries[:1])
            study = project.study.replace(reference=project.entries[-1].id)
            self.document.apply("Import the reference", project.replace(study=study))

        enrolling.choose_maps(self.context, "Import the reference", take)

    def _compare(self, name: str) -> None:
        marked = [each.id for each in self.document.project.entries if each.map.name == name]
        # The old marks stay in view while new ones are worked out.
        if marked and self.saved.reference is not None:
            self.context.show_pane("study_compare")
            self.context.reveal("comparison", (self.saved.reference, marked[0]))
