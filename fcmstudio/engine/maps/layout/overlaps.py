"""Finding cards that overlap, and parting them. Centres and sizes have shape (cards, 2)."""

import numpy as np

from ...arrays import Floats, Ints
from ...monitor import UNWATCHED, Monitor
from .curves import ranges

#: The room left between cards that had to be parted.
GAP = 22.0
_ROUNDS = 120
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


def gap_for(count: int) -> float:
    """The room wanted between cards. A small map can afford room for its weights."""
    return float(np.interp(count, (8, 50), (58, 30)))


def overlapping_pairs(centres: Floats, sizes: Floats) -> tuple[Ints, Ints]:
    """Each pair of overlapping cards once, found by a sweep along the less crowded axis."""
    low, high = centres - sizes / 2, centres + sizes / 2
    places = np.arange(len(centres))
    sweeps = []
    for axis in (0, 1):
        order = np.argsort(low[:, axis], kind="stable")
        reached = np.searchsorted(low[order, axis], high[order, axis]) - places - 1
        sweeps.append((np.maximum(reached, 0), order, 1 - axis))
    counts, order, across = min(sweeps, key=lambda sweep: sweep[0].sum())
    first = np.repeat(places, counts)
    second = ranges(places + 1, counts)
    starts, ends = low[order, across], high[order, across]
    meet = (starts[first] < ends[second]) & (starts[second] < ends[first])
    return order[first[meet]], order[second[meet]]


def clearance(centres: Floats, sizes: Floats, first: Ints, second: Ints) -> Floats:
    """For each pair, the factor by which both cards could grow before they touch."""
    apart = np.abs(centres[first] - centres[second])
    return np.asarray((2 * apart / (sizes[first] + sizes[second])).max(axis=1))


def spiral(count: int) -> Floats:
    """Points that spread evenly from the origin, about one unit apart."""
    turns = np.arange(count)
    points = 0.55 * np.sqrt(turns) * np.exp(1j * _GOLDEN_ANGLE * turns)
    return np.column_stack([points.real, points.imag])


def free_spot(wanted: Floats, size: Floats, centres: Floats, sizes: Floats) -> Floats:
    """A place near ``wanted`` where a card of this size keeps clear of all the others."""
    reach = (sizes + size) / 2 + GAP
    spots = spiral(200) * (size + GAP) / 3
    while True:
        near = (np.abs(centres - wanted) < reach + np.abs(spots).max(axis=0)).all(axis=1)
        offsets = np.abs((wanted + spots)[:, None] - centres[near])
        blocked = (offsets < reach[near]).all(axis=2).any(axis=1)
        if not blocked.all():
            return np.asarray(wanted + spots[blocked.argmin()])
        spots *= 2


def spread_to(centres: Floats, sizes: Floats, filled: float) -> float:
    """The factor for the centres at which the cards cover this share of the room they take."""
    low, high = np.percentile(centres, [10, 90], axis=0)
    extent, card = (high - low) / 0.75, sizes.mean(axis=0)
    # Solves prod(factor * extent + card) = wanted area, which also holds for cards in a row.
    a, b = extent.prod(), extent @ card[::-1]
    c = sizes.prod(axis=1).sum() / filled - card.prod()
    return float(2 * c / (b + np.sqrt(b * b + 4 * a * c))) if b > 0 else 1.0


def parted(
    centres: Floats, sizes: Floats, gap: float = GAP, monitor: Monitor = UNWATCHED
) -> Floats:
    """The centres, moved little, so that no cards overlap.

    Overlapping pairs push each other the shorter way out. A jam is eased by spreading the map.
    """
    centres, padded = centres.copy(), sizes + gap
    for round_number in range(_ROUNDS):
        monitor.progress(round_number / _ROUNDS)
        first, second = overlapping_pairs(centres, padded - gap / 4)
        if not len(first):
            return centres
        apart = centres[second] - centres[first]
        depth = (padded[first] + padded[second]) / 2 - np.abs(apart)
        push = np.where(apart < 0, -0.55, 0.55) * depth
        push[np.arange(len(push)), depth.argmax(axis=1)] = 0
        np.add.at(centres, second, push)
        np.subtract.at(centres, first, push)
        if round_number > _ROUNDS // 4:
            centres += 0.005 * (centres - np.median(centres, axis=0))
    for card in np.unique(overlapping_pairs(centres, sizes + gap / 4)[1]):
        monitor.check()
        others = np.arange(len(centres)) != card
        centres[card] = free_spot(centres[card], sizes[card], centres[others], sizes[others])
    return centres


def shared_out(
    points: Floats, needs: Floats, low: Floats, high: Floats, aspect: float = 1.2
) -> tuple[Floats, Floats]:
    """A box cut in two again and again, to give each point a part in proportion to its need."""
    if len(points) == 1:
        return low[None], high[None]
    axis = int(((high - low) / (aspect, 1)).argmax())
    order = np.argsort(points[:, axis], kind="stable")
    shares = np.cumsum(needs[order])[:-1] / needs.sum()
    cut = int(np.abs(shares - 0.5).argmin())
    edge = low[axis] + shares[cut] * (high - low)[axis]
    inner_high, inner_low = (np.where(np.arange(2) == axis, edge, each) for each in (high, low))
    lows, highs = np.empty_like(points), np.empty_like(points)
    for part, box in ((order[: cut + 1], (low, inner_high)), (order[cut + 1 :], (inner_low, high))):
        lows[part], highs[part] = shared_out(points[part], needs[part], box[0], box[1], aspect)
    return lows, highs
