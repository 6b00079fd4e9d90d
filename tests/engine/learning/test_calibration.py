import numpy as np
import pytest
from scipy.optimize import minimize

import fcmstudio as fs
from fcmstudio.engine.maps import UnitScale

from .planted import planted_map, reachable_ranges

POND = fs.CognitiveMap.from_matrix(
    ["Reeds", "Herons", "Fish"], [[0, 0.3, 0.2], [0, 0, -0.4], [0, 0.5, 0]], external=["Reeds"]
)


@pytest.mark.parametrize(
    "dynamics",
    [fs.Dynamics(), fs.Dynamics(rule="modified_kosko"), fs.Dynamics(rule="quasi_nonlinear")],
)
def test_reachable_ranges_are_met_with_signs_kept(dynamics):
    for seed in range(20 if dynamics == fs.Dynamics() else 4):
        random = np.random.default_rng(seed)
        drawn = planted_map(random)
        ranges = reachable_ranges(random, drawn, dynamics, 1 + seed % 4)
        found = fs.calibrate(drawn, ranges, dynamics)
        run = fs.simulate(found.map, dynamics)
        assert found.reached
        assert all(low <= run[name] <= high for name, (low, high) in ranges.items())
        assert np.array_equal(np.sign(found.map.weights), np.sign(drawn.weights))


def test_links_that_hardly_matter_are_left_alone():
    drawn = planted_map(np.random.default_rng(0), 30, 0.2)
    level = fs.simulate(drawn)["C0"]
    found = fs.calibrate(drawn, {"C0": (level + 0.05, 1)})
    assert found.reached
    assert 0 < np.count_nonzero(found.changes) < len(drawn.links) / 3


def test_the_change_is_as_small_as_scipy_finds():
    drawn, exact = POND.link_arrays.weights, fs.Dynamics(tolerance=1e-13)

    def above(weights):
        return fs.simulate_many(POND, exact, link_weights=weights[None]).finals[0, 2] - 0.6

    least = minimize(
        lambda w: (w - drawn) @ (w - drawn), drawn, constraints={"type": "ineq", "fun": above}
    )
    np.testing.assert_allclose(
        fs.calibrate(POND, {"Fish": (0.6, 0.7)}).changes, least.x - drawn, atol=0.02
    )


def test_locked_links_stay_and_what_is_out_of_reach_is_named():
    locked = POND.with_links([POND.link((0, 2)).replace(locked=True)])
    found = fs.calibrate(locked, {"Fish": (0.6, 0.7), "Herons": (0, 1)})
    assert (found.reached, found.missed) == (False, ("Fish",))
    assert found.map.weight("Reeds", "Fish") == 0.2
    assert found.map.weight("Herons", "Fish") < 0
    assert found.settled_before[2] < found.settled[2] < 0.6
    assert "Out of reach" in found.summary


def test_ranges_that_are_met_change_nothing():
    assert fs.calibrate(POND, {"Fish": (0.1, np.inf)}).map == POND


def test_real_units_delays_and_a_range_of_no_width():
    scaled = POND.with_concepts([POND.concepts[2].replace(scale=UnitScale(0, 2000))])
    late = scaled.with_links([scaled.link((1, 2)).with_delays([0, -0.1, -0.3])])
    found = fs.calibrate(late, {"Fish": (1200, 1200)})
    assert found.reached
    assert 2000 * fs.simulate(found.map)["Fish"] == pytest.approx(1200, abs=0.5)


def test_a_map_that_cycles_is_brought_to_rest():
    ring, steep = (
        fs.CognitiveMap.from_matrix("AB", [[0, 1], [-1, 0]]),
        fs.Dynamics("kosko", "tanh", 2),
    )
    found = fs.calibrate(ring, {"A": (-0.1, 0.1)}, steep)
    assert np.isnan(found.settled_before).all()
    assert found.reached
    assert fs.simulate(found.map, steep).stable


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ({}, "at least one"),
        ({"Fsh": (0, 1)}, "Did you mean “Fish”"),
        ({"Fish": (0.7, 0.6)}, "from low to high"),
        ({"Fish": (-np.inf, -1e300)}, "too far from 0"),
        ({"Fish": 0.6}, "two numbers"),
    ],
)
def test_bad_ranges_are_explained(ranges, message):
    with pytest.raises(fs.InvalidValueError, match=message):
        fs.calibrate(POND, ranges)
