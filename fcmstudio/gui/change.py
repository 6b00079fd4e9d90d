"""What one edit, undo or change of map altered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ..engine.maps import CognitiveMap, LinkKey
from ..project import MapEntry, Project

_Key = TypeVar("_Key")
_NO_MAP = CognitiveMap()


@dataclass(frozen=True, eq=False)
class Change:
    before: Project
    after: Project
    #: The map in view, before and after.
    entry_before: MapEntry | None
    entry: MapEntry | None
    #: Whether another map came into view, or another project was opened.
    switched: bool

    def altered(self, *fields: str) -> bool:
        """Whether any of these fields of the ``MapEntry`` in view is new."""
        return self.switched or any(
            getattr(self.entry_before, field, None) is not getattr(self.entry, field, None)
            for field in fields
        )

    @property
    def _maps(self) -> tuple[CognitiveMap, CognitiveMap]:
        old, new = self.entry_before, self.entry
        return old.map if old else _NO_MAP, new.map if new else _NO_MAP

    @cached_property
    def concepts(self) -> frozenset[int]:
        """The ids of the concepts that were added, removed or edited."""
        old, new = self._maps
        return _differing(old.concepts, old.index_of_id, new.concepts, new.index_of_id)

    @cached_property
    def links(self) -> frozenset[LinkKey]:
        """The keys of the links that were added, removed or edited."""
        old, new = self._maps
        return _differing(old.links, old.index_of_link, new.links, new.index_of_link)

    @cached_property
    def affects_results(self) -> bool:
        """False for edits that no run can see, such as moving a card or writing a note."""
        if self.altered("dynamics"):
            return True
        old, new = self._maps
        if old.ids != new.ids or old.names != new.names or len(old.links) != len(new.links):
            return True
        for concept_id in self.concepts:
            was, now = old.concept(concept_id), new.concept(concept_id)
            if (was.initial, was.external) != (now.initial, now.external):
                return True
        return any(
            getattr(old.link(key), "weight", None) != getattr(new.link(key), "weight", None)
            for key in self.links
        )


def _differing(
    old: Sequence[object],
    old_places: Mapping[_Key, int],
    new: Sequence[object],
    new_places: Mapping[_Key, int],
) -> frozenset[_Key]:
    if old is new:
        return frozenset()
    edited = (
        key
        for key, item in zip(new_places, new, strict=True)
        if (place := old_places.get(key)) is None or old[place] != item
    )
    return frozenset(edited).union(old_places.keys() - new_places.keys())
