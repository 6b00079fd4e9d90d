"""All the weights of a map from its steps, one concept's causes at a time."""

from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..maps import Dynamics
from ..monitor import Monitor
from .regression import PENALTIES, Moments, interval
from .steps import Steps

#: An interval wider than this leaves a link undetermined.
WIDEST_DETERMINED = 0.4
_VALIDATION_SHARE = 0.25
_PENALTY_WITHOUT_VALIDATION = 1e-3
# No series is taken to be more exact than this, or rounding error would pass for evidence.
_LEAST_NOISE = 1e-4
_CHUNK_VALUES = 200_000
_PILOT_PENALTY = 1e-8
_QUICK_MULTIPLICATIONS = 1e9


class SeriesProgress(NamedTuple):
    """The weights so far, and the errors so far under each of ``PENALTIES``."""

    weights: Floats
    training: Floats
    validation: Floats


class WeightFit:
    """Fits the weights between ``low`` and ``high`` on the first ``count`` steps."""

    def __init__(
        self,
        steps: Steps,
        count: int,
        dynamics: Dynamics,
        low: Floats,
        high: Floats,
        monitor: Monitor,
    ) -> None:
        self._steps, self._dynamics = steps._replace(arrivals=steps.arrivals[:count]), dynamics
        shape = len(self._steps.arrivals), len(low)
        self._sent, self._gaps = np.empty(shape), np.empty(shape, dtype=bool)
        # These two are read a concept at a time.
        self._totals, self._gains = np.empty(shape, order="F"), np.empty(shape, order="F")
        for concept in range(len(low)):
            # Memory is paid for when first written, and a chunk of rows would touch it all.
            monitor.check()
            self._totals[:, concept] = self._gains[:, concept] = 0
        self._linearise(None, monitor)
        self._gapped = self._gaps.any(axis=0)
        self._doubled = 2.0 if dynamics.rule == "rescale" else 1.0
        self._low, self._high = low, high
        self.free: Bools = low < high
        self._fixed = np.where(self.free, 0, low)
        self.weights = self._fixed.copy()
        self.penalties = np.full(len(low), np.nan)
        #: How many steps each concept's causes were fitted on.
        self.rows: Ints = np.zeros(len(low), dtype=np.intp)
        self._targets = np.flatnonzero(self.free.any(axis=0)).tolist()

    def _linearise(self, pilot: Floats | None, monitor: Monitor) -> None:
        arrivals = self._steps.arrivals
        for rows in np.array_split(np.arange(len(arrivals)), 1 + self._sent.size // _CHUNK_VALUES):
            monitor.check()
            part = self._steps._replace(arrivals=arrivals[rows])
            sent, self._totals[rows], self._gains[rows] = part.regression(self._dynamics, pilot)
            self._gaps[rows], self._sent[rows] = np.isnan(sent), np.nan_to_num(sent)

    def _problem(self, target: int) -> tuple[Floats, Floats]:
        """The sums that the free links must explain, and their gains, 0 where a cause has a gap."""
        needed = (self.free[:, target] | (self._fixed[:, target] != 0)) & self._gapped
        gains = np.where(self._gaps[:, needed].any(axis=1), 0, self._gains[:, target])
        fixed = np.flatnonzero(self._fixed[:, target])
        return self._totals[:, target] - self._sent[:, fixed] @ self._fixed[fixed, target], gains

    def _moments(self, target: int, cuts: list[int], monitor: Monitor) -> list[Moments]:
        """The moments of the rows between each pair of cuts."""
        totals, gains = self._problem(target)
        free = self.free[:, target]
        columns = slice(None) if free.all() else free
        chunk = max(1, _CHUNK_VALUES // int(free.sum()))
        found = []
        for start, end in pairwise(cuts):
            parts = []
            for first in range(start, max(end, start + 1), chunk):
                monitor.check()
                rows = slice(first, min(first + chunk, end))
                parts.append(Moments.of(self._sent[rows, columns], totals[rows], gains[rows]))
            found.append(reduce(Moments.joined, parts))
        return found

    def straighten(self, monitor: Monitor) -> None:
        """Take the activation's slopes at a first fit's forecasts: Gauss-Newton steps."""
        size = len(self.free)
        quick = len(self._sent) * size**3 < _QUICK_MULTIPLICATIONS
        passes = 0 if self._dynamics.activation == "linear" else 3 if quick else 1
        pilot = self._fixed.copy()
        for done in range(passes):
            for target in self._targets:
                monitor.progress((done + target / size) / passes, "Making a first fit")
                free = self.free[:, target]
                (moments,) = self._moments(target, [0, len(self._sent)], monitor)
                bounds = self._low[free, target], self._high[free, target]
                pilot[free, target] = moments.solve(_PILOT_PENALTY, *bounds, pilot[free, target])
            self._linearise(pilot, monitor)

    def fit(self, monitor: Monitor) -> SeriesProgress:
        """Each concept's penalty is the one that best forecasts the last quarter of its steps."""
        errors, rows = np.zeros((2, len(PENALTIES))), np.zeros((2, 1))
        progress = SeriesProgress(self.weights, *errors)
        for done, target in enumerate(self._targets):
            monitor.progress(done / len(self._targets), "Fitting the weights")
            free = self.free[:, target]
            low, high = self._low[free, target], self._high[free, target]
            usable = np.flatnonzero(self._problem(target)[1])
            self.rows[target] = len(usable)
            held_back = int(_VALIDATION_SHARE * len(usable))
            cut = int(usable[-held_back]) if held_back else len(self._sent)
            early, late = self._moments(target, [0, cut, len(self._sent)], monitor)
            path = [np.zeros(len(low))]
            for penalty in PENALTIES:
                monitor.check()
                path.append(early.solve(penalty, low, high, path[-1]))
            misses = np.array([[part.squared_error(w) for w in path[1:]] for part in (early, late)])
            best = int(misses[1].argmin())
            self.penalties[target] = penalty = (
                PENALTIES[best] if held_back else _PENALTY_WITHOUT_VALIDATION
            )
            self.weights[free, target] = early.joined(late).solve(
                penalty, low, high, path[best + 1]
            )
            errors += misses
            rows += [[early.rows], [late.rows]]
            progress = SeriesProgress(self.weights.copy(), *np.sqrt(errors / np.maximum(rows, 1)))
            monitor.partial(progress)
        return progress

    def intervals(
        self, measurement_noise: bool, droppable: Bools, monitor: Monitor
    ) -> tuple[Floats, Floats, Bools]:
        """Each weight's interval, and whether it is determined.

        A droppable link that is determined and may well be 0 is set to 0, and the rest refitted.
        """
        variances, inflations = self._residuals(monitor)
        noise = self._doubled * np.sqrt(variances)
        lows, highs, determined = self._fixed.copy(), self._fixed.copy(), ~self.free
        for done, target in enumerate(self._targets):
            monitor.progress(done / len(self._targets), "Working out the intervals")
            free = self.free[:, target]
            low, high = self._low[free, target], self._high[free, target]
            (moments,) = self._moments(target, [0, len(self._sent)], monitor)
            variance = variances[target] * inflations[target]
            least, most = interval(
                moments, variance, noise[free] if measurement_noise else None, low, high
            )
            weights = self.weights[free, target]
            narrow = np.maximum(most, weights) - np.minimum(least, weights) <= WIDEST_DETERMINED
            absent = droppable[free, target] & narrow & (least <= 0) & (most >= 0)
            if absent.any():
                bounds = np.where(absent, 0, low), np.where(absent, 0, high)
                weights = self.weights[free, target] = moments.solve(
                    self.penalties[target], *bounds, weights
                )
            lows[free, target] = np.clip(least, low, weights)
            highs[free, target] = np.clip(most, weights, high)
            determined[free, target] = narrow
        return lows, highs, determined

    def _residuals(self, monitor: Monitor) -> tuple[Floats, Floats]:
        """Each concept's unexplained variance, and how much its persistence widens intervals."""
        variances, inflations = np.full(len(self.free), np.nan), np.ones(len(self.free))
        for target in self._targets:
            monitor.check()
            totals, gains = self._problem(target)
            learned = self.weights[:, target] - self._fixed[:, target]
            misses = (gains * (totals - self._sent @ learned))[gains > 0]
            squares = misses @ misses
            variances[target] = squares / max(1, len(misses) - self.free[:, target].sum())
            persistence = np.clip(misses[1:] @ misses[:-1] / (squares or 1), 0, 0.9)
            inflations[target] = (1 + persistence) / (1 - persistence)
        if self._targets:
            # A concept that is not fitted is as noisy as the others, unless it moves less.
            usual = float(np.nanmedian(variances))
            for concept in np.flatnonzero(np.isnan(variances)):
                moves = np.diff(self._sent[:, concept]) / self._doubled
                variances[concept] = min(usual, moves @ moves / 2 / len(self._sent))
        return np.fmax(variances, _LEAST_NOISE**2), inflations
