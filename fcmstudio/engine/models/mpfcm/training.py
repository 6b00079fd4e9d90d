"""Fitting an MP-FCM, and measuring how its error depends on its settings."""

from functools import partial
from itertools import product

import numpy as np

from ... import limits
from ...arrays import Bools, Floats, Ints
from ...monitor import Monitor
from ...phrases import count
from ..contract import Fit
from ..curves import LossCurve, LossLog
from ..moments import column_ends, middle_and_span, row_chunks
from ..rows import TrainingRows
from ..validating import CLEAR_LEAD, lead
from .inner import given_weights, reason, weights_from_data
from .network import Diagnosis, Network, Trial, error_label, error_weights, weighted_error
from .outer import regress
from .settings import SEARCH_PHIS, SEARCH_SLOPES, MPFCMSettings, curve_rows

# Nearer to 0 or 1 than this, the inverse sigmoid of one target would outweigh all the others.
_TARGET_MARGIN = 1e-6
_TARGET_SPAN, _STRAIGHT_SPAN = 0.8, 0.1
# Other settings must cut the user's error by this share over the root of the validation rows:
# among hundreds of tries, some would gain a little by chance.
_CHANCE_GAIN = 0.4
_MUCH_LOWER = 0.8
#: An error of this share of the target's standard deviation is not worth a word.
_SLIGHT = 0.05
_NO_PULL = 0.999


def train(rows: TrainingRows, settings: MPFCMSettings, monitor: Monitor) -> Fit:
    X, Y = rows.X, rows.Y
    limits.CONCEPTS.check(X.shape[1] + Y.shape[1], "The network")
    match = given_weights(settings, X.shape[1], rows.names)
    inner = match.weights if match else None
    notes = [match.note] if match and match.note else []
    share, probe, faults = 0.0, None, list[str]()
    if rows.validation is not None or settings.search:
        fitted, held_out = rows.held_out(monitor=monitor)
        if len(held_out):
            share = 0.8 if settings.search else 0.4
            probe = _Probe(rows, fitted, held_out, settings, inner, monitor.part(0, 0))
        elif settings.search:
            notes.append("There are too few rows to hold some out, so no search was made.")
    if probe:
        curve = probe.explore(monitor.part(0, share, "Measuring the error"))
        (notes if settings.search else faults).extend(filter(None, [probe.outcome()]))
        settings = probe.chosen

    last = monitor.part(share, 1, "Fitting")
    network = blank_network(X, Y, settings, inner, last.part(0, 0.1))
    states = network.states(X, last.part(0.1, 0.8))
    redundant = _redundant(network, X)
    network = _fitted(network, states, Y, settings.fit_offset, redundant, last.part(0.8, 0.9))
    if probe:
        network = network.replace(diagnosis=probe.diagnose(network, last.part(0.9, 1)))
    else:
        log = _steps_log(monitor, Y)
        log.add(weighted_error(network.outputs(states), Y, error_weights(Y)), step=settings.T)
        curve = log.finish()
    if not faults and _has_forgotten(network, X, Y, settings, monitor.part(1, 1)):
        faults.append(
            f"With phi at {settings.phi:g}, the rows forget their inputs, and the model fits "
            "much worse than without reasoning. Lower phi, or take fewer steps."
        )
    return Fit(network.without_weakest(settings.prune), curve, (*notes, *faults), tuple(faults))


def _has_forgotten(
    network: Network, X: Floats, Y: Floats, settings: MPFCMSettings, monitor: Monitor
) -> bool:
    """Whether, with no pull back to the inputs, reasoning fits much worse than none at all."""
    if settings.phi < _NO_PULL or not settings.T:
        return False
    every = 1 + len(X) // curve_rows(X.shape[1])
    X, Y = X[::every], Y[::every]
    blank, redundant = network.replace(T=0), _redundant(network, X)
    plain = _fitted(blank, blank.scaled(X), Y, settings.fit_offset, redundant, monitor)
    with_steps, without = (
        weighted_error(each.predict(X, monitor), Y, error_weights(Y)) for each in (network, plain)
    )
    return without < _MUCH_LOWER * with_steps


def blank_network(
    X: Floats, Y: Floats, settings: MPFCMSettings, inner: Floats | None, monitor: Monitor
) -> Network:
    """The network with its scales and inner weights, and no outer links yet."""
    n, m = X.shape[1], Y.shape[1]
    low, high = column_ends(X)
    origin, unit = _scale(low, high, (low < 0) | (high > 1), 1.0)
    low, high = column_ends(Y)
    outside = (low < _TARGET_MARGIN) | (high > 1 - _TARGET_MARGIN)
    if inner is None:
        inner = weights_from_data(lambda chunk: (X[chunk] - origin) / unit, len(X), monitor)
    blank = Network(
        settings.T,
        settings.phi,
        settings.slope,
        settings.offset,
        origin,
        unit,
        *_scale(low, high, outside, _TARGET_SPAN),
        inner_weights=inner,
        fitted_weights=np.zeros((n, m)),
        fitted_offsets=np.zeros(m),
        output_slope=settings.slope,
        state_mean=np.zeros(n),
        state_spread=np.zeros(n),
    )
    if not settings.fit_offset:
        return blank
    # Near its middle the sigmoid is straight. Its bends must prove themselves, since they cap
    # or blow up the answer for a far row.
    origins, units = _scale(low, high, np.full(m, True), _STRAIGHT_SPAN)
    straight = blank.replace(target_origin=origins, target_unit=units)
    some = slice(None, None, 1 + len(X) // max(1_000, 5 * n))
    starts, targets = blank.scaled(X[some]), Y[some]
    fits = (
        _fitted(each, starts, targets, True, np.empty(0), monitor) for each in (blank, straight)
    )
    losses = (((each.outputs(starts) - targets) / units).T ** 2 for each in fits)
    better = np.array([*map(lead, *losses)]) < CLEAR_LEAD
    return blank.replace(
        target_origin=np.where(better, origins, blank.target_origin),
        target_unit=np.where(better, units, blank.target_unit),
    )


def _scale(low: Floats, high: Floats, outside: Bools, share: float) -> tuple[Floats, Floats]:
    """Origins and units that put the ``outside`` columns in the middle ``share`` of 0 to 1."""
    middle, span = middle_and_span(low, high)
    # Beside a huge constant, half of a unit of 1 would be lost in rounding.
    unit = np.where(low == high, np.maximum(np.abs(middle), 1), span) / share
    origin = np.where(low == high, middle - unit / 2, low - unit * (1 - share) / 2)
    return np.where(outside, origin, 0), np.where(outside, unit, 1)


def _redundant(blank: Network, X: Floats) -> Floats:
    """(inputs, directions) in which the inputs cannot vary, as when indicators add up to 1.

    Reasoning leaves traces there, which huge weights of no meaning would fit.
    """
    directions = np.eye(X.shape[1])
    # A sample rules out most directions, or all.
    for rows in X[:: 1 + len(X) // max(1_000, 2 * X.shape[1])], X:
        if directions.size:
            along = blank.scaled(rows) @ directions
            along -= along.mean(axis=0)
            strengths, mixes = np.linalg.eigh(along.T @ along)
            directions = directions @ mixes[:, strengths < 1e-12 * len(rows)]
    return directions


def _fitted(
    blank: Network, states: Floats, Y: Floats, fit_offset: bool, redundant: Floats, monitor: Monitor
) -> Network:
    # The clip matters only where a target's spread is a few roundings of its size.
    scaled = ((Y - blank.target_origin) / blank.target_unit).clip(
        _TARGET_MARGIN, 1 - _TARGET_MARGIN
    )
    sums = blank.offset + np.log(scaled / (1 - scaled)) / blank.slope
    if fit_offset and redundant.size:
        mean, spread = states.mean(axis=0), states.std(axis=0)
        kept = states - (states - mean) @ redundant @ redundant.T
        weights, intercepts, *_ = regress(kept, sums, fit_offset, monitor)
    else:
        weights, intercepts, mean, spread = regress(states, sums, fit_offset, monitor)
    largest = max(float(np.abs(weights).max()), 1.0)
    return blank.replace(
        fitted_weights=weights / largest,
        fitted_offsets=(blank.offset - intercepts) / largest,
        output_slope=blank.slope * largest,
        state_mean=mean,
        state_spread=spread,
    )


def _steps_log(monitor: Monitor, Y: Floats) -> LossLog:
    return LossLog(monitor, "Reasoning steps", error_label(Y.shape[1]))


class _Probe:
    """Fits to some of the rows, so that the others can judge each choice of settings."""

    def __init__(
        self,
        rows: TrainingRows,
        fitted: Ints,
        held_out: Ints,
        settings: MPFCMSettings,
        inner: Floats | None,
        monitor: Monitor,
    ) -> None:
        rng, most = np.random.default_rng(0), curve_rows(rows.X.shape[1])
        parts = [rng.permutation(part)[:most] for part in (fitted, held_out)]
        self._split = len(parts[0])
        self._X, self._Y = rows.X[np.concatenate(parts)], rows.Y[np.concatenate(parts)]
        self._weights = error_weights(self._Y[: self._split])
        self._settings = self.chosen = settings
        self._blank = blank_network(
            self._X[: self._split], self._Y[: self._split], settings, inner, monitor
        )
        self._redundant = _redundant(self._blank, self._X[: self._split])
        self._diagnosis = Diagnosis()

    def _fit(self, blank: Network, states: Floats, monitor: Monitor) -> Network:
        fitted = slice(self._split)
        return _fitted(
            blank,
            states[fitted],
            self._Y[fitted],
            self._settings.fit_offset,
            self._redundant,
            monitor,
        )

    def _by_steps(
        self, phi: float, slope: float, monitor: Monitor, log: LossLog | None = None
    ) -> list[tuple[float, float]]:
        blank, T = self._blank.replace(phi=phi, slope=slope), self._settings.T
        starts = blank.scaled(self._X)
        chunks = [
            (chunk, reason(starts[chunk], blank.inner_weights, phi, slope, blank.offset))
            for chunk in row_chunks(*starts.shape)
        ]
        errors, states = [], np.empty(starts.shape)
        for step in range(T + 1):
            stage = monitor.stage(step, T + 1)
            for chunk, steps in chunks:
                monitor.check()
                states[chunk] = next(steps)
            errors.append(self._errors(self._fit(blank, states, stage).outputs(states)))
            if log:
                log.add(*errors[-1], step=step, detail=lambda: blank)
            if monitor.stopping:
                break
        return errors

    def explore(self, monitor: Monitor) -> LossCurve:
        """The error against steps or, in a search, against the pairs of phi and slope tried."""
        settings = self._settings
        if not settings.search:
            log = _steps_log(monitor, self._Y)
            errors = self._by_steps(settings.phi, settings.slope, monitor, log)
            self._diagnosis = Diagnosis(tuple(errors))
            return log.finish()
        log = LossLog(monitor, "Pairs of phi and slope tried", error_label(self._Y.shape[1]))
        pairs = dict.fromkeys(
            [(settings.phi, settings.slope), *product(SEARCH_PHIS, SEARCH_SLOPES)]
        )
        trials: list[Trial] = []
        shown, least = self._blank, np.inf
        for place, (phi, slope) in enumerate(pairs):
            stage = monitor.stage(place, len(pairs), "Searching")
            errors = self._by_steps(phi, slope, stage)
            # Without a step, phi and slope do nothing, so every pair would tie there.
            steps = min(range(1, len(errors)), key=lambda step: errors[step][1], default=0)
            trials.append(Trial(phi, slope, steps, *errors[steps]))
            if not place:
                chance = _CHANCE_GAIN / np.sqrt(len(self._X) - self._split)
                least, by_steps = errors[-1][1] * (1 - chance), tuple(errors)
            if errors[steps][1] < least:
                least, by_steps = errors[steps][1], tuple(errors)
                self.chosen = settings.replace(phi=phi, slope=slope, T=steps)
                shown = self._blank.replace(phi=phi, slope=slope, T=steps)
            self._diagnosis = Diagnosis(by_steps, tuple(trials))
            log.add(*errors[steps], detail=partial(shown.replace, diagnosis=self._diagnosis))
            if monitor.stopping:
                break
        return log.finish()

    def outcome(self) -> str:
        """What the search chose or, without one, a word if fewer steps would do much better."""
        chosen = self.chosen
        if not chosen.search:
            errors = [validation for _, validation in self._diagnosis.by_steps]
            steps = count(int(np.argmin(errors)), "reasoning step")
            advice = f"The validation error is much lower after {steps}. Take fewer, or lower phi."
            slight = _SLIGHT * (self._Y * self._weights).std(axis=0).mean()
            return advice if max(min(errors), slight) < _MUCH_LOWER * errors[-1] else ""
        if chosen == self._settings:
            return "The search found nothing clearly better than your settings."
        steps = count(chosen.T, "reasoning step")
        return f"The search chose phi {chosen.phi:g}, slope {chosen.slope:g} and {steps}."

    def diagnose(self, final: Network, monitor: Monitor) -> Diagnosis:
        """Add the errors of pruning, in the order in which ``final`` loses its links."""
        chosen = self.chosen
        blank = self._blank.replace(phi=chosen.phi, slope=chosen.slope, T=chosen.T)
        states = blank.states(self._X, monitor.part(0, 0.2))
        network = self._fit(blank, states, monitor.part(0.2, 0.3))
        errors = []
        for level in final.pruning_levels.tolist():
            monitor.check()
            predicted = network.outputs_without(states, final.pruning_order[:level])
            errors.append(self._errors(predicted))
        return self._diagnosis.replace(by_pruning=tuple(errors))

    def _errors(self, predicted: Floats) -> tuple[float, float]:
        split = self._split
        return (
            weighted_error(predicted[:split], self._Y[:split], self._weights),
            weighted_error(predicted[split:], self._Y[split:], self._weights),
        )
