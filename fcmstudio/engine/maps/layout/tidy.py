"""Tidying an arrangement: cards move a little, to line up and to get out of the way of links."""

import numpy as np

from ...arrays import Floats
from ...monitor import Monitor
from ..cognitive_map import LinkArrays
from .force import page_for, stretched_to
from .overlaps import gap_for, parted, spread_to
from .untangling import TURNS, Bounds, Tangle, joined_pairs

#: The share of the map that cards may cover. Outside this the whole is shrunk or spread.
_FILLED = (0.11, 0.24)
_PACKED = 0.25
_SQUEEZES = 12
#: The furthest that a card then moves, across and down.
_REACH = np.array([56.0, 40.0])
#: Cards this nearly in line are put in line.
_SNAP = 14.0
_MOST_SWEEPS = 8


def packed(centres: Floats, sizes: Floats, width: float, tallest: float) -> Floats:
    """The same arrangement, closed up towards this width, and at most ``tallest`` widths tall."""
    area = page_for(sizes, filled=_PACKED).prod()
    extent = (centres + sizes / 2).max(axis=0) - (centres - sizes / 2).min(axis=0)
    width = max(width, np.sqrt(area / tallest))
    if width > 0.95 * max(extent[0], extent[1] / tallest):
        return centres
    page = np.array(
        [width, np.clip(extent[1], min(1.3 * area / width, tallest * width), tallest * width)]
    )
    # Ranks close up the empty stretches of an arrangement.
    ranks = np.column_stack([np.unique(axis, return_inverse=True)[1] for axis in centres.T])
    both = [stretched_to(each.astype(float), sizes, page) for each in (centres, ranks)]
    centres = np.average(both, axis=0, weights=(0.85, 0.15))
    for _ in range(_SQUEEZES):
        centres = parted(centres.clip(sizes / 2, page - sizes / 2), sizes, gap_for(len(sizes)))
    return centres


def tidy_layout(centres: Floats, sizes: Floats, links: LinkArrays, monitor: Monitor) -> Floats:
    gap, pairs = gap_for(len(sizes)), joined_pairs(links)
    most, least = (spread_to(centres, sizes, filled) for filled in _FILLED)
    middle = np.median(centres, axis=0)
    spread = middle + (centres - middle) * (np.clip(1, least, most) if len(sizes) > 5 else 1)
    homes = parted(spread, sizes, gap, monitor.part(0, 0.2))
    bounds = Bounds(homes - sizes / 2 - _REACH, homes + sizes / 2 + _REACH)
    # Where crossings are many, each must count for less, or cards would stray to save a few.
    attachment = 1 + len(pairs) / 30

    def near_home(card: int, spots: Floats, centres: Floats) -> Floats:
        misses = np.delete(centres, card, axis=0) - spots[:, None]
        nearest = np.take_along_axis(misses, np.abs(misses).argmin(axis=1)[:, None], 1)[:, 0]
        in_line = np.abs(nearest) < _SNAP
        spots += nearest * in_line
        strayed = (((spots - homes[card]) / _REACH) ** 2).sum(axis=1)
        return np.asarray(attachment * (strayed - 0.3 * in_line.sum(axis=1)))

    tangle = Tangle(sizes, pairs, bounds, near_home, through=3)
    sweeps = min(tangle.sweeps_in(TURNS), _MOST_SWEEPS)
    return parted(tangle.annealed(homes, sweeps, 0, monitor.part(0.2, 1)), sizes)
