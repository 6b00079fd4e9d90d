"""The force layout: links pull, cards repel, and annealing undoes the crossings that are left.

networkx's spring layout takes several times as long, and cannot be cancelled.
"""

import numpy as np

from ...arrays import Floats
from ...monitor import Monitor
from ..cognitive_map import LinkArrays
from .curves import as_points
from .overlaps import gap_for, parted, shared_out
from .untangling import Bounds, Tangle, joined_pairs

_SMOOTHINGS, _STEPS = 30, 80
_GRAVITY = 0.3
#: Starts differ more than annealing can make up for, so many are tried where that is cheap.
_MOST_STARTS, _START_WORK = 32, 90
#: In a larger map each card is repelled by a fresh sample of this many, so time stays linear.
_REPELLERS = 256
#: More cards than this jam when they push each other apart, so each gets a cell of the page.
_MOST_PUSHED = 1200
#: Cards, screens and pages are all wider than they are tall.
ASPECT = 1.5


def page_for(sizes: Floats, aspect: float = ASPECT, filled: float | None = None) -> Floats:
    """The width and height of a page that the cards fill to this share, with gaps between them."""
    filled = filled or float(np.interp(len(sizes), (70, 150), (0.153, 0.2)))
    least = (sizes + gap_for(len(sizes))).prod(axis=1).sum() * np.interp(
        len(sizes), (2, 9), (1, 1.4)
    )
    area = max(sizes.prod(axis=1).sum() / filled, least)
    return np.asarray(np.maximum(np.sqrt(area * np.array([aspect, 1 / aspect])), sizes.max(axis=0)))


def stretched_to(points: Floats, sizes: Floats, page: Floats) -> Floats:
    """The same arrangement, with its outermost cards at the edges of the page."""
    extent = np.ptp(points, axis=0)
    shares = np.where(extent > 1e-6, (points - points.min(axis=0)) / extent.clip(1e-6), 0.5)
    return np.asarray(sizes / 2 + shares * (page - sizes))


def force_layout(sizes: Floats, links: LinkArrays, turns: float, monitor: Monitor) -> Floats:
    count, gap = len(sizes), gap_for(len(sizes))
    if count < 3:
        return np.column_stack([np.arange(count) * (sizes[:, 0].mean() + 2 * gap), np.zeros(count)])
    page, pairs = page_for(sizes), joined_pairs(links)
    tangle = Tangle(sizes, pairs, Bounds(np.zeros(2), page))
    # Crossings are counted in the cards' units, where a line within 1 of a centre touches it.
    arrangements = relaxed(count, links, turns, monitor.part(0, 0.2)) * page[1]

    def start(points: Floats) -> Floats:
        points = stretched_to(_evened(points), sizes, page)
        if count > _MOST_PUSHED:
            cells = shared_out(points, (sizes + gap).prod(axis=1), np.zeros(2), page, 2)
            points = np.mean(cells, axis=0)
        return parted(points, sizes, gap, monitor.part(0, 0))

    starts = map(start, tangle.fewest_crossings_first(arrangements))
    return tangle.best_of(starts, turns, monitor.part(0.2, 1))


def _evened(points: Floats) -> Floats:
    """The same arrangement filling a wide oblong, without a crowded core or far outliers."""
    points = points - np.median(points, axis=0)
    points = points @ np.linalg.eigh(np.cov(points.T))[1][:, ::-1]
    wide, narrow = np.maximum(np.abs(points).mean(axis=0), 1e-9)
    points /= (wide, max(narrow, wide / 2))
    radii = np.maximum((points**4).sum(axis=1) ** 0.25, 1e-9)
    even = np.sqrt((radii.argsort().argsort() + 0.5) / len(points))
    # The few concepts of a small map are better left where the forces put them.
    share = np.interp(len(points), (6, 30), (0, 0.9))
    factors = 1 - share + share * even / radii * np.median(radii) / np.median(even)
    return np.asarray(points * factors[:, None] * (ASPECT, 1))


def relaxed(count: int, links: LinkArrays, turns: float, monitor: Monitor) -> Floats:
    """As many arrangements as ``turns`` affords, and at least one, as (starts, cards, 2).

    Points are about one unit apart, with linked ones near each other.
    """
    work = count**2 + len(links.weights) ** 2 / 20
    starts = int(np.clip(_START_WORK * turns / work, 1, _MOST_STARTS))
    ends = np.concatenate([links.sources, links.targets])
    others = np.concatenate([links.targets, links.sources])
    strength = np.tile((0.5 + np.abs(links.weights)) * (links.sources != links.targets), 2)
    degree = np.bincount(ends, strength, count)
    # Without this a densely linked map collapses into a knot.
    strength = strength * 3 / np.sqrt(np.maximum(degree[ends] * degree[others], 1))
    degree = np.bincount(ends, strength, count)[:, None]
    shape = starts, count, 2
    slots = np.arange(starts * count * 2).reshape(shape)[:, ends].ravel()

    def pull(points: Floats) -> Floats:
        pulls = points.take(others, axis=1) * strength[:, None]
        sums = np.bincount(slots, pulls.ravel(), points.size).reshape(shape)
        return np.asarray(sums - degree * points)

    random = np.random.default_rng(0)
    points = random.normal(size=shape)
    # Averaging over neighbours untangles the start, as a spectral layout would.
    for _ in range(_SMOOTHINGS):
        monitor.check()
        points += 0.5 * pull(points) / np.maximum(degree, 1)
        points = np.linalg.qr(points - points.mean(axis=1, keepdims=True))[0]
    points = points * count / 2 + random.normal(scale=0.2, size=shape)
    for step, limit in enumerate(np.geomspace(np.sqrt(count) / 2, 0.02, _STEPS)):
        monitor.progress(step / _STEPS)
        sample = points.take(random.permutation(count)[:_REPELLERS], axis=1)
        force = _repulsion(points, sample) * count / sample.shape[1]
        force += 2 * pull(points) - _GRAVITY * points
        move = force / (2 * degree + 1)
        points += move * (limit / np.maximum(np.abs(as_points(move)), limit))[..., None]
    return points


def _repulsion(points: Floats, sample: Floats) -> Floats:
    """The sum of ``(p - q) / |p - q|**2`` over the sample, as two matrix products."""
    inverse = points @ (-2 * sample.swapaxes(1, 2))
    inverse += (points**2).sum(axis=2)[..., None]
    inverse += (sample**2).sum(axis=2)[:, None] + 0.05
    np.reciprocal(inverse, out=inverse)
    return np.asarray(points * inverse.sum(axis=2)[..., None] - inverse @ sample)
