"""The layout by groups: each group in a block of its own, beside those it is most linked with."""

import numpy as np

from ...arrays import Floats, Ints
from ...monitor import Monitor
from ..cognitive_map import LinkArrays
from .force import ASPECT, page_for, relaxed
from .overlaps import gap_for, parted, shared_out
from .untangling import Bounds, Tangle, joined_pairs

#: Half of the room between two blocks.
_GUTTER = 48.0
_FILLED = 0.26
_MOST_SWEEPS = 30


def grouped_layout(
    sizes: Floats, links: LinkArrays, groups: Ints, turns: float, monitor: Monitor
) -> Floats:
    count, gap = len(sizes), gap_for(len(sizes))
    points = relaxed(count, links, 0, monitor.part(0, 0.2))[0]
    points = points @ np.linalg.eigh(np.cov(points.T))[1][:, ::-1]
    members = [np.flatnonzero(groups == group) for group in range(groups.max() + 1)]
    middles = np.array([points[each].mean(axis=0) for each in members])
    needs = np.array([page_for(sizes[each], 1, _FILLED) + 2 * _GUTTER for each in members]).prod(1)
    page = np.sqrt(needs.sum() * np.array([ASPECT, 1 / ASPECT]))
    lows, highs = shared_out(middles, needs, np.zeros(2), page)
    centres = np.empty_like(sizes)
    for each, low, high in zip(members, lows + _GUTTER, highs - _GUTTER, strict=True):
        cells = shared_out(points[each], (sizes[each] + gap).prod(axis=1), low, high, 2)
        centres[each] = np.mean(cells, axis=0)
    # A block too thin for one of its cards gives up some of its gutter.
    middle = (lows + highs)[groups] / 2
    half = np.maximum((highs - lows)[groups] / 2 - _GUTTER, sizes / 2)
    tangle = Tangle(sizes, joined_pairs(links), Bounds(middle - half, middle + half))
    sweeps = min(tangle.sweeps_in(turns), _MOST_SWEEPS)
    return tangle.annealed(parted(centres, sizes, gap), sweeps, 0.6, monitor.part(0.2, 1))
