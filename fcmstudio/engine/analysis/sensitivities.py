"""Sensitivity: how far a target moves when one concept or link is raised and lowered."""

import math
from dataclasses import dataclass
from typing import Literal, TypeVar

import numpy as np

from ..arrays import Floats, Ints
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, Outcome
from ..maps.dynamics import DEFAULT_TOLERANCE
from ..maps.results import OUTCOMES
from ..maps.simulation import held_concepts
from ..monitor import UNWATCHED, Monitor
from .levels import with_tolerance
from .ranked import Ranked
from .reach import causes_of
from .scenarios import Ending, run_from, settle
from .settings import SensitivitySettings

_CHUNK_VALUES = 1_000_000


@dataclass(frozen=True)
class Effect:
    """The target's change when something goes ``up`` and ``down``; NaN if that run is unsettled."""

    up: float
    down: float
    #: ``fixed_point`` if the baseline and both runs came to rest, or else what one of them did.
    #: None if nothing was run, since no link leads from here to the target.
    outcome: Outcome | None

    @property
    def settled(self) -> bool:
        """Whether both runs were made, and ended at stable equilibria."""
        return self.outcome is not None and not math.isnan(self.size)

    @property
    def size(self) -> float:
        """The larger of the two changes, without its sign; NaN unless both are known."""
        return float(np.maximum(abs(self.up), abs(self.down)))


@dataclass(frozen=True)
class ConceptEffect(Effect):
    concept: str


@dataclass(frozen=True)
class LinkEffect(Effect):
    source: str
    target: str


_Effect = TypeVar("_Effect", bound=Effect, covariant=True)


@dataclass(frozen=True, eq=False)
class Sensitivity(Ranked[_Effect]):
    """Rows, largest effect first. Those that did not settle have no rank, and come last."""

    target: str
    before: Ending


def sensitivity(
    cognitive_map: CognitiveMap,
    target: str,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    step: float = SensitivitySettings().step,
    *,
    monitor: Monitor = UNWATCHED,
) -> Sensitivity[ConceptEffect]:
    """Hold each other concept a step above and below its baseline, within the activation's range.

    Parameters
    ----------
    cognitive_map
        It is left as it is.
    target
        The name of the concept whose change is measured.
    dynamics
        The rule, the activation and the stopping test.
    step
        How far each concept's level is raised and lowered.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    Sensitivity
        A row for each concept, largest ``size`` first, with the target's change ``up`` and ``down``
        in its real units. A row's ``outcome`` is None if no link leads from it to the target.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix("ABC", [[0, 0.8, 0], [0, 0, 0], [0, 0, 0]])
    >>> [(row.concept, round(row.up, 3)) for row in sensitivity(m, "B")]
    [('A', 0.019), ('C', 0.0)]
    """
    perturbation = _Perturbation(cognitive_map, target, dynamics, step, monitor)
    state, (low, high) = perturbation.before.state, dynamics.value_range
    effects = perturbation.effects(
        np.flatnonzero(perturbation.causes & (np.arange(len(state)) != perturbation.target)),
        np.clip(
            state[:, None] + perturbation.steps,
            np.fmin(low, state)[:, None],
            np.fmax(high, state)[:, None],
        ),
        np.full(len(state), np.nan),
        "hold",
    )
    rows = [
        ConceptEffect(*each, name) for each, name in zip(effects, cognitive_map.names, strict=True)
    ]
    del rows[perturbation.target]
    return perturbation.ranked(rows)


def link_sensitivity(
    cognitive_map: CognitiveMap,
    target: str,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    step: float = SensitivitySettings().step,
    *,
    monitor: Monitor = UNWATCHED,
) -> Sensitivity[LinkEffect]:
    """Raise and lower the weight of each link by a step, within -1 to 1.

    Parameters
    ----------
    cognitive_map
        It is left as it is.
    target
        The name of the concept whose change is measured.
    dynamics
        The rule, the activation and the stopping test.
    step
        How far each weight is raised and lowered.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    Sensitivity
        A row for each link, largest ``size`` first, with the target's change ``up`` and ``down``
        in its real units. A row's ``outcome`` is None if no link leads from it to the target.
    """
    perturbation = _Perturbation(cognitive_map, target, dynamics, step, monitor)
    sources, targets, weights = cognitive_map.link_arrays
    effects = perturbation.effects(
        np.flatnonzero((perturbation.causes & ~held_concepts(cognitive_map, dynamics))[targets]),
        np.clip(weights[:, None] + perturbation.steps, -1, 1),
        weights,
        "link_weights",
    )
    names = cognitive_map.names
    ends = zip(effects, sources.tolist(), targets.tolist(), strict=True)
    return perturbation.ranked([LinkEffect(*each, names[a], names[b]) for each, a, b in ends])


class _Perturbation:
    """What perturbing concepts and links have in common."""

    def __init__(
        self,
        cognitive_map: CognitiveMap,
        target: str,
        dynamics: Dynamics,
        step: float,
        monitor: Monitor,
    ) -> None:
        self.target = cognitive_map.index(target)
        self.steps = SensitivitySettings(step).step * np.array([1, -1])
        self.causes = causes_of(cognitive_map, dynamics, [self.target])
        # The effects are small, so a preset's coarse tolerance would decide their order.
        self.dynamics = with_tolerance(dynamics, DEFAULT_TOLERANCE)
        self.before = settle(cognitive_map, dynamics, monitor=monitor.part(0, 0))
        if self.before.settled and self.dynamics != dynamics:
            self.before = settle(cognitive_map, self.dynamics, monitor=monitor.part(0, 0))
        self._map, self._monitor = cognitive_map, monitor

    def effects(
        self, tried: Ints, moved: Floats, usual: Floats, varied: Literal["hold", "link_weights"]
    ) -> list[tuple[float, float, Outcome | None]]:
        """Run the ``usual`` row with each ``tried`` entry at its two ``moved`` values."""
        if not self.before.settled:
            return [(math.nan, math.nan, self.before.outcome)] * len(usual)
        changes, outcomes = np.zeros(moved.shape), np.full(len(moved), None)
        chunk = max(1, _CHUNK_VALUES // (2 * max(len(usual), len(self.causes))))
        for first in range(0, len(tried), chunk):
            entries = tried[first : first + chunk]
            rows = np.tile(usual, (2 * len(entries), 1))
            rows[np.arange(len(rows)), entries.repeat(2)] = moved[entries].ravel()
            batch = run_from(
                self.before.state[None],
                self._map,
                self.dynamics,
                hold=rows if varied == "hold" else None,
                link_weights=None if varied == "hold" else rows,
                monitor=self._monitor.part(first / len(tried), (first + len(entries)) / len(tried)),
            )
            values = batch.equilibria[:, self.target].reshape(-1, 2)
            changes[entries] = values - self.before.state[self.target]
            outcomes[entries] = np.array(OUTCOMES, object)[batch.codes.reshape(-1, 2).max(axis=1)]
        up, down = (changes.T * self._map.scale_factors[self.target]).tolist()
        return list(zip(up, down, outcomes, strict=True))

    def ranked(self, rows: list[_Effect]) -> Sensitivity[_Effect]:
        order = np.argsort([-row.size for row in rows], kind="stable")
        return Sensitivity(
            tuple(rows[place] for place in order), self._map.names[self.target], self.before
        )
