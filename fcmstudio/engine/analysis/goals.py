"""Goal seek: the levels of a few concepts that bring targets closest to their goals."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, finite_array
from ..errors import InvalidValueError
from ..maps import DEFAULT_DYNAMICS, CognitiveMap, Dynamics, Scenario, simulate_many
from ..maps.simulation import hold_levels
from ..monitor import UNWATCHED, Monitor
from ..names import several
from .levels import concept_range, with_tolerance
from .reach import causes_of
from .scenarios import ScenarioResult, run_from, run_scenario, settle
from .settings import Sampling

#: A goal counts as reached within this distance.
CLOSE_ENOUGH = 1e-3
_SCREENED = 192
_REFINED = 4
_EVALUATIONS = 60
#: Creeping along the edge of the levels that settle is slow, so a refinement gives up on it.
_MOST_UNSETTLED = 6
_SEARCH_TOLERANCE = 1e-11
_DIFFERENCE = 1e-5
_EXACT = 1e-7
# A pull towards the baseline, too faint to move a unique answer, picks among equally good ones.
_PULL = 1e-6
_UNSETTLED_MISS = 1e9


@dataclass(frozen=True, eq=False)
class GoalResult:
    """``scenario`` holds the controls at ``levels``; ``achieved`` is NaN if unsettled."""

    goals: dict[str, float]
    levels: dict[str, float]
    achieved: dict[str, float]
    #: Controls from which no link leads to a goal. They are left free.
    idle: tuple[str, ...]
    run: ScenarioResult

    @property
    def scenario(self) -> Scenario:
        return self.run.scenario

    @property
    def misses(self) -> Floats:
        return np.subtract(list(self.achieved.values()), list(self.goals.values()))

    @property
    def distance(self) -> float:
        """The root mean square of the misses."""
        return math.sqrt(np.square(self.misses).mean())

    @property
    def reached(self) -> bool:
        factors = self.run.map.scale_factors[list(map(self.run.map.index, self.goals))]
        return bool((np.abs(self.misses) <= CLOSE_ENOUGH * factors).all())


def goal_seek(
    cognitive_map: CognitiveMap,
    goals: Mapping[str, float],
    controls: Mapping[str, tuple[float, float]] | Iterable[str],
    dynamics: Dynamics = DEFAULT_DYNAMICS,
    seed: int = 0,
    *,
    monitor: Monitor = UNWATCHED,
) -> GoalResult:
    """Find the levels of a few concepts that bring others closest to their goals.

    It minimises the sum of squared misses, in the map's own levels. Among equally good answers,
    the one nearest the baseline is preferred.

    Parameters
    ----------
    cognitive_map
        It is left as it is.
    goals
        Where concepts should settle, in real units if they have a scale.
    controls
        The concepts to hold: names, or names with the lowest and highest level allowed.
    dynamics
        The rule, the activation and the stopping test.
    seed
        For the random settings that are screened first.
    monitor
        Receives progress, and may cancel.

    Returns
    -------
    GoalResult
        The ``levels`` found and their ``scenario``, the values ``achieved``, and whether the goals
        are ``reached``.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix(["A", "B"], [[0, 0.8], [0, 0]])
    >>> round(goal_seek(m, {"B": 0.65}, ["A"]).levels["A"], 3)
    0.774
    """
    names = cognitive_map.names
    asked = Scenario(hold=dict(goals.items()))
    goals, wanted = asked.hold, hold_levels(cognitive_map, asked.in_levels(cognitive_map).hold)
    places = [cognitive_map.index(name) for name in goals]
    before = settle(cognitive_map, dynamics, monitor=monitor.part(0, 0))
    bounds = _bounds(cognitive_map, dynamics, controls, before.state)
    if not goals or not bounds:
        raise InvalidValueError("Goal seek needs at least one goal and one concept to control.")
    causes = causes_of(cognitive_map, dynamics, places)
    useful = [place for place in bounds if causes[place]]
    found = np.empty(0)
    if useful:
        low, high = np.array([bounds[place] for place in useful]).T
        usual = np.clip(before.state[useful], low, high) if before.settled else (low + high) / 2
        search = _GoalSearch(
            cognitive_map, dynamics, before.state, useful, wanted, usual, low, high, monitor
        )
        found = search.best(np.random.default_rng(Sampling(seed=seed).seed))
    levels = {names[place]: level for place, level in zip(useful, found.tolist(), strict=True)}
    scenario = Scenario("Goal seek", hold=levels).in_real_units(cognitive_map)
    run = run_scenario(cognitive_map, scenario, dynamics, monitor=monitor.part(1, 1))
    return GoalResult(
        dict(zip((names[place] for place in places), goals.values(), strict=True)),
        dict(run.scenario.hold),
        {names[place]: float(run.final[place]) for place in places},
        tuple(names[place] for place in bounds if place not in useful),
        run,
    )


def _bounds(
    cognitive_map: CognitiveMap,
    dynamics: Dynamics,
    controls: Mapping[str, tuple[float, float]] | Iterable[str],
    baseline: Floats,
) -> dict[int, tuple[float, float]]:
    bounds = {}
    for name in several(controls):
        place = cognitive_map.index(name)
        concept = cognitive_map.concepts[place]
        bounds[place] = concept_range(concept, dynamics, baseline[place])
        if isinstance(controls, Mapping):
            low, high = finite_array(controls[name], f"The bounds of “{name}”", (2,)).tolist()
            if low >= high:
                raise InvalidValueError(f"The lowest level of “{name}” must be below its highest.")
            bounds[place] = concept.from_real(low), concept.from_real(high)
    return bounds


@dataclass
class _GoalSearch:
    """Screens many levels in one batch, then refines the best few by bounded least squares."""

    map: CognitiveMap
    dynamics: Dynamics
    baseline: Floats
    controls: list[int]
    wanted: Floats
    usual: Floats
    low: Floats
    high: Floats
    monitor: Monitor

    def __post_init__(self) -> None:
        self._precise = with_tolerance(self.dynamics, _SEARCH_TOLERANCE)
        self._aimed = np.flatnonzero(~np.isnan(self.wanted))
        self._share = 0.0

    def best(self, generator: np.random.Generator) -> Floats:
        shares = generator.random((_SCREENED, len(self.controls)))
        # Under a step activation only the ends and the middle of a range may have any effect.
        shares[::3] = np.round(2 * shares[::3]) / 2
        tried = np.vstack([self.usual, self.low + shares * (self.high - self.low)])
        costs = self._costs(tried)
        starts = dict.fromkeys([0, *np.argsort(costs, kind="stable")[:_REFINED].tolist()])
        found: list[Floats] = []
        for done, start in enumerate(starts, 1):
            self._share = done / (len(starts) + 1)
            found.append(
                self._refine(tried[start]) if costs[start] < _UNSETTLED_MISS else tried[start]
            )
            if self.monitor.stopping or np.abs(self._misses(found[-1][None])).max() < _EXACT:
                break
        return found[self._costs(np.array(found)).argmin()]

    def _misses(self, levels: Floats) -> Floats:
        hold = np.full((len(levels), len(self.wanted)), np.nan)
        hold[:, self.controls] = levels
        part = self.monitor.part(self._share, self._share)
        runs = run_from(self.baseline[None], self.map, self.dynamics, hold=hold, monitor=part)
        # Only levels that settle under the user's settings are answers, so only they run on.
        states, origin = runs.equilibria.copy(), self.map.initial[None]
        if (kept := runs.stable).any():
            states[kept] = simulate_many(
                self.map, self._precise, states[kept], hold=hold[kept], origin=origin, monitor=part
            ).finals
        return np.nan_to_num((states - self.wanted)[:, self._aimed], nan=_UNSETTLED_MISS)

    def _residuals(self, levels: Floats) -> Floats:
        return np.hstack([self._misses(levels), _PULL * (levels - self.usual)])

    def _costs(self, levels: Floats) -> Floats:
        return np.asarray(np.linalg.norm(self._residuals(levels), axis=1))

    def _jacobian(self, levels: Floats) -> Floats:
        steps = _DIFFERENCE * np.eye(len(levels))
        above, below = np.split(self._residuals(levels + np.vstack([steps, -steps])), 2)
        settled = np.maximum(above, below) < _UNSETTLED_MISS
        return np.where(settled, (above - below) / (2 * _DIFFERENCE), 0).T

    def _refine(self, start: Floats) -> Floats:
        from scipy.optimize import least_squares

        unsettled: list[Floats] = []

        def residuals(levels: Floats) -> Floats:
            if len(unsettled) == _MOST_UNSETTLED:
                return unsettled[-1]
            if (found := self._residuals(levels[None]).ravel())[0] == _UNSETTLED_MISS:
                unsettled.append(found)
            return found

        fit = least_squares(
            residuals,
            start,
            self._jacobian,
            bounds=(self.low, self.high),
            ftol=1e-12,
            xtol=1e-9,
            gtol=1e-15,
            max_nfev=_EVALUATIONS,
        )
        # The solver stays strictly inside its bounds; rounding puts such a level on the bound.
        both = np.array([np.clip(fit.x.round(8), self.low, self.high) + 0.0, start])
        best: Floats = both[self._costs(both).argmin()]
        return best
