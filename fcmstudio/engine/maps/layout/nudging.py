"""Easing apart the routes that run on top of each other.

Each keeps its ends, and the side of its neighbours that it was on, and moves no more than it must.
So a change in one place fades within a few neighbours.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from .curves import Curves, Points, directions, flattened, ranges
from .obstacles import Boxes

#: Routes are compared at points about this far apart.
_STEP = 14.0
#: The room wanted between two routes, the furthest that one moves, and what it leaves to a card.
_APART, _FURTHEST, _CLEAR = 6.0, 12.0, 4.0
#: Routes that meet at an angle with a larger sine than this are seen to cross.
_PARALLEL = 0.25
#: Each round keeps only this share of a shift, so one that is no longer needed fades.
_ROUNDS, _KEPT = 16, 0.98
#: A push is shared with the points before and after it, which keeps a route smooth.
_SHARED = np.hanning(9)[1:-1] / 4
_LONGEST_PIECE = 50.0
#: More route than this cannot be followed by eye.
_MOST_LENGTH = 300_000


class _Abreast(NamedTuple):
    """Pairs of points at which two routes run side by side."""

    first: Ints
    second: Ints
    #: 1 if they run the same way, and else -1.
    facing: Floats
    #: How far the second is to the side of the first, with its sign.
    apart: Floats


def nudged(curves: Curves, cards: Boxes, movable: Bools) -> Curves:
    if curves.spans.sum() > _MOST_LENGTH:
        return curves
    counts = (curves.spans // _STEP).astype(np.intp) + 2
    links, ranks = np.repeat(np.arange(len(counts)), counts), ranges(0 * counts, counts)
    points, ahead = curves.at(ranks / (counts[links] - 1), links)
    first, second, facing, apart = _abreast(points, ahead, links)
    if not (np.abs(apart) < _APART).any():
        return curves
    # Empty places between routes keep one's pushes from the next.
    places = np.arange(len(links)) + len(_SHARED) * (links + 1)
    size, first, second = places[-1] + len(_SHARED), places[first], places[second]
    free = np.minimum(np.minimum(ranks, counts[links] - 1 - ranks) / 3, 1) * movable[links]
    low, high, shifts = np.zeros((3, size))
    low[places], high[places] = _room(points, ahead, cards) * free
    side = np.where(np.abs(apart) > 1e-6, np.sign(apart), 1)
    for _ in range(_ROUNDS):
        gaps = side * (apart + facing * shifts[second] - shifts[first])
        lacking = np.maximum(_APART - gaps, 0) * side
        pushes = np.bincount(second, lacking * facing, size) - np.bincount(first, lacking, size)
        pressed = np.bincount(second, lacking != 0, size) + np.bincount(first, lacking != 0, size)
        shifts = _KEPT * shifts + pushes / np.maximum(pressed, 1.5) / 2
        shifts = np.convolve(shifts.clip(low, high), _SHARED, "same").clip(low, high)
    return _shifted(curves, shifts, places[ranks == 0], counts)


def _abreast(points: Points, ahead: Points, links: Ints) -> _Abreast:
    first, second = _near_pairs(points, _FURTHEST)
    turn = ahead[second] * ahead[first].conj()
    kept = np.flatnonzero((np.abs(turn.imag) < _PARALLEL) & (links[first] != links[second]))
    first, second, facing = first[kept], second[kept], np.sign(turn.real[kept])
    apart = (points[second] - points[first]) / directions(ahead[first] + facing * ahead[second])
    kept = np.flatnonzero(np.abs(apart.real) < 0.6 * _STEP)
    return _Abreast(first[kept], second[kept], facing[kept], apart.imag[kept])


def _near_pairs(points: Points, reach: float) -> tuple[Ints, Ints]:
    """Each pair of points within ``reach`` once, and some further apart, found row by row."""
    width = np.ptp(points.real) + 3 * reach
    keys = points.imag // reach * width + points.real
    order = np.argsort(keys)
    keys = keys[order]
    starts = np.r_[np.arange(len(keys)) + 1, np.searchsorted(keys, keys + width - reach)]
    counts = np.searchsorted(keys, np.r_[keys + reach, keys + width + reach]) - starts
    return np.tile(order, 2).repeat(counts), order[ranges(starts, counts)]


def _room(points: Points, ahead: Points, cards: Boxes) -> Floats:
    """How far each point may go to either side, as the least and the greatest shift."""
    reach = (_FURTHEST + _CLEAR) * (1 + 1j)
    at, near = cards.near(points - reach, points + reach)
    to, halves = cards.middles[near] - points[at], cards.halves[near]
    to -= to.real.clip(-halves.real, halves.real) + 1j * to.imag.clip(-halves.imag, halves.imag)
    sideways = (directions(to) / ahead[at]).imag
    room = np.full((2, len(points)), _FURTHEST)
    allowed = np.maximum(np.abs(to) - _CLEAR, 0) / np.maximum(np.abs(sideways), 0.1)
    np.minimum.at(room, ((sideways > 0).astype(np.intp), at), allowed)
    return np.asarray(room * [[-1], [1]])


def _shifted(curves: Curves, shifts: Floats, starts: Ints, counts: Ints) -> Curves:
    """Each link moved sideways by its ``counts`` of evenly spaced shifts, from ``starts`` on."""
    moves = np.maximum.reduceat(np.abs(shifts), starts) > 0.3
    curves = curves.split(np.where(moves, _LONGEST_PIECE, np.inf))
    pieces, links = curves.pieces, np.repeat(np.arange(len(counts)), curves.counts)
    lengths = np.abs(np.diff(flattened(pieces))).sum(axis=1) + 1e-9
    reached = np.cumsum(lengths)[:, None] - lengths[:, None] * (1, 0)
    before = reached[curves.firsts, 0]
    scale = ((counts - 1) / (reached[curves.lasts, 1] - before))[links, None]
    places = starts[links, None] + (reached - before[links, None]) * scale
    shift, slope = (
        np.interp(places, np.arange(len(shifts)), each) * moves[links, None]
        for each in (shifts, np.gradient(shifts))
    )
    handles = pieces[:, 1:3] - pieces[:, ::3]
    knots = pieces[:, ::3] + 1j * directions(handles * (1, -1)) * shift
    handles *= 1 + 1j * slope * scale
    return Curves(np.column_stack([knots[:, 0], knots + handles, knots[:, 1]]), curves.counts)
