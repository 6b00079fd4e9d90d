"""The routes of a diagram's links, worked out again only when something has moved."""

from dataclasses import dataclass

import numpy as np

from ....engine.arrays import Bools, Floats, Ints
from ....engine.maps.layout.curves import Curves, Points
from ....engine.maps.layout.routing import routed
from ....engine.monitor import UNWATCHED, Monitor

#: The window routes up to this many links between two frames, and more on a worker.
ROUTED_AT_ONCE = 300
#: More would slow every frame, and could not be followed by eye anyway.
MOST_ROUTED_ON_SCREEN = 2000


@dataclass(frozen=True, eq=False)
class RoutingInput:
    #: Of the cards, and then of the text notes.
    centres: Floats
    sizes: Floats
    ends: Ints
    bends: Points

    def equals(self, other: "RoutingInput") -> bool:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return all(np.array_equal(a, b, equal_nan=a.dtype == complex) for a, b in pairs)

    def curves(self, around: bool, monitor: Monitor = UNWATCHED) -> Curves:
        return routed(self.centres, self.sizes, self.ends, self.bends, around, monitor)

    def dragged_curves(self, around: bool, links: Ints) -> Curves:
        """Not eased apart, since a drag's frames must be quick."""
        ends, bends = self.ends[links], self.bends[links]
        return routed(self.centres, self.sizes, ends, bends, around, nudge=False)

    def stand_ins(self, before: "RoutingInput", curves: Curves) -> Curves:
        """Until a worker has the routes: the old ones whose cards have kept still, or direct."""
        places = {row.tobytes(): link for link, row in enumerate(before._rows())}
        old = np.array([places.get(row.tobytes(), -1) for row in self._rows()], dtype=np.intp)
        kept: Bools = old >= 0
        return self.curves(around=False).replaced(np.flatnonzero(kept), curves[old[kept]])

    def _rows(self) -> Floats:
        cards = np.hstack([self.centres, self.sizes])[self.ends].reshape(-1, 8)
        return np.column_stack([cards, self.bends.real, self.bends.imag])
