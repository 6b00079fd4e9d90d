"""The choices made in the Analyse workspace for one map."""

from ..engine.maps import CognitiveMap
from .record import Record


class SavedAnalysis(Record, frozen=True):
    def within(self, cognitive_map: CognitiveMap) -> "SavedAnalysis":
        """Without whatever refers to concepts that the map does not have."""
        return self
