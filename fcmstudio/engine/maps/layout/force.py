"""The force layout: links pull, cards repel, and gravity keeps loose parts near.

networkx's spring layout takes several times as long, and cannot be cancelled.
"""

import numpy as np

from ...arrays import Floats
from ...monitor import Monitor
from ..cognitive_map import LinkArrays
from .overlaps import parted, spread_to

_STEPS = 160
#: In a larger map each card is repelled by a fresh sample of this many, so time stays linear.
_REPELLERS = 256
#: Cards, screens and pages are all wider than they are tall.
_ASPECT = 1.5
#: The share of the map that cards cover, in a small and in a large map.
_FILLED = (0.11, 0.2)
#: The sizes of map whose cards are spaced evenly.
_SHARED_OUT = range(12, 300)


def force_layout(sizes: Floats, links: LinkArrays, monitor: Monitor) -> Floats:
    count = len(sizes)
    if count < 2:
        return np.zeros((count, 2))
    points = _evened(relaxed(count, links, monitor.part(0, 0.8)))
    if count in _SHARED_OUT:
        points = _shared_out(points)
    # A small map can afford long links with room for their weights.
    filled = float(np.interp(count, (8, 60), _FILLED))
    centres = points * spread_to(points, sizes, filled)
    gap = float(np.interp(count, (8, 60), (64, 34)))
    return parted(centres, sizes, gap, monitor.part(0.8, 1))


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
    return np.asarray(points * factors[:, None] * (_ASPECT, 1))


def _shared_out(points: Floats) -> Floats:
    """Lloyd's method: each point moves to the middle of the ground that is nearest to it."""
    low, high = points.min(axis=0), points.max(axis=0)
    steps = np.linspace(-1, 1, round(5 * np.sqrt(len(points))))
    ground = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    # Squeezed across, so that wide cards get wide plots.
    squeeze = np.array([1 / _ASPECT, 1])
    ground = ((low + high) / 2 + ground[(ground**4).sum(axis=1) < 1] * (high - low) / 2) * squeeze
    points = points * squeeze
    for _ in range(5):
        owners = ((points**2).sum(axis=1) - 2 * ground @ points.T).argmin(axis=1)
        sums = np.column_stack([np.bincount(owners, axis, len(points)) for axis in ground.T])
        points = (sums + points) / (np.bincount(owners, minlength=len(points)) + 1)[:, None]
    return np.asarray(points / squeeze)


def relaxed(count: int, links: LinkArrays, monitor: Monitor) -> Floats:
    """Points about one unit apart, with linked ones near each other."""
    ends = np.concatenate([links.sources, links.targets])
    others = np.concatenate([links.targets, links.sources])
    strength = np.tile((0.5 + np.abs(links.weights)) * (links.sources != links.targets), 2)
    degree = np.bincount(ends, strength, count)
    # Without this a densely linked map collapses into a knot.
    strength = strength * 3 / np.sqrt(np.maximum(degree[ends] * degree[others], 1))
    degree = np.bincount(ends, strength, count)

    def pull(points: Floats) -> Floats:
        sums = [np.bincount(ends, strength * axis[others], count) for axis in points.T]
        return np.asarray(np.column_stack(sums) - degree[:, None] * points)

    random = np.random.default_rng(0)
    points = random.normal(size=(count, 2))
    # Averaging over neighbours untangles the start, as a spectral layout would.
    for _ in range(60):
        monitor.check()
        points += 0.5 * pull(points) / np.maximum(degree, 1)[:, None]
        points = np.linalg.qr(points - points.mean(axis=0))[0]
    points = points * count / 2 + random.normal(scale=0.2, size=(count, 2))
    gravity = np.interp(count, (10, 200), (0.7, 0.3))
    for step, limit in enumerate(np.geomspace(np.sqrt(count) / 2, 0.02, _STEPS)):
        monitor.progress(step / _STEPS)
        sample = points[random.permutation(count)[:_REPELLERS]]
        force = _repulsion(points, sample) * count / len(sample)
        force += 2 * pull(points) - gravity * points
        move = force / (2 * degree + 1)[:, None]
        points += move * (limit / np.maximum(np.hypot(*move.T), limit))[:, None]
    return points


def _repulsion(points: Floats, sample: Floats) -> Floats:
    """The sum of ``(p - q) / |p - q|**2`` over the sample, as two matrix products."""
    inverse = points @ (-2 * sample.T)
    inverse += (points**2).sum(axis=1)[:, None]
    inverse += (sample**2).sum(axis=1) + 0.05
    np.reciprocal(inverse, out=inverse)
    return np.asarray(points * inverse.sum(axis=1)[:, None] - inverse @ sample)
