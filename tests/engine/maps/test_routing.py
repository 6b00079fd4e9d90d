import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.engine.maps import TextNote
from fcmstudio.engine.maps.layout import card_sizes, positions, route_links
from fcmstudio.engine.maps.layout.overlaps import parted
from tests.engine.maps.test_layout import tangle
from tests.legibility import cards_behind, overlap


def scattered(count, density, seed, gap=22):
    drawn = tangle(count, density, seed)
    centres = np.random.default_rng(seed).uniform(0, 130 * count**0.5, (count, 2))
    centres = parted(centres, card_sizes(drawn), gap)
    return drawn.with_positions(dict(enumerate(centres.tolist())))


def placed(places, *links):
    concepts = [fs.Concept(n, f"C{n}", x=x, y=y) for n, (x, y) in enumerate(places)]
    return fs.CognitiveMap(tuple(concepts), tuple(fs.Link(a, b, 0.5) for a, b in links))


def assert_clear(cognitive_map):
    centres, halves = positions(cognitive_map), card_sizes(cognitive_map) / 2
    ends = np.column_stack(cognitive_map.link_arrays[:2])
    for (a, b), line in zip(ends, route_links(cognitive_map), strict=True):
        assert not cards_behind(cognitive_map, line)
        outside = (np.abs(line[[0, -1]] - centres[[a, b]]) - halves[[a, b]]).max(axis=1)
        assert outside == pytest.approx(1.5)


@pytest.mark.parametrize("seed", range(12))
def test_no_link_passes_behind_a_card(seed):
    assert_clear(scattered(8 + 4 * seed, 0.1, seed, gap=(10, 22, 40)[seed % 3]))


def test_rows_and_columns_leave_no_link_behind_a_card():
    grid = [(90 * x, 55 * y) for x in range(5) for y in range(5)]
    assert_clear(placed(grid, *((a, b) for a in range(0, 25, 3) for b in range(25))))


@pytest.mark.parametrize("name", ["mm_kattegat", "mm_skagerrak", "mm_southern_north_sea"])
def test_real_maps_are_routed_clear(shared, name):
    assert_clear(fs.with_all_placed(fs.read_map(shared / "maps" / f"{name}.mmp")))


def test_routes_are_smooth_and_pass_a_corner_apart():
    places = [(0, 0), (0, 60), (0, -60), (300, 10), (600, 0)]
    lines = route_links(placed(places, (0, 4), (4, 0), (2, 4), (1, 4)))
    for line in lines:
        steps = np.diff(line @ (1, 1j))
        assert np.abs(np.angle(steps[1:] / steps[:-1])).max() < 0.35
    heights = sorted(np.interp(300, *line[np.argsort(line[:, 0])].T) for line in lines)
    assert np.diff(heights).min() > 4


@pytest.mark.parametrize("seed", range(3))
def test_routes_hardly_ever_run_on_top_of_each_other(seed):
    assert overlap(route_links(scattered(30, 0.05, seed, gap=40))) < 0.015


def test_ends_spread_along_the_border():
    fan = placed([(0, 0), *((-700, 45 * n - 90) for n in range(5))], *((n, 0) for n in range(1, 6)))
    tips = np.array([line[-1] for line in route_links(fan)])
    assert np.linalg.norm(np.diff(tips, axis=0), axis=1).min() > 5
    assert (np.diff(tips[:, 1]) >= 0).all()


def test_an_edit_elsewhere_leaves_routes_still():
    near = scattered(20, 0.1, 1)
    far = [fs.Concept(20 + n, f"Far {n}", x=2000 + 200 * n, y=0) for n in range(2)]
    edited = near.with_concepts(far).with_links([fs.Link(20, 21, 1), near.links[0].negated()])
    for before, after in zip(route_links(near), route_links(edited), strict=False):
        assert before == pytest.approx(after, abs=1e-6)


def test_a_bend_is_passed_through_and_a_note_is_gone_round():
    pair = placed([(0, 0), (400, 0)], (0, 1))
    (line,) = route_links(pair.with_links([pair.links[0].replace(bend=(0.25, 0.5))]))
    assert np.linalg.norm(line - (100, 200), axis=1).min() < 1e-6
    (line,) = route_links(pair.replace(text_notes=(TextNote(0, "Why?", 200, -10),)))
    assert abs(np.interp(200, *line.T) + 10) > 18


def test_heaped_unplaced_and_empty_maps_get_finite_lines():
    heap = placed([(0, 0)] * 3 + [(10, 5)], (0, 1), (1, 0), (2, 2), (3, 0))
    for drawn in (heap, tangle(5, 0.5), fs.CognitiveMap()):
        lines = route_links(drawn)
        assert len(lines) == len(drawn.links)
        assert all(np.isfinite(line).all() for line in lines)
