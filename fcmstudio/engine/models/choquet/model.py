"""A fitted Choquet model: for each output a measure, and the scale on which it works."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, finite_array
from ...errors import InvalidValueError
from ...monitor import UNWATCHED, Monitor
from ...phrases import count
from ..contract import Predictor
from ..moments import row_chunks
from .measures import FuzzyMeasure, IntegralTerm, Measure, TwoAdditiveMeasure


class Explanation(NamedTuple):
    """``prediction = origin + unit * integral``; the integral sums the terms' contributions."""

    terms: list[IntegralTerm]
    integral: float
    origin: float
    unit: float
    prediction: float


def coefficient_count(n_inputs: int, two_additive: bool) -> int:
    return n_inputs * (n_inputs + 1) // 2 if two_additive else (1 << n_inputs) - 1


def size_in_words(n_inputs: int, n_outputs: int, two_additive: bool) -> str:
    measures = count(n_outputs, "2-additive measure" if two_additive else "full measure")
    return f"{measures} of {count(coefficient_count(n_inputs, two_additive), 'value')}"


def orness_in_words(orness: float) -> str:
    if abs(orness - 0.5) < 0.05:
        return "neutral, like a mean"
    if abs(orness - 0.5) < 0.15:
        return f"leaning to the {'higher' if orness > 0.5 else 'lower'} inputs"
    if orness > 0.5:
        return "tolerant: one high input can be enough"
    return "strict: one low input pulls the result down"


class ChoquetModel(Predictor, frozen=True):
    """Output k is ``target_origin + target_unit * integral((x - input_origin) / input_unit)``.

    Every array has a row, or a value, for each output. A negative input unit reverses that input.
    """

    two_additive: bool
    #: See ``Measure.coefficients``.
    coefficients: Floats
    #: The coefficients that the training rows did not pin down.
    undetermined: Bools
    input_origin: Floats
    input_unit: Floats
    target_origin: Floats
    target_unit: Floats

    def __post_init__(self) -> None:
        super().__post_init__()
        outputs, inputs = finite_array(self.input_origin, "Input origins", (None, None)).shape
        size = outputs, coefficient_count(inputs, self.two_additive)
        finite_array(self.coefficients, "The measures", size)
        finite_array(self.undetermined, "The marks of undetermined values", size)
        finite_array(self.target_origin, "Target origins", (outputs,))
        finite_array(self.target_unit, "Target units", (outputs,))
        if not finite_array(self.input_unit, "Input units", (outputs, inputs)).all():
            raise InvalidValueError("An input's unit cannot be 0.")
        if not self.measures:
            raise InvalidValueError("A Choquet model needs a measure.")

    @classmethod
    def of(cls, measures: Sequence[FuzzyMeasure]) -> "ChoquetModel":
        """The plain integrals of these measures, one for each output."""
        values = np.array([measure.values for measure in measures])
        zeros = np.zeros((len(values), measures[0].n_inputs))
        unmarked = np.zeros(values.shape, dtype=bool)
        return cls(False, values, unmarked, zeros, zeros + 1, zeros[:, 0], zeros[:, 0] + 1)

    @property
    def n_inputs(self) -> int:
        return int(self.input_origin.shape[1])

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        if self.two_additive:
            make = TwoAdditiveMeasure.from_coefficients
            return tuple(make(row, self.n_inputs) for row in self.coefficients)
        return tuple(map(FuzzyMeasure, self.coefficients))

    def scaling(self, output: int) -> str:
        """What was rescaled: "none", "target" or "all"."""
        if self.input_origin[output].any() or (self.input_unit[output] != 1).any():
            return "all"
        return "target" if self.target_origin[output] or self.target_unit[output] != 1 else "none"

    def _scaled(self, X: Floats, output: int) -> Floats:
        scaled: Floats = (X - self.input_origin[output]) / self.input_unit[output]
        return scaled

    def predict(self, X: Floats, monitor: Monitor = UNWATCHED) -> Floats:
        integrals = np.empty((len(X), len(self.measures)))
        for chunk in row_chunks(len(X), X.shape[1], monitor):
            for output, measure in enumerate(self.measures):
                integrals[chunk, output] = measure.integral(self._scaled(X[chunk], output))
        return self.target_origin + self.target_unit * integrals

    def explain(self, row: ArrayLike, output: int = 0) -> Explanation:
        """How the prediction for one row adds up."""
        x = finite_array(row, "The inputs", (self.n_inputs,))
        terms = self.measures[output].explain(self._scaled(x, output))
        integral = sum(term.contribution for term in terms)
        origin, unit = float(self.target_origin[output]), float(self.target_unit[output])
        return Explanation(terms, integral, origin, unit, origin + unit * integral)

    def facts(self, inputs: Sequence[str], outputs: Sequence[str]) -> list[tuple[str, str]]:
        lines = [("Size", size_in_words(self.n_inputs, len(self.measures), self.two_additive))]
        for name, measure in zip(outputs, self.measures, strict=True):
            orness = f"{measure.orness:.2f} ({orness_in_words(measure.orness)})"
            lines.append((f"Orness of {name}", orness))
        if self.undetermined.any():
            lines.append(("Undetermined", count(int(self.undetermined.sum()), "value")))
        return lines


class ChoquetProgress(NamedTuple):
    """What a live view is given: the steps so far that can be looked at, the latest last."""

    steps: tuple[int, ...]
    model_at: Callable[[int], ChoquetModel]
