"""Uncertainty: a scenario run again and again with other plausible weights."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..arrays import Bools, Floats, finite_array, float_array
from ..errors import InvalidValueError
from ..frames import square_by_name
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, Scenario, simulate_many
from ..maps.simulation import hold_levels
from ..monitor import UNWATCHED, Monitor
from .levels import directions
from .reach import touched_by
from .scenarios import ScenarioResult, run_scenario
from .settings import Sampling

_DEFAULT = Sampling()
_CHUNK_VALUES = 500_000
_FIRST_REPORT = 100

#: Turns uniform numbers (draws, links) into weights.
_Draw = Callable[[Floats], Floats]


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

    @property
    def samples(self) -> int:
        return len(self.changes)


def uncertainty(
    cognitive_map: CognitiveMap,
    scenario: Scenario,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    spread: float = _DEFAULT.spread,
    samples: int = _DEFAULT.samples,
    seed: int = _DEFAULT.seed,
    *,
    interval: float = _DEFAULT.interval,
    answers: ArrayLike | None = None,
    credibility: ArrayLike | None = None,
    monitor: Monitor = UNWATCHED,
) -> Uncertainty:
    """Draw each link's weight within ``spread``, and run baseline and scenario with each draw.

    With ``answers``, each link takes the answer of one expert instead, picked in proportion to
    ``credibility``. ``answers`` is (experts, concepts, concepts) or (experts, links), with NaN
    for no answer. The monitor is offered an ``Uncertainty`` of the draws so far.
    """
    sampling = Sampling(spread=spread, samples=samples, seed=seed, interval=interval)
    samples, size, links = sampling.samples, len(cognitive_map.concepts), len(cognitive_map.links)
    limits.check_memory(8 * samples * size, "This uncertainty analysis", "Use fewer draws.")
    draw = (
        _within_spread(cognitive_map, sampling.spread)
        if answers is None
        else _from_answers(cognitive_map, answers, credibility)
    )
    nominal = run_scenario(cognitive_map, scenario, dynamics, monitor=monitor.part(0, 0))
    changed = scenario.changed_map(cognitive_map)
    hold = hold_levels(cognitive_map, scenario.hold)[None] if scenario.hold else None
    touched = touched_by(cognitive_map, dynamics, scenario, any_weights=answers is not None)

    generator = np.random.default_rng(sampling.seed)
    changes, settled = np.empty((samples, size)), np.empty(samples, dtype=bool)
    largest = max(1, _CHUNK_VALUES // max(size, links, 1))
    done, report_at = 0, _FIRST_REPORT
    while True:
        end = min(done + largest, report_at, samples)
        weights = draw(generator.random((end - done, links)))
        part = monitor.part(done / samples, end / samples, f"Draw {done:,} of {samples:,}")
        before = simulate_many(
            cognitive_map, dynamics, link_weights=weights, monitor=part.part(0, 0.5)
        )
        weights = _under_scenario(weights, cognitive_map, changed)
        after = simulate_many(
            changed, dynamics, hold=hold, link_weights=weights, monitor=part.part(0.5, 1)
        )
        settled[done:end] = before.settled & after.settled
        changes[done:end] = (after.equilibria - before.equilibria) * touched + 0.0  # no -0
        done = end
        finished = done == samples or monitor.stopping
        if finished or (done == report_at and monitor is not UNWATCHED):
            so_far = _summarise(
                nominal, changes[:done], settled[:done], sampling, dynamics, monitor
            )
            if finished:
                return so_far
            monitor.partial(so_far)
        if done == report_at:
            report_at *= 2  # so that all the summaries together cost at most twice the last


def _within_spread(cognitive_map: CognitiveMap, spread: float) -> _Draw:
    weights = cognitive_map.link_arrays.weights
    reach = spread * (weights != 0)
    return lambda uniform: np.clip(uniform * (2 * reach) + (weights - reach), -1, 1)


def _from_answers(
    cognitive_map: CognitiveMap, answers: ArrayLike, credibility: ArrayLike | None
) -> _Draw:
    sources, targets, weights = cognitive_map.link_arrays
    if isinstance(answers, list | tuple):
        names = cognitive_map.names
        answers = [square_by_name(each, names, "The experts' answers") for each in answers]
    given = float_array(answers, "The experts' answers")
    if given.shape[1:] == (len(cognitive_map.concepts),) * 2:
        given = given[:, sources, targets]
    answered = ~np.isnan(given)
    given = finite_array(np.where(answered, given, 0), "The experts' answers", (None, len(weights)))
    if np.abs(given).max(initial=0) > 1:
        raise InvalidValueError("The experts' answers must be from -1 to 1.")
    trust = np.ones(len(given)) if credibility is None else credibility
    trust = finite_array(trust, "Credibility", (len(given),))
    if (trust < 0).any():
        raise InvalidValueError("Credibility cannot be negative.")
    chances = answered * trust[:, None]
    if not chances.any():
        raise InvalidValueError("No expert has answered for any link of this map.")
    # A link that nobody answered for keeps its weight, as the only answer of an extra expert.
    chances = np.vstack([chances, ~chances.any(axis=0)], dtype=np.float64).T
    links, experts = chances.nonzero()
    values = np.vstack([given, weights])[experts, links]
    # Link k owns the stretch from k to k + 1 of one scale, so one search serves all links.
    totals = chances.cumsum(axis=1)
    edges = (totals / totals[:, -1:])[links, experts] + links
    offsets = np.arange(len(weights))
    last = np.searchsorted(links, offsets, side="right") - 1
    return lambda uniform: values[np.minimum(edges.searchsorted(uniform + offsets, "right"), last)]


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
    settled: Bools,
    sampling: Sampling,
    dynamics: Dynamics,
    monitor: Monitor,
) -> Uncertainty:
    summary = np.full((4, changes.shape[1]), np.nan)
    tail, width = (1 - sampling.interval) / 2, max(1, _CHUNK_VALUES // len(changes))
    for first in range(0, changes.shape[1] if settled.any() else 0, width):
        monitor.check()
        part = slice(first, first + width)
        values = np.ascontiguousarray(changes[settled, part].T)
        values.sort(axis=1)
        summary[:3, part] = np.quantile(values, [0.5, tail, 1 - tail], axis=1)
        sign = directions(nominal.change[part] if nominal.settled else summary[0, part], dynamics)
        same = np.where(
            sign[:, None], values * sign[:, None] > 0, directions(values, dynamics) == 0
        )
        summary[3, part] = same.mean(axis=1)
    median, low, high, keeps_sign = summary
    return Uncertainty(nominal, changes, median, low, high, keeps_sign, 1 - float(settled.mean()))
