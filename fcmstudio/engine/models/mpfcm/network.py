"""A fitted MP-FCM: its scaling, its two blocks of links, and how it is pruned."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints, finite_array, read_only
from ...errors import InvalidValueError
from ...maps import Dynamics
from ...monitor import UNWATCHED, Monitor
from ...phrases import count
from ...record import Record
from ...threads import for_each_chunk
from ..contract import ParameterTable, Predictor, literal
from ..inputs import Input
from ..moments import row_chunks, rows_in_chunk
from .inner import reason, sigmoid_of_negated
from .settings import MPFCMSettings

_MOST_PRUNING_LEVELS = 200


class Trial(NamedTuple):
    """One pair of phi and slope, at the number of steps that suited it best."""

    phi: float
    slope: float
    T: int
    training: float
    validation: float


class Diagnosis(Record, frozen=True):
    """Errors measured with validation rows held out. Each pair is (training, validation)."""

    #: After 0, 1, 2, ... reasoning steps.
    by_steps: tuple[tuple[float, float], ...] = ()
    trials: tuple[Trial, ...] = ()
    #: At each of the network's ``pruning_levels``.
    by_pruning: tuple[tuple[float, float], ...] = ()


def error_label(outputs: int) -> str:
    return "RMSE" if outputs == 1 else "RMSE ÷ standard deviation"


def error_weights(Y: Floats) -> Floats:
    """Several targets may have different units, so each is then judged against its own spread."""
    spread = Y.std(axis=0)
    return np.ones(1) if Y.shape[1] == 1 else 1 / np.where(spread > 0, spread, 1)


class Network(Predictor, frozen=True):
    """Output k is ``sigmoid(output_slope * (H @ outer_weights - output_offsets))[k]``, scaled back.

    H is the state after T steps from ``(x - input_origin) / input_unit``.
    """

    T: int
    phi: float
    slope: float
    offset: float
    input_origin: Floats
    input_unit: Floats
    target_origin: Floats
    target_unit: Floats
    inner_weights: Floats
    #: The outer weights (inputs, outputs) and offsets before pruning, so that it can be undone.
    fitted_weights: Floats
    fitted_offsets: Floats
    output_slope: float
    state_mean: Floats
    state_spread: Floats
    #: How many of the weakest outer links are removed.
    pruned: int = 0
    diagnosis: Diagnosis = Diagnosis()

    def __post_init__(self) -> None:
        super().__post_init__()
        MPFCMSettings(self.T, self.phi, self.slope, self.offset, prune=self.pruned)
        inputs, outputs = finite_array(self.fitted_weights, "Outer weights", (None, None)).shape
        finite_array(self.inner_weights, "Inner weights", (inputs, inputs))
        for part in (self.input_origin, self.input_unit, self.state_mean, self.state_spread):
            finite_array(part, "The inputs' scales", (inputs,))
        for part in (self.target_origin, self.target_unit, self.fitted_offsets):
            finite_array(part, "The outputs' scales", (outputs,))
        if not (
            self.fitted_weights.size >= max(self.pruned, 1)
            and self.input_unit.all()
            and max(np.abs(self.inner_weights).max(), np.abs(self.fitted_weights).max()) <= 1
            and len(self.diagnosis.by_pruning) in (0, len(self.pruning_levels))
        ):
            raise InvalidValueError("The parts of the MP-FCM do not fit together.")

    # Predicting

    def scaled(self, X: Floats) -> Floats:
        """Inputs as the concepts' start values."""
        starts: Floats = X - self.input_origin
        starts /= self.input_unit
        return starts

    def states(self, X: Floats, monitor: Monitor = UNWATCHED) -> Floats:
        """H, (rows, inputs)."""
        states = np.empty(X.shape)

        def fill(chunk: slice) -> None:
            steps = reason(
                self.scaled(X[chunk]), self.inner_weights, self.phi, self.slope, self.offset
            )
            for step, state in enumerate(islice(steps, self.T + 1)):
                monitor.check()
                if step == self.T:
                    states[chunk] = state

        for_each_chunk(fill, len(X), rows_in_chunk(X.shape[1]), monitor)
        return states

    def outputs(self, states: Floats) -> Floats:
        """The targets, in their own units, for given H."""
        return self.outputs_without(states, self.pruning_order[: self.pruned])

    def predict(self, X: Floats, monitor: Monitor = UNWATCHED) -> Floats:
        outputs = np.empty((len(X), len(self.target_unit)))
        # The states of all rows at once would be as large as the data.
        for chunk in row_chunks(len(X), X.shape[1] // 8 + 1):
            stage = monitor.part(chunk.start / len(X), min(1, chunk.stop / len(X)))
            outputs[chunk] = self.outputs(self.states(X[chunk], stage))
        return outputs

    # Pruning

    @cached_property
    def pruning_order(self) -> Ints:
        """Places in ``fitted_weights.ravel()``, from the link that moves its output least."""
        effects = np.abs(self.fitted_weights) * self.state_spread[:, None]
        return read_only(np.argsort(effects, axis=None, kind="stable"))

    @cached_property
    def removed(self) -> Bools:
        """(inputs, outputs)"""
        removed = np.zeros(self.fitted_weights.shape, dtype=bool)
        removed.flat[self.pruning_order[: self.pruned]] = True
        return read_only(removed)

    @cached_property
    def outer_weights(self) -> Floats:
        return read_only(np.where(self.removed, 0, self.fitted_weights))

    @cached_property
    def output_offsets(self) -> Floats:
        """What a removed link contributed on average is now part of its output's offset."""
        lost = self.state_mean @ (self.fitted_weights - self.outer_weights)
        return read_only(self.fitted_offsets - lost)

    def without_weakest(self, links: int) -> "Network":
        """The network less this many outer links, counted from the unpruned one."""
        return self.replace(pruned=min(links, self.fitted_weights.size))

    @property
    def pruning_levels(self) -> Ints:
        """Every count of links that can be removed, or 201 of them spread evenly."""
        links = self.fitted_weights.size
        return np.linspace(0, links, min(links, _MOST_PRUNING_LEVELS) + 1).round().astype(np.intp)

    def outputs_without(self, states: Floats, links: Ints) -> Floats:
        """The targets for given H if just these outer links were removed."""
        lost = np.zeros(self.fitted_weights.shape)
        lost.flat[links] = self.fitted_weights.flat[links]
        sums = states @ (self.fitted_weights - lost) - (
            self.fitted_offsets - self.state_mean @ lost
        )
        return self.target_origin + self.target_unit * sigmoid_of_negated(-self.output_slope * sums)

    @property
    def reasons(self) -> bool:
        """Whether the inputs act on each other at all."""
        return bool(self.T and self.phi)

    @property
    def dynamics(self) -> Dynamics:
        """Those of the network as a map: the model's own steps, taken until they settle."""
        phi = self.phi if self.reasons else 1
        return Dynamics(rule="quasi_nonlinear", phi=phi, slope=self.slope, offset=self.offset)

    def facts(self, inputs: Sequence[str], outputs: Sequence[str]) -> list[tuple[str, str]]:
        inner, outer = map(int, map(np.count_nonzero, (self.inner_weights, self.outer_weights)))
        lines = [
            ("Size", f"{count(inner, 'inner link')}, {count(outer, 'outer link')}"),
            ("Reasoning", f"{count(self.T, 'step')}, phi {self.phi:g}, slope {self.slope:g}"),
            ("Output slope", f"{self.output_slope:.4g}"),
        ]
        return [*lines, ("Pruned", count(self.pruned, "link"))] if self.pruned else lines

    def parameters(self, inputs: Sequence[Input], outputs: Sequence[str]) -> ParameterTable:
        names, rows = [each.name for each in inputs], list[tuple[str | float, ...]]()
        blocks = (
            ("Outer weight", self.outer_weights, outputs),
            ("Inner weight", self.inner_weights, names),
        )
        for kind, weights, effects in blocks:
            links = zip(*(ends.tolist() for ends in weights.nonzero()), strict=True)
            rows += [(kind, names[i], effects[j], float(weights[i, j])) for i, j in links]
        offsets = zip(outputs, self.output_offsets.tolist(), strict=True)
        rows += [("Output offset", "", *each) for each in offsets]
        rows.append(("Output slope", "", "", self.output_slope))
        origins = np.append(self.input_origin, self.target_origin)
        ends = origins + np.append(self.input_unit, self.target_unit)
        for name, low, high in zip(
            [*names, *outputs], origins.tolist(), ends.tolist(), strict=True
        ):
            rows += [("Value at level 0", "", name, low), ("Value at level 1", "", name, high)]
        return ParameterTable(["Parameter", "Cause", "Concept", "Value"], rows)

    def source(self, inputs: Sequence[str], outputs: Sequence[str]) -> str:
        numbers = ("T", "phi", "slope", "offset", "output_slope")
        arrays: tuple[str, ...] = ("input_origin", "input_unit", "inner_weights", "outer_weights")
        arrays += ("output_offsets", "target_origin", "target_unit")
        constants = [f"{name.upper()} = {getattr(self, name)!r}" for name in numbers]
        constants += [f"{name.upper()} = {literal(getattr(self, name))}" for name in arrays]
        return _SOURCE.format("\n".join(constants))


_SOURCE = """\
# In both matrices of weights, the rows are the causes.
{}


def sigmoid(x):
    return np.exp(-np.logaddexp(0, -x))


def evaluate(X):
    # The inputs act on each other for T steps. Their last state gives the outputs.
    start = state = (X - INPUT_ORIGIN) / INPUT_UNIT
    for _ in range(T):
        state = PHI * sigmoid(SLOPE * (state @ INNER_WEIGHTS - OFFSET)) + (1 - PHI) * start
    levels = sigmoid(OUTPUT_SLOPE * (state @ OUTER_WEIGHTS - OUTPUT_OFFSETS))
    return TARGET_ORIGIN + TARGET_UNIT * levels
"""


def weighted_error(predicted: Floats, actual: Floats, weights: Floats) -> float:
    return float(np.sqrt(np.mean(((predicted - actual) * weights) ** 2)))
