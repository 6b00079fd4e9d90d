"""The plain models that a trained one has to beat."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..monitor import Monitor
from .dataset import Part
from .moments import column_ends, row_chunks
from .rows import split_rows

# The logistic solver cannot be interrupted, and more rows would not change it visibly.
_MOST_LOGISTIC_VALUES = 200_000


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
