"""A word for the strength of a link, and its trapezoid."""

from collections.abc import Callable
from itertools import pairwise

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from ..arguments import checks_methods
from ..arrays import Floats, float_array
from ..errors import InvalidValueError
from ..maps.elements import checked_number

#: Weights are rounded to this many places, so that opposite votes cancel to exactly 0.
DECIMALS = 12

#: The x and y of a line through a shape. Equal x in a row make an upright edge.
Outline = tuple[Floats, Floats]


@checks_methods
class Term(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A word for a link's strength, with a trapezoidal membership function on the weights.

    Parameters
    ----------
    name
        Such as "very positive".
    a, b, c, d
        From -1 to 1, in order. Membership rises from ``a`` to 1 at ``b``, and falls from ``c`` to
        0 at ``d``.

    Examples
    --------
    >>> Term("slightly positive", 0, 0.1, 0.2, 0.4).centroid
    0.18
    """

    name: str
    a: float
    b: float
    c: float
    d: float

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip(" _\t\r\n"):
            raise InvalidValueError("A term needs some text as its name.", "name")
        msgspec.structs.force_setattr(self, "name", " ".join(self.name.split()))
        for corner in "abcd":
            value = checked_number(getattr(self, corner), f"A corner of “{self.name}”", 1, corner)
            msgspec.structs.force_setattr(self, corner, value + 0.0)
        if not self.a <= self.b <= self.c <= self.d:
            found = ", ".join(f"{corner:g}" for corner in self.corners)
            raise InvalidValueError(
                f"The corners of “{self.name}” must run from left to right, not {found}."
            )

    @property
    def corners(self) -> tuple[float, float, float, float]:
        return self.a, self.b, self.c, self.d

    @property
    def centroid(self) -> float:
        """The exact centre of area, which is the term's weight. A term of no width is its point."""
        a, b, c, d = self.corners
        areas = ((b - a) / 2, c - b, (d - c) / 2)
        centres = ((a + 2 * b) / 3, (b + c) / 2, (2 * c + d) / 3)
        if sum(areas) == 0:
            return a
        moment = sum(area * centre for area, centre in zip(areas, centres, strict=True))
        return round(moment / sum(areas), DECIMALS) + 0.0

    @property
    def outline(self) -> Outline:
        return np.array(self.corners), np.array([0.0, 1.0, 1.0, 0.0])

    def membership(self, x: ArrayLike) -> Floats:
        """How well each weight in ``x`` fits the term, from 0 to 1. An upright edge has 1."""
        at = float_array(x, "Weights")
        rising = np.interp(at, (self.a, self.b), (0, 1)) if self.a < self.b else at >= self.a
        falling = np.interp(at, (self.c, self.d), (1, 0)) if self.c < self.d else at <= self.d
        return np.minimum(rising, falling, dtype=float)

    def renamed(self, name: str) -> "Term":
        return Term(name, *self.corners)

    def with_corner(self, corner: int, position: float) -> "Term":
        """Move corner 0, 1, 2 or 3. It pushes along any corner that is in its way."""
        position = checked_number(position, f"A corner of “{self.name}”", 1)
        before = [min(each, position) for each in self.corners[:corner]]
        after = [max(each, position) for each in self.corners[corner + 1 :]]
        corners = (*before, position, *after)
        return Term(self.name, *corners)


def fuzzy_and(first: Term, second: Term) -> Outline:
    """The exact outline of the smaller of two memberships.

    Parameters
    ----------
    first, second
        The two terms.

    Returns
    -------
    weights, memberships : ndarray
        The corners of the outline, from left to right.
    """
    return _joined(first, second, np.minimum)


def fuzzy_or(first: Term, second: Term) -> Outline:
    """The exact outline of the larger of two memberships.

    Parameters
    ----------
    first, second
        The two terms.

    Returns
    -------
    weights, memberships : ndarray
        The corners of the outline, from left to right.
    """
    return _joined(first, second, np.maximum)


def _joined(first: Term, second: Term, join: Callable[[Floats, Floats], Floats]) -> Outline:
    corners = np.unique([*first.corners, *second.corners])
    # A hair to each side of every corner catches the upright edges.
    x = np.unique([corners - 1e-12, corners, corners + 1e-12])
    gaps = first.membership(x) - second.membership(x)
    crossings = [
        left + (right - left) * before / (before - after)
        for (left, before), (right, after) in pairwise(zip(x, gaps, strict=True))
        if before * after < 0
    ]
    x = np.union1d(x, crossings)
    return x.round(9), join(first.membership(x), second.membership(x)).round(9)
