"""Runs as pairs of a state and the next, and what a map forecasts for them."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import InvalidValueError
from ..maps import CognitiveMap, Dynamics
from ..maps.elements import LARGEST_VALUE
from ..maps.simulation import held_concepts
from ..maps.stepper import Conditions, Stepper
from ..models.moments import row_chunks
from ..monitor import Monitor
from .scaling import Scaling, column_summary

INVERTIBLE = ("sigmoid", "tanh", "linear")
# Noise may carry a concept value this share of its range past the end.
_OVERSHOOT = 0.1
_LARGEST_LINEAR_VALUE = 10
_NEAREST_TO_THE_END = 1e-9
# In root mean squared errors. Further off, the pilot's slope says nothing about the row.
_FARTHEST_FROM_PILOT = 4


def check_invertible(dynamics: Dynamics) -> None:
    if dynamics.activation not in INVERTIBLE:
        raise InvalidValueError(
            f"The {dynamics.activation} activation does not show how large a sum of causes was. "
            "Learn with sigmoid, tanh or linear.",
            "activation",
        )


def in_real_units(measured: Floats, dynamics: Dynamics) -> bool:
    """Whether some values lie clearly outside the activation's range."""
    low, high = dynamics.value_range
    if np.isinf(high):
        low, high = -_LARGEST_LINEAR_VALUE, _LARGEST_LINEAR_VALUE
    margin = _OVERSHOOT * (high - low)
    return bool((measured < low - margin).any() or (measured > high + margin).any())


def centred_scaling(measured: Floats, dynamics: Dynamics) -> Scaling:
    """Each mean goes to the middle of the activation, where it is nearly straight."""
    low, mean, high = column_summary(measured)
    middle, reach = (0.5, 0.4) if dynamics.activation == "sigmoid" else (0.0, 0.5)
    unit = np.where(high > low, np.maximum(high - mean, mean - low) / reach, 1.0)
    return Scaling(mean - middle * unit, unit)


class Steps(NamedTuple):
    """The rows of all runs end to end, and the rows that have a predecessor."""

    values: Floats
    #: For each row, the first row of its run.
    firsts: Ints
    arrivals: Ints

    def regression(
        self, dynamics: Dynamics, pilot: Floats | None = None
    ) -> tuple[Floats, Floats, Floats]:
        """For each step: what the causes sent, the sums this needs, and each sum's gain.

        The gain is the activation's slope there. Weighting by it keeps a value near the end of
        the range, whose inverse is mostly noise, from ruling the fit. It is 0 at a gap. Noise
        also bends that slope, so with ``pilot`` weights it is taken at their forecast instead.
        """
        before, after = self.values[self.arrivals - 1], self.values[self.arrivals]
        sent = dynamics.sent(before)
        memory = sent if dynamics.has_memory else 0.0
        share = dynamics.phi if dynamics.rule == "quasi_nonlinear" else 1.0
        if share == 0:
            raise InvalidValueError("With phi at 0 the links have no effect to learn.", "phi")
        if share < 1:
            after = (after - (1 - share) * self.values[self.firsts[self.arrivals]]) / share
        low, high = dynamics.value_range
        point, miss = after, np.zeros(after.shape)
        if pilot is not None:
            expected = dynamics.activate(np.nan_to_num(sent) @ pilot + memory)
            usual = np.sqrt(column_summary((after - expected) ** 2)[1])
            near = np.abs(after - expected) <= _FARTHEST_FROM_PILOT * usual
            point, miss = np.where(near, expected, after), np.where(near, after - expected, 0)
        point = np.clip(point, low + _NEAREST_TO_THE_END, high - _NEAREST_TO_THE_END)
        if dynamics.activation == "sigmoid":
            totals, slopes = np.log(point / (1 - point)), point * (1 - point)
        elif dynamics.activation == "tanh":
            totals, slopes = np.arctanh(point), 1 - point**2
        else:
            totals, slopes = point, np.ones(point.shape)
        totals = (totals + miss / slopes) / dynamics.slope + dynamics.offset - memory
        gains = share * dynamics.slope * slopes
        gap = np.isnan(totals)
        totals[gap] = gains[gap] = 0
        return sent, totals, gains

    def filled(self) -> Floats:
        """Each gap takes the last value before it in its run, or else the concept's mean."""
        gaps = np.isnan(self.values)
        if not gaps.any():
            return self.values
        rows = np.arange(len(gaps))[:, None]
        latest = np.maximum.accumulate(np.where(gaps, self.firsts[:, None], rows), axis=0)
        filled = np.take_along_axis(self.values, latest, axis=0)
        return np.where(np.isnan(filled), column_summary(self.values)[1], filled)


class Errors(NamedTuple):
    one_step: float
    free_run: float
    same_as_last: float
    #: Staying at the state that the free run began from.
    same_as_start: float


class Forecast(NamedTuple):
    """The later rows, which the fit never saw. Arrays are (rows, concepts), in the data's units."""

    #: Their places in the runs laid end to end.
    rows: Ints
    actual: Floats
    #: From the measured row before.
    one_step: Floats
    #: From the map's own forecasts, with only external concepts measured.
    free_run: Floats
    same_as_last: Floats
    same_as_start: Floats
    #: The concepts that the map forecasts, and the size of one concept value in their units.
    modelled: Bools
    unit: Floats

    def errors(self, concept: int | None = None) -> Errors:
        """Root mean squared errors: a concept's in its units, or all together as concept values."""
        columns = self.modelled if concept is None else [concept]
        unit = self.unit[columns] if concept is None else 1.0
        known = ~np.isnan(self.actual[:, columns])
        misses = (
            ((guess[:, columns] - self.actual[:, columns]) / unit)[known]
            for guess in (self.one_step, self.free_run, self.same_as_last, self.same_as_start)
        )
        return Errors(
            *(float(np.sqrt(np.mean(each**2))) if each.size else np.nan for each in misses)
        )


def forecast(
    cognitive_map: CognitiveMap,
    dynamics: Dynamics,
    steps: Steps,
    rows: Ints,
    scaling: Scaling,
    monitor: Monitor,
) -> Forecast:
    """Forecast ``rows``. A free run begins before the first of them, and anew with each run."""
    filled, held = steps.filled(), held_concepts(cognitive_map, dynamics)[:, None]
    stepper = Stepper(cognitive_map, dynamics, len(rows))

    def step(states: Floats, to: Ints) -> Floats:
        pair = np.empty((2, *states.T.shape))
        pair[0] = states.T
        with np.errstate(over="ignore"):
            stepper.advance(pair, Conditions(filled[steps.firsts[to]].T, held, filled[to].T, None))
        following: Floats = np.clip(pair[1].T, -LARGEST_VALUE, LARGEST_VALUE)
        return following

    first = rows[0] - 1
    starts = np.maximum(steps.firsts[rows], first)
    free = filled[first:].copy()
    depths = rows - starts
    by_depth = np.argsort(depths, kind="stable")
    for together in np.split(rows[by_depth], np.flatnonzero(np.diff(depths[by_depth])) + 1):
        monitor.check()
        free[together - first] = step(free[together - first - 1], together)

    def in_units(values: Floats) -> Floats:
        monitor.check()
        return scaling.to_units(values)

    actual, free_run = in_units(steps.values[rows]), in_units(free[rows - first])
    chunks = (rows[chunk] for chunk in row_chunks(*actual.shape))
    one_step = np.vstack([in_units(step(filled[some - 1], some)) for some in chunks])
    last, start = in_units(filled[rows - 1]), in_units(filled[starts])
    return Forecast(rows, actual, one_step, free_run, last, start, ~held[:, 0], scaling.unit)
