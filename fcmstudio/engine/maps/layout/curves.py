"""The drawn lines of links, many at a time, as chains of cubic Bézier pieces."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints

#: Points as ``x + iy``, which keeps plane geometry short.
Points = NDArray[np.complex128]

#: A piece is taken as this many straight steps wherever it is measured or tested.
STEPS = 8


def as_points(pairs: Floats) -> Points:
    return np.asarray(pairs[..., 0] + 1j * pairs[..., 1])


def as_pairs(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def directions(vectors: Points) -> Points:
    """Unit vectors. A vector of no length points right."""
    length = np.abs(vectors)
    return np.where(length > 1e-9, vectors / np.maximum(length, 1e-9), 1)


def cross(first: Points, second: Points) -> Floats:
    return np.asarray(first.real * second.imag - first.imag * second.real)


def ranges(starts: Ints, counts: Ints) -> Ints:
    """``counts[i]`` numbers from ``starts[i]`` on, for each i in turn."""
    return np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)


def blend(shares: Floats) -> Floats:
    """What each of a cubic's four points counts for, at these shares of its way."""
    t, rest = shares, 1 - shares
    return np.stack([rest**3, 3 * rest**2 * t, 3 * rest * t**2, t**3], axis=-1)


_STEP_BLEND = blend(np.linspace(0, 1, STEPS + 1)).T


def flattened(pieces: Points) -> Points:
    """The ends of each piece's steps, with shape (pieces, STEPS + 1)."""
    return np.asarray(pieces @ _STEP_BLEND)


@dataclass(frozen=True, eq=False)
class Curves:
    #: With shape (pieces, 4): each link's pieces in turn, from its cause to its effect.
    pieces: Points
    #: How many pieces each link has.
    counts: Ints

    @cached_property
    def firsts(self) -> Ints:
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def lasts(self) -> Ints:
        return self.firsts + self.counts - 1

    @property
    def tails(self) -> Points:
        return np.asarray(self.pieces[self.firsts, 0])

    @property
    def tips(self) -> Points:
        return np.asarray(self.pieces[self.lasts, 3])

    def __getitem__(self, links: Ints) -> "Curves":
        counts = self.counts[links]
        return Curves(self.pieces[ranges(self.firsts[links], counts)], counts)

    def part(self, start: int, stop: int) -> "Curves":
        """The links from ``start`` up to ``stop``, without a copy."""
        pieces = self.pieces[self.firsts[start] : self.lasts[stop - 1] + 1]
        return Curves(pieces, self.counts[start:stop])

    def replaced(self, links: Ints, others: "Curves") -> "Curves":
        both = Curves(np.vstack([self.pieces, others.pieces]), np.r_[self.counts, others.counts])
        chosen = np.arange(len(self.counts))
        chosen[links] = len(chosen) + np.arange(len(links))
        return both[chosen]

    @cached_property
    def boxes(self) -> tuple[Floats, Floats]:
        """The lowest and the highest corner of a box round each link."""
        points, firsts = self.pieces.ravel(), 4 * self.firsts
        low, high = (
            np.column_stack([end.reduceat(axis, firsts) for axis in (points.real, points.imag)])
            for end in (np.minimum, np.maximum)
        )
        return low, high

    @cached_property
    def spans(self) -> Floats:
        """Each link's length, nearly."""
        return np.add.reduceat(np.abs(self.pieces[:, 3] - self.pieces[:, 0]), self.firsts)

    def steps(self) -> tuple[Points, Points, Ints]:
        """The start, the end and the link of each straight step."""
        points = flattened(self.pieces)
        links = np.repeat(np.arange(len(self.counts)), self.counts * STEPS)
        return points[:, :-1].ravel(), points[:, 1:].ravel(), links

    def split(self, longest: Floats) -> "Curves":
        """The same lines in pieces no longer than about each link's ``longest``."""
        chords = np.abs(self.pieces[:, 3] - self.pieces[:, 0])
        parts = (chords // longest.repeat(self.counts)).astype(np.intp) + 1
        pieces, share = self.pieces.repeat(parts, axis=0), 1 / parts.repeat(parts)[:, None]
        t = (ranges(0 * parts, parts)[:, None] + (0, 1)) * share
        a, b, c = (pieces[:, at, None] * (1 - t) + pieces[:, at + 1, None] * t for at in range(3))
        a, b = a + (b - a) * t, b + (c - b) * t
        knots, handles = a + (b - a) * t, (b - a) * share * (1, -1)
        pieces = np.column_stack([knots[:, 0], knots + handles, knots[:, 1]])
        return Curves(pieces, np.add.reduceat(parts, self.firsts))

    def at(self, shares: Floats, links: Ints | None = None) -> tuple[Points, Points]:
        """The points and directions at shares of the length of ``links``.

        By default each link is taken at every share, which gives the shape (links, shares).
        """
        links = np.arange(len(self.counts))[:, None] if links is None else links
        starts, ends, _ = self.steps()
        lengths = np.abs(ends - starts) + 1e-9
        reached = np.r_[0, np.cumsum(lengths)]
        first, last = self.firsts[links] * STEPS, (self.lasts[links] + 1) * STEPS
        wanted = reached[first] + shares * (reached[last] - reached[first])
        step = np.clip(np.searchsorted(reached, wanted) - 1, first, last - 1)
        along = (ends - starts)[step]
        return starts[step] + along * (wanted - reached[step]) / lengths[step], directions(along)

    def distances(self, point: complex) -> Floats:
        """How near each link comes to a point."""
        starts, ends, _ = self.steps()
        along = ends - starts + 1e-9
        nearest = starts + along * np.clip(((point - starts) / along).real, 0, 1)
        return np.minimum.reduceat(np.abs(nearest - point), self.firsts * STEPS)

    def polylines(self) -> list[Floats]:
        points = flattened(self.pieces)
        return [
            as_pairs(np.r_[points[first, 0], points[first : last + 1, 1:].ravel()])
            for first, last in zip(self.firsts.tolist(), self.lasts.tolist(), strict=True)
        ]
