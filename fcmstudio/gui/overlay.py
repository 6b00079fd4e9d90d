"""What panes ask the canvas to show on top of the map. An overlay never edits it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QObject, Signal

from ..engine.maps import LinkKey
from .theme import Colour


@dataclass(frozen=True)
class Overlay:
    """Concepts are given by id. Ids that the map lacks are ignored."""

    #: Shown on each card as a number and a fill. NaN shows neither.
    values: Mapping[int, float] = field(default_factory=dict)
    #: The values of an empty and a full card. A range around zero fills from the middle.
    value_range: tuple[float, float] = (0.0, 1.0)
    #: Whether values are changes, to be written with a sign and coloured by it.
    values_are_changes: bool = False
    #: Short text in place of a card's number, such as "held" or "0.1 to 0.9".
    captions: Mapping[int, str] = field(default_factory=dict)
    concept_colours: Mapping[int, Colour] = field(default_factory=dict)
    #: From 0 (the smallest card) to 1 (the largest).
    concept_sizes: Mapping[int, float] = field(default_factory=dict)
    #: Weights drawn in place of the map's own; a key that the map lacks is drawn as a new link.
    link_weights: Mapping[LinkKey, float] = field(default_factory=dict)
    link_colours: Mapping[LinkKey, Colour] = field(default_factory=dict)
    #: Short text in place of a link's weight.
    link_captions: Mapping[LinkKey, str] = field(default_factory=dict)
    #: If either is given, these come forward and the rest fades.
    lit_concepts: frozenset[int] = frozenset()
    lit_links: frozenset[LinkKey] = frozenset()
    #: What is being shown, in a few words, and the meaning of each colour.
    title: str = ""
    legend: tuple[tuple[str, Colour], ...] = ()


class Overlays(QObject):
    """Of the overlays on offer, the canvas shows the one offered last."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._by_owner: dict[int, Overlay] = {}

    @property
    def current(self) -> Overlay:
        return next(reversed(self._by_owner.values()), Overlay())

    def offer(self, owner: object, overlay: Overlay | None) -> None:
        """Offer an overlay, or withdraw the owner's with None."""
        previous = self._by_owner.pop(id(owner), None)
        if overlay is not None:
            self._by_owner[id(owner)] = overlay
        if overlay is not previous:
            self.changed.emit()

    def clear(self) -> None:
        self._by_owner.clear()
        self.changed.emit()
