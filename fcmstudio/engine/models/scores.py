"""How well predictions match."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import InvalidValueError
from ..record import Record


class Score(Record, frozen=True):
    """Each tuple has a value for each target; None where a constant leaves it undefined."""

    rows: int
    rmse: tuple[float | None, ...] = ()
    r2: tuple[float | None, ...] = ()
    correlation: tuple[float | None, ...] = ()
    #: Counts, with a row for each actual class and a column for each predicted one.
    confusion: tuple[tuple[int, ...], ...] = ()

    def __post_init__(self) -> None:
        square = all(len(row) == len(self.confusion) for row in self.confusion)
        if not (
            self.rows > 0 and square and len(self.rmse) == len(self.r2) == len(self.correlation)
        ):
            raise InvalidValueError("A model's scores do not fit together.")

    @property
    def accuracy(self) -> float | None:
        return float(np.trace(self.confusion) / self.rows) if self.confusion else None

    @property
    def headline(self) -> float | None:
        """Accuracy, or the mean R² of the targets."""
        known = [each for each in self.r2 if each is not None]
        return sum(known) / len(known) if known else self.accuracy


def score(actual: NDArray[Any], outputs: Floats, classes: int = 0) -> Score:
    """Score (rows, outputs) against targets, or against the places of ``classes`` classes."""
    if classes:
        pairs = np.bincount(actual * classes + outputs.argmax(axis=1), minlength=classes**2)
        return Score(len(actual), confusion=tuple(map(tuple, pairs.reshape(classes, -1).tolist())))
    with np.errstate(all="ignore"):
        rmse = np.sqrt(np.mean((outputs - actual) ** 2, axis=0))
        spread, predicted_spread = (
            np.where(np.ptp(each, axis=0) > 0, each.std(axis=0), np.nan)
            for each in (actual, outputs)
        )
        products = (actual - actual.mean(axis=0)) * (outputs - outputs.mean(axis=0))
        correlation = np.clip(products.mean(axis=0) / spread / predicted_spread, -1, 1)
        r2 = 1 - (rmse / spread) ** 2
    return Score(len(actual), _defined(rmse), _defined(r2), _defined(correlation))


def _defined(values: Floats) -> tuple[float | None, ...]:
    return tuple(float(each) if np.isfinite(each) else None for each in values)
