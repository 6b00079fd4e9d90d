"""Routing links round the cards in their way.

A link depends only on the cards that it comes near, and on the links that share a border or a
stretch with it, so an edit elsewhere leaves it still.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ...arguments import checks_arguments
from ...arrays import Bools, Floats, Ints
from ...monitor import UNWATCHED, Monitor
from ..cognitive_map import CognitiveMap
from .cards import card_sizes
from .curves import STEPS, Curves, Points, as_points, cross, directions, flattened
from .nudging import nudged
from .obstacles import Boxes, Obstacles
from .placing import note_boxes, positions, with_all_placed
from .ports import CLEAR_OF_CARD, ports

#: More links than this cannot be followed by eye, and are drawn direct.
MOST_ROUTED = 6000
#: What a route leaves clear round a card, and the least that its curves may come to.
_MARGIN, _LEAST_MARGIN = 10.0, 3.0
_LANE = 7.0
_ROUNDS, _MOST_TRIES = 24, 2
#: A link leaves and arrives to its own left, by this angle, and bows that way.
_LEAN = -0.1
_LIFT = 14.0
_MOST_BOWED = 8
_LONGEST_HANDLE = 90.0
#: How much of its full curve a piece keeps: the most that clears every card.
_CURVATURES = (1.0, 0.55, 0.25, 0.08, 0.0)
#: A self-loop, from a card's top right corner.
_LOOP = np.array([-22, -24 - 50j, 52 + 4j, 14j])


class _Paths(NamedTuple):
    """Each link's points in turn."""

    points: Points
    links: Ints
    #: The card that a point goes round, or -1 for an end or a bend.
    cards: Ints
    #: Which side of the path that card is on, as the sign of a cross product.
    sides: Floats


@checks_arguments
def route_links(cognitive_map: CognitiveMap, monitor: Monitor = UNWATCHED) -> list[Floats]:
    """The line that is drawn for each link, which passes behind no card.

    Parameters
    ----------
    cognitive_map
        Concepts without a place get the one that `with_all_placed` gives. A link's ``bend`` is
        kept. Cards that overlap may leave no way round, and a map of more than 6,000 links is
        drawn with direct lines.
    monitor
        Lets another thread cancel the work.

    Returns
    -------
    list of arrays
        For each of ``cognitive_map.links``, the points of its line with shape (points, 2), from
        the border of its cause to that of its effect, in the units of `card_sizes`.

    Examples
    --------
    >>> m = CognitiveMap.from_matrix("ABC", [[0, 0, 1], [0, 0, 0], [0, 0, 0]])
    >>> (line,) = route_links(m.with_positions({0: (0, 0), 1: (150, 0), 2: (300, 0)}))
    >>> bool(abs(line[:, 1]).max() > card_sizes(m)[1, 1] / 2)
    True
    """
    if np.isnan(positions(cognitive_map)).any():
        cognitive_map = with_all_placed(cognitive_map, monitor=monitor)
    ends = np.column_stack(cognitive_map.link_arrays[:2])
    note_centres, note_sizes = note_boxes(cognitive_map)
    centres = np.vstack([positions(cognitive_map), note_centres])
    sizes = np.vstack([card_sizes(cognitive_map), note_sizes])
    around = len(ends) <= MOST_ROUTED
    return routed(centres, sizes, ends, bends_of(cognitive_map), around, monitor).polylines()


def bends_of(cognitive_map: CognitiveMap) -> Points:
    """Each link's bend as ``along + i * aside``, or NaN."""
    bends = np.full(len(cognitive_map.links), np.nan, dtype=complex)
    for place, link in enumerate(cognitive_map.links):
        if link.bend:
            bends[place] = complex(*link.bend)
    return bends


def routed(
    centres: Floats,
    sizes: Floats,
    ends: Ints,
    bends: Points,
    around: bool = True,
    monitor: Monitor = UNWATCHED,
    nudge: bool = True,
) -> Curves:
    """A curve for each row of ``ends``. Unless ``around``, other cards and links are ignored."""
    cards = Boxes(as_points(centres), as_points(sizes / 2))
    obstacles = Obstacles(centres, sizes) if around and len(ends) else None
    looped = ends[:, 0] == ends[:, 1]
    between = ends[~looped]
    paths = _direct(cards, between, bends[~looped], obstacles)
    if obstacles:
        paths = _detoured(paths, between, obstacles, _MARGIN, monitor)
        paths = _detoured(
            _with_spread_ends(paths, cards, between), between, obstacles, _MARGIN, monitor
        )
        paths = _in_lanes(paths, obstacles)
        paths = _detoured(paths, between, obstacles, _LEAST_MARGIN + 1, monitor)
    curves = _smoothed(paths, cards, between, obstacles)
    if nudge and obstacles and len(between) > 1:
        curves = _eased(curves, cards, between, np.isnan(bends[~looped]), obstacles)
    if not looped.any():
        return curves
    loops = _loops(cards, ends[looped], curves, between, obstacles)
    counts = np.r_[curves.counts, np.ones(len(loops), dtype=np.intp)]
    places = np.argsort(np.argsort(looped, kind="stable"))
    return Curves(np.vstack([curves.pieces, loops]), counts)[places]


def _direct(cards: Boxes, ends: Ints, bends: Points, obstacles: Obstacles | None) -> _Paths:
    """From border to border, through a bend if there is one."""
    start, end = cards.middles[ends.T]
    bent = ~np.isnan(bends)
    via = start + bends * (end - start)
    if obstacles and bent.any():
        via[bent] = _outside(via[bent], obstacles.padded(_MARGIN))
    aims = np.r_[np.where(bent, via, end), np.where(bent, via, start)]
    tails, tips = _ports(cards, ends, aims, spread=False).reshape(2, -1)
    points = np.column_stack([tails, via, tips]).ravel()
    links = np.repeat(np.arange(len(ends)), 2 + bent)
    return _Paths(points[~np.isnan(points)], links, np.full(len(links), -1), np.zeros(len(links)))


def _ports(cards: Boxes, ends: Ints, aims: Points, spread: bool) -> Points:
    """The tails and then the tips."""
    return ports(cards, ends.T.ravel(), aims, np.repeat([_LEAN, -_LEAN], len(ends)), spread)


def _with_spread_ends(paths: _Paths, cards: Boxes, ends: Ints) -> _Paths:
    """Each end faces the first turn of its path, or else the other card."""
    links, points = np.arange(len(ends)), paths.points.copy()
    first, last = np.searchsorted(paths.links, links), np.searchsorted(paths.links, links + 1) - 1
    turns = np.tile(last - first > 1, 2)
    aims = np.where(turns, points[np.r_[first + 1, last - 1]], cards.middles[ends.T[::-1].ravel()])
    points[np.r_[first, last]] = _ports(cards, ends, aims, spread=True)
    return paths._replace(points=points)


def _outside(points: Points, boxes: Boxes) -> Points:
    """A point that a card has come to cover moves to its top or bottom."""
    which, near = boxes.near(points, points)
    covered = boxes.of(near).overlap(points[which])
    which, (middles, halves) = which[covered], boxes.of(near[covered])
    down = middles.imag + np.copysign(halves.imag, (points[which] - middles).imag)
    points[which] = points[which].real + 1j * down
    return points


def _detoured(
    paths: _Paths, ends: Ints, obstacles: Obstacles, margin: float, monitor: Monitor
) -> _Paths:
    """Hook each leg over a corner of the card that it cuts deepest, until none cuts any."""
    padded = obstacles.padded(margin)
    untested = np.ones(len(paths.links), dtype=bool)
    tried: Counter[tuple[int, complex]] = Counter()
    for _ in range(_ROUNDS):
        monitor.check()
        points, links = paths.points, paths.links
        legs = np.flatnonzero(untested[:-1] & (links[:-1] == links[1:]))
        if not len(legs):
            break
        cut, cards, depths = obstacles.met(
            padded, points[legs], points[legs + 1], ends[links[legs]]
        )
        legs = legs[cut]
        # Where cards overlap, a leg may begin under one.
        boxes, own = padded.of(cards), (ends[links[legs]] == cards[:, None]).any(axis=1)
        under = boxes.overlap(points[legs]) | boxes.overlap(points[legs + 1])
        bare = obstacles.cards.of(cards)
        under &= ~own | bare.overlap(points[legs]) | bare.overlap(points[legs + 1])
        able = np.flatnonzero(~under)
        able = able[np.lexsort((-depths[able], legs[able]))]
        deepest = able[np.diff(legs[able], prepend=-1) != 0]
        legs, cards = legs[deepest], cards[deepest]
        along, (middles, halves) = points[legs + 1] - points[legs], padded.of(cards)
        sides = np.where(cross(along, middles - points[legs]) >= 0, 1.0, -1.0)
        away = -1j * sides * along
        corners = np.copysign(halves.real, away.real) + 1j * np.copysign(halves.imag, away.imag)
        corners += middles
        # Among overlapping cards there may be no way round, and a path would circle for ever.
        hooks = list(zip(links[legs].tolist(), corners.tolist(), strict=True))
        tried.update(hooks)
        new = np.array([tried[hook] <= _MOST_TRIES for hook in hooks], dtype=bool)
        new &= (corners != points[legs]) & (corners != points[legs + 1])
        legs, added = legs[new], (corners, links[legs], cards, sides)
        untested[:] = False
        untested[legs] = True
        order = np.argsort(np.concatenate([np.arange(len(links)), legs]), kind="stable")
        untested = np.concatenate([untested, np.ones(len(legs), dtype=bool)])[order]
        pairs: Iterable[tuple[Any, Any]] = zip(paths, added, strict=True)
        paths = _Paths(*(np.concatenate([old, more[new]])[order] for old, more in pairs))
        # A corner that the path turns away from no longer holds it.
        step = np.diff(paths.points)
        slack = np.r_[False, cross(step[:-1], step[1:]) * paths.sides[1:-1] < -1e-6, False]
        slack[1:] &= ~slack[:-1]
        untested[:-1] |= slack[1:]
        paths, untested = _Paths(*(each[~slack] for each in paths)), untested[~slack]
    return paths


def _in_lanes(paths: _Paths, obstacles: Obstacles) -> _Paths:
    """Links that share a corner pass it side by side. The one that it displaced most is inmost."""
    at = np.flatnonzero(paths.cards >= 0)
    cards, links, points = paths.cards[at], paths.links[at], paths.points.copy()
    middles = obstacles.cards.middles[cards]
    after = np.column_stack([points[at].real > middles.real, points[at].imag > middles.imag])
    corners = 4 * cards + after @ (2, 1)
    tails = points[np.searchsorted(paths.links, links)]
    tips = points[np.searchsorted(paths.links, links, "right") - 1]
    order = np.lexsort(
        (paths.sides[at] * cross(directions(tips - tails), middles - tails), corners)
    )
    lanes = np.argsort(order) - np.searchsorted(corners[order], corners)
    side = cards[:, None], np.arange(2), after.astype(np.intp)
    room, needed = obstacles.room[side], np.bincount(corners)[corners, None] - 0.5
    # Where lanes are short of room, the inmost gives up some of its margin.
    least, usual = (obstacles.margins(each)[side] for each in (_LEAST_MARGIN + 1, _MARGIN))
    inmost = np.clip(room - _LANE * needed, least, usual)
    out = inmost - usual + lanes[:, None] * np.minimum((room - inmost) / needed, _LANE)
    points[at] += as_points(np.where(after, out, -out))
    # Lanes stay where they are, even if that leaves one a little slack.
    return paths._replace(points=points, sides=np.zeros(len(points)))


def _smoothed(paths: _Paths, cards: Boxes, ends: Ints, obstacles: Obstacles | None) -> Curves:
    """A curve through each path's points, drawn tighter wherever it would touch a card."""
    points, links = paths.points, paths.links
    joined = links[:-1] == links[1:]
    legs = np.flatnonzero(joined)
    inner = np.r_[False, joined] & np.r_[joined, False]
    tangents = directions(np.roll(points, -1) - np.roll(points, 1))
    start, end, from_inner, to_inner = points[legs], points[legs + 1], inner[legs], inner[legs + 1]
    length = np.abs(end - start)
    handle = np.minimum(length / 3, _LONGEST_HANDLE)
    bow = -1j * directions(end - start) * np.minimum(0.05 * length, 12 + 0.015 * length)
    # In the fan of a busy card, bows would cross each other.
    degrees = np.bincount(ends.ravel())
    bow *= degrees[ends[links[legs]]].max(axis=1, initial=0) <= _MOST_BOWED
    lift_off, lift_on = (
        _lifts(cards.of(ends[links[legs], side]), own, other)
        for side, (own, other) in enumerate(((start, end), (end, start)))
    )
    pieces = np.column_stack([start, start, end, end])
    padded = obstacles.padded(_LEAST_MARGIN) if obstacles else None
    at = np.arange(len(legs))
    for curvature in _CURVATURES:
        a, b, reach = start[at], end[at], curvature * handle[at]
        second, third = a + tangents[legs[at]] * reach, b - tangents[legs[at] + 1] * reach
        bowed = curvature * bow[at]
        free_second = np.where(to_inner[at], (a + third) / 2, (2 * a + b) / 3 + bowed)
        free_third = np.where(from_inner[at], (second + b) / 2, (a + 2 * b) / 3 + bowed)
        free_second += curvature * lift_off[at]
        free_third += curvature * lift_on[at]
        pieces[at, 1] = np.where(from_inner[at], second, free_second)
        pieces[at, 2] = np.where(to_inner[at], third, free_third)
        if not (obstacles and padded and curvature and len(at)):
            break
        tests = (padded, at), (obstacles.padded(_MARGIN), at[~(from_inner | to_inner)[at]])
        blocked = (
            of[_blocked(pieces[of], ends[links[legs[of]]], obstacles, by)] for by, of in tests
        )
        at = np.union1d(*blocked)
    return Curves(pieces, np.bincount(links[legs], minlength=len(ends)))


def _lifts(cards: Boxes, ends: Points, aims: Points) -> Points:
    """What raises a link that would graze its own card, so that its arrowhead stands clear."""
    x, y = (ends - cards.middles).real, (ends - cards.middles).imag
    outward = np.where(np.abs(x) > cards.halves.real, np.sign(x), 1j * np.sign(y))
    leg = (aims - ends) * outward.conj()
    return np.asarray(outward * np.clip(0.2 * np.abs(leg) - 0.5 * leg.real, 0, _LIFT))


def _eased(
    curves: Curves, cards: Boxes, ends: Ints, movable: Bools, obstacles: Obstacles
) -> Curves:
    """Nudged apart, but for any that would then touch a card."""
    eased = nudged(curves, cards, movable)
    if eased is curves:
        return curves
    links = np.arange(len(ends)).repeat(eased.counts)
    hit = np.unique(links[_blocked(eased.pieces, ends[links], obstacles, obstacles.padded(1.0))])
    return eased.replaced(hit, curves[hit])


def _blocked(pieces: Points, own: Ints, obstacles: Obstacles, padded: Boxes) -> Ints:
    points = flattened(pieces)
    steps = points[:, :-1].ravel(), points[:, 1:].ravel()
    return np.unique(obstacles.met(padded, *steps, np.repeat(own, STEPS, axis=0))[0] // STEPS)


def _loops(
    cards: Boxes, ends: Ints, others: Curves, between: Ints, obstacles: Obstacles | None
) -> Points:
    """Each self-loop at the corner of its card with the fewest other links, if it has room."""
    middles, halves = cards.of(ends[:, 0])
    away = np.r_[others.tails, others.tips] - cards.middles[between.T.ravel()]
    crowding = np.zeros((len(cards.middles), 4))
    np.add.at(crowding, (between.T.ravel(), 2 * (away.real < 0) + (away.imag > 0)), 1)
    loops, at = np.empty((len(ends), 4), dtype=complex), np.arange(len(ends))
    for scale in (1, 0.55, 0.3):
        shape = _LOOP * scale + CLEAR_OF_CARD * np.array([-1j, 0, 0, 1])
        for corners in np.argsort(crowding[ends[:, 0]], kind="stable").T:
            across, down = 1 - 2 * np.array(np.divmod(corners[at, None], 2))
            loop = halves[at, None].conj() + shape
            loops[at] = middles[at, None] + across * loop.real + 1j * down * loop.imag
            if not obstacles or not len(at):
                return loops
            at = at[_blocked(loops[at], ends[at], obstacles, obstacles.padded(_LEAST_MARGIN))]
    return loops
