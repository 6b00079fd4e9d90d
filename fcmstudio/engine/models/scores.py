"""How well predictions match, and the plain models to beat."""

import warnings
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..errors import InvalidValueError
from ..monitor import Monitor
from .dataset import Part
from .moments import column_ends, row_chunks
from .rows import split_rows

# The logistic solver cannot be interrupted, and more rows would not change it visibly.
_MOST_LOGISTIC_VALUES = 200_000


class Score(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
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


def baseline(training: Part, classify: bool, monitor: Monitor) -> Callable[[Floats], Floats]:
    """Linear or logistic regression on standardised inputs, as a function like a predictor's."""
    X, y, _ = training
    low, high = column_ends(X)
    centre, width = X.mean(axis=0), np.where(high > low, high - low, np.inf)
    if classify:
        slopes, offsets = _logistic((centre, width), X, y)
    else:
        offsets = y.mean(axis=0)
        gram, moments = np.zeros((X.shape[1],) * 2), np.zeros((X.shape[1], y.shape[1]))
        for chunk in row_chunks(*X.shape):
            monitor.check()
            scaled = (X[chunk] - centre) / width
            gram += scaled.T @ scaled
            moments += scaled.T @ (y[chunk] - offsets)
        slopes = np.asarray(np.linalg.lstsq(gram, moments)[0], dtype=np.float64)

    def predict(rows: Floats) -> Floats:
        outputs = np.empty((len(rows), len(offsets)))
        for chunk in row_chunks(*rows.shape):
            monitor.check()
            outputs[chunk] = (rows[chunk] - centre) / width @ slopes + offsets
        return outputs

    return predict


def logistic_regression() -> Any:
    """A new, unfitted baseline for classes. The first call loads scikit-learn."""
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(max_iter=200)


def _logistic(scaling: tuple[Floats, Floats], X: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
    from sklearn.exceptions import ConvergenceWarning

    used = split_rows(len(X), min(1, _MOST_LOGISTIC_VALUES / X.size), 0, y)[0]
    scaled = (X[used] - scaling[0]) / scaling[1]
    spread = scaled.std(axis=0)
    spread[spread == 0] = 1
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = logistic_regression().fit(scaled / spread, y[used])
    slopes, offsets = fitted.coef_.T / spread[:, None], fitted.intercept_
    if len(offsets) == 1:
        return slopes * [0, 1], offsets * [0, 1]
    return slopes, offsets
