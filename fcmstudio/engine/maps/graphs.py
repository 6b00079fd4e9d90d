"""Handing a map to networkx, for measures that we do not offer."""

import networkx as nx

from .cognitive_map import CognitiveMap


def to_networkx(cognitive_map: CognitiveMap) -> "nx.DiGraph[str]":
    """A directed graph on the concepts' names, without links of weight 0.

    Each edge has its signed ``weight``, and a ``distance`` of 1 / |weight| for shortest paths,
    which signed weights would break.
    """
    graph: nx.DiGraph[str] = nx.DiGraph(name=cognitive_map.name)
    for concept in cognitive_map.concepts:
        graph.add_node(concept.name, group=concept.group, external=concept.external)
    for link in cognitive_map.links:
        if link.weight:
            cause, effect = (cognitive_map.concept(end).name for end in link.key)
            graph.add_edge(cause, effect, weight=link.weight, distance=1 / abs(link.weight))
    return graph
