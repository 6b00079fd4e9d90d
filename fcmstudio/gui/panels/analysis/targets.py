"""The editor of the targets: the concepts that matter, and which way each should go."""

from functools import partial

from PySide6.QtWidgets import QWidget

from ....project import MapEntry
from ...widgets import Choice, Fold, column
from .pickers import ConceptPicker
from .rows import Rows
from .view import View

_DIRECTIONS = {1: "More is better", -1: "Less is better", 0: "No preference"}


def target_ids(entry: MapEntry) -> dict[int, int]:
    """The wanted direction of each target, by id."""
    named = entry.analysis.named_targets(entry.map)
    return {entry.map.id_of(name): wanted for name, wanted in named.items()}


class TargetEditor(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._view = view
        self._rows = Rows(self._make_choice, self._remove, in_sight=3.5)
        self._picker = ConceptPicker(view.selection, "add_target", "Add a target…", several=True)
        self._picker.picked.connect(self._add)
        self._fold = Fold("Targets", column(self._rows, self._picker, spacing=4), opened=True)
        self.setLayout(column(self._fold))

    def show_entry(self, entry: MapEntry) -> None:
        targets = target_ids(entry)
        suggested = ", suggested" if targets and entry.analysis.targets is None else ""
        self._fold.toggle.setText(f"Targets ({len(targets)}{suggested})")
        self._picker.show_concepts(entry.map)
        names = {each: entry.map.concept(each).name for each in targets}
        for concept, choice in self._rows.show_rows(names).items():
            choice.show_value(targets[concept])

    def prompt(self) -> None:
        self._view.prompt(
            "Choose the concepts whose change matters to you.", ("Add a target…", self._ask)
        )

    def _ask(self) -> None:
        self._fold.toggle.setChecked(True)
        self._picker.ask()

    @property
    def _targets(self) -> dict[int, int]:
        entry = self._view.document.entry
        return target_ids(entry) if entry else {}

    def _make_choice(self, concept: int) -> Choice:
        choice = Choice(_DIRECTIONS)
        choice.setObjectName("wanted_direction")
        choice.edited.connect(partial(self._want, concept))
        return choice

    def _want(self, concept: int, wanted: int) -> None:
        self._view.edit_choices(
            "Change wanted direction", targets=self._targets | {concept: wanted}
        )

    def _add(self, concepts: list[int]) -> None:
        targets, shown = self._targets, self._view.document.map
        for each in concepts:
            targets[each] = targets.pop(each, shown.concept(each).preferred)
        self._view.edit_choices("Add target", targets=targets)

    def _remove(self, concept: int) -> None:
        targets = self._targets
        targets.pop(concept, None)
        self._view.edit_choices("Remove target", targets=targets)
