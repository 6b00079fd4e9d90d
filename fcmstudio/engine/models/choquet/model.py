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
from ..contract import ParameterTable, Predictor, literal
from ..inputs import Input
from ..moments import row_chunks
from .measures import (
    AdditiveMeasure,
    FuzzyMeasure,
    IntegralTerm,
    Measure,
    TwoAdditiveMeasure,
    subset_label,
    subsets_by_size,
)

_FEW_INPUTS = 5


class Explanation(NamedTuple):
    """``prediction = origin + unit * integral``; the integral sums the terms' contributions."""

    terms: list[IntegralTerm]
    integral: float
    origin: float
    unit: float
    prediction: float


def coefficient_count(n_inputs: int, family: str) -> int:
    pairs = n_inputs * (n_inputs - 1) // 2
    counts = {"additive": n_inputs, "2-additive": n_inputs + pairs, "full": (1 << n_inputs) - 1}
    return counts[family]


def size_in_words(n_inputs: int, n_outputs: int, family: str) -> str:
    values = count(coefficient_count(n_inputs, family), "value")
    each = f" for each of {n_outputs:,} targets" * (n_outputs > 1)
    return f"{values} of {'an' if family == 'additive' else 'a'} {family} measure{each}"


def worth_trying(families: Sequence[str], n_inputs: int, rows: int) -> list[str]:
    """All for few inputs. Else the plainest, and those for which there are two rows a value."""
    richer = [each for each in families[1:] if 2 * coefficient_count(n_inputs, each) <= rows]
    return list(families) if n_inputs <= _FEW_INPUTS else [families[0], *richer]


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
    #: Whether a 2-additive measure has no interactions either.
    additive: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        outputs, inputs = finite_array(self.input_origin, "Input origins", (None, None)).shape
        size = outputs, coefficient_count(inputs, self.family)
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

    @property
    def family(self) -> str:
        return "additive" if self.additive else "2-additive" if self.two_additive else "full"

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        if self.additive:
            return tuple(map(AdditiveMeasure, self.coefficients))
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
        lines = [("Size", size_in_words(self.n_inputs, len(self.measures), self.family))]
        for name, measure in zip(outputs, self.measures, strict=True):
            orness = f"{measure.orness:.2f} ({orness_in_words(measure.orness)})"
            lines += [(f"Orness of {name}", orness)] * (not self.additive)
        if self.undetermined.any():
            lines.append(("Undetermined", count(int(self.undetermined.sum()), "value")))
        return lines

    def parameters(self, inputs: Sequence[Input], outputs: Sequence[str]) -> ParameterTable:
        names, n = [each.name for each in inputs], self.n_inputs
        if self.two_additive:
            subsets = subsets_by_size(n, 1 if self.additive else 2)
            kinds = ["Shapley value"] * n + ["Interaction"] * (len(subsets) - n)
        else:
            subsets, kinds = list(range(1, 1 << n)), ["Measure"] * ((1 << n) - 1)
        labels = [subset_label(each, names) for each in subsets]
        rows: list[tuple[str | float, ...]] = []
        for k, output in enumerate(outputs):
            listed = list(zip(kinds, labels, self.coefficients[k].tolist(), strict=True))
            if self.scaling(k) == "all":
                listed += zip(["Value at 0"] * n, names, self.input_origin[k].tolist(), strict=True)
                ends = (self.input_origin + self.input_unit)[k].tolist()
                listed += zip(["Value at 1"] * n, names, ends, strict=True)
            if self.scaling(k) != "none":
                origin, unit = float(self.target_origin[k]), float(self.target_unit[k])
                listed += [("Value at 0", output, origin), ("Value at 1", output, origin + unit)]
            rows += [(output, *each) for each in listed]
        return ParameterTable(["Output", "Parameter", "Of", "Value"], rows)

    def source(self, inputs: Sequence[str], outputs: Sequence[str]) -> str:
        scales = ("input_origin", "input_unit", "target_origin", "target_unit")
        constants = "".join(f"{name.upper()} = {literal(getattr(self, name))}\n" for name in scales)
        integral = _INTEGRALS[self.family].format(literal(self.coefficients))
        return _SOURCE.format(constants, integral)


_SOURCE = """\
# For each output, the scales on which its integral works. A negative unit reverses an input.
{}
{}


def evaluate(X):
    scaled = ((X - origin) / unit for origin, unit in zip(INPUT_ORIGIN, INPUT_UNIT))
    integrals = [integral(x, measure) for x, measure in zip(scaled, MEASURES)]
    return TARGET_ORIGIN + TARGET_UNIT * np.column_stack(integrals)
"""
_INTEGRALS = {
    "additive": """# For each output, the weight of each input.
MEASURES = {}


def integral(x, measure):
    return x @ measure""",
    "2-additive": """# For each output: the Shapley values, then the pairs' interactions.
MEASURES = {}


def integral(x, measure):
    first, second = np.triu_indices(x.shape[1], 1)
    return np.hstack([x, -np.abs(x[:, first] - x[:, second]) / 2]) @ measure""",
    "full": """# For each output: each subset's measure, in the order 1, 2, 12, 3, 13...
MEASURES = {}


def integral(x, measure):
    # Each drop to the next lower input counts by the measure of the inputs above it.
    order = np.argsort(-x, axis=1)
    drops = -np.diff(np.take_along_axis(x, order, axis=1), append=0)
    return (drops * measure[np.cumsum(2**order, axis=1) - 1]).sum(axis=1)""",
}


class ChoquetProgress(NamedTuple):
    """What a live view is given: the steps so far that can be looked at, the latest last."""

    steps: tuple[int, ...]
    model_at: Callable[[int], ChoquetModel]
