"""One participant's links in the study's terms."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..maps import CognitiveMap, Link


class Aligned(NamedTuple):
    """One map in the study's terms. A link's code is ``source * concepts + target``."""

    #: For each of the map's own concepts, its place among the study's (-1 if left out) and sign.
    places: Ints
    signs: Floats
    held: Ints
    #: The links after merging, in order of code.
    codes: Ints
    weights: Floats
    #: For each of the map's own links, its code (-1 if it does not count) and its signed weight.
    own_codes: Ints
    own_weights: Floats


class TranslatedMap(NamedTuple):
    """The fields of ``Aligned`` that follow the map's own concepts and links."""

    places: Ints
    signs: Floats
    codes: Ints
    weights: Floats
    unsized: Bools


def translated(
    cognitive_map: CognitiveMap, meanings: list[tuple[int, int]], size: int
) -> TranslatedMap:
    places = np.array([place for place, _ in meanings], dtype=np.intp)
    signs = np.array([sign for _, sign in meanings], dtype=float)
    sources, targets, weights = cognitive_map.link_arrays
    starts, ends = places[sources], places[targets]
    # A link between two labels of one concept is no feedback that anybody drew.
    counts = (
        (starts >= 0) & (ends >= 0) & (weights != 0) & ((starts == ends) == (sources == targets))
    )
    own_codes = np.where(counts, starts * size + ends, -1)
    own_weights = weights * signs[sources] * signs[targets]
    unsized = counts & np.array([link.unsized for link in cognitive_map.links], dtype=bool)
    return TranslatedMap(places, signs, own_codes, own_weights, unsized)


def impute_sizes(maps: list[TranslatedMap]) -> frozenset[int]:
    """A link with only a sign takes the mean size that others gave it. Returns those left over."""
    if not any(each.unsized.any() for each in maps):
        return frozenset()
    codes, links = np.unique(np.concatenate([each.codes for each in maps]), return_inverse=True)
    sized = ~np.concatenate([each.unsized for each in maps])
    sizes = np.abs(np.concatenate([each.weights for each in maps]))
    order = np.argsort(sizes)  # so that no digit depends on the order of the maps
    given, total = np.bincount(links, sized), np.bincount(links[order], (sized * sizes)[order])
    for each in maps:
        at = codes.searchsorted(each.codes)
        imputed = each.unsized & (given[at] > 0)
        theirs = at[imputed]
        each.weights[imputed] = np.sign(each.weights[imputed]) * total[theirs] / given[theirs]
    return frozenset(codes[given == 0].tolist())


def with_merged_links(own: TranslatedMap) -> Aligned:
    places, signs, own_codes, own_weights, _ = own
    codes, values = own_codes[own_codes >= 0], own_weights[own_codes >= 0]
    held = np.unique(places[places >= 0])
    if len(held) == np.count_nonzero(places >= 0):
        order = codes.argsort()
        codes, values = codes[order], values[order]
    else:
        order = np.lexsort((values, codes))
        codes, firsts, parts = np.unique(codes[order], return_index=True, return_counts=True)
        values = clipped_weights(np.add.reduceat(values[order], firsts) / parts)
    return Aligned(places, signs, held, codes, values, own_codes, own_weights)


def mean_delays(
    links: Sequence[Link], importances: Iterable[float], weight: float
) -> tuple[float, ...]:
    """The delays of a link of this weight that stands for several: the mean of their parts."""
    steps = zip_longest(*(link.delays or (link.weight,) for link in links), fillvalue=0.0)
    shares = np.fromiter(importances, float)
    parts = [math.fsum(shares * step) / math.fsum(shares) for step in steps]
    # Silence thins all parts alike. Parts that nearly cancel must not be blown up, though.
    factor = weight / total if (total := math.fsum(parts)) else 1
    return tuple(round(part * (factor if 0 < factor < 1 else 1), 14) for part in parts)


def clipped_weights(weights: Floats) -> Floats:
    """Means as link weights: those that cancel on paper are 0, and none is rounded past 1."""
    return np.where(np.abs(weights) < 1e-14, 0.0, weights.clip(-1, 1))
