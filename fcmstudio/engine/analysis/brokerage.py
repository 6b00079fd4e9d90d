"""Betweenness, by Brandes' recurrences written as two triangular systems."""

import numpy as np

from ..arrays import Floats, Ints
from ..maps import CognitiveMap
from ..monitor import UNWATCHED, Monitor

_CHUNK_VALUES = 150_000
# Paths whose lengths differ only by rounding are equally short.
_TIE = 1e-12
# Keeps every length small enough for the shortest link to register beside it.
_WEAKEST = 1e-6


def betweenness(cognitive_map: CognitiveMap, *, monitor: Monitor = UNWATCHED) -> Floats:
    """The share of shortest paths through each concept, with ``1 / |weight|`` as a link's length.

    These are the values of ``networkx.betweenness_centrality``, found for many origins at once:
    several times faster, and a job can be cancelled between them.
    """
    size = len(cognitive_map.concepts)
    sources, targets, weights = cognitive_map.link_arrays
    live = (weights != 0) & (sources != targets)
    total = np.zeros(size)
    if size < 3 or not live.any():
        return total

    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    sources, targets = sources[live], targets[live]
    lengths = 1 / np.maximum(np.abs(weights[live]), _WEAKEST)
    graph = csr_array((lengths, (sources, targets)), shape=(size, size))
    for origins in monitor.chunks(size, _CHUNK_VALUES // max(size, len(lengths))):
        distances = dijkstra(graph, indices=np.arange(size)[origins])
        total += _dependencies(distances, sources, targets, lengths)
    return total / ((size - 1) * (size - 2))


def _dependencies(distances: Floats, sources: Ints, targets: Ints, lengths: Floats) -> Floats:
    """How many shortest paths pass through each concept, given a row of distances per origin."""
    from scipy.sparse import csr_array, eye_array
    from scipy.sparse.linalg import spsolve_triangular

    near, far = distances[:, sources], distances[:, targets]
    origins, links = np.nonzero((near + lengths <= far * (1 + _TIE)) & (near < far))
    # Numbered by origin and then by distance, the links on shortest paths all point forward.
    place = distances.argsort(axis=1).argsort(axis=1)
    place += np.arange(0, place.size, place.shape[1])[:, None]
    ends = place[origins, sources[links]], place[origins, targets[links]]
    steps = csr_array((np.ones(len(links)), ends), shape=(place.size, place.size))
    system = eye_array(place.size, format="csr") - steps
    is_origin = np.arange(place.size) % place.shape[1] == 0
    paths = spsolve_triangular(system.T, is_origin.astype(float), lower=True, unit_diagonal=True)
    shares = np.divide(1, paths, out=np.zeros_like(paths), where=paths > 0)
    onward = spsolve_triangular(system, shares, lower=False, unit_diagonal=True)
    through: Floats = np.where(is_origin, 0, paths * (steps @ onward))[place].sum(axis=0)
    return through
