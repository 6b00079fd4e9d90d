"""Likely matches, for the user to accept or dismiss."""

from PySide6.QtWidgets import QMenu

from ....engine.phrases import count
from ....engine.study.dictionary import Alias
from ....engine.study.suggestions import Suggestion, suggest_matches
from ....presentation.study.names import suggestions_table
from ....project.study_results import names_to_match
from ...core.change import Change
from ...core.context import AppContext
from ...widgets import DataTable, button, column, label, menu_button, named, row
from .base import StudyPane


class Suggestions(StudyPane):
    symbol = "check-circle-outline"

    def __init__(self, context: AppContext) -> None:
        super().__init__(context)
        self._matches: list[Suggestion] = []
        self._place = 0
        self._table = named(DataTable("Suggested matches"), "suggestions_table")
        self._table.picked.connect(self._describe)
        self._table.delete_pressed.connect(self._dismiss)
        self._table.extend_menu = self._fill_other_ways
        self._effect = label(role="muted", wrap=True)
        self._accept = button("Merge", self._merge, "call-merge", True, "accept_suggestion")
        self._other = menu_button("Another way", self._fill_other_ways, "", "merge_otherwise")
        self._apart = button("Not the same", self._dismiss, name="dismiss_suggestion")
        buttons = row(self._accept, self._other, self._apart, None)
        self.set_content(column((self._table, 1), buttons, self._effect), margin=0)

    def follows(self, change: Change) -> bool:
        return super().follows(change) or self.saved.reference is not None

    def show_study(self) -> None:
        self.compute(lambda p, m: suggest_matches(names_to_match(p, m), monitor=m), self._show)

    def _show(self, matches: list[Suggestion]) -> None:
        self._matches = matches
        if not matches:
            self.state.show_empty(
                "No likely matches are left. To merge synonyms, select them among the labels."
            )
            return
        self._table.show_table(suggestions_table(matches))
        if not self._table.selected_keys():
            # The next in line, so that a list can be worked through without moving the mouse.
            self._table.selectRow(min(self._place, len(matches) - 1))
        self._describe()
        self.state.show_content()

    def _describe(self) -> None:
        chosen: list[Suggestion] = self._table.selected_keys()
        for each in (self._accept, self._other, self._apart):
            each.setEnabled(bool(chosen))
        flips = sum(each.opposite for each in chosen)
        self._accept.setText("Merge as opposite" if chosen and flips == len(chosen) else "Merge")
        words = f"{len(chosen):,} of {count(len(self._matches), 'suggestion')} selected."
        if len(chosen) == 1:
            words = f"“{chosen[0].label}” will count as “{chosen[0].into}”"
            words += ", with the signs of its links flipped." if flips else "."
        self._effect.setText(words)

    def _taken(self) -> list[Suggestion]:
        self._place = max(0, self._table.currentIndex().row())
        return self._table.selected_keys()

    def _merge(self, backwards: bool = False, opposite: bool | None = None) -> None:
        names = self.saved.dictionary.extended(
            Alias(
                *((each.into, each.label) if backwards else (each.label, each.into)),
                opposite=each.opposite if opposite is None else opposite,
            )
            for each in self._taken()
        )
        self.edit_names("Merge labels", names)

    def _dismiss(self) -> None:
        names = self.saved.dictionary.kept_apart((each.label, each.into) for each in self._taken())
        self.edit_names("Keep labels apart", names)

    def _fill_other_ways(self, menu: QMenu) -> None:
        if self._table.selected_keys():
            menu.addAction("Merge under the first name", lambda: self._merge(backwards=True))
            menu.addAction("Merge as the same", lambda: self._merge(opposite=False))
            menu.addAction("Merge as opposites", lambda: self._merge(opposite=True))
