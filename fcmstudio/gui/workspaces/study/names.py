"""The Names page: the labels, beside the suggestions and what merging did."""

from PySide6.QtWidgets import QMenu

from ....engine.names import name_key
from ....engine.phrases import count
from ....engine.study.dictionary import NameDictionary
from ....engine.study.study import Study
from ....presentation.study.names import labels_table
from ....presentation.tables import on_one_line
from ....project.study_results import names_to_match
from ...core import dialogs
from ...core.change import Change
from ...core.context import AppContext
from ...core.pane import when_shown
from ...widgets import (
    DataTable,
    TextField,
    add_item,
    button,
    column,
    label,
    menu_button,
    named,
    row,
    run_for_project,
    run_with_progress,
    split,
    tabbed,
    tick_box,
)
from .base import StudyPane

_MOST_LISTED = 15
_TABS = {
    "Suggestions": "suggestions:Suggestions",
    "Collapsed links": "name_reports:Collapses",
    "New concepts": "name_reports:NewConcepts",
}


class Names(StudyPane):
    invitation = "People name one thing in many ways. Import their maps to match the names."
    symbol = "tag-multiple-outline"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._study = Study([])
        self._table = named(DataTable("Labels"), "labels_table")
        self._table.picked.connect(self._enable)
        self._table.opened.connect(self._rename)
        self._table.delete_pressed.connect(self._leave_out)
        self._table.extend_menu = self._fill_menu
        self._find = named(TextField("Find a label"), "find_label", "Find a label")
        self._find.setClearButtonEnabled(True)
        self._find.textChanged.connect(self._list)
        self._merge = menu_button("Merge", self._fill_merges, "call-merge", "merge_labels")
        self._merge.setToolTip("Select two or more labels, with Ctrl, to merge them.")
        self._single = [
            button("Rename…", self._rename, name="rename_label"),
            button("Leave out", self._leave_out, name="leave_out_label"),
        ]
        self._separate = button("Restore", self._restore, name="restore_label")
        self._separate.setToolTip("The selected labels mean themselves again.")
        more = menu_button("Dictionary", self._fill_more, "book-open-variant", "dictionary_menu")
        self._linked = tick_box("Ignore concepts without links", "linked_only")
        self._linked.setToolTip("For studies in which everyone was handed the same concepts.")
        self._linked.clicked.connect(self._set_linked_only)
        self._count = label(role="muted")
        pages = {title: when_shown(f"{__package__}.{_TABS[title]}")(context) for title in _TABS}
        labels = column(
            row((self._find, 1), more),
            (self._table, 1),
            row(self._merge, *self._single, self._separate, None),
            row(self._linked, None, self._count),
        )
        self.set_content(column(split((labels, 11), (tabbed("name_tabs", pages), 9))))

    def follows(self, change: Change) -> bool:
        return super().follows(change) or self.saved.reference is not None

    def show_study(self) -> None:
        self._linked.setChecked(self.saved.linked_only)
        self.compute(names_to_match, self._show)

    def _show(self, study: Study) -> None:
        self._study = study
        counts = count(len(study.labels), "label"), count(len(study.names), "concept")
        self._count.setText(", ".join(counts))
        self._list()
        self.state.show_content()

    def _list(self) -> None:
        """Selected labels stay listed, so that a second search can find one to merge them with."""
        study, wanted = self._study, name_key(self._find.text())
        chosen = set(self._table.selected_keys())
        rows = [
            each
            for each in study.labels
            if not wanted
            or each.text in chosen
            or wanted in f"{each.text} {each.concept}".casefold()
        ]
        table = labels_table(study, rows)
        *columns, users = table.columns
        self._table.show_columns([*columns, on_one_line(users, 24)], table.keys)
        self._enable()

    def _enable(self) -> None:
        chosen = self._table.selected_keys()
        self._merge.setEnabled(len(chosen) > 1)
        self._single[0].setEnabled(len(chosen) == 1)
        self._single[1].setEnabled(bool(chosen))
        self._separate.setEnabled(any(each in self.saved.dictionary for each in chosen))

    def _fill_merges(self, menu: QMenu) -> None:
        chosen = self._table.selected_keys()
        for opposite, words in ((False, "Merge into"), (True, "Merge as the opposite of")):
            for into in chosen[:_MOST_LISTED]:
                add_item(menu, f"{words} “{into}”", self._merge_into, into, opposite)
            menu.addSeparator()

    def _merge_into(self, into: str, opposite: bool) -> None:
        others = [each for each in self._table.selected_keys() if each != into]
        self.edit_names(f"Merge into {into}", self.saved.dictionary.merged(others, into, opposite))

    def _rename(self) -> None:
        for chosen in self._table.selected_keys()[:1]:
            present = self.saved.dictionary.meaning(chosen).concept or chosen
            name = dialogs.ask_name(self, "Rename the concept", present)
            if name and name != present:
                self.edit_names(f"Rename {present}", self.saved.dictionary.renamed(chosen, name))

    def _leave_out(self) -> None:
        chosen = self._table.selected_keys()
        self.edit_names("Leave label out", self.saved.dictionary.without_concepts(chosen))

    def _restore(self) -> None:
        chosen = self._table.selected_keys()
        self.edit_names("Restore label", self.saved.dictionary.separated(chosen))

    def _set_linked_only(self, ignored: bool) -> None:
        verb = "Ignore" if ignored else "Count"
        self.edit(f"{verb} concepts without links", self.saved.replace(linked_only=ignored))

    def _fill_menu(self, menu: QMenu) -> None:
        if self._merge.isEnabled():
            self._fill_merges(menu)
        for each in (*self._single, self._separate):
            menu.addAction(each.text(), each.click).setEnabled(each.isEnabled())

    def _fill_more(self, menu: QMenu) -> None:
        names = self.saved.dictionary
        menu.addAction("Export the dictionary…", self._export)
        menu.addAction("Import a dictionary…", self._import)
        menu.addSeparator()
        for text, step, left in (
            ("Suggest dismissed matches again", "Suggest again", names.replace(different=())),
            ("Clear the dictionary and themes", "Clear dictionary", NameDictionary()),
        ):
            add_item(menu, text, self.edit_names, step, left).setEnabled(left != names)

    def _export(self) -> None:
        from ....formats.dictionary import write_dictionary

        names, study = self.saved.dictionary, self._study
        if path := dialogs.choose_save(self, "Export the dictionary", "Names", dialogs.TABLES):
            work = f"Saving {path.name}"
            run_with_progress(self, work, lambda _: write_dictionary(names, path, study))

    def _import(self) -> None:
        from ....formats.dictionary import read_dictionary
        from ....formats.tables import SUFFIXES

        if path := dialogs.choose_file(self, "Import a dictionary", {"Tables": SUFFIXES}):
            work = f"Reading {path.name}"
            run_for_project(
                self.context, work, lambda m: read_dictionary(path, monitor=m), self._adopt
            )

    def _adopt(self, read: NameDictionary) -> None:
        used = sum(each.text in read for each in self._study.labels)
        self.edit_names("Import dictionary", self.saved.dictionary.updated(read))
        listed = count(len(read.aliases), "label")
        self.context.notify(f"The dictionary lists {listed}; this study uses {used:,} of them.")
