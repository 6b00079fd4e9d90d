"""Several scenarios side by side."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InvalidValueError
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, Scenario
from ..monitor import UNWATCHED, Monitor
from ..names import several
from .levels import directions
from .metrics import structure
from .scenarios import ScenarioResult, run_scenarios

_SUGGESTED = 6


@dataclass(frozen=True, eq=False)
class ScenarioComparison:
    """``changes`` is (scenarios, targets). ``wanted`` is 1, -1 or 0 for each target."""

    results: tuple[ScenarioResult, ...]
    targets: tuple[str, ...]
    wanted: Ints
    changes: Floats
    #: The mean change in the wanted direction. NaN if unsettled, or if nothing is wanted.
    scores: Floats
    #: 1 is best, and equal scores share a rank. NaN where the score is.
    ranks: Floats
    #: How many targets each scenario moves against their wanted direction.
    harms: Ints

    @property
    def ranking(self) -> list[str]:
        """The names of the scenarios that have a rank, best first."""
        order = np.argsort(self.ranks, kind="stable")[: np.isfinite(self.ranks).sum()]
        return [self.results[place].scenario.name for place in order]


def suggested_targets(cognitive_map: CognitiveMap) -> dict[str, int]:
    """The concepts with a wanted direction, or else the few that most is drawn towards."""
    if preferred := {c.name: c.preferred for c in cognitive_map.concepts if c.preferred}:
        return preferred
    measured = structure(cognitive_map)
    receivers = np.array([role == "receiver" for role in measured.roles], dtype=bool)
    order = np.lexsort((-measured.in_degree, ~receivers))
    affected = order[(measured.in_degree > 0)[order] & ~cognitive_map.external[order]]
    return {cognitive_map.names[place]: 0 for place in affected[:_SUGGESTED]}


def compare_scenarios(
    cognitive_map: CognitiveMap,
    scenarios: Iterable[Scenario],
    targets: Mapping[str, int] | Iterable[str] | None = None,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    *,
    monitor: Monitor = UNWATCHED,
) -> ScenarioComparison:
    """Compare scenarios on ``targets``, each with a wanted direction: 1, -1, or 0 for neither.

    Targets given by name alone take the direction that the map holds for them.
    """
    if targets is None:
        targets = suggested_targets(cognitive_map)
    elif not isinstance(targets, Mapping):
        names = several(targets)
        targets = {n: cognitive_map.concept(cognitive_map.id_of(n)).preferred for n in names}
    for name, direction in targets.items():
        if direction not in (-1, 0, 1):
            raise InvalidValueError(
                f"The wanted direction of “{name}” must be 1, -1 or 0, not {direction!r}."
            )
    places = [cognitive_map.index(name) for name in targets]
    wanted = np.array(list(targets.values()), dtype=np.intp)
    results = run_scenarios(cognitive_map, scenarios, dynamics, monitor=monitor)
    changes = np.array([each.change[places] for each in results]).reshape(len(results), len(places))
    scores = changes @ wanted / np.abs(wanted).sum() if wanted.any() else np.nan
    scores = np.full(len(results), scores)
    better = directions(scores - scores[:, None], dynamics) > 0
    return ScenarioComparison(
        tuple(results),
        tuple(cognitive_map.names[place] for place in places),
        wanted,
        changes,
        scores,
        ranks=np.where(np.isnan(scores), np.nan, 1 + better.sum(axis=1)),
        harms=(directions(changes, dynamics) * wanted < 0).sum(axis=1),
    )
