import math

import numpy as np
import pytest

import fcmstudio as fs
from fcmstudio.engine.analysis import goal_seek
from tests.benchmarks.inputs import random_map

from .maps import TANH, linked, rivals, sigmoid


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "dynamics", [fs.Dynamics(), TANH.replace(slope=0.6), fs.Dynamics(rule="modified_kosko")]
)
def test_planted_levels_are_recovered(seed, dynamics):
    m = random_map(16, seed=seed)
    planted = dict(zip(m.names[:3], np.random.default_rng(seed).random(3).tolist(), strict=True))
    final = fs.run_scenario(m, fs.Scenario(hold=planted), dynamics).final
    found = goal_seek(m, dict(zip(m.names[8:], final[8:], strict=True)), planted.keys(), dynamics)
    assert found.reached
    assert found.levels == pytest.approx(planted, abs=1e-3)
    assert fs.run_scenario(m, found.scenario, dynamics).final == pytest.approx(final, abs=1e-3)


def test_a_goal_out_of_reach_ends_on_the_bound():
    found = goal_seek(linked("AB", AB=0.8), {"B": 0.99}, {"A": (0.2, 0.7)})
    assert found.levels == {"A": 0.7}
    assert not found.reached
    assert found.distance == pytest.approx(0.99 - sigmoid(0.56))


def test_the_least_change_is_preferred_and_useless_controls_stay_free():
    found = goal_seek(linked("ABCD", AC=0.8, BC=0.4), {"C": sigmoid(0.8)}, ["A", "B", "D"])
    assert found.levels == pytest.approx({"A": 0.7, "B": 0.6}, abs=1e-3)
    assert found.idle == ("D",)


def test_a_step_activation_is_searched_too():
    found = goal_seek(
        linked("ABC", AC=1, BC=-1), {"C": -1}, ["A", "B"], fs.Dynamics(activation="trivalent")
    )
    assert found.achieved == {"C": -1}


def test_only_settled_runs_count():
    steep = TANH.replace(slope=2)
    assert goal_seek(rivals(), {"C": 0.5}, ["A", "B"], steep).reached
    hopeless = goal_seek(linked("AB", AB=0.01, BB=-1), {"B": 0}, ["A"], steep)
    assert not hopeless.reached
    assert math.isnan(hopeless.achieved["B"])


@pytest.mark.parametrize(
    ("goals", "controls"),
    [({}, ["A"]), ({"B": 1}, []), ({"B": math.nan}, ["A"]), ({"B": 1}, {"A": (1, 0)})],
)
def test_refusals(goals, controls):
    with pytest.raises(fs.InvalidValueError):
        goal_seek(linked("AB", AB=1), goals, controls)
