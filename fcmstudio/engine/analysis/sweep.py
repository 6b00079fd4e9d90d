"""Impact: one concept held at each of a range of levels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, finite_array
from ..maps import DEFAULT_DYNAMICS, Batch, CognitiveMap, Dynamics, Scenario, simulate_many
from ..monitor import UNWATCHED, Monitor
from .levels import level_range
from .reach import touched_by
from .scenarios import Ending, ranges, settle

_LEVELS = 41


@dataclass(frozen=True, eq=False)
class Impact:
    """``finals``, ``low`` and ``high`` are (levels, concepts). ``result["B"]`` is one column."""

    map: CognitiveMap
    concept: str
    levels: Floats
    before: Ending
    #: The equilibrium at each level; NaN where there is none.
    finals: Floats
    #: Each concept's range at the end of the run; NaN where it diverged.
    low: Floats
    high: Floats
    runs: Batch

    def __getitem__(self, name: str) -> Floats:
        return self.finals[:, self.map.index(name)]

    @property
    def changes(self) -> Floats:
        return self.finals - self.before.state

    @property
    def settled(self) -> Bools:
        return self.runs.settled


def impact(
    cognitive_map: CognitiveMap,
    concept: str,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    levels: ArrayLike | None = None,
    *,
    monitor: Monitor = UNWATCHED,
) -> Impact:
    """Hold ``concept`` at each of ``levels``, which by default span the activation's range."""
    place = cognitive_map.index(concept)
    before = settle(cognitive_map, dynamics, monitor=monitor.part(0, 0))
    if levels is None:
        levels = np.linspace(*level_range(dynamics, before.state[place]), _LEVELS)
    levels = finite_array(levels, "Levels", (None,))
    hold = np.full((len(levels), len(cognitive_map.concepts)), np.nan)
    hold[:, place] = levels
    runs = simulate_many(cognitive_map, dynamics, hold=hold, span=True, monitor=monitor)
    finals = runs.equilibria
    if before.settled:
        touched = touched_by(cognitive_map, dynamics, Scenario(hold={concept: 0}))
        np.copyto(finals, before.state, where=runs.settled[:, None] & ~touched)
    name = cognitive_map.names[place]
    return Impact(cognitive_map, name, levels, before, finals, *ranges(runs), runs)
