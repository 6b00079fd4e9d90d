"""The outer block: the Moore-Penrose solution from the last state to the outputs."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...monitor import Monitor
from ..moments import mean_and_covariance

# States are of size 1, so what varies by less than this is rounding, and is given no weight.
_DUST = 1e-13
# Normal equations lose twice the digits that a QR factor does; past this ratio that is too many.
_WELL_CONDITIONED = 1e-7
_QR_CHUNK_VALUES = 200_000


class Regression(NamedTuple):
    """``states @ weights + intercepts`` is as near the wanted sums as can be."""

    weights: Floats
    intercepts: Floats
    state_mean: Floats
    state_spread: Floats


def regress(states: Floats, sums: Floats, fit_intercept: bool, monitor: Monitor) -> Regression:
    """Least squares, with the smallest weights where several fit equally well."""
    rows, n = states.shape

    def block(chunk: slice) -> Floats:
        return np.hstack([states[chunk], sums[chunk]])

    mean, covariance = mean_and_covariance(block, rows, monitor)
    spread = np.sqrt(np.maximum(covariance.diagonal()[:n], 0))
    centre = mean * fit_intercept
    products = covariance if fit_intercept else covariance + np.outer(mean, mean)
    live = np.flatnonzero(products.diagonal()[:n] > _DUST**2)
    weights = np.zeros((n, sums.shape[1]))
    if len(live):
        gram = products[np.ix_(live, live)]
        strengths = np.linalg.eigvalsh(gram)
        if strengths[0] > max(_WELL_CONDITIONED * strengths[-1], _DUST**2):
            weights[live] = np.linalg.solve(gram, products[live, n:])
        else:
            factor = np.empty((0, len(mean)))
            step = max(len(mean), _QR_CHUNK_VALUES // len(mean))
            for start in range(0, rows, step):
                monitor.check()
                stacked = np.vstack([factor, block(slice(start, start + step)) - centre])
                factor = np.asarray(np.linalg.qr(stacked, mode="r"))
            left, values, right = np.linalg.svd(factor[:, live], full_matrices=False)
            kept = values > max(_DUST * np.sqrt(rows), 1e-14 * values[0])
            weights[live] = right[kept].T / values[kept] @ (left[:, kept].T @ factor[:, n:])
    return Regression(weights, centre[n:] - centre[:n] @ weights, mean[:n], spread)
