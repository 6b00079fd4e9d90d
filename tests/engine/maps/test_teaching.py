import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fcmstudio as fs

from .test_simulation import all_dynamics, make, random_map

RIVALS = make([[0, -1], [-1, 0]])


@given(st.integers(0, 999), all_dynamics)
def test_an_explanation_adds_up_to_what_the_run_did(seed, dynamics):
    run = fs.simulate(random_map(seed, 4), dynamics, hold={"C1": 0.5})
    steps = [fs.explain_step(run, name, 1) for name in run.map.names]
    assert steps[0].held
    assert steps[1].held
    share = dynamics.phi if dynamics.rule == "quasi_nonlinear" else 1
    for step in steps:
        if not step.held:
            assert share * step.activated + (1 - share) * step.start == pytest.approx(step.value)


def test_allies_split_into_two_equilibria_past_slope_one():
    dynamics = fs.Dynamics(activation="tanh")
    allies = make([[0.5, 0.5], [0.5, 0.5]])
    sweep = fs.sweep_slope(allies, "C0", [0.5, 2], dynamics)
    np.testing.assert_allclose(sweep.equilibria(0), [0], atol=1e-5)
    np.testing.assert_allclose(sweep.equilibria(1), [-0.9575, 0.9575], atol=1e-4)


def test_phase_paths_start_on_a_grid_and_name_their_ends():
    paths = fs.phase_paths(RIVALS, "C1", "C0", fs.Dynamics(activation="tanh", slope=3), grid=4)
    assert len({tuple(path.points[0]) for path in paths}) == 16
    for path in paths:
        alike = np.prod(path.points[0]) > 0
        assert (path.outcome, path.period) == (("cycle", 2) if alike else ("fixed_point", None))
