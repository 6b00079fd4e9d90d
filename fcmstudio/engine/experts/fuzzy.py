"""The fuzzy method: lower each term to its share, join the shapes, and read off one weight.

Shapes are arrays with a row for each grid point and a column for each link.
"""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from .scale import Scale
from .terms import DECIMALS

_Operator = Callable[[Floats, Floats], Floats]
_TIE = 1e-10


def _hamacher_sum(x: Floats, y: Floats) -> Floats:
    # (x + y - 2xy) / (1 - xy), in a form that is 1 where both are 1.
    return 1 - (1 - x) * (1 - y) / np.maximum(1 - x * y, 1e-300)


IMPLICATIONS: dict[str, _Operator] = {"mamdani": np.minimum, "larsen": np.multiply}
AGGREGATIONS: dict[str, _Operator] = {
    "maximum": np.maximum,
    "algebraic": lambda x, y: x + y - x * y,
    "einstein": lambda x, y: (x + y) / (1 + x * y),
    "hamacher": _hamacher_sum,
}


class Grid:
    """A scale's memberships at evenly spaced weights, among them -1, 0 and 1."""

    def __init__(self, scale: Scale, step: float) -> None:
        half = math.ceil(round(1 / step, 6))
        self.x: Floats = (np.arange(-half, half + 1) / half).round(DECIMALS)
        self.memberships = np.array([term.membership(self.x) for term in scale.terms])
        self._supports = []
        for membership, centroid in zip(self.memberships, scale.centroids, strict=True):
            if not membership.any():
                # A term that falls between the points would otherwise lose its votes.
                membership[np.abs(self.x - centroid).argmin()] = 1
            inside = np.flatnonzero(membership)
            self._supports.append(slice(inside[0], inside[-1] + 1))

    def joined(self, shares: Floats, implication: str, aggregation: str) -> Floats:
        """The shape of each link, from ``shares`` of size (links, terms)."""
        lower, join = IMPLICATIONS[implication], AGGREGATIONS[aggregation]
        shapes = np.zeros((len(self.x), len(shares)))
        by_term = np.ascontiguousarray(shares.T)
        for membership, points, share in zip(
            self.memberships, self._supports, by_term, strict=True
        ):
            shapes[points] = join(shapes[points], lower(membership[points, None], share))
        return shapes


def defuzzify(x: Floats, shapes: Floats, method: str) -> Floats:
    """One weight for each shape, which is straight between the points. An empty shape gives 0."""
    heights = shapes.max(axis=0)
    empty = heights == 0
    if empty.any():
        shapes = np.where(empty, 1.0, shapes)
    if method == "centroid":
        weights = _centroid(x, shapes)
    elif method == "bisector":
        weights = _bisector(x, shapes)
    else:
        highest = shapes >= heights * (1 - _TIE)
        if method == "mean_of_maxima":
            weights = x @ highest / highest.sum(axis=0)
        elif method == "smallest_maximum":
            weights = x[highest.argmax(axis=0)]
        else:
            weights = x[::-1][highest[::-1].argmax(axis=0)]
    return np.where(empty, 0.0, weights)


def _centroid(x: Floats, shapes: Floats) -> Floats:
    # Each point carries a triangle of area; those at the ends carry half of one.
    areas, centres, third = np.ones(len(x)), x.copy(), (x[1] - x[0]) / 3
    areas[[0, -1]] = 0.5
    centres[[0, -1]] += third, -third
    return (areas * centres) @ shapes / (areas @ shapes)


def _bisector(x: Floats, shapes: Floats) -> Floats:
    """The point that halves the area. Where a whole gap does so, the middle of the gap."""
    area = np.zeros_like(shapes)
    np.cumsum(shapes[:-1] + shapes[1:], axis=0, out=area[1:])
    half, links = area[-1] / 2, np.arange(shapes.shape[1])
    first = (area < half * (1 - _TIE)).sum(axis=0)
    last = (area <= half * (1 + _TIE)).sum(axis=0) - 1
    # If no grid point halves the area, the answer lies between ``last`` and ``first``.
    left, right = shapes[last, links], shapes[first, links]
    wanted = half - area[last, links]
    root = np.sqrt(np.maximum(left * left + (right - left) * wanted, 0))
    fraction = np.where(first > last, wanted / np.maximum(left + root, 1e-100), 0.5)
    points: Floats = x[last] + fraction * (x[first] - x[last])
    return points
