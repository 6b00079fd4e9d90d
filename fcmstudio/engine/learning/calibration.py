"""The least change of a map's weights that puts chosen equilibria within ranges."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, float_array
from ..errors import InvalidValueError
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, simulate_many
from ..maps.stability import sum_gains
from ..models.rows import LARGEST_DATUM
from ..monitor import UNWATCHED, Monitor
from ..phrases import count, listed
from ..threads import one_blas_thread
from .regression import bounded_minimum

# A link may fade, but not so far that it loses its sign.
_FAINTEST = 0.01
# In levels: how far inside a range to aim, and how near is near enough for a range of no width.
_MARGIN = 2e-4
_STEP_SHARES = np.array([1, 0.7, 0.4, 0.2, 0.1, 0.03, 0.01, 0.003])[:, None]
_MOST_STEPS = 40
# A miss of one level costs as much as this sum of squared changes.
_PRICE_OF_MISSING = 1e4
# The share of the squared change that may be made up for by the links that matter more.
_TRIFLING_SHARE = 0.005
_RESTARTS, _DRAWS = 8, 48


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """What ``calibrate`` found.

    Attributes
    ----------
    map, before
        With the adjusted weights, and as it was. If the ranges are out of reach, ``map`` is the
        nearest that was found.
    ranges
        As asked, in real units.
    settled_before, settled
        Where each concept settles in the two maps, in real units; NaN if a map does not.
    missed
        The concepts that do not settle within their ranges.
    """

    map: CognitiveMap
    before: CognitiveMap
    ranges: Mapping[str, tuple[float, float]]
    settled_before: Floats
    settled: Floats
    missed: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Calibration: {self.summary}>"

    @property
    def reached(self) -> bool:
        return not self.missed

    @property
    def changes(self) -> Floats:
        """One for each of the map's links."""
        return self.map.link_arrays.weights - self.before.link_arrays.weights

    @property
    def summary(self) -> str:
        if np.isnan(self.settled).any():
            return "No weights with these signs were found under which the map settles"
        if self.missed:
            return f"Out of reach: no weights with these signs were found for {listed(self.missed)}"
        if not self.changes.any():
            return "The map already settles within the ranges"
        links, most = count(int(np.count_nonzero(self.changes)), "link"), np.abs(self.changes).max()
        return f"Reached by changing {links}, by {most:.2g} at most"


def calibrate(
    cognitive_map: CognitiveMap,
    ranges: Mapping[str, tuple[float, float]],
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    *,
    monitor: Monitor = UNWATCHED,
) -> Calibration:
    """Adjust the drawn weights as little as possible, so that concepts settle within ranges.

    The sum of squared changes is minimised by sequential quadratic programming. Every link keeps
    its sign; locked links and links of weight 0 keep their weight.

    Parameters
    ----------
    cognitive_map
        It is run from its start values, and must come to a stable equilibrium.
    ranges
        ``(low, high)`` for some concepts, in real units where they have a scale. An end may be
        infinite.
    dynamics
        The rule, the activation and the stopping test.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    Calibration
        ``map`` has the new weights, and ``reached`` says whether they meet all ranges.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix(["Reeds", "Fish"], [[0, 0.2], [0, 0]], external=["Reeds"])
    >>> round(calibrate(m, {"Fish": (0.6, 0.7)}).map.weight("Reeds", "Fish"), 2)
    0.41
    """
    asked = {name: checked_range(name, ends) for name, ends in ranges.items()}
    if not asked:
        raise InvalidValueError("Give a range for at least one concept.", "ranges")
    search = _WeightSearch(cognitive_map, asked, dynamics, monitor)
    with one_blas_thread():
        first = search.best_of(search.drawn[None])
        best = first if search.meets(first).all() else search.descend(first)
        for restart in range(_RESTARTS):
            if search.meets(best).all() or not search.movable.any():
                break
            monitor.progress((1 + restart) / (1 + _RESTARTS))
            other = search.descend(search.best_of(search.draws(restart)))
            best = other if other.cost < best.cost else best
        best = search.without_trifles(best)
    weights = dict(zip(cognitive_map.index_of_link, best.weights.tolist(), strict=True))
    return Calibration(
        cognitive_map.with_link_weights(weights),
        cognitive_map,
        asked,
        cognitive_map.to_real(first.state),
        cognitive_map.to_real(best.state),
        tuple(name for name, met in zip(asked, search.meets(best), strict=True) if not met),
    )


def checked_range(
    name: str, ends: tuple[float, float], field: str = "ranges"
) -> tuple[float, float]:
    pair = float_array(ends, f"The ends of the range of “{name}”")
    if pair.shape != (2,) or not pair[0] <= pair[1]:
        raise InvalidValueError(
            f"The range of “{name}” must be two numbers, from low to high, not {ends!r}.", field
        )
    if max(pair[0], -pair[1]) > LARGEST_DATUM:
        raise InvalidValueError(f"The range of “{name}” is too far from 0 to be reached.", field)
    return float(pair[0]), float(pair[1])


class _Weighting(NamedTuple):
    weights: Floats
    #: NaN if the map does not settle.
    state: Floats
    cost: float


class _WeightSearch:
    def __init__(
        self,
        cognitive_map: CognitiveMap,
        ranges: Mapping[str, tuple[float, float]],
        dynamics: Dynamics,
        monitor: Monitor,
    ) -> None:
        self._map, self._dynamics, self._monitor = cognitive_map, dynamics, monitor.part(0, 0)
        self._places = [cognitive_map.index(name) for name in ranges]
        concepts = (cognitive_map.concepts[place] for place in self._places)
        low, high = np.array(
            [
                each.from_real(np.array(ends))
                for each, ends in zip(concepts, ranges.values(), strict=True)
            ]
        ).T
        inward = np.minimum(_MARGIN, (high - low) / 2)
        self._aim = low + inward, high - inward
        self._enough = self._aim[0] - _MARGIN, self._aim[1] + _MARGIN
        self.drawn = drawn = cognitive_map.link_arrays.weights
        self.movable: Bools = (drawn != 0) & ~np.array(
            [each.locked for each in cognitive_map.links], bool
        )
        ends = np.sign(drawn) * np.array(
            [np.minimum(np.abs(drawn), _FAINTEST), np.ones(len(drawn))]
        )
        self._bounds = np.where(self.movable, np.sort(ends, axis=0), drawn)

    def meets(self, found: _Weighting) -> Bools:
        levels = found.state[self._places]
        met: Bools = (levels >= self._enough[0]) & (levels <= self._enough[1])
        return met

    def best_of(self, weights: Floats) -> _Weighting:
        batch = simulate_many(
            self._map, self._dynamics, link_weights=weights, monitor=self._monitor
        )
        levels = batch.equilibria[:, self._places]
        misses = np.abs(levels - np.clip(levels, *self._aim))
        misses = np.linalg.norm(np.maximum(misses - _MARGIN / 2, 0), axis=1)
        costs = ((weights - self.drawn) ** 2).sum(axis=1) + _PRICE_OF_MISSING * misses
        costs[np.isnan(costs)] = np.inf
        best = int(costs.argmin())
        return _Weighting(weights[best], batch.equilibria[best], float(costs[best]))

    def draws(self, restart: int) -> Floats:
        """Other starts, further off each time, for where gradients say nothing."""
        random, shape = np.random.default_rng(restart), (_DRAWS, len(self.drawn))
        sizes = random.random(shape) ** np.exp(random.normal(0, 1, (_DRAWS, 1)))
        anywhere = np.clip(np.sign(self.drawn) * sizes, *self._bounds)
        reach = min(1, (1 + restart) / 3) * random.uniform(0.5, 1, (_DRAWS, 1))
        return self.drawn + reach * (anywhere - self.drawn)

    def descend(self, found: _Weighting) -> _Weighting:
        for _ in range(_MOST_STEPS * bool(np.isfinite(found.cost))):
            step = self._least_change(found) - found.weights
            better = self.best_of(np.clip(found.weights + _STEP_SHARES * step, *self._bounds))
            if not better.cost < found.cost * (1 - 1e-4):
                break
            found = better
        return found

    def without_trifles(self, found: _Weighting) -> _Weighting:
        """Leave alone the many far links that would each change by next to nothing."""
        squares = (found.weights - self.drawn) ** 2
        order = np.argsort(squares)
        trifles = order[np.cumsum(squares[order]) < _TRIFLING_SHARE * squares.sum()]
        if not squares[trifles].any():
            return found
        self._bounds[:, trifles], self.movable[trifles] = self.drawn[trifles], False
        fewer = self.descend(self.best_of(np.clip(found.weights, *self._bounds)[None]))
        no_worse = (self.meets(fewer) >= self.meets(found)).all()
        return fewer if no_worse and fewer.cost < found.cost * (1 + 4 * _TRIFLING_SHARE) else found

    def _sensitivities(self, found: _Weighting) -> Floats:
        """(ranges, links): how each equilibrium answers to each weight."""
        dynamics, (sources, targets, _) = self._dynamics, self._map.link_arrays
        weights = dict(zip(self._map.index_of_link, found.weights.tolist(), strict=True))
        changed = self._map.with_link_weights(weights)
        gains = np.nan_to_num(sum_gains(changed, dynamics, found.state))
        identity, doubled = np.eye(len(gains)), 2 if dynamics.rule == "rescale" else 1
        passed_on = (changed.weights + dynamics.has_memory * identity) * gains * doubled
        reach = np.linalg.solve(identity * (1 + 1e-9) - passed_on, identity[:, self._places])
        sensitivities: Floats = (reach.T * gains)[:, targets] * dynamics.sent(found.state)[sources]
        return sensitivities

    def _least_change(self, found: _Weighting) -> Floats:
        """The weights that would do if equilibria were linear in them.

        Newton's method on the dual problem, which has one unknown for each end of a range.
        """
        slopes, levels = self._sensitivities(found), found.state[self._places]
        needs = np.concatenate([self._aim[0] - levels, levels - self._aim[1]])
        rows = np.vstack([slopes, -slopes])[np.isfinite(needs)]
        needs = needs[np.isfinite(needs)] + rows @ found.weights
        # Ranges that conflict are missed in proportion to this.
        slack = 1e-6 * (rows**2).sum(axis=1) + 1e-14

        def dual(prices: Floats) -> tuple[Floats, Floats, float]:
            weights = np.clip(self.drawn + prices @ rows, *self._bounds)
            lacking = needs - rows @ weights - slack * prices
            change = weights - self.drawn
            return weights, lacking, change @ change / 2 + prices @ (lacking + slack * prices / 2)

        prices = np.zeros(len(needs))
        weights, lacking, value = dual(prices)
        for _ in range(_MOST_STEPS * bool(len(needs))):
            loose = rows[:, self.movable & (weights == self.drawn + prices @ rows)]
            curvature, zeros = loose @ loose.T + np.diag(slack), np.zeros(len(needs))
            aim = bounded_minimum(
                curvature, lacking + curvature @ prices, zeros, zeros + np.inf, prices
            )
            tries = (prices + (aim - prices) / 4**halvings for halvings in range(12))
            risen = next((each for each in tries if dual(each)[2] > value + 1e-12), None)
            if risen is None:
                break
            prices, (weights, lacking, value) = risen, dual(risen)
        return weights
