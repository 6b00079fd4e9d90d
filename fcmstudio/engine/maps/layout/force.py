"""The force layout: links pull, cards repel, and gravity keeps loose parts near."""

import numpy as np

from ...arrays import Floats
from ...monitor import Monitor
from ..cognitive_map import LinkArrays
from .overlaps import parted, spread_to

_STEPS = 160
#: In a larger map each card is repelled by a fresh sample of this many, so time stays linear.
_REPELLERS = 256
#: Cards, screens and pages are all wider than they are tall.
_ASPECT = 1.45
#: The share of the map that cards cover, in a small and in a large map.
_FILLED = (0.11, 0.2)


def force_layout(sizes: Floats, links: LinkArrays, monitor: Monitor) -> Floats:
    count = len(sizes)
    if count < 2:
        return np.zeros((count, 2))
    points = relaxed(count, links, monitor.part(0, 0.8))
    # The long way lies across, and the whole is stretched or squeezed toward the usual aspect.
    spreads, axes = np.linalg.eigh(np.cov(points.T))
    narrow, wide = np.sqrt(np.maximum(spreads, 1e-9))
    points = points @ axes[:, ::-1] * (np.clip(_ASPECT * narrow / wide, 0.8, 1.6), 1)
    # A small map can afford long links with room for their weights.
    filled = float(np.interp(count, (8, 60), _FILLED))
    centres = points * spread_to(points, sizes, filled)
    gap = float(np.interp(count, (8, 60), (64, 34)))
    return parted(centres, sizes, gap, monitor.part(0.8, 1))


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
