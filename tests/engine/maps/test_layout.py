from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcmstudio as fs
from fcmstudio.engine.maps import TextNote
from fcmstudio.engine.maps.layout import (
    METHODS,
    card_sizes,
    lay_out,
    placing,
    positions,
    tidy,
    with_all_placed,
)
from fcmstudio.engine.maps.layout.cards import MOST_LINES, card_for
from fcmstudio.engine.maps.layout.faults import Faults
from fcmstudio.engine.maps.layout.untangling import joined_pairs
from fcmstudio.engine.monitor import Cancelled
from tests.legibility import crossings, fill, links_through_cards


@pytest.fixture(autouse=True)
def little_annealing(monkeypatch):
    monkeypatch.setattr(placing, "TURNS", 120)
    monkeypatch.setattr(tidy, "TURNS", 120)
    monkeypatch.setattr(placing, "_QUICK_TURNS", 5)


def overlaps(cognitive_map, sizes=None):
    centres = positions(cognitive_map)
    sizes = card_sizes(cognitive_map) if sizes is None else np.asarray(sizes)
    assert np.isfinite(centres).all()
    meet = (np.abs(centres[:, None] - centres) < (sizes[:, None] + sizes) / 2).all(axis=2)
    return int(np.triu(meet, 1).sum())


def tangle(count, density=0.1, seed=0):
    rng = np.random.default_rng(seed)
    weights = rng.uniform(-1, 1, (count, count)) * (rng.random((count, count)) < density)
    names = [f"{index} " + "long word " * rng.integers(5) for index in range(count)]
    return fs.CognitiveMap.from_matrix(names, weights)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("count", "density"), [(0, 0), (1, 1), (2, 0), (2, 1), (9, 1), (40, 0), (40, 0.1), (120, 0.02)]
)
def test_layouts_leave_no_overlap_and_repeat(method, count, density):
    before = tangle(count, density)
    after = lay_out(before, method)
    assert overlaps(after) == 0
    assert after == lay_out(before if method == "tidy" else after, method)
    assert (after.names, after.links) == (before.names, before.links)


@pytest.mark.parametrize("method", METHODS)
def test_given_sizes_are_respected(method):
    sizes = np.random.default_rng(1).uniform(20, 400, (25, 2))
    assert overlaps(lay_out(tangle(25), method, sizes), sizes) == 0


def test_thousands_of_cards_stay_on_their_page():
    ends = np.random.default_rng(0).integers(1500, size=(4000, 2)).tolist()
    large = fs.CognitiveMap(tuple(fs.Concept(n, "word " * (n % 7) + str(n)) for n in range(1500)))
    assert fill(lay_out(large.with_link_weights(dict.fromkeys(map(tuple, ends), 0.5)))) > 0.17


def test_force_keeps_clusters_together():
    weights = np.kron(np.eye(3), np.full((6, 6), 0.5))
    centres = positions(lay_out(fs.CognitiveMap.from_matrix(map(str, range(18)), weights)))
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)
    assert distances[weights > 0].mean() < distances[weights == 0].mean() / 2


def test_layered_puts_every_cause_left_of_its_effects():
    acyclic = tangle(30, 0.2)
    acyclic = acyclic.with_weights(np.tril(acyclic.weights, -1))
    acyclic = acyclic.without(links=[link.key for link in acyclic.links if not link.weight])
    x = positions(lay_out(acyclic, "layered"))[:, 0]
    assert (x[acyclic.link_arrays.sources] < x[acyclic.link_arrays.targets]).all()


@given(st.integers(1, 30), st.sampled_from([0, 1e-9, 1, 60, 600, 9e6]), st.floats(0, 1))
def test_placing_ends_without_overlap_and_then_changes_nothing(count, extent, share_placed):
    rng = np.random.default_rng(count)
    given_places = {
        index: tuple(rng.uniform(0, extent, 2)) for index in range(round(count * share_placed))
    }
    placed = with_all_placed(tangle(count).with_positions(given_places))
    assert overlaps(placed) == 0
    assert with_all_placed(placed) is placed


def test_placing_keeps_given_positions_and_puts_a_newcomer_near_its_cause():
    laid = lay_out(tangle(20))
    grown = laid.with_concepts([fs.Concept(20, "New")]).with_links([fs.Link(3, 20, 1)])
    centres = positions(with_all_placed(grown))
    assert (centres[:20] == positions(laid)).all()
    assert np.linalg.norm(centres[20] - centres[3]) < 300


def test_a_heap_with_a_far_outlier_is_laid_out_afresh():
    heap = tangle(60).with_positions(
        {index: (index / 60, 0) for index in range(59)} | {59: (9e6, 0)}
    )
    assert with_all_placed(heap) == with_all_placed(tangle(60))


def test_only_overlapping_cards_are_pushed():
    crowded = tangle(3).with_positions({0: (0, 0), 1: (10, 5), 2: (900.5, 700.5)})
    assert with_all_placed(crowded).concepts[2] == crowded.concepts[2]


@pytest.mark.parametrize("name", ["A", "Nutrient runoff from land", "x" * 999, "漁業 " * 80])
def test_cards_stay_small(name):
    card = card_for(name)
    assert len(card.lines) <= MOST_LINES
    assert card.width < 220
    assert " ".join(card.lines) == name or card.lines[-1].endswith("…")


def test_bad_requests_are_named():
    with pytest.raises(fs.UnknownNameError, match="Did you mean “circle”"):
        lay_out(tangle(3), "circular")
    with pytest.raises(fs.InvalidValueError, match="Card sizes"):
        lay_out(tangle(2), sizes=[[0, 1], [1, 1]])


@pytest.mark.parametrize("method", METHODS)
def test_layouts_can_be_cancelled(method):
    monitor = fs.Monitor()
    monitor.cancel()
    with pytest.raises(Cancelled):
        lay_out(tangle(5), method, monitor=monitor)


def test_a_map_that_can_be_drawn_without_crossings_is(monkeypatch):
    monkeypatch.setattr(placing, "TURNS", 1000)
    grid = nx.to_numpy_array(nx.grid_2d_graph(3, 4))
    laid = lay_out(fs.CognitiveMap.from_matrix(tangle(12).names, np.triu(grid)))
    assert (crossings(laid), links_through_cards(laid)) == (0, 0)
    assert fill(laid) >= 0.15


def test_a_tree_with_a_tall_layer_is_layered_without_crossings(monkeypatch):
    monkeypatch.setattr(placing, "TURNS", 1000)
    tree = np.triu(nx.to_numpy_array(nx.balanced_tree(4, 2)))
    laid = lay_out(fs.CognitiveMap.from_matrix(tangle(21).names, tree), "layered")
    assert crossings(laid) == 0


@pytest.mark.parametrize(("method", "most", "through"), [("force", 9, 1), ("layered", 22, 9)])
def test_a_real_map_is_as_untangled_as_by_graphviz(shared, monkeypatch, method, most, through):
    monkeypatch.undo()
    laid = lay_out(fs.read_map(shared / "maps" / "mm_fire_2014.mmp"), method)
    assert crossings(laid) <= most
    assert links_through_cards(laid) <= through


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("count", [2, 3])
def test_the_smallest_maps_fit_on_a_screen(method, count):
    for density in (0, 1):
        assert np.ptp(positions(lay_out(tangle(count, density), method)), axis=0).max() < 600


def test_groups_get_blocks_that_do_not_meet():
    drawn = tangle(30)
    drawn = drawn.with_concepts(c.replace(group="ABC"[c.id % 3]) for c in drawn.concepts)
    centres = positions(lay_out(drawn, "groups"))
    boxes = [(centres[n::3].min(axis=0), centres[n::3].max(axis=0)) for n in range(3)]
    for (low, high), (other_low, other_high) in combinations(boxes, 2):
        assert ((high < other_low) | (other_high < low)).any()


def test_tidying_lines_cards_up_and_keeps_their_order():
    rng = np.random.default_rng(0)
    rough = np.array([(330 * (n % 4), 170 * (n // 4)) for n in range(12)]) + rng.uniform(
        -6, 6, (12, 2)
    )
    neat = positions(lay_out(tangle(12, 0).with_positions(dict(enumerate(rough))), "tidy"))
    assert np.abs(neat - rough).max() < 40
    assert len(np.unique(neat)) < 14


def test_a_layout_drops_bends_and_keeps_notes_clear():
    drawn = tangle(6, 0.4).replace(text_notes=(TextNote(0, "Workshop, day 1", 100, 100),))
    laid = lay_out(drawn.with_links([drawn.links[0].replace(bend=(0.5, 0.5))]))
    assert laid.links == drawn.links
    assert laid.text_notes[0].y > (positions(laid) + card_sizes(laid) / 2)[:, 1].max() + 17


@pytest.mark.parametrize("seed", range(3))
def test_crossings_of_many_layouts_at_once_equal_a_count_pair_by_pair(seed):
    drawn = tangle(12, 0.25, seed)
    layouts = np.random.default_rng(seed).uniform(0, 900, (4, 12, 2))
    counted = [crossings(drawn.with_positions(dict(enumerate(each.tolist())))) for each in layouts]
    faults = Faults(card_sizes(drawn), joined_pairs(drawn.link_arrays))
    assert faults.of_layouts(layouts) == pytest.approx(counted, abs=0.01)
