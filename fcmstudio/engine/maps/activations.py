"""The six activation functions."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

# Causes that cancel (0.1 + 0.2 - 0.3) leave a rounding error, which must not flip a step function.
_ROUNDING = 1e-12
_ONE = np.array(1.0)  # an array operand skips a conversion on every call


class Activation(NamedTuple):
    label: str
    #: Takes ``sign * z``, which it may overwrite, and the array to write the activation to.
    write: Callable[[Floats, Floats], object]
    #: The gradient of ``write``, which may overwrite its argument.
    gradient: Callable[[Floats], Floats]
    low: float
    high: float
    #: The steepest gradient with respect to z.
    steepness: float
    #: Folded into the weights, to save the kernel a pass.
    sign: float = 1.0

    def apply(self, z: Floats) -> None:
        """``write`` in place."""
        self.write(z, z)


def _sigmoid_of_negated(z: Floats, out: Floats) -> None:
    np.exp(z, z)
    np.add(z, _ONE, z)
    np.divide(_ONE, z, out)


def _sigmoid_gradient(z: Floats) -> Floats:
    _sigmoid_of_negated(z, z)
    return z * (z - 1)


def _tanh_gradient(z: Floats) -> Floats:
    np.tanh(z, z)
    return 1 - z * z


def _triangular(z: Floats, out: Floats) -> None:
    np.abs(z, out)
    np.subtract(_ONE, out, out)
    np.maximum(out, 0.0, out=out)


def _triangular_gradient(z: Floats) -> Floats:
    return np.where(np.abs(z) < 1, np.where(z < 0, 1.0, -1.0), 0.0)


def _bivalent(z: Floats, out: Floats) -> None:
    np.greater(z, _ROUNDING, out)


def _trivalent(z: Floats, out: Floats) -> None:
    np.subtract(z > _ROUNDING, z < -_ROUNDING, out=out, dtype=float)


ACTIVATIONS = {
    "sigmoid": Activation(
        "Sigmoid (0 to 1)", _sigmoid_of_negated, _sigmoid_gradient, 0, 1, 0.25, sign=-1
    ),
    "tanh": Activation("Tanh (−1 to 1)", np.tanh, _tanh_gradient, -1, 1, 1),
    "linear": Activation("Linear (unbounded)", np.positive, np.ones_like, -math.inf, math.inf, 1),
    "triangular": Activation("Triangular (0 to 1)", _triangular, _triangular_gradient, 0, 1, 1),
    "bivalent": Activation("Bivalent (0 or 1)", _bivalent, np.zeros_like, 0, 1, math.inf),
    "trivalent": Activation("Trivalent (−1, 0 or 1)", _trivalent, np.zeros_like, -1, 1, math.inf),
}
