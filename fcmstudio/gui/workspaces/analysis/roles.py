"""The table in which concepts are made levers, targets, or things that must not get worse."""

import re
from functools import partial
from typing import Any

from ....engine.analysis.levels import concept_range
from ....engine.analysis.leverage import suggested_levers
from ....engine.errors import InvalidValueError
from ....engine.names import name_order
from ....presentation.tables import Column
from ....presentation.text import formatted, typed_number
from ....project import MapEntry
from ....project.analysis import SavedLever
from ...widgets import DataTable
from .view import View

#: Between levels. A comma with a digit on each side is a decimal mark.
_SEPARATOR = re.compile(r"\s*;\s*|,?\s+")


def usual_lever(entry: MapEntry, concept: int) -> SavedLever:
    return SavedLever(concept_range(entry.map.concept(concept), entry.dynamics))


def likely_levers(entry: MapEntry) -> list[int]:
    drivers = list(map(entry.map.id_of, suggested_levers(entry.map)))
    targets = entry.analysis.target_ids(entry.map)
    return [each for each in drivers if each not in targets] or drivers


class RolesTable(DataTable):
    """A tick applies to all the selected rows, if its own row is among them."""

    def __init__(self, view: View) -> None:
        super().__init__("Levers, targets and protected concepts")
        self.setObjectName("roles_table")
        self._view = view
        self._order: list[int] = []
        self.share_selection(view.selection, "concepts")

    def forget_order(self) -> None:
        """Bring the concepts in use to the top next time. Meanwhile rows stay under the pointer."""
        self._order = []

    def show_entry(self, entry: MapEntry) -> None:
        shown, saved = entry.map, entry.analysis
        targets = saved.target_ids(shown)
        if set(self._order) != set(shown.ids):
            drivers = set(likely_levers(entry))
            first = {each for each, way in targets.items() if way} | set(saved.protected)
            if saved.levers and not first:  # choosing a target is the next step
                first = set(targets)
            self._order = sorted(
                shown.ids,
                key=lambda each: (
                    each not in first,
                    each not in saved.levers,
                    each not in drivers,
                    each not in targets,
                    name_order(shown.concept(each).name),
                ),
            )
        ids = self._order

        def levels(concept: int) -> str:
            own = saved.levers[concept].levels if concept in saved.levers else ()
            return "; ".join(formatted(shown.concept(concept).to_real(x), "z.6g") for x in own)

        def ticks(title: str, meaning: str, part: str, way: int) -> Column:
            directions = targets if part == "targets" else saved.protected
            ticked = [directions.get(each) == way for each in ids]
            return Column(title, ticked, meaning, edit=partial(self._direct, part, way))

        costs = [f"{saved.levers[each].cost:.10g}" if each in saved.levers else "" for each in ids]
        self.show_columns(
            [
                Column("Concept", [shown.concept(c).name for c in ids], chip=ids.__getitem__),
                Column(
                    "Lever", [c in saved.levers for c in ids], "You can set it.", edit=self._use
                ),
                Column(
                    "Levels", list(map(levels, ids)), "Such as 0; 0.5; 1.", edit=self._set_levels
                ),
                Column("Cost", costs, "What using this lever costs.", edit=self._set_cost),
                ticks("Raise", "A target: more is better.", "targets", 1),
                ticks("Lower", "A target: less is better.", "targets", -1),
                ticks("No fall", "Protected: a package may not lower it.", "protected", 1),
                ticks("No rise", "Protected: a package may not raise it.", "protected", -1),
            ],
            ids,
        )

    def _along_with(self, concept: int) -> list[int]:
        selected = self.selected_keys()
        return selected if concept in selected else [concept]

    def _use(self, concept: int, used: bool) -> None:
        if entry := self._view.document.entry:
            levers = dict(entry.analysis.levers)
            for each in self._along_with(concept):
                if used:
                    levers.setdefault(each, usual_lever(entry, each))
                else:
                    levers.pop(each, None)
            self._view.edit_choices("Change levers", levers=levers)

    def _change_lever(self, concept: int, **changes: Any) -> None:
        if entry := self._view.document.entry:
            levers = entry.analysis.levers
            lever = (levers.get(concept) or usual_lever(entry, concept)).replace(**changes)
            self._view.edit_choices("Change lever", levers=levers | {concept: lever})

    def _set_levels(self, concept: int, text: str) -> None:
        try:
            typed = [typed_number(each) for each in _SEPARATOR.split(text.strip(" ;"))]
        except InvalidValueError as error:
            raise InvalidValueError(f"{error} Write levels such as 0; 0.5; 1.") from error
        from_real = self._view.document.map.concept(concept).from_real
        self._change_lever(concept, levels=tuple(sorted(set(map(from_real, typed)))))

    def _set_cost(self, concept: int, text: str) -> None:
        self._change_lever(concept, cost=typed_number(text))

    def _direct(self, part: str, way: int, concept: int, ticked: bool) -> None:
        if entry := self._view.document.entry:
            saved, changed = entry.analysis, self._along_with(concept)
            directions = saved.target_ids(entry.map) if part == "targets" else dict(saved.protected)
            for each in changed:
                if ticked or directions.get(each) == way:
                    directions[each] = way * ticked
            if part == "protected":
                directions = {each: kept for each, kept in directions.items() if kept}
            self._view.edit_choices(f"Change {part}", None, **{part: directions})
