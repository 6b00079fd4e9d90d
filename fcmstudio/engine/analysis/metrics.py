"""The structure of a map: degrees, roles and whole-map indices. Links of weight 0 do not count."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..maps import CognitiveMap
from ..monitor import UNWATCHED, Monitor


class Metric(NamedTuple):
    label: str
    formula: str


#: Attributes of ``Structure`` with one number for the whole map.
MAP_METRICS = {
    "concepts": Metric("Concepts", "The number of concepts, n."),
    "links": Metric("Links", "The number of links whose weight is not 0."),
    "density": Metric("Density", "Links ÷ n(n − 1): the share of possible links that are drawn."),
    "links_per_concept": Metric("Links each", "Links ÷ n."),
    "drivers": Metric("Drivers", "Concepts with effects but no causes."),
    "receivers": Metric("Receivers", "Concepts with causes but no effects."),
    "ordinary": Metric("Ordinary", "Concepts with both causes and effects."),
    "isolated": Metric("Isolated", "Concepts with neither causes nor effects."),
    "complexity": Metric("Complexity", "Receivers ÷ drivers; undefined without drivers."),
    "hierarchy": Metric(
        "Hierarchy",
        "12 Σ(out-degree − its mean)² ÷ (n³ − n): 0 if influence is even, "
        "1 for a chain of command.",
    ),
}
#: Attributes of ``Structure`` with a number for each concept.
CONCEPT_METRICS = {
    "out_degree": Metric("Out-degree", "Σ |weight| over the links that leave the concept."),
    "in_degree": Metric("In-degree", "Σ |weight| over the links that reach the concept."),
    "centrality": Metric("Centrality", "Out-degree + in-degree."),
    "betweenness": Metric(
        "Betweenness",
        "The share of shortest paths between two other concepts that pass through this one, "
        "averaged over all (n − 1)(n − 2) pairs. A link's length is 1 ÷ |weight|.",
    ),
    "closeness": Metric(
        "Closeness",
        "1 ÷ the mean length of the shortest paths to the concepts that this one affects, times "
        "the share of all others that it affects.",
    ),
    "eigenvector": Metric(
        "Eigenvector",
        "High for a concept with strong links, in either direction, to others that score high.",
    ),
}
#: These walk the whole map, so they are computed when first asked for.
SLOW_METRICS = ("eigenvector", "closeness", "betweenness")
_ROLES = ("isolated", "driver", "receiver", "ordinary")


@dataclass(frozen=True, eq=False)
class Structure:
    """``MAP_METRICS`` and ``CONCEPT_METRICS`` define the attributes. Undefined ones are NaN."""

    map: CognitiveMap
    concepts: int
    links: int
    density: float
    links_per_concept: float
    drivers: int
    receivers: int
    ordinary: int
    isolated: int
    complexity: float
    hierarchy: float
    out_degree: Floats
    in_degree: Floats
    centrality: Floats
    #: "driver", "receiver", "ordinary" or "isolated" for each concept.
    roles: tuple[str, ...]
    _slow: dict[str, Floats] = field(default_factory=dict, repr=False)

    @property
    def betweenness(self) -> Floats:
        return self.measure("betweenness")

    @property
    def closeness(self) -> Floats:
        return self.measure("closeness")

    @property
    def eigenvector(self) -> Floats:
        return self.measure("eigenvector")

    def measure(self, name: str, monitor: Monitor = UNWATCHED) -> Floats:
        """One of ``CONCEPT_METRICS``."""
        if name not in SLOW_METRICS:
            return np.asarray(getattr(self, name))
        if name not in self._slow:
            from . import centrality  # SciPy is slow to import

            self._slow[name] = getattr(centrality, name)(self.map, monitor=monitor)
        return self._slow[name]


def structure(cognitive_map: CognitiveMap) -> Structure:
    """The degrees, roles and centralities of a map's concepts, and the indices of the whole.

    Parameters
    ----------
    cognitive_map
        Links of weight 0 do not count, and signs are ignored.

    Returns
    -------
    Structure
        For each concept: ``out_degree``, ``in_degree``, ``centrality`` (their sum),
        ``betweenness``, ``closeness``, ``eigenvector`` and its entry in ``roles``. For the map:
        ``density``, ``complexity``, ``hierarchy``, and the number of concepts in each role.

    References
    ----------
    Özesmi and Özesmi (2004), Ecological Modelling 176, 43-64.

    Examples
    --------
    >>> structure(CognitiveMap.from_matrix(["A", "B"], [[0, 0.8], [0, 0]])).roles
    ('driver', 'receiver')
    """
    size = len(cognitive_map.concepts)
    sources, targets, weights = cognitive_map.link_arrays
    out_degree, in_degree = (
        np.bincount(ends, np.abs(weights), size).astype(float) for ends in (sources, targets)
    )
    roles = (out_degree > 0) + 2 * (in_degree > 0)
    isolated, drivers, receivers, ordinary = np.bincount(roles, minlength=len(_ROLES)).tolist()
    links = int(np.count_nonzero(weights))
    variation = float(out_degree.var()) * size if size else 0.0
    return Structure(
        cognitive_map,
        concepts=size,
        links=links,
        density=_ratio(links, size * (size - 1)),
        links_per_concept=_ratio(links, size),
        drivers=drivers,
        receivers=receivers,
        ordinary=ordinary,
        isolated=isolated,
        complexity=_ratio(receivers, drivers),
        hierarchy=_ratio(12 * variation, size**3 - size),
        out_degree=out_degree,
        in_degree=in_degree,
        centrality=out_degree + in_degree,
        roles=tuple(_ROLES[role] for role in roles),
    )


def _ratio(above: float, below: float) -> float:
    return above / below if below else math.nan
