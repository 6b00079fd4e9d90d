"""Best measures: which few levers, at which levels, do most for the targets."""

import math
import numbers
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, overload

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InvalidValueError
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, Scenario, simulate_many
from ..maps.elements import checked_number
from ..monitor import UNWATCHED, Monitor
from .comparison import wanted_directions
from .leverage import Levers, lever_levels
from .packages import PackageRuns, PolicyProblem, runs_by_size
from .scenarios import Ending, settle
from .settings import PolicyLimits, Sampling
from .weight_distribution import WeightDistribution

DRAWS, LEADERS = 200, 50


@dataclass(frozen=True)
class Package:
    """Levers held at ``levels``, with the ``changes`` of the targets and protected concepts."""

    levels: dict[str, float]
    #: As in ``compare_scenarios``.
    score: float
    cost: float
    changes: dict[str, float]
    #: The shares of draws in which it is the best leader, and harms nothing protected; or NaN.
    wins: float
    protects: float

    @property
    def scenario(self) -> Scenario:
        return Scenario(hold=self.levels).self_named()


@dataclass(frozen=True, eq=False, repr=False)
class PolicySearch:
    """The arrays follow ``ranked``: best first, and the cheaper first among equals."""

    problem: PolicyProblem
    before: Ending
    scores: Floats
    costs: Floats
    #: How many packages were run, and how many of them did not settle or harmed the protected.
    tried: int
    unsettled: int
    harmful: int
    #: Whether every package within the limits was run.
    exhaustive: bool
    _kept: PackageRuns
    #: By rank, for the leaders: the shares of draws that each wins, and in which it protects.
    _shares: Mapping[int, list[float]] = field(default_factory=dict)
    draws: int = 0

    def __repr__(self) -> str:
        return f"<PolicySearch: {len(self.scores):,} of {self.tried:,} packages qualify>"

    @property
    def ranked(self) -> Sequence[Package]:
        return _Packages(self)

    @cached_property
    def contenders(self) -> Ints:
        """The places in ``ranked`` of the packages without a useless lever; or else of all."""
        acting = replace(self.problem, drawn=True).all_levers_act(self._kept.packages)
        return np.flatnonzero(acting | ~acting.any())

    @cached_property
    def front_ranks(self) -> Ints:
        """The places in ``ranked`` of the packages in ``front``."""
        by_cost = np.argsort(self.costs, kind="stable")
        scores = self.scores[by_cost]
        return by_cost[scores > np.maximum.accumulate(np.r_[-np.inf, scores])[:-1]]

    @property
    def front(self) -> list[Package]:
        """Cheapest first, the packages that nothing as cheap beats."""
        return [self.package(rank) for rank in self.front_ranks]

    def package(self, rank: int) -> Package:
        shown, watched = self.problem.map, self.problem.watched
        changes = (self._kept.changes[rank] * shown.scale_factors[watched]).tolist()
        return Package(
            dict(self.problem.scenario(self._kept.packages[rank]).hold),
            float(self.scores[rank]),
            float(self.costs[rank]),
            dict(zip((shown.names[place] for place in watched), changes, strict=True)),
            *self._shares.get(rank, [math.nan] * 2),
        )

    def under_uncertainty(
        self,
        draws: int = DRAWS,
        leaders: int = LEADERS,
        seed: int = 0,
        *,
        weights: WeightDistribution | None = None,
        monitor: Monitor = UNWATCHED,
    ) -> "PolicySearch":
        """Run the leaders again with other plausible weights, to fill in their ``wins``.

        Parameters
        ----------
        draws, seed
            How many sets of weights are drawn, and from which seed.
        leaders
            How many of the best ``contenders`` compete. A draw goes to the best that harms nothing
            protected in it. Equals go by cost, and then share it.
        weights
            What ``weight_distribution`` returns; by default the evidence that the map holds.
        monitor
            Receives progress, and may cancel.

        Returns
        -------
        PolicySearch
            The same ranking, with ``wins`` and ``protects`` for the leaders.
        """
        sampling = Sampling(samples=draws, seed=seed)
        weights = weights or WeightDistribution(self.problem.map)
        weights.check_fits(self.problem.map)
        problem = replace(self.problem, map=weights.map, drawn=True)
        packages = self._kept.packages[ranks := self.contenders[:leaders]]
        if not (many := len(packages)):
            return self
        generator, counts = np.random.default_rng(sampling.seed), np.zeros((many, 2))
        tolerance = problem.dynamics.tolerance * 1e-3
        for part in monitor.chunks(sampling.samples, 4 * weights.chunk // many):
            quiet = monitor.part(part.start / draws, part.start / draws)
            drawn = weights.draw(generator, part.stop - part.start)
            before = simulate_many(problem.map, problem.dynamics, link_weights=drawn, monitor=quiet)
            changes = problem.changes(
                np.tile(packages, (len(drawn), 1)),
                before.equilibria.repeat(many, 0),
                quiet,
                drawn.repeat(many, 0),
            ).reshape(len(drawn), many, -1)
            scores = problem.scores(changes)
            fit = (problem.harm(changes) == 0) & ~np.isnan(scores)
            scores = np.where(fit, scores, -np.inf)
            best = scores >= scores.max(axis=1, keepdims=True) - tolerance
            costs = np.where(best, self.costs[ranks], np.inf)[fit.any(axis=1)]
            winners = costs == costs.min(axis=1, keepdims=True)
            counts[:, 0] += (winners / winners.sum(axis=1, keepdims=True)).sum(axis=0)
            counts[:, 1] += fit.sum(axis=0)
        shares = dict(zip(ranks.tolist(), (counts / draws).tolist(), strict=True))
        return replace(self, _shares=shares, draws=sampling.samples)


class _Packages(Sequence[Package]):
    """Rows are made when they are read, since there may be half a million."""

    def __init__(self, search: PolicySearch) -> None:
        self._search = search

    def __len__(self) -> int:
        return len(self._search.scores)

    def __repr__(self) -> str:
        return repr(self[:5])[:-1] + (f", and {len(self) - 5:,} more]" if len(self) > 5 else "]")

    @overload
    def __getitem__(self, index: int) -> Package: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Package]: ...
    def __getitem__(self, index: Any) -> Any:
        ranks, package = range(len(self))[index], self._search.package
        return [package(rank) for rank in ranks] if isinstance(ranks, range) else package(ranks)


def search_policies(
    cognitive_map: CognitiveMap,
    levers: Levers,
    targets: Mapping[str, int] | Iterable[str],
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    most: int | None = PolicyLimits().most,
    costs: Mapping[str, float] | None = None,
    budget: float | None = None,
    protect: Mapping[str, int] | None = None,
    *,
    monitor: Monitor = UNWATCHED,
) -> PolicySearch:
    """Rank packages of measures by what they do for the targets.

    A package holds up to ``most`` levers, each at one of its levels. All are run where that takes
    a few seconds. Beyond that the best of each size are extended, and ``exhaustive`` is False.

    Parameters
    ----------
    cognitive_map
        It is left as it is.
    levers
        Names with the levels that each can be held at, in real units if it has a scale. A bare
        name has both ends of its range.
    targets
        Names with their wanted directions, 1 or -1, as for ``compare_scenarios``.
    dynamics
        The rule, the activation and the stopping test.
    most
        The most levers in a package; None for any number.
    costs
        What using each lever costs. One that is not named costs 1.
    budget
        The most that a package may cost.
    protect
        Concepts that may not move against these directions.
    monitor
        Receives progress, and may stop or cancel.

    Returns
    -------
    PolicySearch
        ``ranked`` has the packages that qualify, best first, and ``front`` those that nothing as
        cheap beats. Each has ``levels``, ``score``, ``cost``, ``changes`` and a ``scenario``.
        ``under_uncertainty()`` adds how often each leader still wins.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix("ABC", [[0, 0, 0.8], [0, 0, -0.4], [0, 0, 0]])
    >>> found = search_policies(m, {"A": [0, 1], "B": [0, 1]}, {"C": 1}, costs={"A": 3})
    >>> [(row.scenario.name, row.cost) for row in found.front]
    [('B at 0', 1.0), ('A at 1', 3.0), ('A at 1, B at 0', 4.0)]
    """
    problem = _problem(cognitive_map, levers, targets, dynamics, costs or {}, budget, protect or {})
    levers_used = len(set(problem.places.tolist()))
    most = min(levers_used, levers_used if most is None else PolicyLimits(most).most)
    before = settle(cognitive_map, dynamics, monitor=monitor.part(0, 0))
    sizes = list(runs_by_size(problem, before, most, monitor)) if before.settled else []
    packages = np.full((sum(len(each.packages) for each, _ in sizes), len(sizes)), -1)
    changes, first = np.empty((len(packages), len(problem.watched))), 0
    for size, (each, _) in enumerate(sizes, 1):
        rows = slice(first, first := first + len(each.packages))
        packages[rows, :size], changes[rows] = each
    settled, harmful = ~np.isnan(changes[:, 0]), problem.harm(changes) > 0
    packages, changes = packages[settled & ~harmful], changes[settled & ~harmful]
    scores = (
        problem.tie_equivalents(packages, problem.scores(changes)) if len(packages) else np.empty(0)
    )
    prices = problem.cost_of(packages).round(10)
    order = np.lexsort((prices, -scores))
    return PolicySearch(
        problem,
        before,
        scores[order],
        prices[order],
        tried=len(settled),
        unsettled=int((~settled).sum()),
        harmful=int(harmful.sum()),
        exhaustive=all(whole for _, whole in sizes) and not monitor.stopping,
        _kept=PackageRuns(packages[order], changes[order]),
    )


def _problem(
    cognitive_map: CognitiveMap,
    levers: Levers,
    targets: Mapping[str, int] | Iterable[str],
    dynamics: Dynamics,
    costs: Mapping[str, float],
    budget: float | None,
    protect: Mapping[str, int],
) -> PolicyProblem:
    levels = lever_levels(cognitive_map, levers, dynamics)
    aimed, wanted = wanted_directions(cognitive_map, targets)
    guarded, protected = wanted_directions(cognitive_map, protect)
    if not levels or not wanted.any():
        raise InvalidValueError("A search needs a lever, and a target with a wanted direction.")
    if not protected.all():
        raise InvalidValueError("A protected concept needs a direction, 1 or -1.", "protect")
    if budget is not None and not (isinstance(budget, numbers.Real) and float(budget) >= 0):
        raise InvalidValueError(f"Budget must be a number from 0 up, not {budget!r}.", "budget")
    prices = dict.fromkeys(levels, 1.0)
    for name, cost in costs.items():
        if (place := cognitive_map.index(name)) not in levels:
            raise InvalidValueError(f"“{name}” has a cost, but is not a lever.", "costs")
        prices[place] = checked_number(cost, f"The cost of “{name}”", 1e15, "costs")
        if cost < 0:
            raise InvalidValueError(f"The cost of “{name}” cannot be negative.", "costs")
    places = [place for place, own in levels.items() for _ in own]
    return PolicyProblem(
        cognitive_map,
        dynamics,
        np.array(places),
        np.concatenate(list(levels.values())),
        np.array([prices[place] for place in places]),
        math.inf if budget is None else budget,
        [*aimed, *guarded],
        wanted,
        protected,
    )
