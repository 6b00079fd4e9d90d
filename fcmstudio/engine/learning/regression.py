"""One concept's causes: bounded ridge regression, and how far it can be trusted."""

from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from ..arrays import Floats

#: Tried from the strongest down, as shares of the mean of the Gram matrix's diagonal.
PENALTIES = np.array([1, 0.3, 0.1, 0.03, 0.01, 3e-3, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6, 1e-10])
_MOST_NEWTON_STEPS = 200
# Before any data, a weight is anywhere from -1 to 1, which has a variance of a third.
_PRIOR_PRECISION = 3.0
_NORMAL_95 = NormalDist().inv_cdf(0.975)


class Moments(NamedTuple):
    """The weighted sums that a least-squares fit needs."""

    gram: Floats
    cross: Floats
    squares: float
    weight: float
    rows: int

    @classmethod
    def of(cls, causes: Floats, totals: Floats, gains: Floats) -> "Moments":
        weighted, wanted = causes * gains[:, None], totals * gains
        sums = float(wanted @ wanted), float(gains @ gains), int(np.count_nonzero(gains))
        return cls(weighted.T @ weighted, wanted @ weighted, *sums)

    def joined(self, other: "Moments") -> "Moments":
        return Moments(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))  # type: ignore[operator]

    def squared_error(self, weights: Floats) -> float:
        return max(0.0, float(self.squares + weights @ (self.gram @ weights - 2 * self.cross)))

    def solve(self, penalty: float, low: Floats, high: Floats, start: Floats) -> Floats:
        ridge = penalty * (np.trace(self.gram) / len(low) or 1)
        return bounded_minimum(self.gram + ridge * np.eye(len(low)), self.cross, low, high, start)


def bounded_minimum(
    curvature: Floats, pull: Floats, low: Floats, high: Floats, start: Floats
) -> Floats:
    """The w within bounds that minimises ``w C w / 2 - pull w``, for positive definite C.

    An active-set method on the Gram matrix. From a good start it takes one or two solves, where
    SciPy's bounded solvers would begin afresh for each of a thousand problems.
    """
    w = np.clip(start, low, high)
    pinned = (w == low) | (w == high)
    for _ in range(_MOST_NEWTON_STEPS + 4 * len(w)):
        free = np.flatnonzero(~pinned)
        slope = curvature @ w - pull
        step = np.zeros_like(w)
        inner = curvature if len(free) == len(w) else curvature[free][:, free]
        step[free] = -np.linalg.solve(inner, slope[free])
        clipped = np.clip(w + step, low, high)
        blocked = clipped != w + step
        if blocked.any():
            move = clipped - w
            if move @ (slope + curvature @ move / 2) < 0:
                w, pinned = clipped, pinned | blocked
            else:
                shares = np.divide(move, step, out=np.full(len(w), np.inf), where=blocked)
                first = shares == shares.min()
                w = np.where(first, clipped, np.clip(w + shares.min() * step, low, high))
                pinned |= first
            continue
        w = clipped
        slope = curvature @ w - pull
        dust = 1e-12 * np.abs(pull).max()
        released = pinned & np.where(w == low, slope < -dust, slope > dust) & (low < high)
        if not released.any():
            break
        pinned &= ~released
    return w


def interval(
    moments: Moments, variance: float, noise: Floats | None, low: Floats, high: Floats
) -> tuple[Floats, Floats]:
    """95% intervals, not yet cut to the bounds, for residuals of this variance.

    ``noise`` is how much of each cause's value may be measurement error. Error makes causes
    vary without any effect, so in a direction that varies no more than that, many rows look like
    proof of a weight of 0 and prove nothing. The interval covers both readings of the scatter.
    """
    size, spare = len(low), moments.rows - len(low)
    if spare < 2:
        return np.full(size, -np.inf), np.full(size, np.inf)
    readings = [(moments.gram, moments.cross)]
    if noise is not None:
        scale = noise * np.sqrt(moments.weight)
        spread, directions = np.linalg.eigh(moments.gram / np.outer(scale, scale))
        # The most that pure noise spreads in any direction, with room for its own estimate.
        edge = (1 + np.sqrt(size / moments.rows)) ** 2 * (1 + 2 / np.sqrt(spare))
        spread = np.maximum(spread, edge)
        information = (spread - edge) ** 2 / spread
        corrected = (moments.cross / scale) @ directions / (spread - 1)
        basis = directions * scale[:, None]
        readings.append(((basis * information) @ basis.T, basis @ (information * corrected)))
    # Student's t, to first order in 1 / spare.
    reach = _NORMAL_95 + (_NORMAL_95**3 + _NORMAL_95) / (4 * spare)
    ends = []
    for gram, cross in readings:
        covariance = np.linalg.inv(gram / variance + _PRIOR_PRECISION * np.eye(size))
        centre = np.clip(covariance @ cross / variance, low, high)
        half = reach * np.sqrt(np.abs(np.diag(covariance)))
        ends += [centre - half, centre + half]
    return np.min(ends, axis=0), np.max(ends, axis=0)
