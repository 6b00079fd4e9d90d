"""Feedback loops and paths, strongest first.

A route's strength is the product of its weights, so with ``-log |weight|`` as a link's cost the
strongest route is the cheapest. One bounded A* search lists them in that order, whereas
networkx lists loops in no order, so that a cut list would miss the strongest.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..errors import InvalidValueError
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, LinkKey
from ..maps.activations import ACTIVATIONS
from ..maps.simulation import held_concepts
from ..maps.stability import cause_gains
from ..monitor import UNWATCHED, Monitor
from .ranked import Ranked
from .scenarios import settle
from .settings import Search

#: The most links that one search looks at.
_BUDGET = 1_500_000
_CHECK_EVERY = 4_096
# Among routes of equal strength the shorter comes first.
_COST_OF_A_STEP = 1e-9

_Found = tuple[float, tuple[int, ...]]


@dataclass(frozen=True)
class CausalPath:
    """``concepts`` are names in order; a loop's last is its first again."""

    concepts: tuple[str, ...]
    links: tuple[LinkKey, ...]
    #: The product of the weights.
    strength: float
    #: Whether an even number of its links are negative. A loop that is not reinforcing balances.
    reinforcing: bool
    #: For a loop, what it does to the concept that was asked about; otherwise its strength.
    bearing: float

    def __str__(self) -> str:
        return " → ".join(self.concepts)


@dataclass(frozen=True, eq=False)
class CausalPaths(Ranked[CausalPath]):
    """Paths or loops, strongest first. ``cut`` says why some may be missing, if any are."""

    cut: str

    @property
    def complete(self) -> bool:
        return not self.cut


def feedback_loops(
    cognitive_map: CognitiveMap,
    through: str | None = None,
    most: int = Search().most,
    *,
    bearing_on: str | None = None,
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    monitor: Monitor = UNWATCHED,
) -> CausalPaths:
    """The strongest feedback loops of a map, or those that bear most on one concept.

    A loop's strength is the product of its weights. Its bearing is the share of a small change
    that comes back round it at the baseline, times the share that the best path then carries to
    the concept.

    Parameters
    ----------
    cognitive_map
        Links of weight 0 do not count.
    through
        Only the loops that pass through this concept.
    most
        How many to list. They are the strongest, not the first found.
    bearing_on
        Rank the loops by their bearing on this concept, and leave out those that have none.
    dynamics
        They decide the baseline, for ``bearing_on``.
    monitor
        Receives progress, and may stop or cancel.

    Returns
    -------
    CausalPaths
        Rows with ``concepts``, ``strength``, ``reinforcing`` and ``bearing``. Unless the list is
        ``complete``, ``cut`` says why not.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix(["A", "B"], [[0, -0.5], [0.5, 0]])
    >>> [(str(loop), loop.reinforcing) for loop in feedback_loops(m)]
    [('A → B → A', False)]
    """
    if through is not None and bearing_on is not None:
        raise InvalidValueError("Ask for the loops through a concept or bearing on one, not both.")
    roots = dict.fromkeys(range(len(cognitive_map.concepts)), 0.0)
    if bearing_on is None:
        search = _PathSearch(cognitive_map, most, monitor)
    else:
        effect = cognitive_map.index(bearing_on)
        search = _PathSearch(cognitive_map, most, monitor, _gains(cognitive_map, dynamics, monitor))
        # Nearest first, so that each loop is found from its concept with the best path onward.
        roots = search.distances = search.costs_to(effect)
    if through is not None:
        roots = {cognitive_map.index(through): 0.0}
    return search.routes([(root, root, onward) for root, onward in roots.items()], "loop")


def _gains(cognitive_map: CognitiveMap, dynamics: Dynamics, monitor: Monitor) -> Floats:
    """The share of a small change that each link passes on at the baseline, up to all of it."""
    _, targets, weights = cognitive_map.link_arrays
    before = settle(cognitive_map, dynamics, monitor=monitor.part(0, 0))
    if not before.settled or math.isinf(ACTIVATIONS[dynamics.activation].steepness):
        return weights * ~held_concepts(cognitive_map, dynamics)[targets]
    return np.clip(weights * cause_gains(cognitive_map, dynamics, before.state)[targets], -1, 1)


def strongest_paths(
    cognitive_map: CognitiveMap,
    source: str,
    target: str,
    most: int = Search().most,
    *,
    monitor: Monitor = UNWATCHED,
) -> CausalPaths:
    """The strongest paths from one concept to another that visit no concept twice.

    Parameters
    ----------
    cognitive_map
        Links of weight 0 do not count.
    source, target
        The names of the cause and of the effect.
    most
        How many to list. They are the strongest, not the first found.
    monitor
        Receives progress, and may stop or cancel.

    Returns
    -------
    CausalPaths
        Rows with ``concepts`` and ``strength``, the product of the weights. Unless the list is
        ``complete``, ``cut`` says why not.
    """
    ends = cognitive_map.index(source), cognitive_map.index(target)
    if ends[0] == ends[1]:
        raise InvalidValueError("A path needs two different concepts.")
    return _PathSearch(cognitive_map, most, monitor).routes([(*ends, 0.0)], "path")


class _BudgetExhausted(Exception):
    pass


class _PathSearch:
    def __init__(
        self, cognitive_map: CognitiveMap, most: int, monitor: Monitor, gains: Floats | None = None
    ) -> None:
        self._map, self._most, self._monitor = cognitive_map, Search(most).most, monitor
        self._effects: list[dict[int, float]] = [{} for _ in cognitive_map.concepts]
        self._causes: list[dict[int, float]] = [{} for _ in cognitive_map.concepts]
        sources, targets, weights = cognitive_map.link_arrays
        self._gains = weights if gains is None else gains
        #: For loops ranked by bearing, the cost of each concept's best path to the one in question.
        self.distances: dict[int, float] = {}
        for source, target, weight in zip(
            sources.tolist(), targets.tolist(), self._gains.tolist(), strict=True
        ):
            if weight:
                cost = _COST_OF_A_STEP - math.log(abs(weight))
                self._effects[source][target] = self._causes[target][source] = cost
        #: The best routes so far with their costs negated, so that the weakest is on top. It
        #: holds one more than is listed, which shows whether the list is cut.
        self._best: list[_Found] = []
        self._spent, self._next_check = 0, 0

    def routes(self, ends: list[tuple[int, int, float]], noun: str) -> CausalPaths:
        """``ends`` are a source, a target and a cost to add."""
        cut = ""
        try:
            for source, target, onward in ends:
                for cost, path in self._cheapest_first(source, target, onward):
                    full = len(self._best) > self._most
                    (heapq.heappushpop if full else heapq.heappush)(self._best, (-cost, path))
                self._remove(source)  # every loop through it has been seen
        except _BudgetExhausted:
            cut = f"The search reached its limit, so there may be more {noun}s, and stronger ones."
        if not cut and len(self._best) > self._most:
            cut = f"There are more; the list is cut at the strongest {self._most:,}."
        order = sorted((-cost, path) for cost, path in self._best)[: self._most]
        return CausalPaths(tuple(self._route(path) for _, path in order), cut)

    @property
    def _cost_limit(self) -> float:
        """What a route must cost less than to make the list. Rounding must not reopen a tie."""
        return -self._best[0][0] - 1e-12 if len(self._best) > self._most else math.inf

    def _cheapest_first(self, source: int, target: int, onward: float) -> Iterator[_Found]:
        if not self._effects[source]:
            return
        remaining = self.costs_to(target)
        # Entries are the least possible whole cost, the cost so far negated (so that ties go to
        # the route nearest its end), and the route.
        frontier: list[tuple[float, float, tuple[int, ...]]] = [(onward, -onward, (source,))]
        while frontier and frontier[0][0] < (limit := self._cost_limit):
            _, negated, path = heapq.heappop(frontier)
            if path[-1] == target and len(path) > 1:
                yield -negated, path
                continue
            effects = self._effects[path[-1]]
            self._spend(len(effects) * (2 + len(path) // 16))
            for effect, step in effects.items():
                least = step - negated + remaining.get(effect, math.inf)
                if least < limit and (effect == target or effect not in path):
                    heapq.heappush(frontier, (round(least, 12), negated - step, (*path, effect)))

    def costs_to(self, target: int) -> dict[int, float]:
        """Dijkstra's search backwards, only as far as a route could still make the list."""
        costs: dict[int, float] = {}
        frontier, limit = [(0.0, target)], self._cost_limit
        while frontier:
            cost, concept = heapq.heappop(frontier)
            if concept not in costs:
                costs[concept] = cost
                self._spend(len(self._causes[concept]))
                for cause, step in self._causes[concept].items():
                    if cause not in costs and cost + step < limit:
                        heapq.heappush(frontier, (cost + step, cause))
        return costs

    def _remove(self, concept: int) -> None:
        for effect in self._effects[concept]:
            del self._causes[effect][concept]
        for cause in self._causes[concept]:
            del self._effects[cause][concept]
        self._effects[concept], self._causes[concept] = {}, {}

    def _spend(self, links: int) -> None:
        self._spent += links + 1
        if self._spent >= self._next_check:
            self._next_check += _CHECK_EVERY
            self._monitor.progress(min(1, self._spent / _BUDGET))
            if self._spent > _BUDGET or self._monitor.stopping:
                raise _BudgetExhausted

    def _route(self, path: tuple[int, ...]) -> CausalPath:
        ids, names = self._map.ids, self._map.names
        links = tuple(pairwise(ids[place] for place in path))
        places = [self._map.index_of_link[key] for key in links]
        weights = self._map.link_arrays.weights[places].tolist()
        onward = min(self.distances.get(place, 0.0) for place in path)
        bearing = math.prod(self._gains[places].tolist()) * math.exp(-onward)
        even = sum(weight < 0 for weight in weights) % 2 == 0
        return CausalPath(
            tuple(names[place] for place in path), links, math.prod(weights), even, bearing
        )
