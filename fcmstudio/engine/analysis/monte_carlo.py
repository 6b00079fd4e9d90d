"""Uncertainty: a scenario run again and again with other plausible weights."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Floats, Ints
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, Scenario, simulate_many
from ..monitor import UNWATCHED, Monitor
from ..settings import documents
from .levels import directions
from .reach import touched_by
from .scenarios import ScenarioResult, run_from, run_scenario
from .settings import Sampling
from .weight_distribution import Opinions, WeightDistribution

_DEFAULT = Sampling()
_CHUNK_VALUES = 500_000
_FIRST_REPORT = 100


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """The summaries have one entry a concept, and cover the draws in which both runs settled."""

    #: The scenario with the map's own weights.
    nominal: ScenarioResult
    #: (samples, concepts); a row is NaN if its baseline or its scenario did not settle.
    changes: Floats
    median: Floats
    low: Floats
    high: Floats
    #: The share of draws whose change has the sign of the nominal change.
    keeps_sign: Floats
    #: The share of all draws that did not settle.
    unsettled: float
    #: What the weights were drawn from, and with which seed.
    weights: WeightDistribution
    seed: int
    #: By concept: its links and their correlations, which take all the draws to find.
    _correlations: dict[int, tuple[Ints, Floats]] = field(
        default_factory=dict, init=False, repr=False
    )

    @property
    def samples(self) -> int:
        return len(self.changes)


@documents(Sampling)
def uncertainty(
    cognitive_map: CognitiveMap,
    scenario: Scenario,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    spread: float = _DEFAULT.spread,
    samples: int = _DEFAULT.samples,
    seed: int = _DEFAULT.seed,
    *,
    interval: float = _DEFAULT.interval,
    source: str = _DEFAULT.source,
    weights: WeightDistribution | None = None,
    answers: ArrayLike | None = None,
    credibility: ArrayLike | None = None,
    monitor: Monitor = UNWATCHED,
) -> Uncertainty:
    """Run a scenario and its baseline again and again, each time with other plausible weights.

    Each link is drawn from the best evidence that it has: experts, participants, a learned
    interval, its own range, its sign alone, and only then the spread. A map from ``combine`` or
    ``aggregate`` holds its people's answers as ranges. A project keeps them beside the map, so for
    one of its maps pass ``weights=weight_distribution(project, name)``.

    Parameters
    ----------
    cognitive_map
        It is left as it is.
    scenario
        A link that it changes keeps its drawn error. One that it cuts or adds is exact.
    dynamics
        The rule, the activation and the stopping test.
    weights
        What ``weight_distribution`` returns, in place of ``source`` and ``spread``.
    answers
        Draw from these alone: (experts, concepts, concepts) or (experts, links), with NaN for no
        answer. A link that nobody answered for keeps its weight.
    credibility
        How often each expert's answer is picked, in proportion.
    monitor
        Receives progress and the ``Uncertainty`` of the draws so far, and may stop or cancel.

    Returns
    -------
    Uncertainty
        Each concept's ``median`` change in real units, its interval from ``low`` to ``high``, and
        the share of draws in which it ``keeps_sign``. ``changes`` has every draw.

    See Also
    --------
    link_importance, worst_case

    Examples
    --------
    >>> m = CognitiveMap.from_matrix(["A", "B"], [[0, 0.8], [0, 0]])
    >>> drawn = uncertainty(m, Scenario(hold={"A": 1}), samples=500)
    >>> drawn.low.round(2).tolist(), drawn.high.round(2).tolist()
    ([0.5, 0.08], [0.5, 0.1])
    """
    sampling = Sampling(source, spread, samples, interval, seed)
    samples, size = sampling.samples, len(cognitive_map.concepts)
    limits.check_memory(8 * samples * size, "This uncertainty analysis", "Use fewer draws.")
    if answers is not None:
        experts = Opinions.checked(cognitive_map, answers, credibility)
        weights = WeightDistribution(cognitive_map, "experts", experts=experts)
    weights = weights or WeightDistribution(cognitive_map, source, spread)
    weights.check_fits(cognitive_map)
    nominal = run_scenario(cognitive_map, scenario, dynamics, monitor=monitor.part(0, 0))
    paired = PairedRuns(weights.map, scenario, dynamics)

    generator, changes = np.random.default_rng(sampling.seed), np.empty((samples, size))
    done, report_at = 0, _FIRST_REPORT
    while True:
        end = min(done + weights.chunk, report_at, samples)
        part = monitor.part(done / samples, end / samples, f"Draw {done:,} of {samples:,}")
        changes[done:end] = paired.changes(weights.draw(generator, end - done), part)
        done = end
        finished = done == samples or monitor.stopping
        if finished or (done == report_at and monitor is not UNWATCHED):
            so_far = _summarise(nominal, changes[:done], weights, sampling, monitor)
            if finished:
                return so_far
            monitor.partial(so_far)
        if done == report_at:
            report_at *= 2  # so that all the summaries together cost at most twice the last


class PairedRuns:
    """A scenario and its baseline under the same other weights."""

    def __init__(self, cognitive_map: CognitiveMap, scenario: Scenario, dynamics: Dynamics) -> None:
        self._map, self._scenario, self._dynamics = cognitive_map, scenario, dynamics
        self._changed = scenario.changed_map(cognitive_map)
        touched = touched_by(cognitive_map, dynamics, scenario, any_weights=True)
        self._factors = touched * cognitive_map.scale_factors

    def changes(self, weights: Floats, monitor: Monitor) -> Floats:
        """(runs, concepts) in real units, for (runs, links); NaN unless both runs settle."""
        before = simulate_many(
            self._map, self._dynamics, link_weights=weights, monitor=monitor.part(0, 0.5)
        ).equilibria
        after = run_from(
            before,
            self._changed,
            self._dynamics,
            self._scenario,
            link_weights=_under_scenario(weights, self._map, self._changed),
            monitor=monitor.part(0.5, 1),
        ).equilibria
        return np.asarray((after - before) * self._factors + 0.0)  # no -0


def _under_scenario(drawn: Floats, cognitive_map: CognitiveMap, changed: CognitiveMap) -> Floats:
    """A changed link keeps its drawn error. A cut link stays cut, and a new link is exact."""
    if changed.links is cognitive_map.links:
        return drawn
    usual, wanted = cognitive_map.link_arrays.weights, changed.link_arrays.weights
    kept, added = np.split(wanted, [len(usual)])
    shifted = np.clip(drawn + (kept - usual), -1, 1)
    shifted[:, (kept == 0) & (usual != 0)] = 0
    return np.hstack([shifted, np.tile(added, (len(drawn), 1))])


def _summarise(
    nominal: ScenarioResult,
    changes: Floats,
    weights: WeightDistribution,
    sampling: Sampling,
    monitor: Monitor,
) -> Uncertainty:
    dynamics, factors = nominal.dynamics, nominal.map.scale_factors
    settled = ~np.isnan(changes[:, :1]).any(axis=1)
    summary = np.full((4, changes.shape[1]), np.nan)
    tail, width = (1 - sampling.interval) / 2, max(1, _CHUNK_VALUES // len(changes))
    for first in range(0, changes.shape[1] if settled.any() else 0, width):
        monitor.check()
        part = slice(first, first + width)
        values = np.ascontiguousarray(changes[settled, part].T)
        values.sort(axis=1)
        summary[:3, part] = np.quantile(values, [0.5, tail, 1 - tail], axis=1)
        usual = nominal.change[part] if nominal.settled else summary[0, part]
        sign, values = directions(usual / factors[part], dynamics), values / factors[part, None]
        same = np.where(
            sign[:, None], values * sign[:, None] > 0, directions(values, dynamics) == 0
        )
        summary[3, part] = same.mean(axis=1)
    median, low, high, keeps_sign = summary
    unsettled = 1 - float(settled.mean())
    return Uncertainty(
        nominal, changes, median, low, high, keeps_sign, unsettled, weights, sampling.seed
    )
