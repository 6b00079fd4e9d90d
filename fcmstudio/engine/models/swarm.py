"""Standard PSO 2011: a particle swarm that minimises any function within bounds."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, finite_array
from ..errors import InvalidValueError
from ..limits import check_memory
from ..monitor import UNWATCHED, Monitor
from ..settings import Setting, Settings, documents

#: Arrays of the swarm's size that are alive at the peak of a step.
_COPIES = 14
_LEAST_STOCK, _WINDOWS_A_STOCK = 10_000, 128


_for_swarms = partial(Setting, advanced=True, applies=attrgetter("swarms"))


class SwarmSettings(Settings, frozen=True, kw_only=True):
    population: Annotated[
        int,
        _for_swarms("Particles", "How many candidates search together.", 2, 2_000, advanced=False),
    ] = 40
    epochs: Annotated[
        int, Setting("Epochs", "The most steps that the search takes.", low=1, high=1_000_000)
    ] = 500
    informants: Annotated[
        int,
        _for_swarms(
            "Informants",
            "About how many particles each one hears from; 0 means the whole swarm.",
            0,
            2_000,
        ),
    ] = 3
    phi: Annotated[
        float, _for_swarms("Confidence", "Higher values calm the swarm sooner.", 2, 10)
    ] = 2.05
    vel_fact: Annotated[
        float, _for_swarms("Top speed", "The longest move, as a share of the range.", 0.001, 1)
    ] = 0.5
    confinement: Annotated[
        str,
        _for_swarms(
            "At a bound",
            "What a particle does when it would leave the allowed range.",
            choices={
                "random_back": "Bounce back",
                "hyperbolic": "Slow down (hyperbolic)",
                "mixed": "Either, at random",
            },
        ),
    ] = "random_back"
    normalize: Annotated[
        bool, _for_swarms("Equal ranges", "Search as if every range ran from 0 to 1.")
    ] = False
    rad: Annotated[
        float,
        _for_swarms(
            "Gathering radius",
            "Particles this near the best, in shares of the range, count as gathered.",
            0,
            1,
        ),
    ] = 0.1

    @property
    def swarms(self) -> bool:
        """Whether a swarm is used at all."""
        return True


def swarm_bytes(population: int, variables: int) -> float:
    """The memory that a swarm of this size needs."""
    return 8.0 * population * (_COPIES * variables + 2 * population)


class Swarm:
    """A search that advances one epoch at each ``step``.

    ``costs`` takes positions (particles, variables) and the cost that each has to beat, and returns
    one cost for each. It may give up on any that cannot beat theirs, and return that cost or more.
    NaN counts as the worst. ``integers`` lists the variables that take whole values, and
    ``starts`` gives the first particles' positions.
    """

    def __init__(
        self,
        costs: Callable[[Floats, Floats], ArrayLike],
        lower: ArrayLike,
        upper: ArrayLike,
        settings: SwarmSettings,
        rng: np.random.Generator,
        integers: Sequence[int] = (),
        starts: ArrayLike | None = None,
    ) -> None:
        self._costs, self._settings, self._rng = costs, settings, rng
        low, high, self._integers = _checked_bounds(lower, upper, integers)
        shape = size, variables = settings.population, len(low)
        check_memory(swarm_bytes(*shape), "This swarm", "Use fewer particles.")
        # NumPy is quickest on small arrays when all have one shape.
        self._lower, self._upper = np.tile(low, (size, 1)), np.tile(high, (size, 1))
        span = self._upper - self._lower
        self._speeds = -settings.vel_fact * span, settings.vel_fact * span
        # A normalised search differs only in how lengths and directions are measured.
        self._unit = np.where(high > low, high - low, 1.0)
        self._inertia = 1 / (settings.phi - 1 + math.sqrt(settings.phi**2 - 2 * settings.phi))
        self._pulls = np.array([1, 0.75]) * self._inertia * settings.phi / 3
        self._particles = np.arange(size)
        self._directions = _windows(rng.standard_normal, shape, rng)
        chance = 1 - (1 - 1 / size) ** settings.informants if settings.informants else 1.0
        networks = _windows(lambda count: rng.random(count) < chance, (size, size), rng)
        self._networks = map(np.eye(size, dtype=bool).__or__, networks)

        self.positions = self._lower + rng.random(shape) * span
        if starts is not None:
            given = finite_array(starts, "The starts", (None, variables))[:size]
            self.positions[: len(given)] = given
        self._settle()
        self._velocities = self._lower + rng.random(shape) * span - self.positions
        _clip(self._velocities, *self._speeds)
        self._own_best, self._own_cost = self.positions.copy(), np.full(size, np.inf)
        self.best_cost = math.inf
        self._hears = next(self._networks)
        self._evaluate()

    @property
    def best(self) -> Floats:
        position: Floats = self._own_best[self._ranked[0]]
        return position.copy()

    @property
    def gathered(self) -> int:
        """How many particles' own bests lie within ``rad`` of the best (root mean square)."""
        offsets = (self._own_best - self.best) / self._unit
        return int((np.sqrt((offsets**2).mean(axis=1)) <= self._settings.rad).sum())

    def step(self) -> bool:
        """Move every particle once, and tell whether the best improved."""
        self._accelerate()
        self._move()
        before = self.best_cost
        self._evaluate()
        if self.best_cost < before:
            return True
        self._hears = next(self._networks)
        return False

    def _evaluate(self) -> None:
        costs = np.asarray(self._costs(self.positions, self._own_cost), dtype=np.float64)
        if costs.shape != self._own_cost.shape:
            raise InvalidValueError("The function must return one number for each position.")
        np.copyto(self._own_best, self.positions, where=(costs < self._own_cost)[:, None])
        np.fmin(self._own_cost, costs, out=self._own_cost)
        self._ranked = self._own_cost.argsort(kind="stable")
        self.best_cost = float(self._own_cost[self._ranked[0]])

    def _accelerate(self) -> None:
        leaders = self._ranked.take(self._hears.take(self._ranked, axis=1).argmax(axis=1))
        pull = self._own_best.take(leaders, axis=0)
        pull += self._own_best
        pull -= self.positions
        pull -= self.positions
        pull *= self._pulls.take(leaders == self._particles)[:, None]

        normalize = self._settings.normalize
        direction, measured = next(self._directions), pull / self._unit if normalize else pull
        reach = np.sqrt(np.vecdot(measured, measured) / np.vecdot(direction, direction))
        scatter = direction * (reach * self._rng.random(len(reach)))[:, None]
        self._velocities *= self._inertia
        self._velocities += pull
        self._velocities += scatter * self._unit if normalize else scatter
        _clip(self._velocities, *self._speeds)

    def _move(self) -> None:
        ahead = self.positions + self._velocities
        outside = ((ahead < self._lower) | (ahead > self._upper)).ravel().nonzero()[0]
        speed, confinement = self._velocities.take(outside), self._settings.confinement
        turned = -speed * self._rng.random(len(speed))
        if confinement != "random_back":
            walls = np.where(self._velocities > 0, self._upper, self._lower)
            room = np.abs(walls - self.positions).take(outside)
            slows = self._rng.random(len(speed)) < (0.5 if confinement == "mixed" else 1)
            turned = np.where(slows, speed * room / (room + np.abs(speed)), turned)
        self._velocities.put(outside, turned)
        self.positions += self._velocities
        self._settle()

    def _settle(self) -> None:
        if len(self._integers):
            self.positions[:, self._integers] = self.positions[:, self._integers].round()
        _clip(self.positions, self._lower, self._upper)


def _clip(values: Floats, low: Floats, high: Floats) -> None:
    """In place; quicker than ``np.clip`` when the limits are arrays."""
    np.minimum(np.maximum(values, low, out=values), high, out=values)


def _windows(
    draw: Callable[[int], Any], shape: tuple[int, int], rng: np.random.Generator
) -> Iterator[Any]:
    """Endless random arrays, cut at random places from a stock that is renewed now and then.

    Drawing each afresh would take as long as the rest of an epoch.
    """
    size = math.prod(shape)
    while True:
        stock = draw(size + max(size, _LEAST_STOCK))
        for start in rng.integers(len(stock) - size, size=_WINDOWS_A_STOCK).tolist():
            yield stock[start : start + size].reshape(shape)


def _checked_bounds(
    lower: ArrayLike, upper: ArrayLike, integers: Sequence[int]
) -> tuple[Floats, Floats, Ints]:
    low = finite_array(lower, "The lower bounds", (None,)).copy()
    high = finite_array(upper, "The upper bounds", (len(low),)).copy()
    if not len(low):
        raise InvalidValueError("The swarm needs at least one variable to search.")
    for index in integers:
        if not isinstance(index, int | np.integer) or not 0 <= index < len(low):
            raise InvalidValueError(
                f"Integer variables are numbered from 0 to {len(low) - 1}, not {index!r}."
            )
    whole = np.array(integers, dtype=np.intp)
    low[whole], high[whole] = np.ceil(low[whole]), np.floor(high[whole])
    for index in np.flatnonzero(low > high).tolist():
        raise InvalidValueError(f"No value of variable {index} lies between its bounds.")
    return low, high, whole


@dataclass(frozen=True, eq=False)
class SwarmResult:
    """What `minimise` found.

    Attributes
    ----------
    best, cost
        The best position, and its cost.
    curve
        The best cost after each epoch.
    gathered
        How many particles ended within ``rad`` of the best.
    """

    best: Floats
    cost: float
    curve: Floats
    gathered: int


@documents(SwarmSettings)
def minimise(
    function: Callable[[Floats], ArrayLike],
    lower: ArrayLike,
    upper: ArrayLike,
    *,
    vectorised: bool = False,
    integers: Sequence[int] = (),
    starts: ArrayLike | None = None,
    seed: int | None = 0,
    monitor: Monitor = UNWATCHED,
    **settings: Any,
) -> SwarmResult:
    """The least value of ``function`` that a swarm finds between the bounds.

    Parameters
    ----------
    function
        Takes one position and returns its cost. NaN counts as the worst.
    lower, upper
        The bounds of each variable.
    vectorised
        Whether ``function`` takes all the positions as rows, and returns a cost for each.
    integers
        The places of the variables that take whole values.
    starts
        The first particles' positions, as rows. The others start at random.
    seed
        The same seed gives the same search.
    monitor
        Follows the progress. Its ``stop()`` ends early with the best so far.

    Returns
    -------
    SwarmResult

    References
    ----------
    Zambrano-Bigiarini, Clerc and Rojas (2013), Congress on Evolutionary Computation, 2337-2344.

    Examples
    --------
    >>> minimise(lambda x: ((x - 1) ** 2).sum(), [-5, -5], [5, 5], epochs=100).best.round(3)
    array([1., 1.])
    """
    chosen = SwarmSettings().replace(**settings)

    def costs(positions: Floats, _to_beat: Floats) -> ArrayLike:
        positions = positions.copy()  # the user's function may keep or change them
        if vectorised:
            return function(positions)
        found = []
        for position in positions:
            monitor.check()
            found.append(function(position))
        return np.array(found)

    swarm = Swarm(costs, lower, upper, chosen, np.random.default_rng(seed), integers, starts)
    curve: list[float] = []
    while len(curve) < chosen.epochs and not monitor.stopping:
        swarm.step()
        curve.append(swarm.best_cost)
        monitor.progress(len(curve) / chosen.epochs)
    return SwarmResult(swarm.best, swarm.best_cost, np.array(curve), swarm.gathered)
