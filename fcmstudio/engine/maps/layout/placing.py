"""Layouts as edits of a map."""

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Floats, finite_array
from ...errors import InvalidValueError, UnknownNameError
from ...monitor import UNWATCHED, Monitor
from ..cognitive_map import CognitiveMap
from ..elements import LARGEST_COORDINATE
from .cards import card_sizes
from .circle import circle_layout
from .force import force_layout
from .layered import layered_layout
from .overlaps import GAP, free_spot, overlapping_pairs, parted, spread_to

METHODS = ("force", "layered", "circle")
#: Up to this many new concepts are fitted in among the others; more get a block of their own.
_FITTED_IN = 50
#: Given positions are spread out if the cards would cover more than this share of the map.
_FULLEST = 0.4
_HEAP = 30


def positions(cognitive_map: CognitiveMap) -> Floats:
    """The centre of each card, with shape (concepts, 2); NaN for a concept without a place."""
    centres = [(concept.x, concept.y) for concept in cognitive_map.concepts]
    return np.array(centres, dtype=float).reshape(-1, 2)


def lay_out(
    cognitive_map: CognitiveMap,
    method: str = "force",
    sizes: ArrayLike | None = None,
    monitor: Monitor = UNWATCHED,
) -> CognitiveMap:
    """The map with every concept in a new place, and no cards overlapping.

    ``sizes`` holds each card's width and height; by default those that the window draws.

    >>> m = lay_out(CognitiveMap.from_matrix(["A", "B"], [[0, 1], [0, 0]]), "layered")
    >>> m.concepts[0].x < m.concepts[1].x
    True
    """
    if method not in METHODS:
        raise UnknownNameError.among("layout", method, METHODS)
    if not cognitive_map.concepts:
        return cognitive_map
    extents, links = _checked_sizes(cognitive_map, sizes), cognitive_map.link_arrays
    if method == "circle":
        groups = np.unique([each.group for each in cognitive_map.concepts], return_inverse=True)[1]
        centres = circle_layout(extents, links, groups, monitor)
    else:
        centres = (force_layout if method == "force" else layered_layout)(extents, links, monitor)
    return _moved(cognitive_map, centres - (centres - extents / 2).min(axis=0) + GAP)


def with_all_placed(
    cognitive_map: CognitiveMap, sizes: ArrayLike | None = None, monitor: Monitor = UNWATCHED
) -> CognitiveMap:
    """The map with a place for each concept that lacks one, and overlapping cards pushed apart.

    A map that needs neither is returned itself.
    """
    centres = positions(cognitive_map)
    given = np.asarray(~np.isnan(centres[:, 0]))
    # A file that gives several concepts the very same spot has really placed only one there.
    placed = given & np.isin(
        np.arange(len(given)), np.unique(centres, axis=0, return_index=True)[1]
    )
    if placed.sum() < 2 and given.sum() != 1:
        return lay_out(cognitive_map, "force", sizes, monitor)
    extents = _checked_sizes(cognitive_map, sizes)
    kept = _without_overlaps(centres[placed], extents[placed], monitor.part(0, 0.5))
    if kept is None:
        return lay_out(cognitive_map, "force", sizes, monitor)
    centres[placed] = kept
    if not placed.all():
        place = _fit_in if (~placed).sum() <= min(_FITTED_IN, placed.sum()) else _place_beside
        place(cognitive_map, centres, extents, placed, monitor.part(0.5, 1))
    return _moved(cognitive_map, centres)


def _checked_sizes(cognitive_map: CognitiveMap, sizes: ArrayLike | None) -> Floats:
    if sizes is None:
        return card_sizes(cognitive_map)
    extents = finite_array(sizes, "Card sizes", (len(cognitive_map.concepts), 2))
    if not ((extents >= 1) & (extents <= 1000)).all():
        raise InvalidValueError("Card sizes must be from 1 to 1,000.")
    return extents


def _without_overlaps(centres: Floats, sizes: Floats, monitor: Monitor) -> Floats | None:
    """None for positions that are too heaped, or too far flung, to be worth keeping."""
    if not _is_heaped(centres, sizes) and not len(overlapping_pairs(centres, sizes)[0]):
        return centres
    middle = np.median(centres, axis=0)
    spread = middle + (centres - middle) * np.clip(spread_to(centres, sizes, _FULLEST), 1, 1e9)
    if _is_heaped(spread, sizes) or np.abs(spread).max() > LARGEST_COORDINATE / 4:
        return None
    return parted(spread, sizes, monitor=monitor)


def _is_heaped(centres: Floats, sizes: Floats) -> bool:
    """Whether many cards share the room of one. Listing their overlaps would be slow."""
    cells = centres // sizes.min(axis=0)
    return bool(np.unique(cells, axis=0, return_counts=True)[1].max() > _HEAP)


def _fit_in(
    cognitive_map: CognitiveMap, centres: Floats, sizes: Floats, placed: Bools, monitor: Monitor
) -> None:
    """Put each new concept in a free spot near those that it is linked with."""
    sources, targets, _ = cognitive_map.link_arrays
    placed = placed.copy()
    for new in np.flatnonzero(~placed):
        monitor.check()
        linked = np.concatenate([targets[sources == new], sources[targets == new]])
        linked = linked[placed[linked]]
        wanted = centres[linked if len(linked) else placed].mean(axis=0)
        centres[new] = free_spot(wanted, sizes[new] + GAP, centres[placed], sizes[placed])
        placed[new] = True


def _place_beside(
    cognitive_map: CognitiveMap, centres: Floats, sizes: Floats, placed: Bools, monitor: Monitor
) -> None:
    """Lay the new concepts out by themselves, to the right of the others."""
    new = cognitive_map.without(np.array(cognitive_map.ids)[placed].tolist())
    block = positions(lay_out(new, "force", sizes[~placed], monitor))
    right = (centres + sizes / 2)[placed, 0].max()
    down = centres[placed, 1].mean() - block[:, 1].mean()
    centres[~placed] = block + np.array([right + GAP, down])


def _moved(cognitive_map: CognitiveMap, centres: Floats) -> CognitiveMap:
    changed = np.flatnonzero((centres != positions(cognitive_map)).any(axis=1))
    if not len(changed):
        return cognitive_map
    ids, rounded = cognitive_map.ids, centres.round().tolist()
    return cognitive_map.with_positions({ids[index]: rounded[index] for index in changed})
