import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.engine.maps.layout import card_sizes, lay_out, positions
from fcmstudio.project import map_edits
from tests.engine.maps.test_layout import overlaps, tangle

MAP = lay_out(tangle(6, 0.5))


def test_added_concepts_get_unused_names():
    grown = map_edits.add_concept(map_edits.add_concept(fs.CognitiveMap(), (0, 0)), (9, 9), cause=0)
    assert grown.weight("New concept", "New concept 2") == map_edits.NEW_WEIGHT


def test_reversing_one_of_two_opposite_links_loses_neither():
    both = fs.CognitiveMap.from_matrix("AB", [[0.1, 0.2], [-0.3, 0]])
    turned = map_edits.reverse_links(both, [(0, 1), (0, 0)])
    assert turned.weights.tolist() == [[0.1, -0.3], [0.2, 0]]


def test_a_duplicate_has_the_inner_links_and_the_same_shape():
    grown = map_edits.duplicate(MAP, {1, 2, 4})
    assert (grown.weights[6:, 6:] == MAP.weights[np.ix_([1, 2, 4], [1, 2, 4])]).all()
    assert not grown.weights[:6, 6:].any()
    assert np.ptp(positions(grown)[6:] - positions(MAP)[[1, 2, 4]], axis=0).max() == 0
    assert overlaps(grown) == 0


@pytest.mark.parametrize(
    ("edge", "axis", "side"), [("left", 0, -1), ("centre", 0, 0), ("bottom", 1, 1)]
)
def test_aligned_cards_share_an_edge_and_do_not_pile_up(edge, axis, side):
    aligned = map_edits.align(MAP, MAP.ids, edge)
    edges = positions(aligned) + side * card_sizes(aligned) / 2
    assert np.ptp(edges[:, axis]) == pytest.approx(0)
    assert overlaps(aligned) == 0


def test_distributing_evens_the_gaps_between_the_outermost():
    row = tangle(4).with_positions({0: (900, 0), 1: (0, 5), 2: (200, 0), 3: (410, 0)})
    x = positions(map_edits.distribute(row, row.ids, across=True))[[1, 2, 3, 0], 0]
    half = card_sizes(row)[[1, 2, 3, 0], 0] / 2
    assert np.ptp((x - half)[1:] - (x + half)[:-1]) == pytest.approx(0, abs=1e-9)
    assert x[[0, -1]].tolist() == [0, 900]


def test_a_card_moves_only_if_its_new_name_would_reach_a_neighbour():
    row = fs.CognitiveMap.from_matrix("ABC", np.zeros((3, 3)))
    row = row.with_positions({0: (0, 0), 1: (90, 0), 2: (600, 0)})
    name = "Nutrient runoff from farms"
    assert (positions(map_edits.rename(row, 2, name)) == positions(row)).all()
    crowded = map_edits.rename(row, 0, name)
    assert crowded.names == (name, "B", "C")
    assert not overlaps(crowded)
    assert (positions(crowded)[1:] == positions(row)[1:]).all()
