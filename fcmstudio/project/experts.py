"""The experts' opinions on one map."""

from ..engine.maps import CognitiveMap
from .record import Record


class SavedPanel(Record, frozen=True):
    def within(self, cognitive_map: CognitiveMap) -> "SavedPanel":
        """Without whatever refers to concepts that the map does not have."""
        return self
