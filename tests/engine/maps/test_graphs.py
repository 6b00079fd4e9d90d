import networkx as nx
import pytest

import fcmstudio as fs
from tests.maps import farm


def test_a_graph_has_signed_weights_and_positive_distances():
    graph = fs.to_networkx(farm().with_weight("Prices", "Crops", 0))
    assert list(graph.edges(data="weight")) == [("Rain", "Crops", 0.8), ("Crops", "Prices", -0.6)]
    length = nx.shortest_path_length(graph, "Rain", "Prices", weight="distance")
    assert length == pytest.approx(1 / 0.8 + 1 / 0.6)


def test_names_and_a_matrix_are_pointed_to_from_matrix():
    with pytest.raises(fs.InvalidValueError, match="from_matrix"):
        fs.CognitiveMap(["A", "B"], [[0, 1], [0, 0]])
