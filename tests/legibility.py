"""How tangled a placed map is. Links count as straight lines, and opposite links count once."""

from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from fcmstudio.engine.maps.layout import card_sizes, positions


def _pairs(cognitive_map):
    sources, targets, weights = cognitive_map.link_arrays
    ends = zip(sources[weights != 0].tolist(), targets[weights != 0].tolist(), strict=True)
    return sorted({(min(a, b), max(a, b)) for a, b in ends if a != b})


def crossings(cognitive_map):
    at = (positions(cognitive_map) @ (1, 1j)).tolist()

    def parts(a, b, c, d):
        turns = [((at[each] - at[a]) * (at[b] - at[a]).conjugate()).imag for each in (c, d)]
        return turns[0] * turns[1] < 0

    couples = combinations(_pairs(cognitive_map), 2)
    return sum(len({*p, *q}) == 4 and parts(*p, *q) and parts(*q, *p) for p, q in couples)


def cards_behind(cognitive_map, line):
    """The cards that a line of straight steps runs through."""
    centres, halves = positions(cognitive_map), card_sizes(cognitive_map) / 2
    start, along = line[:-1, None], np.diff(line, axis=0)[:, None] + 1e-12
    enters, leaves = np.sort(
        [(centres + side * halves - start) / along for side in (-1, 1)], axis=0
    )
    through = enters.max(axis=2).clip(min=0) < leaves.min(axis=2).clip(max=1)
    return set(np.flatnonzero(through.any(axis=0)).tolist())


def links_through_cards(cognitive_map):
    centres = positions(cognitive_map)
    lines = ((pair, centres[list(pair)]) for pair in _pairs(cognitive_map))
    return sum(len(cards_behind(cognitive_map, line) - {*pair}) for pair, line in lines)


def fill(cognitive_map):
    """The cards' share of the smallest page of 3 by 2, either way up, that holds them."""
    centres, sizes = positions(cognitive_map), card_sizes(cognitive_map)
    short, long = sorted((centres + sizes / 2).max(axis=0) - (centres - sizes / 2).min(axis=0))
    return sizes.prod(axis=1).sum() / (1.5 * max(short, long / 1.5) ** 2)


def overlap(lines):
    """The share of the lines' length at which one runs on top of another."""

    def sampled(line):
        along = np.r_[0, np.abs(np.diff(line)).cumsum()]
        return np.interp(np.linspace(0, along[-1], 3 + int(along[-1] / 2)), along, line)

    each = [sampled(line @ (1, 1j)) for line in lines]
    points, ahead = np.concatenate(each), np.concatenate([np.gradient(line) for line in each])
    owners = np.repeat(range(len(each)), [len(line) for line in each])
    a, b = KDTree(np.c_[points.real, points.imag]).query_pairs(2.2, output_type="ndarray").T
    on_top = (owners[a] != owners[b]) & (np.abs(np.sin(np.angle(ahead[a] / ahead[b]))) < 0.1)
    return len(np.union1d(a[on_top], b[on_top])) / len(points)
