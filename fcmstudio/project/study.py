"""A participatory study: which maps take part, and how they are merged."""

from .record import Record


class SavedStudy(Record, frozen=True):
    def within(self, map_ids: frozenset[int]) -> "SavedStudy":
        """Without whatever refers to maps that the project does not have."""
        return self
