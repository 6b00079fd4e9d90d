"""What is wrong with a layout, in crossings: of many layouts, or of many places for one card.

Links count as straight lines between centres, and two opposite links count once.
"""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from .overlaps import GAP, gap_for

#: What it costs to close the whole gap between two cards.
_CLOSE = 2.5
#: What each unit within ``GAP`` costs: in a layout, where a later move mends it, and in a move.
_OVERLAP, _NEVER = 1.0, 2000.0
#: A link counts as passing through a card this near it.
_NEAR = 0.75


class Through(NamedTuple):
    """What a link through a card costs, from grazing it to crossing its centre."""

    edge: float
    centre: float

    def costs(self, away: Floats, reach: Floats, between: np.ndarray) -> Floats:
        """``away`` is a line's distance from a centre, and ``reach`` the card's extent that way."""
        between &= away < reach
        return np.asarray((self.centre + (self.edge - self.centre) * away / reach) * between)


class Faults:
    def __init__(self, sizes: Floats, pairs: Ints) -> None:
        self._pairs, self._gap = pairs, gap_for(len(sizes))
        self._halves = (sizes.T / 2 + _NEAR).astype("f4", order="C")
        self.links_of = cache(self._links_of)

    def _links_of(self, card: int) -> tuple[Ints, Ints, Ints]:
        """The cards that it is linked with, and the two ends of all other links."""
        own = (self._pairs == card).any(axis=1)
        first, second = self._pairs[~own].T.copy()
        return self._pairs[own].sum(axis=1) - card, first, second

    @cached_property
    def _incidence(self) -> Floats:
        matrix = np.zeros((len(self._pairs), self._halves.shape[1]), "f4")
        np.put_along_axis(matrix, self._pairs, np.array([1, -1]), axis=1)
        return matrix

    def of_layouts(self, layouts: Floats, through: Through | None = None) -> Floats:
        """For an array of shape (layouts, cards, 2). Without ``through``, only crossings count."""
        centres, ends = layouts.astype("f4"), np.abs(self._incidence)
        places, across = centres.swapaxes(1, 2).copy(), self._halves[::-1].copy()
        runs, middles = self._incidence @ centres, ends @ centres / 2
        normals = runs[..., ::-1] * np.array([1, -1], "f4")
        sides = normals @ places - np.einsum("lpa,lpa->lp", normals, middles)[..., None]
        # Two links cross if each has the other's ends on opposite sides, and the sum of that over
        # all pairs of links is the trace of a square. Two links that share an end add a quarter.
        turns = self._incidence.T @ (sides.clip(-1, 1) * (1 - ends))
        faults: Floats = np.einsum("lab,lba->l", turns, turns) / -8
        degrees = ends.sum(axis=0)
        faults -= degrees @ (degrees - 1) / 8
        if through is None:
            return faults
        # A card that a line cuts is between its ends if the card's diagonal parts them.
        signs, reach = np.sign(runs), np.abs(runs) @ across + 1e-3
        along = signs @ (places * across) - (signs * middles) @ across
        faults += through.costs(np.abs(sides), reach, 2.01 * np.abs(along) < reach).sum(axis=(1, 2))
        apart = np.abs(places[..., None] - places[:, :, None])
        apart -= self._halves[..., None] + self._halves[:, None]
        crowding = self._crowding(np.maximum(apart[:, 0], apart[:, 1]), _OVERLAP)
        return np.asarray(faults + np.triu(crowding, 1).sum(axis=(1, 2)))

    def of_spots(self, card: int, spots: Floats, centres: Floats, through: Through) -> Floats:
        linked, first, second = self.links_of(card)
        (x, y), (wide, tall) = centres.T.astype("f4"), self._halves
        spot_x, spot_y = spots.T.astype("f4")
        # Each array has the spots as its last axis.
        dx, dy = x[:, None] - spot_x, y[:, None] - spot_y
        to_x, to_y = dx[linked], dy[linked]
        sides = to_x * dy[:, None] - to_y * dx[:, None]
        run, rise = (x[second] - x[first])[:, None], (y[second] - y[first])[:, None]
        from_x, from_y = dx[first], dy[first]
        spot_sides = rise * from_x - run * from_y
        linked_sides = run * (y[linked] - y[first, None]) - rise * (x[linked] - x[first, None])
        left = sides > 0
        crossed = (spot_sides > 0)[:, None] ^ (linked_sides > 0)[..., None]
        crossed &= left[first] ^ left[second]
        crossed[(first[:, None] == linked) | (second[:, None] == linked)] = False

        far_x, far_y = np.abs(to_x) + 1e-3, np.abs(to_y)
        wides, talls = wide[:, None, None], tall[:, None, None]
        between = np.abs(dx[:, None] - to_x / 2) < wides + far_x / 2
        between &= np.abs(dy[:, None] - to_y / 2) < talls + far_y / 2
        between[card], between[linked, np.arange(len(linked))] = False, False
        under = through.costs(np.abs(sides), wides * far_y + talls * far_x, between)
        far_x, far_y = np.abs(run) + 1e-3, np.abs(rise)
        between = np.abs(from_x + run / 2) < wide[card] + far_x / 2
        between &= np.abs(from_y + rise / 2) < tall[card] + far_y / 2
        over = through.costs(np.abs(spot_sides), wide[card] * far_y + tall[card] * far_x, between)

        gaps = np.maximum(
            np.abs(dx) - (wide + wide[card])[:, None], np.abs(dy) - (tall + tall[card])[:, None]
        )
        gaps[card] = np.inf
        crowding = self._crowding(gaps, _NEVER) + 0.15 / np.maximum(gaps / self._gap, 1) ** 2
        return _sums(crossed.astype("f4")) + _sums(under) + _sums(over) + _sums(crowding)

    def _crowding(self, gaps: Floats, overlap: float) -> Floats:
        close = _CLOSE / self._gap * np.maximum(self._gap - 2 - gaps, 0)
        return np.asarray(close + overlap * np.maximum(GAP - 2 * _NEAR - gaps, 0))


def _sums(costs: Floats) -> Floats:
    """For each spot. A product is several times faster than a sum."""
    rows = costs.reshape(-1, costs.shape[-1])
    return np.asarray(np.ones(len(rows), "f4") @ rows)
